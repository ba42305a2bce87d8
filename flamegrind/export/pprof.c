// pprof's profile.proto, before it is gzipped. A stack's own cost is put at its function's first
// line, and at its first address, or for an inlined one at an address inside it.
#include "config.h"

#include "base/text.h"
#include "export/export.h"
#include "export/protobuf.h"
#include "profile/sameness.h"

// The field numbers of each message.
enum {
    PROFILE_SAMPLE_TYPE = 1,
    PROFILE_SAMPLE,
    PROFILE_MAPPING,
    PROFILE_LOCATION,
    PROFILE_FUNCTION,
    PROFILE_STRING,
    PROFILE_COMMENT = 13,
    PROFILE_DEFAULT_SAMPLE_TYPE
};
enum { TYPE_NAME = 1, TYPE_UNIT };
enum { SAMPLE_LOCATIONS = 1, SAMPLE_VALUES };
enum {
    MAPPING_ID = 1,
    MAPPING_START,
    MAPPING_LIMIT,
    MAPPING_FILE_OFFSET,
    MAPPING_FILE,
    MAPPING_BUILD_ID,
    MAPPING_HAS_FUNCTIONS,
    MAPPING_HAS_FILES,
    MAPPING_HAS_LINES,
    MAPPING_HAS_INLINED_FRAMES
};
enum { LOCATION_ID = 1, LOCATION_MAPPING, LOCATION_ADDRESS, LOCATION_LINE };
enum { LINE_FUNCTION = 1, LINE_NUMBER };
enum { FUNCTION_ID = 1, FUNCTION_NAME, FUNCTION_FILE = 4, FUNCTION_FIRST_LINE };

typedef struct {
    fg_function_id function;
    fg_file_id file;
} function_in_file;

typedef struct {
    const fg_profile *profile;
    const fg_symbols *symbols;
    fg_output *output;
    fg_chars pending, message, part, text; // the profile's fields, one of them, one of its own
    fg_strings strings;

    // A pprof location is a line in a function, with the lines that it was inlined at. Here that is
    // a row whose `call_site` is the line, and whose parent is where the function was inlined.
    fg_tree locations;
    fg_context_id *callers; // by context: the location in its parent

    // A pprof function has one file, so there is one for each file that a function has lines in.
    fg_function_id *same;
    fg_map function_ids;
    FG_ARRAY(function_in_file) functions; // by id - 1
} pprof_writer;

static void write_message(pprof_writer *writer, unsigned field)
{
    fg_protobuf_move(&writer->pending, field, &writer->message);
    fg_output_bytes(writer->output, writer->pending.items, writer->pending.count);
    writer->pending.count = 0;
}

static fg_string_id string_id(pprof_writer *writer, const char *raw)
{
    return fg_strings_intern_text(&writer->strings, fg_export_printable(&writer->text, raw));
}

static void add_string(pprof_writer *writer, unsigned field, fg_string_id ours)
{
    fg_protobuf_number(&writer->message, field,
                       string_id(writer, fg_symbols_text(writer->symbols, ours)));
}

static void write_header(pprof_writer *writer)
{
    const fg_profile *profile = writer->profile;
    for (size_t i = 0; i < profile->metrics.count; i++) {
        const fg_metric *metric = &profile->metrics.items[i];
        const char *unit = fg_symbols_text(writer->symbols, metric->unit);
        bool pprof_knows_unit = fg_text_equal(unit, "bytes") || fg_text_equal(unit, "nanoseconds");
        add_string(writer, TYPE_NAME, metric->name);
        fg_protobuf_number(
            &writer->message, TYPE_UNIT,
            string_id(writer, pprof_knows_unit && !metric->decimals ? unit : "count"));
        write_message(writer, PROFILE_SAMPLE_TYPE);
    }
    const char *first = fg_symbols_text(writer->symbols, profile->metrics.items[0].name);
    fg_protobuf_number(&writer->pending, PROFILE_DEFAULT_SAMPLE_TYPE, string_id(writer, first));
    const char *command = fg_profile_fact(profile, "command");
    fg_protobuf_number(&writer->pending, PROFILE_COMMENT, command ? string_id(writer, command) : 0);
    for (size_t i = 0; i < profile->warnings.count; i++) {
        const char *warning = fg_symbols_text(writer->symbols, profile->warnings.items[i]);
        fg_protobuf_number(&writer->pending, PROFILE_COMMENT, string_id(writer, warning));
    }
}

