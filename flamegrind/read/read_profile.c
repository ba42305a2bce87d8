#include "read/read_profile.h"

#include "base/text.h"
#include "profile/write.h"
#include "read/fields.h"
#include "read/old_timeline.h"

#include <inttypes.h>
#include <string.h>

// These tables are searched from end to end, and a metric can cost memory for every context.
enum { MOST_METRICS = 256, MOST_FACTS = 1000, MOST_WARNINGS = 10000 };

typedef struct {
    uint64_t stated, in_contexts, in_lines;
} metric_sums;

typedef struct {
    fg_line_reader *lines;
    fg_profile *profile;
    fg_symbols *symbols;
    bool keeps_addresses, keeps_instructions;
    fg_ids objects, files, locations, functions; // the symbols' ids, by the file's row numbers
    FG_ARRAY(metric_sums) sums;
    fg_chars text;     // the last text field
    fg_chars unsummed; // lines are too short to sum quickly one by one
    uLong checksum;
    uint64_t summed_lines;
} profile_reader;

static const char *read_text(profile_reader *reader, fg_fields *fields)
{
    fg_fields_text(fields, &reader->text);
    return reader->text.items;
}

static fg_string_id read_raw_string(profile_reader *reader, fg_fields *fields)
{
    return fg_strings_intern_text(&reader->symbols->strings, read_text(reader, fields));
}

static const char *read_printable_string(profile_reader *reader, fg_fields *fields)
{
    fg_chars printable = {0};
    read_text(reader, fields);
    fg_text_append_printable(&printable, reader->text.items, reader->text.count);
    fg_string_id id = fg_strings_intern_text(&reader->symbols->strings, printable.items);
    FG_RELEASE(&printable);
    return fg_symbols_text(reader->symbols, id);
}

static uint32_t read_reference(fg_fields *fields, const fg_ids *table)
{
    return table->items[fg_fields_index(fields, table->count)];
}

static fg_function_id read_function_reference(profile_reader *reader, fg_fields *fields)
{
    fg_function_id function = read_reference(fields, &reader->functions);
    return function ? function : fg_symbols_named(reader->symbols, "[unknown]", FG_KIND_UNNAMED);
}

static void read_fact(profile_reader *reader, fg_fields *fields)
{
    const char *key = read_printable_string(reader, fields);
    fg_profile_set_fact(reader->profile, key, read_text(reader, fields));
    if (reader->profile->facts.count > MOST_FACTS)
        fg_fields_fail(fields, "there are too many facts");
}

static void read_warning(profile_reader *reader, fg_fields *fields)
{
    fg_profile_warn(reader->profile, read_printable_string(reader, fields));
    if (reader->profile->warnings.count > MOST_WARNINGS)
        fg_fields_fail(fields, "there are too many warnings");
}

static unsigned read_flags(profile_reader *reader, fg_fields *fields)
{
    read_text(reader, fields);
    unsigned flags = 0;
    for (char *rest = reader->text.items, *name; (name = strsep(&rest, ","));)
        for (unsigned bit = 0; bit < FG_METRIC_FLAG_COUNT; bit++)
            flags |= (unsigned)fg_text_equal(name, fg_metric_flag_names[bit]) << bit;
    return flags;
}

static void read_metric(profile_reader *reader, fg_fields *fields)
{
    fg_metric_definition definition = {.name = read_printable_string(reader, fields)};
    definition.unit = read_printable_string(reader, fields);
    FG_PUSH(&reader->sums, (metric_sums){.stated = fg_fields_number(fields)});
    unsigned decimals = fg_fields_index(fields, FG_MAX_DECIMALS + 1);
    definition.flags = read_flags(reader, fields);
    definition.description = read_printable_string(reader, fields);
    if (!*definition.name || fg_profile_metric(reader->profile, definition.name))
        fg_fields_fail(fields, "a metric has no name of its own");
    if (reader->sums.count > MOST_METRICS)
        fg_fields_fail(fields, "there are too many metrics");
    fg_profile_add_metric(reader->profile, &definition)->decimals = decimals;
}

