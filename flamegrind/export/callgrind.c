// Callgrind's format, for KCachegrind: own costs by line, and calls with their inclusive costs.
#include "config.h"

#include "base/text.h"
#include "export/export.h"
#include "profile/known_metrics.h"
#include "profile/sameness.h"
#include "profile/walk.h"
#include "query/instructions.h"

#include <ctype.h>

// The format spells out a name once, as "(7) name", and afterwards gives its number alone.
// KCachegrind ties a function's number to the file and object that it first came with, so functions
// of the same name need different numbers.
typedef enum { OBJECTS, FILES, FUNCTIONS, NAME_TABLES } name_table;

typedef struct {
    const fg_profile *profile;
    const fg_symbols *symbols;
    fg_function_id *same;
    fg_output *output;
    fg_chars text;
    bool *is_spelled[NAME_TABLES]; // by the id of a path, or of a function
    fg_function_id function;       // the one that costs now go to
    fg_file_id file;
    uint64_t *values;                     // by metric, for the next cost line
    const fg_instruction_source *sources; // NULL unless positions have addresses
} callgrind_writer;

static void write_header_line(callgrind_writer *writer, const char *key, const char *value)
{
    if (!value)
        return;
    fg_output_text(writer->output, key);
    fg_output_text(writer->output, fg_export_printable(&writer->text, value));
    fg_output_char(writer->output, '\n');
}

static void write_event_name(callgrind_writer *writer, const fg_metric *metric)
{
    fg_output_char(writer->output, ' ');
    for (const char *next = fg_symbols_text(writer->symbols, metric->name); *next; next++)
        fg_output_char(writer->output, isalnum((unsigned char)*next) ? *next : '_');
}

// Ends a line with the values, less the trailing zeros.
static void write_values(callgrind_writer *writer)
{
    size_t count = writer->profile->metrics.count;
    while (count > 1 && !writer->values[count - 1])
        count--;
    for (size_t i = 0; i < count; i++) {
        fg_output_char(writer->output, ' ');
        fg_output_number(writer->output, writer->values[i]);
    }
    fg_output_char(writer->output, '\n');
}

static void write_header(callgrind_writer *writer)
{
    const fg_profile *profile = writer->profile;
    fg_output_text(writer->output,
                   "# callgrind format\nversion: 1\ncreator: flamegrind-" PACKAGE_VERSION "\n");
    write_header_line(writer, "cmd: ", fg_profile_fact(profile, "command"));
    for (size_t i = 0; i < profile->warnings.count; i++)
        write_header_line(writer, "desc: Warning: ",
                          fg_symbols_text(writer->symbols, profile->warnings.items[i]));
    fg_output_text(writer->output,
                   writer->sources ? "positions: instr line\n" : "positions: line\n");
    for (size_t i = 0; i < profile->metrics.count; i++) {
        const fg_metric *metric = &profile->metrics.items[i];
        fg_output_text(writer->output, "event:");
        write_event_name(writer, metric);
        write_header_line(writer, " : ", fg_symbols_text(writer->symbols, metric->description));
        writer->values[i] = fg_column_sum(&metric->self);
    }
    fg_output_text(writer->output, "events:");
    for (size_t i = 0; i < profile->metrics.count; i++)
        write_event_name(writer, &profile->metrics.items[i]);
    fg_output_text(writer->output, "\nsummary:");
    write_values(writer);
}

static void write_name(callgrind_writer *writer, const char *key, name_table table, uint32_t id,
                       fg_string_id name)
{
    fg_output_text(writer->output, key);
    fg_output_text(writer->output, "=(");
    fg_output_number(writer->output, id + 1);
    if (writer->is_spelled[table][id])
        fg_output_text(writer->output, ")\n");
    else
        write_header_line(writer, ") ", name ? fg_symbols_text(writer->symbols, name) : "???");
    writer->is_spelled[table][id] = true;
}

static void write_path(callgrind_writer *writer, const char *key, name_table table,
                       fg_string_id path)
{
    write_name(writer, key, table, path, path);
}

