#include "report/assembly.h"

#include "base/text.h"
#include "profile/known_metrics.h"
#include "query/instructions.h"
#include "report/numbers.h"
#include "report/overview.h"
#include "report/places.h"

#include <inttypes.h>

typedef struct {
    const fg_listing *listing;
    FG_ARRAY(fg_instruction_costs) costs; // by column; the first is `cpu`
    uint64_t *taken;
    bool *is_target;
} measured_listing;

typedef enum { INSTRUCTION, SOURCE_LINE, INLINED_CALLS } row_kind;

typedef struct {
    const measured_listing *owner; // NULL in row 0
    size_t index;
    row_kind kind;
} listed_row;

typedef struct {
    fg_document *document;
    const fg_metric *chosen;
    fg_places places;
    FG_ARRAY(const fg_metric *) columns;
    FG_ARRAY(listed_row) rows;
} assembly;

static fg_cell between_cell(assembly *from, row_kind kind, fg_listed_instruction code, fg_row *row)
{
    const fg_symbols *symbols = from->document->profile->symbols;
    if (kind == INLINED_CALLS)
        return fg_cell_text(
            FG_CELL_SOURCE, FG_FAINT,
            code.inlined ? fg_row_format(row, "inlined: %s", fg_symbols_text(symbols, code.inlined))
                         : "not inlined:");
    fg_location line = code.source.line;
    const fg_source *source = fg_places_source(&from->places, line.file);
    fg_chars text = {0};
    fg_chars_append_text(&text, "");
    if (source->state > FG_SOURCE_CHANGED)
        fg_source_append_line(source, line.line, &text);
    const char *shown = fg_row_format(
        row, "%s:%u  %s",
        fg_text_base_name(fg_symbols_text(symbols, symbols->files.items[line.file].path)),
        line.line, text.items + fg_text_length_of(text.items, " "));
    FG_RELEASE(&text);
    return fg_cell_text(FG_CELL_SOURCE, FG_STRONG, shown);
}

static fg_cell blank_if_zero(const fg_metric *metric, uint64_t value)
{
    fg_cell cell = fg_cell_amount(metric, value);
    cell.hides_zero = true;
    return cell;
}

static void add_costs(const assembly *from, listed_row at, fg_row *row)
{
    bool has_costs = at.owner && at.kind == INSTRUCTION;
    for (size_t i = 0; i < from->columns.count; i++) {
        const fg_metric *metric = from->columns.items[i];
        const char *name =
            i ? fg_row_format(row, "%s", fg_document_string(from->document, metric->name))
              : "count";
        bool is_detail = i && metric != from->chosen && metric->flags & FG_METRIC_DETAIL;
        fg_row_add(row, name, is_detail ? NULL : name,
                   !i || metric == from->chosen ? FG_ESSENTIAL : FG_USEFUL,
                   blank_if_zero(metric, has_costs ? at.owner->costs.items[i].own[at.index] : 0));
    }
    fg_row_add(row, "stub_instructions", NULL, FG_ESSENTIAL,
               fg_cell_amount(NULL, has_costs ? at.owner->costs.items[0].stubs[at.index] : 0));
}

static void add_jump(listed_row at, fg_listed_instruction code, fg_row *row)
{
    bool is_jump = at.kind == INSTRUCTION && code.flow != FG_GOES_ON;
    uint64_t taken = is_jump ? at.owner->taken[at.index] : 0;
    fg_cell cell = fg_cell_known_if(taken != FG_TAKEN_UNKNOWN, fg_cell_amount(NULL, taken));
    fg_row_add(row, "taken", NULL, FG_ESSENTIAL, fg_cell_known_if(is_jump, cell));
    cell.hides_zero = !is_jump || !at.owner->costs.items[0].own[at.index];
    fg_row_add(row, NULL, "taken", FG_IMPORTANT, cell);
    fg_row_add(row, "target", NULL, FG_ESSENTIAL,
               fg_cell_known_if(code.target, fg_cell_amount(NULL, code.target)));
}

static void fill_row(void *data, uint32_t id, fg_row *row)
{
    assembly *from = data;
    const fg_document *document = from->document;
    const fg_symbols *symbols = document->profile->symbols;
    listed_row at = from->rows.items[id];
    fg_listed_instruction code =
        at.owner ? at.owner->listing->instructions.items[at.index] : (fg_listed_instruction){0};
    fg_function_id function = at.owner ? at.owner->listing->function : 0;
    fg_row_add(row, "function", NULL, FG_ESSENTIAL, fg_places_name(document, function));
    fg_row_add(row, "address", NULL, FG_ESSENTIAL, fg_cell_amount(NULL, code.offset));
    add_costs(from, at, row);
    add_jump(at, code, row);
    fg_row_add(row, "instruction", NULL, FG_ESSENTIAL, fg_document_cell(document, row, code.text));
    fg_row_add(row, "file", NULL, FG_ESSENTIAL,
               fg_places_path(document, row, symbols->files.items[code.source.line.file].path));
    fg_row_add(
        row, "line", NULL, FG_ESSENTIAL,
        fg_cell_known_if(code.source.line.line, fg_cell_amount(NULL, code.source.line.line)));
    fg_row_add(row, "inlined", NULL, FG_ESSENTIAL, fg_document_cell(document, row, code.inlined));
    fg_row_add(
        row, "object", NULL, FG_ESSENTIAL,
        fg_places_path(document, row,
                       symbols->objects.items[symbols->functions.items[function].object].path));
    if (at.kind != INSTRUCTION) {
        fg_row_add(row, NULL, "", FG_ESSENTIAL, between_cell(from, at.kind, code, row));
        return;
    }
    bool has_run = at.owner && at.owner->costs.items[0].own[at.index];
    const char *text = fg_row_format(row, "  %c %" PRIx64 "  %s",
                                     at.owner && at.owner->is_target[at.index] ? '>' : ' ',
                                     code.offset, fg_document_string(document, code.text));
    fg_row_add(row, NULL, "", FG_ESSENTIAL,
               fg_cell_text(FG_CELL_SOURCE, has_run ? FG_PLAIN : FG_FAINT, text));
}