static uint32_t read_32_bits(fg_fields *fields)
{
    uint64_t number = fg_fields_number(fields);
    return number >> 32 ? fg_fields_fail(fields, "a number is out of range") : (uint32_t)number;
}

static void read_object(profile_reader *reader, fg_fields *fields)
{
    fg_object object = {.path = read_raw_string(reader, fields)};
    object.build_id =
        fg_strings_intern_text(&reader->symbols->strings, read_printable_string(reader, fields));
    object.modified = fg_fields_number(fields);
    uint64_t *code[] = {&object.code.offset, &object.code.size, &object.code.file_offset,
                        &object.code.bias};
    for (size_t i = 0; reader->keeps_addresses && i < FG_COUNT_OF(code) && fg_fields_remain(fields);
         i++)
        *code[i] = fg_fields_number(fields);
    FG_PUSH(&reader->objects, fg_symbols_object(reader->symbols, object));
}

static void read_file(profile_reader *reader, fg_fields *fields)
{
    fg_file file = {.path = read_raw_string(reader, fields)};
    file.size = fg_fields_number(fields);
    file.checksum = read_32_bits(fields);
    FG_PUSH(&reader->files, fg_symbols_file(reader->symbols, file));
}

static void read_location(profile_reader *reader, fg_fields *fields)
{
    fg_file_id file = read_reference(fields, &reader->files);
    fg_location line = {file, read_32_bits(fields)};
    fg_address address = {0};
    if (reader->keeps_addresses && fg_fields_remain(fields)) {
        address.object = read_reference(fields, &reader->objects);
        address.offset = fg_fields_number(fields);
        address.is_stand_in = fg_fields_index(fields, 2);
    }
    FG_PUSH(&reader->locations, fg_symbols_location_at(reader->symbols, line, address));
}

static void read_function(profile_reader *reader, fg_fields *fields)
{
    read_text(reader, fields);
    if (!reader->text.count)
        fg_chars_append_text(&reader->text, "[unknown]");
    fg_function function = {
        .name = fg_symbols_frame_name(reader->symbols, reader->text.items, reader->text.count)};
    const char *kind_name = read_text(reader, fields);
    for (unsigned kind = 0; kind < FG_KIND_COUNT; kind++)
        if (fg_text_equal(kind_name, fg_kind_spellings[kind].name))
            function.kind = (fg_function_kind)kind;
    function.object = read_reference(fields, &reader->objects);
    function.offset = fg_fields_number(fields);
    function.file = read_reference(fields, &reader->files);
    function.line = read_32_bits(fields);
    function.symbol = read_raw_string(reader, fields);
    read_text(reader, fields);
    function.called_name =
        fg_symbols_frame_name(reader->symbols, reader->text.items, reader->text.count);
    FG_PUSH(&reader->functions, fg_symbols_function(reader->symbols, function));
}

static void read_values(profile_reader *reader, fg_fields *fields, size_t row, bool by_line)
{
    for (size_t i = 0; fg_fields_remain(fields); i++) {
        if (i == reader->sums.count) {
            fg_fields_fail(fields, "there are more values than metrics");
            return;
        }
        uint64_t value = fg_fields_number(fields);
        if (!value)
            continue;
        fg_metric *metric = &reader->profile->metrics.items[i];
        metric_sums *sums = &reader->sums.items[i];
        uint64_t *sum = by_line ? &sums->in_lines : &sums->in_contexts;
        if (__builtin_add_overflow(*sum, value, sum))
            fg_fields_fail(fields, "the sum of a metric does not fit in 64 bits");
        fg_column_add(by_line ? &metric->by_line : &metric->self, row, value);
    }
}

static void read_context(profile_reader *reader, fg_fields *fields)
{
    fg_tree *tree = &reader->profile->tree;
    fg_context context = {.parent = fg_fields_index(fields, tree->contexts.count)};
    context.function = read_function_reference(reader, fields);
    context.call_site = read_reference(fields, &reader->locations);
    read_values(reader, fields, fg_tree_append(tree, context), false);
}

