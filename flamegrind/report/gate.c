#include "report/gate.h"

#include "base/text.h"
#include "report/places.h"

enum { USUAL_ROWS = 5 };

// A function or a stack that grew under an exceeded limit.
typedef struct {
    const fg_verdict *verdict;
    uint32_t id;
    uint64_t before, after;
} culprit;

typedef struct {
    const fg_document *document;
    const fg_changes *changes;
    FG_ARRAY(culprit) rows;
    fg_table table;
} culprits;

static fg_cell limit_cell(const fg_verdict *verdict, fg_row *row)
{
    return fg_cell_text(FG_CELL_CODE, FG_PLAIN,
                        fg_row_format(row, "%s", verdict->limit->label.items));
}

static void add_row_name(const fg_document *document, const fg_verdict *verdict,
                         const char *heading, fg_row *row)
{
    if (verdict->row)
        fg_row_add(row, "name", heading, FG_ESSENTIAL,
                   fg_places_name(document, verdict->rows->rows.items[verdict->row].function));
}

// Only --limit has an amount before, and so a change.
static void add_amounts(const fg_verdict *verdict, uint64_t before, uint64_t after, fg_row *row)
{
    size_t first = row->fields.count;
    fg_changes_add_amounts(row, "", true, verdict->metric, before, after);
    for (size_t i = first; verdict->limit->kind != FG_LIMIT_GROWTH && i < row->fields.count; i++)
        row->fields.items[i].cell.is_unknown = !fg_text_equal(row->fields.items[i].key, "after");
    if (verdict->limit->kind != FG_LIMIT_GROWTH)
        row->fields.items[first + 1].need = FG_ESSENTIAL;
}

typedef struct {
    const fg_document *document;
    const fg_verdict *verdicts;
} verdict_view;

static void fill_verdict(void *data, uint32_t id, fg_row *row)
{
    const verdict_view *from = data;
    const fg_verdict *verdict = &from->verdicts[id];
    fg_cell limit = limit_cell(verdict, row);
    fg_row_add(row, "limit", NULL, FG_ESSENTIAL, limit);
    fg_row_add(row, "passed", NULL, FG_ESSENTIAL, fg_cell_truth(!verdict->is_exceeded));
    fg_row_add(row, NULL, "", FG_ESSENTIAL,
               verdict->is_exceeded
                   ? fg_cell_text(FG_CELL_WORDS, FG_WORSE, "FAIL")
                   : fg_cell_text(FG_CELL_WORDS, FG_PLAIN, verdict->is_skipped ? "skip" : "ok"));
    add_amounts(verdict, verdict->before, verdict->after, row);
    if (verdict->row)
        fg_changes_add_status(row, verdict->sides);
    fg_row_add(row, "allowed_change", "allowed", FG_OPTIONAL,
               fg_cell_amount(verdict->metric, verdict->allowance));
    limit.type = FG_CELL_SOURCE;
    fg_row_add(row, NULL, "limit", FG_ESSENTIAL, limit);
    add_row_name(from->document, verdict, "name", row);
    fg_row_add(row, "metric", NULL, FG_ESSENTIAL,
               fg_document_cell(from->document, row, verdict->metric->name));
    fg_row_add(row, "unit", NULL, FG_ESSENTIAL,
               fg_document_cell(from->document, row, verdict->metric->unit));
    fg_row_add(row, "estimate", NULL, FG_ESSENTIAL,
               fg_cell_truth(verdict->metric->flags & FG_METRIC_ESTIMATE));
}

static culprit add_growth(const culprits *from, uint32_t id, fg_row *row)
{
    culprit found = from->rows.items[id];
    fg_row_add(row, "limit", NULL, FG_ESSENTIAL, limit_cell(found.verdict, row));
    add_row_name(from->document, found.verdict, NULL, row);
    add_amounts(found.verdict, found.before, found.after, row);
    return found;
}

static void fill_function(void *data, uint32_t id, fg_row *row)
{
    const culprits *from = data;
    fg_changes_add_function(from->document, from->changes, add_growth(from, id, row).id, row);
}

static void fill_stack(void *data, uint32_t id, fg_row *row)
{
    const culprits *from = data;
    fg_changes_add_stack(from->document, from->changes, add_growth(from, id, row).id, row);
}

static void add_culprits(culprits *found, const fg_verdict *verdict, fg_pairs amounts,
                         const uint64_t *sizes, size_t count, size_t top)
{
    fg_table ranked = {0};
    fg_table_rank(&ranked, sizes, count, top);
    for (size_t i = 0; i < ranked.ids.count; i++) {
        uint32_t id = ranked.ids.items[i];
        FG_PUSH(&found->table.ids, (uint32_t)found->rows.count);
        FG_PUSH(&found->rows,
                (culprit){verdict, id, amounts.on[FG_BEFORE][id], amounts.on[FG_AFTER][id]});
    }
    found->table.omitted += ranked.omitted;
    FG_RELEASE(&ranked.ids);
}