static measured_listing measure(const assembly *from, const fg_listing *listing)
{
    measured_listing found = {listing, .is_target = fg_instructions_targets(listing)};
    for (size_t i = 0; i < from->columns.count; i++)
        FG_PUSH(&found.costs,
                fg_instructions_measure(from->document->profile, listing, from->columns.items[i]));
    FG_ASSERT(found.costs.count);
    found.taken = fg_instructions_taken(from->document->profile, listing, found.costs.items[0].own);
    return found;
}

static void release_measures(measured_listing *measured)
{
    for (size_t i = 0; i < measured->costs.count; i++)
        fg_instructions_release(&measured->costs.items[i]);
    FG_RELEASE(&measured->costs);
    fg_host_release(measured->taken);
    fg_host_release(measured->is_target);
}

static void add_row(assembly *from, fg_table *table, listed_row row)
{
    FG_PUSH(&table->ids, (uint32_t)from->rows.count);
    FG_PUSH(&from->rows, row);
}

static void add_rows(assembly *from, const measured_listing *owner, fg_table *table)
{
    fg_listed_instruction last = {0};
    bool is_for_people = fg_document_is_for_people(from->document);
    for (size_t i = 0; i < owner->listing->instructions.count; i++) {
        fg_listed_instruction code = owner->listing->instructions.items[i];
        fg_location line = code.source.line;
        if (is_for_people && code.inlined != last.inlined)
            add_row(from, table, (listed_row){owner, i, INLINED_CALLS});
        if (is_for_people && line.line && fg_compare(&line, &last.source.line, sizeof line) != 0)
            add_row(from, table, (listed_row){owner, i, SOURCE_LINE});
        add_row(from, table, (listed_row){owner, i, INSTRUCTION});
        last = code;
    }
}

static void write_heading(fg_document *document, const measured_listing *measured)
{
    const fg_symbols *symbols = document->profile->symbols;
    fg_function_id function = measured->listing->function;
    fg_instruction_costs counts = measured->costs.items[0];
    fg_string_id path = symbols->objects.items[symbols->functions.items[function].object].path;
    fg_document_say(document, FG_PROSE_HEADING, "%s in %s: %s instructions",
                    fg_symbols_name(symbols, function),
                    fg_text_base_name(fg_symbols_text(symbols, path)),
                    fg_numbers_amount(NULL, counts.total).text);
    if (counts.unlisted)
        fg_document_say(document, FG_PROSE_WARNING,
                        "%s instructions of %s ran at addresses where objdump sees none.",
                        fg_numbers_amount(NULL, counts.unlisted).text,
                        fg_symbols_name(symbols, function));
}

// Those that are kept by instruction.
static void choose_columns(assembly *from)
{
    const fg_profile *profile = from->document->profile;
    const fg_metric *cpu = fg_known_metrics_find(profile, FG_CPU);
    FG_PUSH(&from->columns, cpu);
    for (size_t id = 0; id < profile->metrics.count; id++) {
        const fg_metric *metric = &profile->metrics.items[id];
        size_t i = 0;
        while (i < profile->stretch_costs.count &&
               profile->stretch_costs.items[i].metric != metric->name)
            i++;
        if (metric != cpu && i < profile->stretch_costs.count)
            FG_PUSH(&from->columns, metric);
    }
}

void fg_assembly_write(fg_document *document, const fg_annotate_options *options,
                       const fg_listings *listings, size_t omitted)
{
    assembly from = {document, options->metric,
                     .places = {.symbols = document->profile->symbols, .search = options->search}};
    choose_columns(&from);
    FG_RESIZE(&from.rows, 1);
    fg_overview_write_title(document, "Instructions", options->name);
    fg_document_say(document, FG_PROSE_LEGEND,
                    "count: times it ran. taken: times it jumped. >: a direct jump's target.");
    for (size_t i = 0; i < from.columns.count; i++)
        fg_document_caveat(document, from.columns.items[i]);
    measured_listing *measured = fg_host_allocate(listings->count * sizeof *measured);
    fg_table table = {.key = "instructions", .fill = fill_row, .data = &from};
    for (size_t i = 0; i < listings->count; i++) {
        measured[i] = measure(&from, &listings->items[i]);
        write_heading(document, &measured[i]);
        add_rows(&from, &measured[i], &table);
        if (fg_document_is_for_people(document) || i + 1 == listings->count)
            fg_document_table(document, &table);
    }
    fg_document_field(document, "functions_omitted", fg_cell_amount(NULL, omitted));
    if (omitted)
        fg_document_say(document, FG_PROSE_NOTE, "%zu more functions match; --top=0 shows them.",
                        omitted);
    for (size_t i = 0; i < listings->count; i++)
        release_measures(&measured[i]);
    fg_host_release(measured);
    FG_RELEASE(&from.columns);
    FG_RELEASE(&from.rows);
    fg_places_release(&from.places);
}
