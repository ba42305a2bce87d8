#include "config.h"

#include "read/load.h"

#include "base/text.h"
#include "profile/known_metrics.h"
#include "profile/write.h"
#include "read/count.h"
#include "read/read_folded.h"
#include "read/read_profile.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

static const fg_metric_definition unnamed_metric = {.name = FG_UNNAMED_METRIC,
                                                    .unit = FG_UNNAMED_METRIC,
                                                    .description = "The counts of a folded file"};

// The tool names its folded files FILE.METRIC.folded.
static const fg_metric_definition *metric_in_name(const char *path)
{
    const fg_metric_definition *found = &unnamed_metric;
    fg_chars suffix = {0};
    for (size_t i = 0; i < FG_KNOWN_METRICS; i++) {
        suffix.count = 0;
        fg_chars_format(&suffix, ".%s.folded", fg_metric_definitions[i].name);
        if (strstr(fg_text_base_name(path), suffix.items))
            found = &fg_metric_definitions[i];
    }
    FG_RELEASE(&suffix);
    return found;
}

bool fg_load_name_counts(fg_profile *profile, const char *metric)
{
    fg_known_metric known = fg_known_metrics_named(metric);
    if (known == FG_KNOWN_METRICS || profile->metrics.count != 1 ||
        !fg_profile_metric(profile, FG_UNNAMED_METRIC))
        return false;
    fg_metric counts = profile->metrics.items[--profile->metrics.count];
    fg_metric *named = fg_profile_add_metric(profile, &fg_metric_definitions[known]);
    named->decimals = counts.decimals;
    named->self = counts.self;
    named->by_line = counts.by_line;
    return true;
}

const char *fg_load_display_name(const char *path)
{
    return fg_text_equal(path, "-") ? "standard input" : path;
}

static fg_string first_line(fg_string start)
{
    size_t length = 0;
    while (length < start.length && start.text[length] != '\r' && start.text[length] != '\n')
        length++;
    return (fg_string){start.text, length};
}

static bool ends_in_count(fg_string line)
{
    const char *space = memrchr(line.text, ' ', line.length);
    if (!space)
        return false;
    fg_count count;
    fg_string word = {space + 1, (size_t)(line.text + line.length - space - 1)};
    return fg_count_parse(word, &count) == FG_COUNT_EXACT;
}

// A frame can have any name, even one that opens like another format.
static bool opens_with_stack(fg_string start)
{
    fg_string line = first_line(start);
    return ends_in_count(line) && memchr(line.text, ';', line.length) &&
           fg_text_printable_length(line.text, line.length) == line.length;
}

// In UTF-16 and UTF-32 the first line has a zero byte, if only as a part of its ending.
static bool refuse_unmarked_wide_text(const fg_line_reader *lines)
{
    fg_string start = fg_line_reader_peek(lines), line = first_line(start);
    if (ends_in_count(line) || !memchr(start.text, '\0', FG_MIN(line.length + 2, start.length)))
        return true;
    return fg_messages_fail(lines->bytes.messages,
                            "%s has zero bytes: it is no text, or it is UTF-16 or UTF-32 with no"
                            " byte-order mark; save it as UTF-8",
                            lines->bytes.name);
}

// Some files that users bring have lines that end in numbers, and would be misread as folded text.
static bool refuse_other_formats(const fg_line_reader *lines)
{
    static const struct {
        const char *start, *what;
    } formats[] = {
        {"\177ELF", "a program; to profile it, use 'flamegrind run'"},
        {"PERFILE2", "perf's recording; fold it first, with 'perf script | stackcollapse-perf.pl'"},
        {"# callgrind format", "Callgrind's output, which has no whole stacks"},
        {"version: 1\ncreator: ", "Callgrind's output, which has no whole stacks"},
        {"desc: ", "the output of Cachegrind or Massif"},
        {"<!DOCTYPE ", "a web page"},
        {"<!doctype ", "a web page"},
        {"<?xml ", "an SVG or XML file"},
        {"{\"", "JSON"},
        {"{\n", "JSON"},
        {"\x28\xb5\x2f\xfd", "compressed with zstd; pipe it through zstdcat"},
        {"\3757zXZ", "compressed with xz; pipe it through xzcat"},
        {"BZh91AY", "compressed with bzip2; pipe it through bzcat"},
        {"PK\3\4", "a zip archive; unpack it first"},
        {"\x1f\x8b", "gzipped twice; pipe it through zcat"},
    };
    for (size_t i = 0; i < FG_COUNT_OF(formats); i++)
        if (fg_text_starts_with(fg_line_reader_peek(lines).text, formats[i].start))
            return fg_messages_fail(lines->bytes.messages,
                                    "%s is neither a profile nor folded text: it is %s",
                                    lines->bytes.name, formats[i].what);
    return true;
}

