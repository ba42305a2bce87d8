#include "tool/code/places.h"

#include "base/text.h"
#include "tool/state.h"

// An inlined call. Names are not qualified, so the function is only known with its file.
typedef struct {
    fg_scope_id outer;
    fg_location_id call_site;
    fg_string_id name; // 0 if Valgrind does not know it
    fg_file_id file;   // of the last instruction seen in it, which had this scope
    fg_scope_id scope;
} inlined_call;

// One level of Valgrind's description: a function, and the line in it.
typedef struct {
    fg_string_id name;
    fg_location_id location;
} level;

enum { FILE_CACHE_SIZE = 256 };

// Each object finds its own through `inlined_ranges`.
static FG_ARRAY(inlined_call) inlined_calls;

// Keyed by Valgrind's own strings, which last as long as their object.
static struct {
    const char *folder, *name;
    fg_file_id file;
} file_cache[FILE_CACHE_SIZE];

// Appends a path, without its "./" steps.
static void append_path(fg_chars *out, const char *path)
{
    for (; *path; path++) {
        bool starts_step = !out->count || FG_LAST(out) == '/';
        if (starts_step && path[0] == '.' && path[1] == '/')
            path++;
        else
            fg_chars_append(out, path, 1);
    }
}

static fg_file_id add_file(const char *folder, const char *name)
{
    static fg_chars joined, path;
    joined.count = path.count = 0;
    if (folder[0] && name[0] != '/') {
        fg_chars_append_text(&joined, folder);
        fg_chars_append_text(&joined, "/");
    }
    fg_chars_append_text(&joined, name);
    append_path(&path, joined.items);
    fg_symbols *symbols = fg_state.tracker->symbols;
    fg_file file = {.path = fg_strings_intern(&symbols->strings, path.items, path.count)};
    return fg_symbols_file(symbols, file);
}

// False if the line table has no row for the address. The row's line can be 0.
static bool find_line(Addr address, fg_location *found)
{
    const HChar *folder, *name;
    if (!VG_(get_filename_linenum)(VG_(current_DiEpoch)(), address, &name, &folder, &found->line))
        return false;
    __auto_type slot = &file_cache[((Addr)name ^ (Addr)name >> 8) % FILE_CACHE_SIZE];
    if (slot->name != name || slot->folder != folder) {
        slot->name = name;
        slot->folder = folder;
        slot->file = add_file(folder, name);
    }
    found->file = slot->file;
    return true;
}

// Sets `text` to the contents of an element, which starts with `tag`. Returns it.
static const char *read_element(const char *xml, const char *tag, fg_chars *text)
{
    static const struct {
        const char *entity, *character;
    } entities[] = {{"&amp;", "&"}, {"&lt;", "<"}, {"&gt;", ">"}};
    text->count = 0;
    fg_chars_append_text(text, "");
    const char *at = VG_(strstr)(xml, tag);
    for (at = at ? at + fg_length(tag) : "<"; *at != '<';) {
        size_t length = VG_(strcspn)(at, "&<");
        fg_chars_append(text, at, length);
        at += length;
        for (size_t i = 0; i < FG_COUNT_OF(entities) && !length; i++) {
            if (fg_text_starts_with(at, entities[i].entity)) {
                fg_chars_append_text(text, entities[i].character);
                length = fg_length(entities[i].entity);
                at += length;
            }
        }
    }
    return text->items;
}

// The lines of inlined calls are only to be had as text, and only the XML form is unambiguous.
static level describe(Addr address, const InlIPCursor *cursor)
{
    static fg_chars text, folder;
    Bool was_xml = VG_(clo_xml), was_demangling = VG_(clo_demangle);
    VG_(clo_xml) = True;
    VG_(clo_demangle) = False;
    const char *xml = VG_(describe_IP)(VG_(current_DiEpoch)(), address, cursor);
    VG_(clo_xml) = was_xml;
    VG_(clo_demangle) = was_demangling;

    fg_symbols *symbols = fg_state.tracker->symbols;
    bool is_named = !fg_text_equal(read_element(xml, "<fn>", &text), "UnknownInlinedFun");
    level found = {is_named ? fg_symbols_frame_name(symbols, text.items, text.count) : 0, 0};
    uint32_t line = (uint32_t)VG_(strtoull10)(read_element(xml, "<line>", &text), NULL);
    read_element(xml, "<file>", &text);
    if (text.count && !fg_text_equal(text.items, "???")) {
        fg_file_id file = add_file(read_element(xml, "<dir>", &folder), text.items);
        found.location = fg_symbols_location(symbols, file, line);
    }
    return found;
}