static void write_function(callgrind_writer *writer, fg_function_id id, bool is_callee)
{
    const fg_symbols *symbols = writer->symbols;
    const fg_function *function = &symbols->functions.items[id];
    write_path(writer, is_callee ? "cob" : "\nob", OBJECTS,
               symbols->objects.items[function->object].path);
    write_path(writer, is_callee ? "cfi" : "fl", FILES, symbols->files.items[function->file].path);
    write_name(writer, is_callee ? "cfn" : "fn", FUNCTIONS, id, function->name);
}

typedef struct {
    uint64_t address;
    uint32_t line;
} position;

static void write_position(callgrind_writer *writer, position at)
{
    if (writer->sources) {
        fg_output_text(writer->output, "0x");
        fg_output_hex(writer->output, at.address, at.address >> 32 ? 16 : 8);
        fg_output_char(writer->output, ' ');
    }
    fg_output_number(writer->output, at.line);
}

// Makes costs go to this function and file. Returns the line: without a location, the first one.
static uint32_t move_to(callgrind_writer *writer, fg_function_id id, fg_location location)
{
    const fg_function *function = &writer->symbols->functions.items[id];
    if (!location.file)
        location = (fg_location){function->file, function->line};
    if (id != writer->function) {
        write_function(writer, id, false);
        writer->function = id;
        writer->file = function->file;
    }
    if (location.file != writer->file)
        write_path(writer, "fi", FILES, writer->symbols->files.items[location.file].path);
    writer->file = location.file;
    return location.line;
}

static void write_own_cost(callgrind_writer *writer, fg_function_id function, fg_location line,
                           uint64_t address)
{
    bool has_cost = false;
    for (size_t i = 0; i < writer->profile->metrics.count; i++)
        has_cost |= writer->values[i] != 0;
    if (has_cost) {
        write_position(writer, (position){address, move_to(writer, function, line)});
        write_values(writer);
    }
}

// Takes what it writes from `left`, which is by function and metric.
static void write_instructions(callgrind_writer *writer, uint64_t *left)
{
    const fg_profile *profile = writer->profile;
    size_t count = profile->metrics.count;
    for (size_t row = 0; row < profile->stretch_costs.count; row++) {
        fg_stretch_cost cost = profile->stretch_costs.items[row];
        fg_stretch rest = profile->stretches.items[cost.stretch];
        size_t metric = 0;
        while (profile->metrics.items[metric].name != cost.metric)
            metric++;
        fg_fill(writer->values, 0, count * sizeof *writer->values);
        for (size_t i = 0; i < fg_stretch_weight(&rest); rest.offset += rest.lengths[i++]) {
            fg_instruction_source source =
                writer->sources[(size_t)cost.stretch * FG_STRETCH_INSTRUCTIONS + i];
            if (!source.function)
                continue;
            fg_function_id function = writer->same[source.function];
            if (left[function * count + metric] < cost.amount) // it was not counted by stack
                function = writer->same[rest.function];
            writer->values[metric] = FG_MIN(cost.amount, left[function * count + metric]);
            left[function * count + metric] -= writer->values[metric];
            write_own_cost(writer, function, source.line, rest.offset);
        }
    }
}

// What a function's lines do not account for goes to its first line.
static void write_own_costs(callgrind_writer *writer)
{
    const fg_profile *profile = writer->profile;
    size_t count = profile->metrics.count, functions = writer->symbols->functions.count;
    uint64_t *left = fg_host_allocate(functions * count * sizeof *left);
    for (size_t i = 0; i < count; i++)
        for (size_t id = 1; id < profile->metrics.items[i].self.count; id++)
            left[writer->same[profile->tree.contexts.items[id].function] * count + i] +=
                profile->metrics.items[i].self.items[id];
    if (writer->sources)
        write_instructions(writer, left);
    for (size_t row = 0; row < profile->lines.count; row++) {
        fg_line line = profile->lines.items[row];
        line.function = writer->same[line.function];
        for (size_t i = 0; i < count; i++) {
            uint64_t *rest = &left[line.function * count + i];
            writer->values[i] =
                FG_MIN(fg_column_get(&profile->metrics.items[i].by_line, row), *rest);
            *rest -= writer->values[i];
        }
        write_own_cost(writer, line.function, writer->symbols->locations.items[line.location], 0);
    }
    for (fg_function_id function = 1; function < functions; function++) {
        fg_copy(writer->values, left + function * count, count * sizeof *left);
        write_own_cost(writer, function, (fg_location){0}, 0);
    }
    fg_host_release(left);
}

