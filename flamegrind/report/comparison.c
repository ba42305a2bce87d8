#include "report/comparison.h"

#include "base/text.h"
#include "profile/known_metrics.h"

enum { USUAL_CAUSES = 5, USUAL_FUNCTIONS = 10 };

typedef struct {
    fg_document *document;
    fg_changes changes;
    const fg_metric *metric;
    fg_causes causes;
    fg_context_id *main_stacks;
    fg_pairs self, total; // by function
    bool shows_total;
} view;

static void fill_total(void *data, uint32_t id, fg_row *row)
{
    const view *from = data;
    const fg_diff *diff = from->changes.diff;
    const fg_metric *metric = &diff->profile.metrics.items[id];
    const char *name = fg_document_string(from->document, metric->name);
    bool is_estimate = metric->flags & FG_METRIC_ESTIMATE;
    fg_changes_add_amounts(row, "", true, metric, fg_column_sum(&diff->before.items[id]),
                           fg_column_sum(&metric->self));
    fg_row_add(row, NULL, "metric", FG_ESSENTIAL,
               fg_cell_text(FG_CELL_CODE, metric == from->metric ? FG_STRONG : FG_PLAIN,
                            fg_row_format(row, "%s%s", name, is_estimate ? " (estimate)" : "")));
    fg_row_add(row, "metric", NULL, FG_ESSENTIAL,
               fg_document_cell(from->document, row, metric->name));
    fg_row_add(row, "unit", NULL, FG_SPARE, fg_document_cell(from->document, row, metric->unit));
    fg_row_add(row, "estimate", NULL, FG_SPARE, fg_cell_truth(is_estimate));
}

// The search for leaks runs unasked, and `leaked` stands for its classes.
static bool was_asked_for(const view *from, const fg_metric *metric)
{
    fg_known_metric known =
        fg_known_metrics_named(fg_document_string(from->document, metric->name));
    const char *option = known < FG_KNOWN_METRICS ? fg_metric_definitions[known].option : NULL;
    return option && !fg_text_equal(option, FG_WITH_LEAK_CHECK) &&
           !(metric->flags & FG_METRIC_DETAIL);
}

// People see the chosen metric, those that an option added, and the few that they look at first.
static bool is_shown(const view *from, const fg_metric *metric)
{
    static const fg_known_metric usual[] = {FG_CPU, FG_ALLOC, FG_ALLOCS, FG_PEAK, FG_LEAKED};
    const fg_profile *profile = from->document->profile;
    const char *trigger = fg_profile_fact(profile, "trigger");
    // Between two snapshots, what grew is what is live.
    bool is_usual = trigger && fg_text_equal(trigger, "snapshot") &&
                    metric == fg_known_metrics_find(profile, FG_LIVE);
    is_usual = is_usual || was_asked_for(from, metric);
    for (size_t i = 0; i < FG_COUNT_OF(usual); i++)
        is_usual = is_usual || metric == fg_known_metrics_find(profile, usual[i]);
    return metric == from->metric || (is_usual && !from->changes.diff->is_normalized) ||
           !fg_document_is_for_people(from->document);
}

static void write_totals(view *from)
{
    fg_document *document = from->document;
    const fg_profile *profile = document->profile;
    fg_table table = {.key = "totals", .fill = fill_total, .data = from};
    for (uint32_t id = 0; id < profile->metrics.count; id++)
        if (is_shown(from, &profile->metrics.items[id]))
            FG_PUSH(&table.ids, id);
    fg_document_table(document, &table);
    fg_document_field(document, "normalized", fg_cell_truth(from->changes.diff->is_normalized));
    if (from->changes.diff->is_normalized)
        fg_document_say(document, FG_PROSE_NOTE,
                        "Normalized: the values before are scaled to the total after.");
    for (size_t id = 0; id < profile->metrics.count; id++)
        if (is_shown(from, &profile->metrics.items[id]))
            fg_document_caveat(document, &profile->metrics.items[id]);
}

static void add_pair(const view *from, const char *prefix, bool for_people, fg_pairs pairs,
                     uint32_t id, fg_row *row)
{
    fg_changes_add_amounts(row, prefix, for_people, from->metric, pairs.on[FG_BEFORE][id],
                           pairs.on[FG_AFTER][id]);
}

static void fill_cause(void *data, uint32_t id, fg_row *row)
{
    const view *from = data;
    add_pair(from, "", true, from->causes.by_function, id, row);
    fg_changes_add_function(from->document, &from->changes, id, row);
    fg_row_add(row, "stack", "mostly called from", FG_ESSENTIAL,
               fg_cell_stack(from->main_stacks[id]));
}