// Before 3.26, Valgrind has no name for a function from another compilation unit.
static fg_string_id name_after_file(fg_file_id file)
{
    fg_symbols *symbols = fg_state.tracker->symbols;
    const char *path = fg_symbols_text(symbols, symbols->files.items[file].path);
    fg_chars name = {0};
    fg_chars_append_text(&name, file ? "[inlined from " : "[inlined");
    fg_chars_append_text(&name, fg_text_base_name(path));
    fg_chars_append_text(&name, "]");
    fg_string_id id = fg_symbols_frame_name(symbols, name.items, name.count);
    FG_RELEASE(&name);
    return id;
}

static fg_scope_id add_scope(fg_mapped_object *object, const inlined_call *call, fg_location inside)
{
    object->lacks_inlined_names |= !call->name;
    fg_string_id name = call->name ? call->name : name_after_file(inside.file);
    fg_function function = {name, FG_KIND_INLINED, object->id, inside.file, inside.line, 0, 0, 0};
    fg_function_id id = fg_symbols_function(fg_state.tracker->symbols, function);
    return fg_costs_scope(&fg_state.tracker->costs, call->outer, id, call->call_site);
}

static inlined_call read_chain(fg_mapped_object *object, Addr address, InlIPCursor *cursor)
{
    static FG_ARRAY(level) levels; // from the innermost to the function itself
    levels.count = 0;
    do {
        level next = describe(address, cursor);
        FG_PUSH(&levels, next);
    } while (VG_(next_IIPC)(cursor));

    inlined_call call = {0};
    for (size_t i = levels.count - 1; i--;) {
        call.name = levels.items[i].name;
        call.call_site = levels.items[i + 1].location;
        if (i) {
            const fg_symbols *symbols = fg_state.tracker->symbols;
            call.outer =
                add_scope(object, &call, symbols->locations.items[levels.items[i].location]);
        }
    }
    return call;
}

static fg_scope_id find_scope(fg_mapped_object *object, Addr address, fg_location inside)
{
    InlIPCursor *cursor = VG_(new_IIPC)(VG_(current_DiEpoch)(), address);
    if (!cursor)
        return 0;
    const fg_inline_cursor *fields = (const fg_inline_cursor *)cursor;
    bool is_as_expected = fields->address == address && fields->info == object->info;
    uint64_t key = is_as_expected ? (uint64_t)fields->next_range : ~(uint64_t)address;
    uint32_t index = fg_map_get(&object->inlined_ranges, key);
    if (!index) {
        inlined_call call = read_chain(object, address, cursor);
        FG_PUSH(&inlined_calls, call);
        index = (uint32_t)inlined_calls.count;
        fg_map_set(&object->inlined_ranges, key, index);
    }
    VG_(delete_IIPC)(cursor);

    inlined_call *call = &inlined_calls.items[index - 1];
    if (!call->scope || call->file != inside.file) {
        call->file = inside.file;
        call->scope = add_scope(object, call, inside);
    }
    object->has_given_inlining = true;
    return call->scope;
}

fg_place fg_places_find(fg_mapped_object *object, fg_function_id function, Addr address)
{
    fg_location line;
    if (!object || !object->info || !find_line(address, &line))
        return (fg_place){0};
    fg_tracker *tracker = fg_state.tracker;
    fg_scope_id scope = find_scope(object, address, line);
    if (scope)
        function = tracker->costs.scopes.contexts.items[scope].function;
    fg_location_id location =
        line.line ? fg_symbols_location(tracker->symbols, line.file, line.line) : 0;
    return (fg_place){scope, function, location};
}

fg_location_id fg_places_outermost(fg_mapped_object *object, Addr address)
{
    fg_place place = fg_places_find(object, 0, address);
    const fg_context *scopes = fg_state.tracker->costs.scopes.contexts.items;
    for (fg_scope_id scope = place.scope; scope; scope = scopes[scope].parent)
        place.location = scopes[scope].call_site;
    return place.location;
}

void fg_places_forget(void)
{
    fg_fill(file_cache, 0, sizeof file_cache);
}