typedef struct {
    fg_tree tree;         // callers, and under each its callees by call site
    fg_context_id *rows;  // by context
    fg_column calls;      // by row
    fg_column *inclusive; // by metric, then by row
} call_table;

// Readers take a function's inclusive cost to be the sum over the calls to it. So that this counts
// recursion once, a call to a function that is already on the stack carries no cost.
static bool *find_outermost(const fg_profile *profile, const fg_function_id *same)
{
    size_t count = profile->tree.contexts.count;
    uint32_t *functions = fg_host_allocate(count * sizeof *functions);
    for (size_t id = 0; id < count; id++)
        functions[id] = same[profile->tree.contexts.items[id].function];
    fg_walk walk = fg_walk_create(&profile->tree);
    bool *is_outermost = fg_walk_outermost(&walk, functions, profile->symbols->functions.count);
    FG_RELEASE(&walk);
    fg_host_release(functions);
    return is_outermost;
}

static call_table sum_calls(const fg_profile *profile, const fg_function_id *same)
{
    size_t count = profile->tree.contexts.count;
    const fg_metric *calls = fg_known_metrics_find(profile, FG_CALLS);
    call_table table = {.rows = fg_host_allocate(count * sizeof *table.rows)};
    table.inclusive = fg_host_allocate(profile->metrics.count * sizeof *table.inclusive);
    fg_tree_init(&table.tree);
    for (size_t id = 1; id < count; id++) {
        fg_context call = profile->tree.contexts.items[id];
        if (!call.parent)
            continue;
        fg_context caller = {.function = same[profile->tree.contexts.items[call.parent].function]};
        call.function = same[call.function];
        call.parent = fg_tree_intern(&table.tree, caller);
        table.rows[id] = fg_tree_intern(&table.tree, call);
        fg_column_add(&table.calls, table.rows[id], calls ? fg_column_get(&calls->self, id) : 0);
    }
    bool *is_outermost = find_outermost(profile, same);
    for (size_t i = 0; i < profile->metrics.count; i++) {
        const fg_metric *metric = &profile->metrics.items[i];
        uint64_t *totals = fg_profile_totals(profile, metric);
        for (size_t id = 1; id < metric->self.count; id++)
            if (is_outermost[id])
                fg_column_add(&table.inclusive[i], table.rows[id], totals[id]);
        fg_host_release(totals);
    }
    fg_host_release(is_outermost);
    return table;
}

static void write_call(callgrind_writer *writer, const call_table *table, size_t row)
{
    fg_context call = table->tree.contexts.items[row];
    uint32_t line = move_to(writer, table->tree.contexts.items[call.parent].function,
                            writer->symbols->locations.items[call.call_site]);
    write_function(writer, call.function, true);
    // Where the number of calls is not known it is 1: readers take calls=0 for an own cost.
    fg_output_text(writer->output, "calls=");
    fg_output_number(writer->output, FG_MAX(fg_column_get(&table->calls, row), 1));
    fg_output_char(writer->output, ' ');
    const fg_function *callee = &writer->symbols->functions.items[call.function];
    write_position(writer, (position){callee->offset, callee->line});
    fg_output_char(writer->output, '\n');
    for (size_t i = 0; i < writer->profile->metrics.count; i++)
        writer->values[i] = fg_column_get(&table->inclusive[i], row);
    write_position(writer,
                   (position){fg_symbols_address(writer->symbols, call.call_site).offset, line});
    write_values(writer);
}