// A profile whose first line is damaged or missing must not pass for folded text either.
static bool looks_like_profile(fg_string start)
{
    static const char *const sections[] = {"\n@metrics\n", "\n@contexts\n", "\n@metrics\r"};
    for (size_t i = 0; i < FG_COUNT_OF(sections); i++)
        if (memmem(start.text, start.length, sections[i], strlen(sections[i])))
            return true;
    return fg_text_starts_with(start.text + strspn(start.text, "\r\n"), FG_PROFILE_MAGIC) ||
           (start.length && fg_text_starts_with(FG_PROFILE_MAGIC, start.text) && *start.text);
}

typedef struct {
    const fg_load_options *options;
    size_t file_count;
    fg_folded_reader *folded;
    const fg_metric_definition *metric; // that the files' names tell
    fg_loaded *loaded;
} loader;

static bool read_profile(loader *state, fg_line_reader *lines)
{
    if (state->file_count > 1)
        return fg_messages_fail(lines->bytes.messages,
                                "%s is a profile, and only folded files can be joined. To sum"
                                " several profiles, use 'flamegrind merge'",
                                lines->bytes.name);
    state->loaded->format = FG_FORMAT_PROFILE;
    return fg_read_profile(lines, state->options->keeps_addresses,
                           state->options->keeps_instructions, &state->loaded->profile);
}

static bool read_folded(loader *state, fg_line_reader *lines)
{
    const fg_metric_definition *metric = metric_in_name(lines->bytes.name);
    if (state->metric == &unnamed_metric)
        state->metric = metric;
    if (metric != state->metric && metric != &unnamed_metric)
        return fg_messages_fail(lines->bytes.messages, "%s counts %s, which cannot be added to %s",
                                lines->bytes.name, metric->name, state->metric->name);
    return fg_read_folded_add(state->folded, lines);
}

static bool read_lines(void *data, fg_line_reader *lines)
{
    loader *state = data;
    fg_string start = fg_line_reader_peek(lines);
    bool is_guessing = state->options->format == FG_FORMAT_AUTO;
    if (is_guessing && !opens_with_stack(start) && !refuse_other_formats(lines))
        return false;
    if (!refuse_unmarked_wide_text(lines))
        return false;
    if (state->options->format == FG_FORMAT_PROFILE || (is_guessing && looks_like_profile(start)))
        return read_profile(state, lines);
    return read_folded(state, lines);
}

bool fg_load_lines(const char *path, fg_load_reading *read, void *data, fg_messages *messages)
{
    const char *name = fg_load_display_name(path);
    int descriptor = name == path ? open(path, O_RDONLY | O_CLOEXEC) : dup(STDIN_FILENO);
    if (descriptor < 0)
        return fg_messages_fail(messages, "cannot read %s: %s", name, strerror(errno));
    fg_line_reader lines;
    fg_line_reader_open(&lines, descriptor, name, messages);
    bool succeeded =
        !fg_line_reader_failed(&lines) && read(data, &lines) && !fg_line_reader_failed(&lines);
    fg_line_reader_close(&lines);
    close(descriptor);
    return succeeded;
}

bool fg_load_joined(const char *const *paths, size_t count, const fg_load_options *options,
                    fg_symbols *symbols, fg_loaded *loaded, fg_messages *messages)
{
    *loaded = (fg_loaded){0};
    fg_profile_init(&loaded->profile, symbols);
    fg_profile_init(&loaded->before, symbols);
    loader state = {options, count, fg_read_folded_start(options), &unnamed_metric, loaded};
    bool succeeded = true;
    for (size_t i = 0; succeeded && i < count; i++)
        succeeded = fg_load_lines(paths[i], read_lines, &state, messages);
    if (succeeded && loaded->format != FG_FORMAT_PROFILE) {
        const char *name = count == 1 ? fg_load_display_name(*paths) : "the input";
        succeeded = fg_read_folded_finish(state.folded, name, state.metric, loaded, messages);
    }
    fg_read_folded_release(state.folded);
    return succeeded;
}

bool fg_load(const char *path, const fg_load_options *options, fg_symbols *symbols,
             fg_loaded *loaded, fg_messages *messages)
{
    return fg_load_joined(&path, 1, options, symbols, loaded, messages);
}

void fg_load_release(fg_loaded *loaded)
{
    fg_profile_release(&loaded->profile);
    fg_profile_release(&loaded->before);
}