static void read_line_costs(profile_reader *reader, fg_fields *fields)
{
    fg_line line = {.function = read_function_reference(reader, fields)};
    line.location = read_reference(fields, &reader->locations);
    if (reader->symbols->locations.items[line.location].file)
        read_values(reader, fields, fg_profile_line(reader->profile, line), true);
}

static void read_heap_point(profile_reader *reader, fg_fields *fields)
{
    fg_profile *profile = reader->profile;
    fg_heap_point point = {.first_holding = profile->holdings.count};
    point.instructions = fg_fields_number(fields);
    point.live = fg_fields_number(fields);
    point.is_peak = fg_fields_index(fields, 2);
    if (profile->timeline.count && point.instructions < FG_LAST(&profile->timeline).instructions)
        fg_fields_fail(fields, "the timeline goes back in time");
    for (uint64_t left = point.live; fg_fields_remain(fields); point.holding_count++) {
        fg_holding holding = {.context = fg_fields_index(fields, profile->tree.contexts.count)};
        holding.bytes = fg_fields_number(fields);
        if (__builtin_sub_overflow(left, holding.bytes, &left))
            fg_fields_fail(fields, "the stacks hold more than is live");
        FG_PUSH(&profile->holdings, holding);
    }
    FG_PUSH(&profile->timeline, point);
}

// A kind that a later version added is passed over.
static void read_detail(profile_reader *reader, fg_fields *fields)
{
    fg_detail detail = {.context = fg_fields_index(fields, reader->profile->tree.contexts.count)};
    const char *kind = read_text(reader, fields);
    while (detail.kind < FG_DETAIL_KINDS && !fg_text_equal(kind, fg_detail_kind_names[detail.kind]))
        detail.kind++;
    if (detail.kind == FG_DETAIL_KINDS)
        return;
    read_text(reader, fields);
    detail.name = fg_symbols_frame_name(reader->symbols, reader->text.items, reader->text.count);
    uint64_t thread = 0;
    uint64_t *numbers[] = {&detail.offset, &detail.size, &detail.reads,
                           &detail.writes, &thread,      &detail.line};
    for (size_t i = 0; i < FG_COUNT_OF(numbers) && fg_fields_remain(fields); i++)
        *numbers[i] = fg_fields_number(fields);
    detail.thread = (uint32_t)thread;
    FG_PUSH(&reader->profile->details, detail);
}

static void read_chart_step(profile_reader *reader, fg_fields *fields)
{
    fg_profile *profile = reader->profile;
    fg_chart_step step = {.start = fg_fields_number(fields)};
    step.context = fg_fields_index(fields, profile->tree.contexts.count);
    step.instructions = fg_fields_number(fields);
    read_text(reader, fields);
    step.thread = fg_symbols_frame_name(reader->symbols, reader->text.items, reader->text.count);
    fg_chart_step last = profile->chart.count ? FG_LAST(&profile->chart) : step;
    if (!step.thread && !profile->chart.count)
        fg_fields_fail(fields, "the chart does not start with a thread");
    else if (!step.thread &&
             (step.start < last.start || step.start - last.start < last.instructions))
        fg_fields_fail(fields, "the chart goes back in time");
    FG_PUSH(&profile->chart, step);
}

static void read_stretch(profile_reader *reader, fg_fields *fields)
{
    if (!reader->keeps_instructions)
        return;
    fg_stretch stretch = {.function = read_function_reference(reader, fields)};
    stretch.offset = fg_fields_number(fields);
    for (size_t i = 0; i < FG_STRETCH_INSTRUCTIONS && fg_fields_remain(fields); i++)
        stretch.lengths[i] = (uint8_t)fg_fields_index(fields, UINT8_MAX);
    if (fg_fields_remain(fields))
        fg_fields_fail(fields, "a stretch has too many instructions");
    FG_PUSH(&reader->profile->stretches, stretch);
}