static void write_causes(view *from, size_t top)
{
    from->causes = fg_causes_find(&from->changes, from->metric, NULL, false);
    from->main_stacks = fg_causes_main_stacks(&from->changes, &from->causes);
    fg_table table = {.key = "causes",
                      .title = "Causes, library calls included",
                      .metric = from->metric,
                      .fill = fill_cause,
                      .data = from};
    fg_table_rank(&table, from->causes.function_sizes, from->changes.functions.rows.count, top);
    fg_document_table(from->document, &table);
    fg_host_release(from->main_stacks);
    fg_causes_release(&from->causes);
}

static void fill_function(void *data, uint32_t id, fg_row *row)
{
    const view *from = data;
    add_pair(from, "total_", from->shows_total, from->total, id, row);
    add_pair(from, "self_", !from->shows_total, from->self, id, row);
    fg_changes_add_function(from->document, &from->changes, id, row);
}

static size_t drop_wrappers(const view *from, size_t top, uint64_t *ranks)
{
    const fg_profile *profile = from->document->profile;
    fg_metric before = fg_diff_before(from->changes.diff, from->metric);
    fg_pairs totals = {
        {fg_profile_totals(profile, &before), fg_profile_totals(profile, from->metric)}};
    uint64_t *sizes = fg_pairs_distances(totals, profile->tree.contexts.count, false);
    size_t dropped = fg_groups_drop_wrappers(&from->changes.functions, from->document->closeness,
                                             sizes, top, ranks);
    fg_host_release(sizes);
    fg_pairs_release(&totals);
    return dropped;
}

// Programs get one table with both changes, of every function that has either.
static void write_functions(view *from, size_t top)
{
    size_t count = from->changes.functions.rows.count;
    bool for_people = fg_document_is_for_people(from->document);
    uint64_t *by_total = fg_pairs_distances(from->total, count, false);
    uint64_t *by_self = fg_pairs_distances(from->self, count, false);
    size_t dropped = for_people ? drop_wrappers(from, top, by_total) : 0;
    for (size_t id = 1; !for_people && id < count; id++)
        by_total[id] = FG_MAX(by_total[id], by_self[id]);

    fg_table table = {.key = "functions", .metric = from->metric, .fill = fill_function};
    table.data = from;
    table.title = "Functions by change in total cost";
    table.omits_wrappers = dropped;
    from->shows_total = true;
    fg_table_rank(&table, by_total, count, top);
    table.omitted += dropped;
    fg_document_table(from->document, &table);
    if (for_people) {
        table.title = "Functions by change in self cost";
        table.omits_wrappers = false;
        from->shows_total = false;
        fg_table_rank(&table, by_self, count, top);
        fg_document_table(from->document, &table);
    }
    fg_host_release(by_total);
    fg_host_release(by_self);
}

static bool has_changed(const fg_column *before, const fg_column *after)
{
    for (size_t id = 0; id < FG_MAX(before->count, after->count); id++)
        if (fg_column_get(before, id) != fg_column_get(after, id))
            return true;
    return false;
}

static void write_details(view *from, size_t top)
{
    fg_document *document = from->document;
    fg_metric sides[FG_SIDES] = {fg_diff_before(from->changes.diff, from->metric), *from->metric};
    bool for_people = fg_document_is_for_people(document), is_usual = top == FG_USUAL_TOP;
    if (for_people && !has_changed(&sides[FG_BEFORE].self, &sides[FG_AFTER].self)) {
        fg_document_say(document, FG_PROSE_HEADING, "No stack changed in %s",
                        fg_document_string(document, from->metric->name));
        return;
    }
    for (size_t side = 0; side < FG_SIDES; side++) {
        from->self.on[side] = fg_groups_self(&from->changes.functions, &sides[side]);
        from->total.on[side] = fg_groups_total(&from->changes.functions, &sides[side]);
    }
    if (document->style.format != FG_AS_CSV)
        write_causes(from, !is_usual ? top : for_people ? USUAL_CAUSES : 0);
    write_functions(from, !is_usual ? top : for_people ? USUAL_FUNCTIONS : 0);
    fg_pairs_release(&from->self);
    fg_pairs_release(&from->total);
}

void fg_comparison_write(fg_document *document, const fg_diff *diff,
                         const fg_comparison_options *options)
{
    view from = {.document = document,
                 .changes = fg_changes_create(diff, document->closeness),
                 .metric = options->metric};
    fg_changes_write_title(document, "Change", options->names);
    fg_document_metric(document, options->metric);
    if (document->style.format != FG_AS_CSV)
        write_totals(&from);
    write_details(&from, options->top);
    fg_changes_release(&from.changes);
}
