#include "transform/merge.h"

#include "base/text.h"
#include "profile/known_metrics.h"
#include "read/count.h"

void fg_merge_init(fg_merge *merge, fg_symbols *symbols)
{
    *merge = (fg_merge){0};
    fg_profile_init(&merge->profile, symbols);
}

void fg_merge_release(fg_merge *merge)
{
    fg_profile_release(&merge->profile);
    FG_RELEASE(&merge->metrics);
    fg_stretches_release(&merge->stretches);
    fg_map_release(&merge->types);
    fg_map_release(&merge->fields);
}

static const char *text_of(const fg_merge *merge, fg_string_id id)
{
    return fg_symbols_text(merge->profile.symbols, id);
}

static void add_warning(fg_merge *merge, const char *warning)
{
    enum { MOST_WARNINGS = 50 };
    for (size_t i = 0; i < merge->profile.warnings.count; i++)
        if (fg_text_equal(fg_profile_warning_gist(text_of(merge, merge->profile.warnings.items[i])),
                          fg_profile_warning_gist(warning)))
            return;
    bool has_room = merge->profile.warnings.count < MOST_WARNINGS;
    fg_profile_warn(&merge->profile, warning);
    if (!has_room && merge->profile.warnings.count > MOST_WARNINGS) {
        merge->profile.warnings.count = MOST_WARNINGS;
        fg_profile_warn(&merge->profile, "the merged profiles have more warnings than are shown");
    }
}

typedef enum { DROP, KEEP_FIRST, KEEP_FIRST_AND_WARN, ADD } fact_rule;

// What becomes of a fact on which the parts disagree.
static fact_rule rule_for(const char *key)
{
    static const struct {
        const char *key;
        fact_rule rule;
    } rules[] = {
        {"command", KEEP_FIRST},
        {"executable", KEEP_FIRST},
        {"flamegrind", KEEP_FIRST},
        {"platform", KEEP_FIRST},
        {"valgrind", KEEP_FIRST_AND_WARN},
        {"cpu-features", KEEP_FIRST_AND_WARN},
        {"options", KEEP_FIRST_AND_WARN},
        {"instructions-run", ADD},
        {"older-freed", ADD},
    };
    for (size_t i = 0; i < FG_COUNT_OF(rules); i++)
        if (fg_text_equal(key, rules[i].key))
            return rules[i].rule;
    return DROP;
}

// Returns whether the fact stays.
static bool merge_fact(fg_merge *merge, const fg_profile *part, fg_fact fact)
{
    const char *key = text_of(merge, fact.key), *value = fg_profile_fact(part, key);
    fact_rule rule = rule_for(key);
    if (rule == ADD) {
        fg_profile_set_number_fact(&merge->profile, key,
                                   fg_profile_number_fact(&merge->profile, key, 0) +
                                       fg_profile_number_fact(part, key, 0));
        return value != NULL;
    }
    if (value && fg_text_equal(value, text_of(merge, fact.value)))
        return true;
    if (rule == KEEP_FIRST_AND_WARN && value) {
        fg_chars warning = {0};
        fg_chars_format(&warning, "the merged profiles differ in '%s', which can change counts",
                        key);
        add_warning(merge, warning.items);
        FG_RELEASE(&warning);
    }
    return rule != DROP;
}

static void merge_facts(fg_merge *merge, const fg_profile *part)
{
    fg_profile *sum = &merge->profile;
    size_t kept = 0;
    for (size_t i = 0; i < sum->facts.count; i++)
        if (merge_fact(merge, part, sum->facts.items[i]))
            sum->facts.items[kept++] = sum->facts.items[i];
    sum->facts.count = kept;
    for (size_t i = 0; !merge->parts && i < part->facts.count; i++)
        FG_PUSH(&sum->facts, part->facts.items[i]);
    for (size_t i = 0; i < part->warnings.count; i++)
        add_warning(merge, text_of(merge, part->warnings.items[i]));
    merge->processes += fg_profile_number_fact(part, "merged", 1);
}