static bool is_inlined(const pprof_writer *writer, fg_context_id id)
{
    fg_function_id function = writer->profile->tree.contexts.items[id].function;
    return writer->symbols->functions.items[function].kind == FG_KIND_INLINED;
}

static fg_context_id location_in(pprof_writer *writer, fg_context_id id, fg_location_id line)
{
    fg_context location = {is_inlined(writer, id) ? writer->callers[id] : 0,
                           writer->profile->tree.contexts.items[id].function, line};
    return fg_tree_intern(&writer->locations, location);
}

static void write_sample(pprof_writer *writer, fg_context_id leaf)
{
    const fg_profile *profile = writer->profile;
    bool has_cost = false;
    for (size_t i = 0; i < profile->metrics.count && !has_cost; i++)
        has_cost = fg_column_get(&profile->metrics.items[i].self, leaf);
    if (!has_cost)
        return;
    fg_protobuf_varint(&writer->part, location_in(writer, leaf, 0));
    for (fg_context_id id = leaf; writer->callers[id]; id = profile->tree.contexts.items[id].parent)
        if (!is_inlined(writer, id))
            fg_protobuf_varint(&writer->part, writer->callers[id]);
    fg_protobuf_move(&writer->message, SAMPLE_LOCATIONS, &writer->part);
    for (size_t i = 0; i < profile->metrics.count; i++)
        fg_protobuf_varint(&writer->part, fg_column_get(&profile->metrics.items[i].self, leaf));
    fg_protobuf_move(&writer->message, SAMPLE_VALUES, &writer->part);
    write_message(writer, PROFILE_SAMPLE);
}

static void write_samples(pprof_writer *writer)
{
    const fg_tree *tree = &writer->profile->tree;
    for (fg_context_id id = 1; id < tree->contexts.count && !writer->output->error; id++) {
        fg_context context = tree->contexts.items[id];
        if (context.parent)
            writer->callers[id] = location_in(writer, context.parent, context.call_site);
        write_sample(writer, id);
    }
}

static void add_line(pprof_writer *writer, fg_context location)
{
    const fg_function *function = &writer->symbols->functions.items[location.function];
    fg_location line = writer->symbols->locations.items[location.call_site];
    if (!line.file)
        line = (fg_location){function->file, function->line};
    fg_function_id same = writer->same[location.function];
    uint64_t key = fg_map_pair(same, line.file);
    if (!fg_map_get(&writer->function_ids, key)) {
        FG_PUSH(&writer->functions, (function_in_file){same, line.file});
        fg_map_set(&writer->function_ids, key, (uint32_t)writer->functions.count);
    }
    fg_protobuf_number(&writer->part, LINE_FUNCTION, fg_map_get(&writer->function_ids, key));
    fg_protobuf_number(&writer->part, LINE_NUMBER, line.line);
    fg_protobuf_move(&writer->message, LOCATION_LINE, &writer->part);
}

// Code of no known object has a mapping too, or pprof would try to look up its symbols.
static uint32_t mapping_id(fg_object_id object)
{
    return object + 1;
}

// A call's own address if that is known, and otherwise one in the function or the inlined call.
static uint64_t address_of(const pprof_writer *writer, fg_context_id id, const fg_function *holder)
{
    const fg_context *locations = writer->locations.contexts.items;
    for (; id; id = locations[id].parent) {
        fg_address address = fg_symbols_address(writer->symbols, locations[id].call_site);
        if (address.object == holder->object && address.object)
            return address.offset;
    }
    return holder->offset;
}

static void write_locations(pprof_writer *writer)
{
    const fg_context *locations = writer->locations.contexts.items;
    for (fg_context_id id = 1; id < writer->locations.contexts.count; id++) {
        fg_protobuf_number(&writer->message, LOCATION_ID, id);
        const fg_function *holder = NULL;
        for (fg_context_id level = id; level; level = locations[level].parent) {
            add_line(writer, locations[level]);
            holder = &writer->symbols->functions.items[locations[level].function];
        }
        fg_protobuf_number(&writer->message, LOCATION_MAPPING, mapping_id(holder->object));
        fg_protobuf_number(&writer->message, LOCATION_ADDRESS,
                           writer->symbols->objects.items[holder->object].code.bias +
                               address_of(writer, id, holder));
        write_message(writer, PROFILE_LOCATION);
    }
}

