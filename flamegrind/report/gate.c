#include "report/gate.h"

#include "base/text.h"
#include "profile/known_metrics.h"
#include "profile/names.h"
#include "transform/pattern.h"

#include <string.h>

enum { USUAL_ROWS = 5 };

static bool refuse_unknown_function(const fg_limit *limit, const fg_symbols *symbols,
                                    fg_messages *messages)
{
    fg_chars own = {0};
    fg_names_append(&own, limit->function.items, FG_NAME_OWN);
    bool *is_named = fg_host_allocate(symbols->functions.count * sizeof *is_named);
    if (fg_text_equal(own.items, limit->function.items) || strpbrk(own.items, "*?") ||
        !fg_pattern_mark_named(own.items, symbols, is_named))
        fg_messages_fail(messages,
                         "--limit=%s: no function of that name is in either file. Give a whole "
                         "name, or use * for any text",
                         limit->text);
    else
        fg_messages_fail(messages,
                         "--limit=%s: no function of that name is in either file; did you mean "
                         "%s? An inlined function has no namespace or class in its name",
                         limit->text, own.items);
    fg_host_release(is_named);
    FG_RELEASE(&own);
    return false;
}

bool fg_gate_judge(const fg_diff *diff, const fg_limit *limit, const fg_metric *metric,
                   fg_verdict *verdict, fg_messages *messages)
{
    const fg_profile *profile = &diff->profile;
    const char *unit = fg_symbols_text(profile->symbols, metric->unit);
    bool is_bytes = fg_text_equal(unit, "bytes");
    *verdict = (fg_verdict){.limit = limit, .metric = metric};
    if (limit->counts_bytes && !is_bytes)
        return fg_messages_fail(messages, "--limit=%s: the metric counts %s, not bytes",
                                limit->text, unit);
    verdict->scope = fg_limit_scope(limit, profile);
    if (!verdict->scope)
        return refuse_unknown_function(limit, profile->symbols, messages);
    fg_metric before = fg_diff_before(diff, metric);
    for (size_t id = 1; id < profile->tree.contexts.count; id++) {
        if (!verdict->scope[id])
            continue;
        verdict->before += fg_column_get(&before.self, id);
        verdict->after += fg_column_get(&metric->self, id);
        verdict->sides |= diff->sides[id];
    }
    // Without instructions, a file leaves out the functions that ran at no cost in its metric.
    if (verdict->sides == FG_IN_BEFORE && fg_known_metrics_find(profile, FG_CPU))
        return fg_messages_fail(messages,
                                "--limit=%s: the function is only in the baseline, so the limit "
                                "guards nothing. Was it renamed, removed or stripped, or inlined "
                                "without -g?",
                                limit->text);
    verdict->allowance = fg_limit_allowance(limit, verdict->before, metric->decimals, is_bytes);
    verdict->is_exceeded =
        verdict->after > verdict->before && verdict->after - verdict->before > verdict->allowance;
    return true;
}

size_t fg_gate_count_exceeded(const fg_gate_results *results)
{
    size_t count = 0;
    for (size_t i = 0; i < results->count; i++)
        count += results->verdicts[i].is_exceeded;
    return count;
}

// A function or a stack that grew under an exceeded limit.
typedef struct {
    const fg_verdict *verdict;
    uint32_t id;
    uint64_t before, after;
} culprit;

typedef struct {
    const fg_changes *changes;
    FG_ARRAY(culprit) rows;
    fg_table table;
} culprits;

static fg_cell limit_cell(const fg_verdict *verdict, fg_row *row)
{
    return fg_cell_text(FG_CELL_CODE, FG_PLAIN, fg_row_format(row, "%s", verdict->limit->text));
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
               verdict->is_exceeded ? fg_cell_text(FG_CELL_WORDS, FG_WORSE, "FAIL")
                                    : fg_cell_text(FG_CELL_WORDS, FG_PLAIN, "ok"));
    fg_changes_add_amounts(row, "", true, verdict->metric, verdict->before, verdict->after);
    fg_row_add(row, "allowed_change", "allowed", FG_OPTIONAL,
               fg_cell_amount(verdict->metric, verdict->allowance));
    limit.type = FG_CELL_SOURCE;
    fg_row_add(row, NULL, "limit", FG_ESSENTIAL, limit);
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
    fg_changes_add_amounts(row, "", true, found.verdict->metric, found.before, found.after);
    return found;
}

static void fill_function(void *data, uint32_t id, fg_row *row)
{
    const culprits *from = data;
    fg_changes_add_function(from->changes, add_growth(from, id, row).id, row);
}

static void fill_stack(void *data, uint32_t id, fg_row *row)
{
    const culprits *from = data;
    fg_changes_add_stack(from->changes, add_growth(from, id, row).id, row);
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
        fg_chars_format(&title, "%s responsible for %s", kind, verdict->limit->text);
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
    fg_changes changes = fg_changes_create(document, diff);
    culprits functions = {.changes = &changes,
                          .table = {.key = "functions", .fill = fill_function}};
    culprits stacks = {.changes = &changes, .table = {.key = "stacks", .fill = fill_stack}};
    size_t top = results->top == FG_USUAL_TOP ? USUAL_ROWS : results->top;
    for (size_t i = 0; i < results->count; i++) {
        const fg_verdict *verdict = &results->verdicts[i];
        if (!verdict->is_exceeded)
            continue;
        fg_causes causes = fg_changes_find_causes(&changes, verdict->metric, verdict->scope, true);
        add_culprits(&functions, verdict, causes.by_function, causes.function_sizes,
                     changes.functions.rows.count, top);
        add_culprits(&stacks, verdict, causes.by_context, causes.context_sizes,
                     diff->profile.tree.contexts.count, top);
        fg_changes_release_causes(&causes);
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
        for (size_t earlier = 0; earlier < i; earlier++)
            is_first = is_first && results->verdicts[earlier].metric != verdict->metric;
        if (is_first)
            fg_document_caveat(document, verdict->metric);
        if (verdict->sides == FG_IN_BEFORE)
            fg_document_say(document, FG_PROSE_WARNING,
                            "%s: the function is only in the baseline; if it was renamed, this "
                            "limit no longer guards it",
                            verdict->limit->text);
    }
}

void fg_gate_write(fg_document *document, const fg_diff *diff, const fg_gate_results *results)
{
    size_t exceeded = fg_gate_count_exceeded(results);
    verdict_view from = {document, results->verdicts};
    fg_table table = {.key = "limits", .fill = fill_verdict, .data = &from};
    for (uint32_t id = 0; id < results->count; id++)
        FG_PUSH(&table.ids, id);
    fg_document_field(document, "passed", fg_cell_truth(!exceeded));
    fg_changes_write_title(document, exceeded ? "Failed: a regression" : "Passed: no regression",
                           results->names);
    fg_document_table(document, &table);
    write_caveats(document, results);
    if (document->style.format == FG_AS_JSON || (exceeded && fg_document_is_for_people(document)))
        write_responsible(document, diff, results);
}