// Where the part's contexts and lines are in the sum.
typedef struct {
    fg_context_id *contexts;
    size_t *lines;
} part_rows;

static part_rows place_part(fg_profile *sum, const fg_profile *part, const char *root)
{
    part_rows rows = {fg_host_allocate(part->tree.contexts.count * sizeof *rows.contexts),
                      fg_host_allocate(part->lines.count * sizeof *rows.lines)};
    if (root) {
        fg_chars name = {0};
        fg_chars_format(&name, "[%s]", root);
        fg_function_id frame = fg_symbols_named(sum->symbols, name.items, FG_KIND_SYNTHETIC);
        rows.contexts[0] = fg_tree_intern(&sum->tree, (fg_context){.function = frame});
        FG_RELEASE(&name);
    }
    for (size_t id = 1; id < part->tree.contexts.count; id++) {
        fg_context context = part->tree.contexts.items[id];
        context.parent = rows.contexts[context.parent];
        rows.contexts[id] = fg_tree_intern(&sum->tree, context);
    }
    for (size_t row = 0; row < part->lines.count; row++)
        rows.lines[row] = fg_profile_line(sum, part->lines.items[row]);
    return rows;
}

static void multiply(fg_column *column, uint64_t factor)
{
    for (size_t row = 0; factor > 1 && row < column->count; row++)
        column->items[row] *= factor;
}

// Returns false if the sum, with the larger number of decimals, does not fit.
static bool add_values(fg_metric *sum, uint64_t *total, const fg_metric *part, part_rows rows)
{
    unsigned decimals = FG_MAX(sum->decimals, part->decimals);
    uint64_t old_factor = fg_count_power_of_ten(decimals - sum->decimals);
    uint64_t factor = fg_count_power_of_ten(decimals - part->decimals), added = 0;
    if (__builtin_mul_overflow(*total, old_factor, total) ||
        __builtin_mul_overflow(fg_column_sum(&part->self), factor, &added) ||
        __builtin_add_overflow(*total, added, total))
        return false;
    sum->decimals = decimals;
    multiply(&sum->self, old_factor);
    multiply(&sum->by_line, old_factor);
    for (size_t id = 1; id < part->self.count; id++)
        fg_column_add(&sum->self, rows.contexts[id], part->self.items[id] * factor);
    for (size_t row = 0; row < part->by_line.count; row++)
        fg_column_add(&sum->by_line, rows.lines[row], part->by_line.items[row] * factor);
    return true;
}

static bool add_metric(fg_merge *merge, const fg_metric *part, part_rows rows, const char *name,
                       fg_messages *messages)
{
    const char *metric_name = text_of(merge, part->name);
    fg_metric *sum = fg_profile_metric(&merge->profile, metric_name);
    if (!sum) {
        fg_metric_definition definition = {.name = metric_name,
                                           .unit = text_of(merge, part->unit),
                                           .flags = part->flags,
                                           .description = text_of(merge, part->description)};
        sum = fg_profile_add_metric(&merge->profile, &definition);
        FG_PUSH(&merge->metrics, (fg_merged_metric){0});
    }
    if (sum->unit != part->unit)
        return fg_messages_fail(messages, "%s: %s is in %s, but in earlier files it is in %s", name,
                                metric_name, text_of(merge, part->unit), text_of(merge, sum->unit));
    fg_merged_metric *merged = &merge->metrics.items[sum - merge->profile.metrics.items];
    merged->parts++;
    return add_values(sum, &merged->total, part, rows) ||
           fg_messages_fail(messages, "%s: the sum of %s does not fit in 64 bits", name,
                            metric_name);
}

