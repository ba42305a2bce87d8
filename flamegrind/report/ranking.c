#include "report/ranking.h"

#include "base/text.h"
#include "profile/known_metrics.h"
#include "query/lines.h"
#include "report/churn.h"

// The arrays are by row id.
typedef struct {
    fg_document *document;
    fg_places *places;
    const fg_groups *groups;
    const fg_metric *metric, *calls_metric;
    uint64_t whole;
    uint64_t *self, *total, *calls;
    const fg_function_id *line_functions;
    fg_sort sort;
    fg_churn churn;
} view;

// `order` is FG_SORT_SELF or FG_SORT_TOTAL.
static void add_cost(const view *from, fg_sort order, uint32_t id, fg_row *row)
{
    static const fg_field columns[][2] = {
        [FG_SORT_SELF] = {{"self", "self", FG_SPARE, {0}},
                          {"self_percent", "self%", FG_OPTIONAL, {0}}},
        [FG_SORT_TOTAL] = {{"total", "total", FG_OPTIONAL, {0}},
                           {"total_percent", "total%", FG_USEFUL, {0}}}};
    uint64_t value = order == FG_SORT_SELF ? from->self[id] : from->total[id];
    fg_cell cells[] = {fg_cell_amount(from->metric, value), fg_cell_share(value, from->whole)};
    for (size_t i = 0; i < FG_COUNT_OF(cells); i++)
        fg_row_add(row, columns[order][i].key, columns[order][i].heading,
                   from->sort == order ? FG_ESSENTIAL : columns[order][i].need, cells[i]);
}

static bool is_inlined(const view *from, fg_function_id function)
{
    return from->document->profile->symbols->functions.items[function].kind == FG_KIND_INLINED;
}

static void add_calls(const view *from, uint32_t id, fg_row *row)
{
    const fg_symbols *symbols = from->document->profile->symbols;
    fg_function_kind kind = symbols->functions.items[from->groups->rows.items[id].function].kind;
    bool is_called =
        kind == FG_KIND_FUNCTION || kind == FG_KIND_ALLOCATOR || kind == FG_KIND_UNNAMED;
    bool is_known = from->calls_metric && (from->calls[id] || is_called);
    fg_row_add(row, "calls", "calls", from->sort == FG_SORT_CALLS ? FG_ESSENTIAL : FG_IMPORTANT,
               fg_cell_known_if(is_known, fg_cell_amount(from->calls_metric, from->calls[id])));
}

static void add_name(const view *from, const char *key, fg_function_id function, fg_row *row)
{
    fg_row_add(row, key, key, FG_ESSENTIAL, fg_places_name(from->document, function));
}

static void fill_function(void *data, uint32_t id, fg_row *row)
{
    const view *from = data;
    fg_function_id function = from->groups->rows.items[id].function;
    add_cost(from, FG_SORT_SELF, id, row);
    add_cost(from, FG_SORT_TOTAL, id, row);
    add_calls(from, id, row);
    add_name(from, "function", function, row);
    fg_places_add_own(from->document, row, FG_USEFUL, function);
    fg_row_add(row, "inlined", NULL, FG_ESSENTIAL, fg_cell_truth(is_inlined(from, function)));
}

static void fill_edge(void *data, uint32_t id, fg_row *row)
{
    const view *from = data;
    add_cost(from, FG_SORT_TOTAL, id, row);
    add_calls(from, id, row);
    add_name(from, "caller", from->groups->rows.items[id].other, row);
    add_name(from, "callee", from->groups->rows.items[id].function, row);
}

static void fill_path(const view *from, uint32_t id, const char *key, fg_string_id path,
                      fg_row *row)
{
    add_cost(from, FG_SORT_SELF, id, row);
    add_cost(from, FG_SORT_TOTAL, id, row);
    fg_cell cell = fg_places_path(from->document, row, path);
    fg_row_add(row, key, NULL, FG_ESSENTIAL, cell);
    fg_row_add(row, NULL, key, FG_ESSENTIAL,
               path ? cell : fg_cell_text(FG_CELL_PLACE, FG_FAINT, "(not known)"));
}

