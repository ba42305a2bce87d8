#include "config.h"

#include "render/name_attributes.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

#include "base/text.h"
#include "read/load.h"

typedef struct {
    fg_name_attributes *attributes;
    fg_line_reader *lines;
    fg_attribute_list *list; // of the present line
    fg_strings refused;      // the names that have been warned of
} attribute_reader;

static bool is_plain_name(const char *name)
{
    static const char *const globs[] = {
        "id",    "class",    "style",  "title",   "href",    "target",     "rel",
        "role",  "tabindex", "cursor", "opacity", "display", "visibility", "pointer-events",
        "fill*", "stroke*",  "font-*", "text-*",  "aria-*",  "data-*"};
    if (name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789-_")] ||
        fg_text_equal(name, "data-box"))
        return false;
    for (size_t i = 0; i < FG_COUNT_OF(globs); i++)
        if (fg_text_matches_glob(globs[i], name))
            return true;
    return false;
}

// An address with no scheme is relative.
static bool is_link(const char *address)
{
    static const char *const schemes[] = {"http:", "https:", "file:", "ftp:", "mailto:", "vscode:"};
    for (size_t i = 0; i < FG_COUNT_OF(schemes); i++)
        if (!strncasecmp(address, schemes[i], strlen(schemes[i])))
            return true;
    return address[strcspn(address, ":/?#")] != ':';
}

// A style can fetch with url() or image-set(), and spell those with backslashes.
static bool is_plain(fg_attribute attribute)
{
    if (fg_text_equal(attribute.name, "href"))
        return is_link(attribute.value);
    if (fg_text_equal(attribute.name, "title"))
        return true;
    return is_plain_name(attribute.name) && !strcasestr(attribute.value, "url(") &&
           !strcasestr(attribute.value, "image-set(") && !strchr(attribute.value, '\\');
}

// The values were written to go into markup as they are, so they may have XML's entities.
static const char *keep_text(attribute_reader *reader, const char *text, size_t length)
{
    static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&apos;"};
    fg_chars plain = {0};
    fg_chars_append_text(&plain, "");
    for (const char *end = text + length; text < end;) {
        size_t i = 0;
        while (i < FG_COUNT_OF(entities) && !fg_text_starts_with(text, entities[i]))
            i++;
        bool is_entity = i < FG_COUNT_OF(entities);
        fg_chars_append(&plain, is_entity ? &"&<>\"'"[i] : text, 1);
        text += is_entity ? strlen(entities[i]) : 1;
    }
    fg_strings *texts = &reader->attributes->texts;
    fg_string_id id = fg_strings_intern_text(texts, plain.items);
    FG_RELEASE(&plain);
    return fg_strings_get(texts, id).text;
}

static void add(attribute_reader *reader, fg_attribute attribute)
{
    if (fg_text_equal(attribute.name, "xlink:href"))
        attribute.name = "href";
    if (!is_plain(attribute)) {
        size_t known = fg_strings_count(&reader->refused);
        if (fg_strings_intern_text(&reader->refused, attribute.name) >= known)
            fg_messages_warn(reader->lines->bytes.messages,
                             "%s: line %" PRIu64 ": left out '%s', and any others like it: only"
                             " links and plain attributes are allowed",
                             reader->lines->bytes.name, reader->lines->number, attribute.name);
        return;
    }
    size_t place = 0;
    while (place < reader->list->count &&
           !fg_text_equal(reader->list->items[place].name, attribute.name))
        place++;
    FG_RESIZE(reader->list, FG_MAX(reader->list->count, place + 1));
    reader->list->items[place] = attribute;
}

// Reads markup such as: rel="help" fill='red'
static bool add_markup(attribute_reader *reader, const char *text)
{
    while (*(text += strspn(text, " "))) {
        size_t name_length = strcspn(text, "= ");
        const char *quote = text + name_length + strspn(text + name_length, "= ");
        const char *end = fg_text_is_one_of(*quote, "\"'") ? strchr(quote + 1, *quote) : NULL;
        if (!end || !name_length)
            return fg_line_reader_fail(reader->lines,
                                       "extra attributes should look like NAME=\"VALUE\"");
        add(reader, (fg_attribute){keep_text(reader, text, name_length),
                                   keep_text(reader, quote + 1, (size_t)(end - quote - 1))});
        text = end + 1;
    }
    return true;
}

static bool add_field(attribute_reader *reader, const char *field)
{
    const char *equals = strchr(field, '=');
    if (!equals || equals == field)
        return fg_line_reader_fail(reader->lines, "'%.60s' should look like ATTRIBUTE=VALUE",
                                   field);
    const char *name = keep_text(reader, field, (size_t)(equals - field));
    if (fg_text_equal(name, "g_extra") || fg_text_equal(name, "a_extra"))
        return add_markup(reader, equals + 1);
    if (equals[1])
        add(reader, (fg_attribute){name, keep_text(reader, equals + 1, strlen(equals + 1))});
    return true;
}

static fg_attribute_list *list_of(fg_name_attributes *attributes, const char *frame)
{
    fg_string_id id = fg_strings_intern_text(&attributes->frames, frame);
    FG_RESIZE(&attributes->lists, fg_strings_count(&attributes->frames));
    return &attributes->lists.items[id];
}

static bool read_line(attribute_reader *reader, fg_string line)
{
    size_t name_length = strcspn(line.text, "\t");
    if (!line.text[name_length])
        return !line.text[strspn(line.text, " ")] ||
               fg_line_reader_fail(reader->lines, "a tab should follow the frame's name");
    fg_chars text = {0};
    fg_chars_append_text(&text, "");
    fg_text_append_frame_name(&text, line.text, name_length);
    reader->list = list_of(reader->attributes, text.items);
    reader->list->count = 0; // a name's last line holds
    text.count = 0;
    fg_chars_append_text(&text, line.text + name_length);
    bool succeeded = true;
    for (char *rest = text.items, *field; succeeded && (field = strsep(&rest, "\t"));)
        succeeded = !*field || add_field(reader, field);
    FG_RELEASE(&text);
    return succeeded;
}

static bool read_lines(void *attributes, fg_line_reader *lines)
{
    attribute_reader reader = {.attributes = attributes, .lines = lines};
    for (fg_string line; fg_line_reader_next(lines, &line);)
        read_line(&reader, line);
    fg_strings_release(&reader.refused);
    return !fg_line_reader_failed(lines);
}

bool fg_name_attributes_read(fg_name_attributes *attributes, const char *path,
                             fg_messages *messages)
{
    return fg_load_lines(path, read_lines, attributes, messages);
}

void fg_name_attributes_release(fg_name_attributes *attributes)
{
    for (size_t i = 0; i < attributes->lists.count; i++)
        FG_RELEASE(&attributes->lists.items[i]);
    FG_RELEASE(&attributes->lists);
    fg_strings_release(&attributes->frames);
    fg_strings_release(&attributes->texts);
}

fg_attribute_list fg_name_attributes_of(fg_name_attributes *attributes, const char *frame)
{
    return *list_of(attributes, frame);
}

const char *fg_name_attributes_value(fg_attribute_list list, const char *name)
{
    for (size_t i = 0; i < list.count; i++)
        if (fg_text_equal(list.items[i].name, name))
            return list.items[i].value;
    return NULL;
}