static void write_calls(callgrind_writer *writer)
{
    call_table table = sum_calls(writer->profile, writer->same);
    for (size_t row = 1; row < table.tree.contexts.count; row++)
        if (table.tree.contexts.items[row].parent)
            write_call(writer, &table, row);
    for (size_t i = 0; i < writer->profile->metrics.count; i++)
        FG_RELEASE(&table.inclusive[i]);
    fg_host_release(table.inclusive);
    fg_host_release(table.rows);
    FG_RELEASE(&table.calls);
    fg_tree_release(&table.tree);
}

static void write_jump(callgrind_writer *writer, fg_listed_instruction from,
                       fg_listed_instruction to, uint64_t taken, uint64_t count)
{
    const fg_symbols *symbols = writer->symbols;
    uint32_t line = move_to(writer, writer->same[from.source.function], from.source.line);
    fg_function_id target = writer->same[to.source.function];
    if (to.source.line.file && to.source.line.file != writer->file)
        write_path(writer, "jfi", FILES, symbols->files.items[to.source.line.file].path);
    // A function's number must first come with its own file and object.
    if (target != writer->function && writer->is_spelled[FUNCTIONS][target])
        write_name(writer, "jfn", FUNCTIONS, target, symbols->functions.items[target].name);
    bool is_conditional = from.flow == FG_GOES_EITHER_WAY;
    fg_output_text(writer->output, is_conditional ? "jcnd=" : "jump=");
    fg_output_number(writer->output, taken);
    if (is_conditional) {
        fg_output_char(writer->output, '/');
        fg_output_number(writer->output, count);
    }
    fg_output_char(writer->output, ' ');
    write_position(writer, (position){to.offset, to.source.line.line});
    fg_output_char(writer->output, '\n');
    write_position(writer, (position){from.offset, line});
    fg_output_char(writer->output, '\n');
}

// Those that stay in the function, and whose target is known.
static void write_jumps(callgrind_writer *writer, const fg_listing *listing)
{
    const fg_profile *profile = writer->profile;
    const fg_listed_instruction *code = listing->instructions.items;
    fg_instruction_costs costs =
        fg_instructions_measure(profile, listing, fg_known_metrics_find(profile, FG_CPU));
    uint64_t *taken = fg_instructions_taken(profile, listing, costs.own);
    for (size_t i = 0; i < listing->instructions.count; i++) {
        size_t target = fg_instructions_find(listing, code[i].target);
        if (taken[i] && taken[i] != FG_TAKEN_UNKNOWN && code[i].target &&
            target < listing->instructions.count)
            write_jump(writer, code[i], code[target], taken[i], costs.own[i]);
    }
    fg_host_release(taken);
    fg_instructions_release(&costs);
}

bool fg_export_callgrind(const fg_profile *profile, fg_output *output, fg_messages *messages)
{
    return fg_export_callgrind_by_instruction(profile, NULL, &(fg_listings){0}, output, messages);
}

bool fg_export_callgrind_by_instruction(const fg_profile *profile,
                                        const fg_instruction_source *sources,
                                        const fg_listings *listings, fg_output *output,
                                        fg_messages *messages)
{
    fg_export_warn_of_decimals(profile, messages);
    callgrind_writer writer = {
        .profile = profile, .symbols = profile->symbols, .output = output, .sources = sources};
    writer.same = fg_sameness_find(profile->symbols);
    writer.values = fg_host_allocate(profile->metrics.count * sizeof *writer.values);
    for (size_t i = 0; i < NAME_TABLES; i++)
        writer.is_spelled[i] =
            fg_host_allocate(i == FUNCTIONS ? profile->symbols->functions.count
                                            : fg_strings_count(&profile->symbols->strings));
    write_header(&writer);
    write_own_costs(&writer);
    write_calls(&writer);
    for (size_t i = 0; i < listings->count; i++)
        write_jumps(&writer, &listings->items[i]);
    for (size_t i = 0; i < NAME_TABLES; i++)
        fg_host_release(writer.is_spelled[i]);
    fg_host_release(writer.same);
    fg_host_release(writer.values);
    FG_RELEASE(&writer.text);
    return true;
}