static void fill_object(void *data, uint32_t id, fg_row *row)
{
    const view *from = data;
    const fg_symbols *symbols = from->document->profile->symbols;
    fg_object_id object = symbols->functions.items[from->groups->rows.items[id].function].object;
    fill_path(from, id, "object", symbols->objects.items[object].path, row);
}

static void fill_file(void *data, uint32_t id, fg_row *row)
{
    const view *from = data;
    const fg_symbols *symbols = from->document->profile->symbols;
    fg_file_id file = symbols->functions.items[from->groups->rows.items[id].function].file;
    fill_path(from, id, "file", symbols->files.items[file].path, row);
}

// The place of a stack is that of its owner: where it is, or where it calls the frames above it.
// If the owner has no lines, it is that of the top frame.
static void add_owners_place(const view *from, fg_context_id id, fg_row *row)
{
    const fg_profile *profile = from->document->profile;
    const fg_context *contexts = profile->tree.contexts.items;
    fg_context_id callee = fg_owner_find_callee(profile, from->document->closeness, id);
    fg_function_id owner = contexts[contexts[callee].parent].function;
    fg_group spot = {.function = owner, .location = contexts[callee].call_site};
    fg_location place = fg_hot_spots_place(profile, NULL, spot);
    if (place.file)
        fg_places_add(from->document, row, FG_ESSENTIAL, owner, place);
    else
        fg_places_add_own(from->document, row, FG_ESSENTIAL, contexts[id].function);
}

static void fill_stack(void *data, uint32_t id, fg_row *row)
{
    const view *from = data;
    fg_context_id context = from->groups->rows.items[id].context;
    add_cost(from, FG_SORT_SELF, id, row);
    if (from->total)
        add_cost(from, FG_SORT_TOTAL, id, row);
    add_calls(from, id, row);
    add_name(from, "function", from->document->profile->tree.contexts.items[context].function, row);
    add_owners_place(from, context, row);
    fg_churn_add_columns(&from->churn, &from->document->style, id, false, row);
    fg_row_add(row, "stack", "called from", FG_ESSENTIAL, fg_cell_stack(context));
    fg_churn_add_remark(&from->churn, id, row);
}

static void fill_hot_spot(void *data, uint32_t id, fg_row *row)
{
    const view *from = data;
    const fg_document *document = from->document;
    fg_group spot = from->groups->rows.items[id];
    const char *heading =
        fg_row_format(row, "%s", fg_document_string(document, from->metric->name));
    fg_row_add(row, "cost", document->is_compact ? NULL : heading, FG_OPTIONAL,
               fg_cell_amount(from->metric, from->self[id]));
    fg_row_add(row, "percent", "share", FG_ESSENTIAL, fg_cell_share(from->self[id], from->whole));
    add_name(from, "function", spot.function, row);
    fg_places_add_place_of(document, row, from->metric, spot);
    fg_places_add_excerpt(document, from->places, row, spot.location);
    fg_places_add_hint(document, row, spot);
    fg_churn_add_columns(&from->churn, &document->style, id, false, row);
}

static void fill_line(void *data, uint32_t id, fg_row *row)
{
    const view *from = data;
    add_cost(from, FG_SORT_SELF, id, row);
    add_cost(from, FG_SORT_TOTAL, id, row);
    fg_row_add(row, "function", "function", FG_USEFUL,
               fg_places_name(from->document, from->line_functions[id]));
    fg_places_add(from->document, row, FG_ESSENTIAL, from->line_functions[id],
                  from->document->profile->symbols->locations.items[id]);
    fg_places_add_excerpt(from->document, from->places, row, id);
}