static void copy_timeline(fg_profile *sum, const fg_profile *part, part_rows rows)
{
    for (size_t i = 0; i < part->timeline.count; i++)
        FG_PUSH(&sum->timeline, part->timeline.items[i]);
    for (size_t i = 0; i < part->chart.count; i++) {
        fg_chart_step step = part->chart.items[i];
        step.context = step.context ? rows.contexts[step.context] : 0;
        FG_PUSH(&sum->chart, step);
    }
    for (size_t i = 0; i < part->holdings.count; i++) {
        fg_holding holding = part->holdings.items[i];
        FG_PUSH(&sum->holdings, (fg_holding){rows.contexts[holding.context], holding.bytes});
    }
}

static void add_stretches(fg_merge *merge, const fg_profile *part, part_rows rows)
{
    for (size_t i = 0; i < part->stretch_costs.count; i++) {
        fg_stretch_cost cost = part->stretch_costs.items[i];
        cost.context = cost.context ? rows.contexts[cost.context] : 0;
        cost.stretch = fg_stretches_intern(&merge->stretches, &merge->profile,
                                           part->stretches.items[cost.stretch]);
        fg_stretches_add_cost(&merge->stretches, &merge->profile, cost);
    }
    for (size_t i = 0; i < part->jumps.count; i++)
        fg_stretches_add_jump(&merge->stretches, &merge->profile, part->jumps.items[i]);
}

// The parts mostly say the same of a stack's type, which is kept once.
static void add_details(fg_merge *merge, const fg_profile *part, part_rows rows)
{
    for (size_t i = 0; i < part->details.count; i++) {
        fg_detail detail = part->details.items[i];
        detail.context = detail.context ? rows.contexts[detail.context] : 0;
        fg_map *known = detail.kind == FG_DETAIL_TYPE    ? &merge->types
                        : detail.kind == FG_DETAIL_FIELD ? &merge->fields
                                                         : NULL;
        uint64_t key = fg_map_pair(detail.context, detail.name);
        if (known && fg_map_get(known, key))
            continue;
        if (known)
            fg_map_set(known, key, true);
        FG_PUSH(&merge->profile.details, detail);
    }
}

bool fg_merge_add(fg_merge *merge, const fg_profile *part, const char *name, const char *root,
                  fg_messages *messages)
{
    part_rows rows = place_part(&merge->profile, part, root);
    bool succeeded = true;
    for (size_t i = 0; succeeded && i < part->metrics.count; i++)
        succeeded = add_metric(merge, &part->metrics.items[i], rows, name, messages);
    merge->profile.timeline.count = merge->profile.holdings.count = merge->profile.chart.count = 0;
    if (!merge->parts)
        copy_timeline(&merge->profile, part, rows);
    add_details(merge, part, rows);
    add_stretches(merge, part, rows);
    merge_facts(merge, part);
    merge->parts++;
    fg_host_release(rows.contexts);
    fg_host_release(rows.lines);
    return succeeded;
}

static void warn_of_partial_metrics(fg_merge *merge)
{
    fg_chars names = {0};
    for (size_t i = 0; i < merge->metrics.count; i++) {
        const fg_metric *metric = &merge->profile.metrics.items[i];
        if (merge->metrics.items[i].parts < merge->parts && !(metric->flags & FG_METRIC_DETAIL))
            fg_chars_format(&names, "%s %s",
                            names.count ? "," : "only some of the merged files have",
                            text_of(merge, metric->name));
    }
    if (names.count)
        fg_profile_warn(&merge->profile, names.items);
    FG_RELEASE(&names);
}

void fg_merge_finish(fg_merge *merge)
{
    fg_profile *sum = &merge->profile;
    FG_RELEASE(&sum->tree.links);
    if (merge->parts < 2)
        return;
    warn_of_partial_metrics(merge);
    fg_profile_set_number_fact(sum, "merged", merge->processes);
    fg_metric *peak = fg_known_metrics_find(sum, FG_PEAK);
    if (peak)
        peak->description = fg_strings_intern_text(&sum->symbols->strings, FG_SUM_OF_PEAKS);
}