static void read_stretch_cost(profile_reader *reader, fg_fields *fields)
{
    fg_profile *profile = reader->profile;
    if (!reader->keeps_instructions)
        return;
    uint32_t stretch = fg_fields_index(fields, profile->stretches.count + 1);
    fg_context_id context = fg_fields_index(fields, profile->tree.contexts.count);
    uint32_t metric = fg_fields_index(fields, profile->metrics.count + 1);
    uint64_t amount = fg_fields_number(fields);
    if (!stretch || !metric)
        fg_fields_fail(fields, "a cost has no stretch or no metric");
    else
        FG_PUSH(&profile->stretch_costs,
                (fg_stretch_cost){amount, stretch - 1, context,
                                  profile->metrics.items[metric - 1].name});
}

static void read_jump(profile_reader *reader, fg_fields *fields)
{
    if (!reader->keeps_instructions)
        return;
    fg_jump jump = {.function = read_function_reference(reader, fields)};
    jump.offset = fg_fields_number(fields);
    jump.falls = fg_fields_number(fields);
    FG_PUSH(&reader->profile->jumps, jump);
}

typedef void row_reader(profile_reader *reader, fg_fields *fields);

// NULL for a section that a later version added.
static row_reader *section_reader(const char *name)
{
    static const struct {
        const char *name;
        row_reader *read;
    } sections[] = {
        {"@facts", read_fact},         {"@warnings", read_warning},
        {"@metrics", read_metric},     {"@objects", read_object},
        {"@files", read_file},         {"@locations", read_location},
        {"@functions", read_function}, {"@contexts", read_context},
        {"@lines", read_line_costs},   {"@timeline", read_heap_point},
        {"@stretches", read_stretch},  {"@stretch-costs", read_stretch_cost},
        {"@details", read_detail},     {"@chart", read_chart_step},
        {"@jumps", read_jump},
    };
    for (size_t i = 0; i < FG_COUNT_OF(sections); i++)
        if (fg_text_equal(name, sections[i].name))
            return sections[i].read;
    return NULL;
}

static uLong update_checksum(profile_reader *reader)
{
    fg_chars *lines = &reader->unsummed;
    if (lines->count)
        reader->checksum = adler32(reader->checksum, (Bytef *)lines->items, (uInt)lines->count);
    lines->count = 0;
    return reader->checksum;
}

static void sum_line(profile_reader *reader, fg_string line)
{
    enum { BATCH_SIZE = 16 * 1024 };
    fg_chars_append(&reader->unsummed, line.text, line.length + 1);
    FG_LAST(&reader->unsummed) = '\n';
    reader->summed_lines++;
    if (reader->unsummed.count > BATCH_SIZE)
        update_checksum(reader);
}

// Empty lines are passed over, but they are part of the checksum.
static bool next_line(profile_reader *reader, fg_string *line)
{
    if (!fg_line_reader_next(reader->lines, line))
        return false;
    while (reader->summed_lines + 1 < reader->lines->number)
        sum_line(reader, (fg_string){"", 0});
    return true;
}

static bool refuse(const profile_reader *reader, const char *cause)
{
    const fg_byte_reader *file = &reader->lines->bytes;
    return fg_messages_fail(file->messages, "%s: the profile %s", file->name, cause);
}

static bool refuse_cut_file(const profile_reader *reader)
{
    return refuse(reader, "is cut short: its last line is not a whole @end line");
}

// A fault in the last line is where the file was cut.
static bool refuse_row(profile_reader *reader, const char *fault)
{
    uint64_t number = reader->lines->number;
    fg_string line;
    if (!fg_line_reader_next(reader->lines, &line))
        return refuse_cut_file(reader);
    reader->lines->number = number;
    return fg_line_reader_fail(reader->lines, "the profile is damaged: %s", fault);
}