static const struct {
    const char *key, *titles[FG_SORT_NATURAL];
    fg_row_filler *fill;
} kinds[FG_GROUPINGS] = {
    [FG_BY_FUNCTION] = {"functions",
                        {"Functions by self cost", "Functions by total cost", "Functions by calls"},
                        fill_function},
    [FG_BY_STACK] = {"stacks",
                     {"Stacks by self cost", "Stacks by total cost", "Stacks by calls"},
                     fill_stack},
    [FG_BY_EDGE] = {"edges", {NULL, "Edges by total cost", "Edges by calls"}, fill_edge},
    [FG_BY_OBJECT] = {"objects", {"Objects by self cost", "Objects by total cost"}, fill_object},
    [FG_BY_FILE] = {"files", {"Files by self cost", "Files by total cost"}, fill_file},
    [FG_BY_LINE] = {"lines", {"Lines by self cost", "Lines by total cost"}, fill_line},
    [FG_BY_HOT_SPOT] = {"hot_spots", {"Hot spots, library calls included"}, fill_hot_spot},
};

bool fg_ranking_can_sort(fg_grouping by, fg_sort sort)
{
    return sort == FG_SORT_NATURAL || kinds[by].titles[sort];
}

// The self cost of a heap metric is all in the allocator, which tells the reader nothing.
static fg_sort sort_of(fg_grouping by, fg_ranking ranking)
{
    if (ranking.sort != FG_SORT_NATURAL)
        return ranking.sort;
    if (by == FG_BY_STACK || by == FG_BY_HOT_SPOT)
        return FG_SORT_SELF;
    bool is_heap = ranking.metric->flags & FG_METRIC_HEAP;
    return is_heap || by == FG_BY_EDGE ? FG_SORT_TOTAL : FG_SORT_SELF;
}

static view view_of(fg_document *document, fg_places *places, fg_grouping by, fg_ranking ranking)
{
    return (view){.document = document,
                  .places = places,
                  .metric = ranking.metric,
                  .whole = fg_column_sum(&ranking.metric->self),
                  .sort = sort_of(by, ranking)};
}

static fg_table table_of(view *from, fg_grouping by, fg_ranking ranking)
{
    return (fg_table){.key = ranking.key ? ranking.key : kinds[by].key,
                      .title = ranking.title ? ranking.title : kinds[by].titles[from->sort],
                      .metric = ranking.metric,
                      .fill = kinds[by].fill,
                      .data = from};
}

// A row whose cost is all in its callees still belongs in a full list, after the others.
static void rank(fg_table *table, const view *from, const uint64_t *ranks, size_t count,
                 fg_ranking ranking)
{
    fg_table_rank(table, ranks, count, ranking.top);
    for (; table->ids.count > 1 && ranks[FG_LAST(&table->ids)] < ranking.least; table->omitted++)
        table->ids.count--;
    if (from->sort != FG_SORT_SELF || !from->total || ranking.is_brief)
        return;
    fg_table rest = {0};
    uint64_t *totals = fg_host_allocate(count * sizeof *totals);
    for (size_t id = 1; id < count; id++)
        totals[id] = ranks[id] ? 0 : from->total[id];
    fg_table_rank(&rest, totals, count, ranking.top);
    table->omitted += rest.omitted;
    for (size_t i = 0; i < rest.ids.count; i++) {
        if (!ranking.top || table->ids.count < ranking.top)
            FG_PUSH(&table->ids, rest.ids.items[i]);
        else
            table->omitted++;
    }
    FG_RELEASE(&rest.ids);
    fg_host_release(totals);
}

static void rank_without_wrappers(fg_table *table, const view *from, fg_ranking ranking)
{
    size_t count = from->groups->rows.count;
    uint64_t *ranks = fg_host_allocate(count * sizeof *ranks);
    uint64_t *totals = fg_profile_totals(from->document->profile, from->metric);
    fg_copy(ranks, from->total, count * sizeof *ranks);
    size_t dropped = fg_groups_drop_wrappers(from->groups, from->document->closeness, totals,
                                             ranking.top, ranks);
    fg_table_rank(table, ranks, count, ranking.top);
    table->omitted += dropped;
    table->omits_wrappers = dropped;
    fg_host_release(totals);
    fg_host_release(ranks);
}

static void point_past_wrapper(fg_document *document, fg_function_id function)
{
    const char *name = fg_symbols_name(document->profile->symbols, function);
    if (document->closeness[function] > FG_CLOSENESS_RUNTIME && fg_text_ends_with(name, "alloc"))
        fg_document_say(document, FG_PROSE_LEGEND,
                        "If %s is a wrapper, --hide=%s shows its callers.", name, name);
}