// A function has no "system name", so that pprof leaves its name as it is.
static void write_functions(pprof_writer *writer)
{
    for (size_t i = 0; i < writer->functions.count; i++) {
        function_in_file row = writer->functions.items[i];
        const fg_function *function = &writer->symbols->functions.items[row.function];
        fg_protobuf_number(&writer->message, FUNCTION_ID, i + 1);
        add_string(writer, FUNCTION_NAME, function->name);
        add_string(writer, FUNCTION_FILE, writer->symbols->files.items[row.file].path);
        if (row.file == function->file)
            fg_protobuf_number(&writer->message, FUNCTION_FIRST_LINE, function->line);
        write_message(writer, PROFILE_FUNCTION);
    }
}

static void write_mapping(pprof_writer *writer, fg_object_id object)
{
    fg_protobuf_number(&writer->message, MAPPING_ID, mapping_id(object));
    const fg_object *row = &writer->symbols->objects.items[object];
    fg_protobuf_number(&writer->message, MAPPING_START, row->code.bias + row->code.offset);
    fg_protobuf_number(&writer->message, MAPPING_LIMIT,
                       row->code.bias + row->code.offset + row->code.size);
    fg_protobuf_number(&writer->message, MAPPING_FILE_OFFSET, row->code.file_offset);
    add_string(writer, MAPPING_FILE, row->path);
    add_string(writer, MAPPING_BUILD_ID, row->build_id);
    for (unsigned field = MAPPING_HAS_FUNCTIONS; field <= MAPPING_HAS_INLINED_FRAMES; field++)
        fg_protobuf_number(&writer->message, field, true);
    write_message(writer, PROFILE_MAPPING);
}

// pprof takes the first mapping for the program.
static void write_mappings(pprof_writer *writer)
{
    const fg_symbols *symbols = writer->symbols;
    const char *executable = fg_profile_fact(writer->profile, "executable");
    fg_object_id first = 0;
    for (fg_object_id id = 1; executable && id < symbols->objects.count; id++)
        if (fg_text_equal(executable, fg_symbols_text(symbols, symbols->objects.items[id].path)))
            first = id;
    write_mapping(writer, first);
    for (fg_object_id id = 0; id < symbols->objects.count; id++)
        if (id != first)
            write_mapping(writer, id);
}

static void write_strings(pprof_writer *writer)
{
    for (fg_string_id id = 0; id < fg_strings_count(&writer->strings); id++) {
        fg_chars_append_text(&writer->message, fg_strings_get(&writer->strings, id).text);
        write_message(writer, PROFILE_STRING);
    }
}

static void release(pprof_writer *writer)
{
    fg_chars *buffers[] = {&writer->pending, &writer->message, &writer->part, &writer->text};
    for (size_t i = 0; i < FG_COUNT_OF(buffers); i++)
        FG_RELEASE(buffers[i]);
    fg_strings_release(&writer->strings);
    fg_tree_release(&writer->locations);
    fg_host_release(writer->callers);
    fg_host_release(writer->same);
    fg_map_release(&writer->function_ids);
    FG_RELEASE(&writer->functions);
}

bool fg_export_pprof(const fg_profile *profile, fg_output *output, fg_messages *messages)
{
    for (size_t i = 0; i < profile->metrics.count; i++)
        if (fg_column_sum(&profile->metrics.items[i].self) > INT64_MAX)
            return fg_messages_fail(
                messages, "the total of %s does not fit in pprof's 63 bits",
                fg_symbols_text(profile->symbols, profile->metrics.items[i].name));
    fg_export_warn_of_decimals(profile, messages);
    pprof_writer writer = {.profile = profile, .symbols = profile->symbols, .output = output};
    writer.callers = fg_host_allocate(profile->tree.contexts.count * sizeof *writer.callers);
    writer.same = fg_sameness_find(profile->symbols);
    fg_tree_init(&writer.locations);
    write_header(&writer);
    write_samples(&writer);
    write_locations(&writer);
    write_functions(&writer);
    write_mappings(&writer);
    write_strings(&writer);
    release(&writer);
    return true;
}