static bool read_first_line(profile_reader *reader)
{
    fg_string line = {"", 0};
    if (!next_line(reader, &line) || !fg_text_starts_with(line.text, FG_PROFILE_MAGIC))
        return refuse(reader, "does not start with '" FG_PROFILE_MAGIC "VERSION': it is damaged,"
                              " cut short or some other file");
    sum_line(reader, line);
    fg_fields fields = fg_fields_start(line);
    fields.next += strlen(FG_PROFILE_MAGIC);
    uint64_t version = fg_fields_number(&fields);
    if (!version)
        return refuse_row(reader, "the version is not a positive number");
    return version <= FG_PROFILE_VERSION ||
           fg_line_reader_fail(reader->lines,
                               "the profile's format is version %" PRIu64 ", which is newer than"
                               " the version %d that this Flamegrind reads: upgrade Flamegrind",
                               version, FG_PROFILE_VERSION);
}

static bool check_totals(const profile_reader *reader)
{
    if (!reader->sums.count)
        return refuse(reader, "is damaged: it has no metrics");
    for (size_t i = 0; i < reader->sums.count; i++) {
        metric_sums sums = reader->sums.items[i];
        if (sums.in_contexts != sums.stated)
            return fg_line_reader_fail(
                reader->lines,
                "the profile is damaged: the values of %s add up to %" PRIu64 ", not %" PRIu64,
                fg_symbols_text(reader->symbols, reader->profile->metrics.items[i].name),
                sums.in_contexts, sums.stated);
    }
    return true;
}

static bool read_end(profile_reader *reader, fg_fields *fields)
{
    // A bare @end turns the check off, but with no line ending it is what a cut left.
    bool sum_holds = fg_fields_remain(fields) ? fg_fields_number(fields) == update_checksum(reader)
                                              : reader->lines->has_ending;
    if (!reader->lines->has_ending && !sum_holds)
        return refuse_cut_file(reader);
    if (!check_totals(reader))
        return false;
    if (!sum_holds)
        return refuse(reader, "is damaged: its checksum does not match");
    for (fg_string line; fg_line_reader_next(reader->lines, &line);)
        if (strspn(line.text, " \t") < line.length)
            return fg_line_reader_fail(reader->lines,
                                       "the profile is damaged: text follows @end; to"
                                       " join profiles, use 'flamegrind merge'");
    return !fg_line_reader_failed(reader->lines);
}

static bool read_sections(profile_reader *reader)
{
    row_reader *read_row = NULL;
    for (fg_string line; next_line(reader, &line); sum_line(reader, line)) {
        fg_fields fields = fg_fields_start(line);
        if (*line.text == '@') {
            const char *name = read_text(reader, &fields);
            if (fg_text_equal(name, "@end"))
                return read_end(reader, &fields);
            read_row = section_reader(name);
        } else if (read_row) {
            read_row(reader, &fields);
        }
        if (fields.fault)
            return refuse_row(reader, fields.fault);
    }
    return refuse_cut_file(reader);
}

bool fg_read_profile(fg_line_reader *lines, bool keeps_addresses, bool keeps_instructions,
                     fg_profile *profile)
{
    profile_reader reader = {.lines = lines,
                             .profile = profile,
                             .symbols = profile->symbols,
                             .keeps_addresses = keeps_addresses,
                             .keeps_instructions = keeps_addresses || keeps_instructions,
                             .checksum = 1};
    fg_ids *tables[] = {&reader.objects, &reader.files, &reader.locations, &reader.functions};
    for (size_t i = 0; i < FG_COUNT_OF(tables); i++)
        FG_PUSH(tables[i], 0);
    bool succeeded = read_first_line(&reader) && read_sections(&reader);
    if (succeeded)
        fg_old_timeline_correct(profile);
    for (size_t i = 0; i < FG_COUNT_OF(tables); i++)
        FG_RELEASE(tables[i]);
    FG_RELEASE(&reader.sums);
    FG_RELEASE(&reader.text);
    FG_RELEASE(&reader.unsummed);
    return succeeded;
}