void fg_ranking_write(fg_document *document, fg_places *places, fg_groups *groups, fg_grouping by,
                      fg_ranking ranking)
{
    view from = view_of(document, places, by, ranking);
    from.groups = groups;
    from.calls_metric = fg_known_metrics_find(document->profile, FG_CALLS);
    from.self = fg_groups_self(groups, from.metric);
    from.calls = fg_groups_self(groups, from.calls_metric);
    if (by != FG_BY_HOT_SPOT && (by != FG_BY_STACK || from.sort == FG_SORT_TOTAL))
        from.total = fg_groups_total(groups, from.metric);
    if (by == FG_BY_STACK || by == FG_BY_HOT_SPOT)
        fg_groups_choose_contexts(groups, &from.metric->self);
    if ((by == FG_BY_STACK || by == FG_BY_HOT_SPOT) && (from.metric->flags & FG_METRIC_HEAP))
        from.churn = fg_churn_measure(groups);

    fg_table table = table_of(&from, by, ranking);
    const uint64_t *orders[] = {from.self, from.total, from.calls};
    if (ranking.is_brief && from.total && from.sort == FG_SORT_TOTAL &&
        fg_document_is_for_people(document))
        rank_without_wrappers(&table, &from, ranking);
    else
        rank(&table, &from, orders[from.sort], groups->rows.count, ranking);
    uint32_t first = table.ids.count ? table.ids.items[0] : 0;
    bool has_lineless = false;
    for (size_t i = 0; by == FG_BY_HOT_SPOT && i < table.ids.count; i++)
        has_lineless |= !groups->rows.items[table.ids.items[i]].location;
    fg_document_table(document, &table);
    if (has_lineless && fg_profile_fact(document->profile, "partial-lines") &&
        !(from.metric->flags & FG_METRIC_HEAP))
        fg_document_say(document, FG_PROSE_LEGEND,
                        "Lines are not recorded by stack, so a function that the filters keep only "
                        "in part has no lines of its own here.");
    if (by == FG_BY_HOT_SPOT && (from.metric->flags & FG_METRIC_HEAP) && !document->is_compact)
        point_past_wrapper(document, groups->rows.items[first].function);
    fg_churn_release(&from.churn);
    fg_host_release(from.self);
    fg_host_release(from.total);
    fg_host_release(from.calls);
}

void fg_ranking_warn_of_partial_lines(fg_document *document, const fg_metric *metric)
{
    if (fg_profile_fact(document->profile, "partial-lines") && !(metric->flags & FG_METRIC_HEAP))
        fg_document_say(document, FG_PROSE_WARNING,
                        "self costs by line are not recorded by stack, so they are left out for "
                        "the functions that the filters keep only in part (%s of them)",
                        fg_profile_fact(document->profile, "partial-lines"));
}

void fg_ranking_write_lines(fg_document *document, fg_places *places, fg_ranking ranking)
{
    view from = view_of(document, places, FG_BY_LINE, ranking);
    fg_line_costs costs;
    fg_lines_measure(document->profile, &ranking.metric, 1, &costs);
    from.self = costs.self;
    from.total = costs.inclusive;
    from.line_functions = costs.functions;

    fg_table table = table_of(&from, FG_BY_LINE, ranking);
    rank(&table, &from, from.sort == FG_SORT_SELF ? from.self : from.total, costs.count, ranking);
    fg_ranking_warn_of_partial_lines(document, ranking.metric);
    const char *build = fg_owner_build_for_lines(document->profile->symbols);
    if (!table.ids.count && from.whole && build)
        fg_document_say(document, FG_PROSE_WARNING, FG_NO_LINES, build);
    else if (!table.ids.count && from.whole)
        fg_document_say(document, FG_PROSE_WARNING, FG_OWNER_NO_JIT_LINES);
    fg_document_table(document, &table);
    fg_lines_release(&costs);
}