static void write_culprits(fg_document *document, culprits *found, const char *kind,
                           const fg_verdict *verdict)
{
    fg_chars title = {0};
    if (verdict) {
        fg_chars_format(&title, "%s responsible for %s", kind, verdict->limit->label.items);
        if (verdict->row)
            fg_chars_format(&title, " in %s", fg_each_name(verdict->rows, verdict->row));
        found->table.metric = verdict->metric;
    }
    found->table.title = title.items;
    found->table.data = found;
    fg_document_table(document, &found->table);
    found->table.omitted = 0;
    FG_RELEASE(&title);
}

// Whether each function has one stack, so that the table of functions would add nothing.
static bool say_the_same(const culprits *functions, const culprits *stacks)
{
    bool same = functions->table.ids.count == stacks->table.ids.count;
    for (size_t i = 0; same && i < stacks->table.ids.count; i++) {
        culprit function = functions->rows.items[functions->table.ids.items[i]];
        culprit stack = stacks->rows.items[stacks->table.ids.items[i]];
        same = stacks->changes->functions.of_context[stack.id] == function.id &&
               stack.after - stack.before == function.after - function.before;
    }
    return same;
}

// People get tables for each exceeded limit, and programs two in all.
static void write_responsible(fg_document *document, const fg_diff *diff,
                              const fg_gate_results *results)
{
    fg_changes changes = fg_changes_create(diff, document->closeness);
    culprits functions = {.document = document,
                          .changes = &changes,
                          .table = {.key = "functions", .fill = fill_function}};
    culprits stacks = {
        .document = document, .changes = &changes, .table = {.key = "stacks", .fill = fill_stack}};
    size_t top = results->top == FG_USUAL_TOP ? USUAL_ROWS : results->top;
    for (size_t i = 0; i < results->count; i++) {
        const fg_verdict *verdict = &results->verdicts[i];
        if (!verdict->is_exceeded)
            continue;
        fg_causes causes = fg_verdict_causes(&changes, verdict);
        add_culprits(&functions, verdict, causes.by_function, causes.function_sizes,
                     changes.functions.rows.count, top);
        add_culprits(&stacks, verdict, causes.by_context, causes.context_sizes,
                     diff->profile.tree.contexts.count, top);
        fg_causes_release(&causes);
        if (fg_document_is_for_people(document)) {
            if (!say_the_same(&functions, &stacks))
                write_culprits(document, &functions, "Functions", verdict);
            functions.table.ids.count = functions.table.omitted = 0;
            write_culprits(document, &stacks, "Stacks", verdict);
        }
    }
    if (document->style.format == FG_AS_JSON) {
        write_culprits(document, &functions, NULL, NULL);
        write_culprits(document, &stacks, NULL, NULL);
    }
    FG_RELEASE(&functions.table.ids);
    FG_RELEASE(&functions.rows);
    FG_RELEASE(&stacks.rows);
    fg_changes_release(&changes);
}

static void write_caveats(fg_document *document, const fg_gate_results *results)
{
    for (size_t i = 0; i < results->count; i++) {
        const fg_verdict *verdict = &results->verdicts[i];
        bool is_first = true;
        for (size_t earlier = i; is_first && earlier--;)
            is_first = results->verdicts[earlier].metric != verdict->metric;
        if (is_first)
            fg_document_caveat(document, verdict->metric);
        if (verdict->sides == FG_IN_BEFORE && !verdict->row)
            fg_document_say(document, FG_PROSE_WARNING,
                            "%s: the function is only in the baseline; if it was renamed, this "
                            "limit no longer guards it",
                            verdict->limit->text);
    }
}

void fg_gate_write(fg_document *document, const fg_diff *diff, const fg_gate_results *results)
{
    size_t exceeded = fg_verdict_count_exceeded(results->verdicts, results->count);
    verdict_view from = {document, results->verdicts};
    fg_table table = {.key = "limits", .fill = fill_verdict, .data = &from};
    for (uint32_t id = 0; id < results->count; id++)
        FG_PUSH(&table.ids, id);
    fg_document_field(document, "passed", fg_cell_truth(!exceeded));
    if (results->names[FG_BEFORE]) {
        fg_changes_write_title(
            document, exceeded ? "Failed: a regression" : "Passed: no regression", results->names);
    } else {
        fg_document_say(document, FG_PROSE_TITLE,
                        exceeded ? "Failed: %s is over a limit" : "Passed: %s is within its limits",
                        results->names[FG_AFTER]);
        fg_document_text_field(document, "after_file", results->names[FG_AFTER]);
        fg_document_warnings(document);
    }
    fg_document_table(document, &table);
    write_caveats(document, results);
    if (document->style.format == FG_AS_JSON || (exceeded && fg_document_is_for_people(document)))
        write_responsible(document, diff, results);
}
