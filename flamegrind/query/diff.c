#include "query/diff.h"

#include "base/text.h"
#include "profile/sameness.h"

// Adds a profile's stacks to a tree whose contexts hold the rows that stand for functions. Returns,
// by context of the profile, its context in that tree. `shown` gets the function of each new
// context.
static fg_context_id *add_stacks(fg_tree *both, const fg_function_id *same, fg_ids *shown,
                                 const fg_profile *profile)
{
    fg_context_id *aligned = fg_host_allocate(profile->tree.contexts.count * sizeof *aligned);
    for (size_t id = 1; id < profile->tree.contexts.count; id++) {
        fg_context context = profile->tree.contexts.items[id];
        fg_context key = {aligned[context.parent], same[context.function], 0};
        aligned[id] = fg_tree_intern(both, key);
        if (aligned[id] == shown->count)
            FG_PUSH(shown, context.function);
    }
    return aligned;
}

static fg_column aligned_column(const fg_column *values, const fg_context_id *aligned)
{
    fg_column column = {0};
    for (size_t id = 1; id < values->count; id++)
        fg_column_add(&column, aligned[id], values->items[id]);
    return column;
}

// Multiplies by 10^digits, unless the sum would no longer fit.
static bool add_decimals(fg_column *column, unsigned digits)
{
    uint64_t sum = digits ? fg_column_sum(column) : 0;
    for (; digits; digits--, sum *= 10) {
        if (sum > UINT64_MAX / 10)
            return false;
        for (size_t id = 0; id < column->count; id++)
            column->items[id] *= 10;
    }
    return true;
}

// Rounds the running sum, not each value, so that the new total is met exactly.
static void scale_to(fg_column *column, uint64_t total)
{
    uint64_t old_total = fg_column_sum(column), old_sum = 0, sum = 0;
    if (!old_total || !total)
        return;
    long double factor = (long double)total / (long double)old_total;
    for (size_t id = 0; id < column->count; id++) {
        old_sum += column->items[id];
        long double scaled = (long double)old_sum * factor + 0.5L;
        uint64_t next = old_sum == old_total || scaled >= total ? total : (uint64_t)scaled;
        column->items[id] = next - sum;
        sum = next;
    }
}

static void scale_before(fg_metric *metric, fg_column *before)
{
    // Whole numbers are too coarse for the scaled counts of a few samples.
    enum { FEW = 1000000, EXTRA_DECIMALS = 2 };
    if (fg_column_sum(&metric->self) < FEW && fg_column_sum(before) < FEW &&
        metric->decimals + EXTRA_DECIMALS <= FG_MAX_DECIMALS) {
        add_decimals(&metric->self, EXTRA_DECIMALS);
        add_decimals(before, EXTRA_DECIMALS);
        metric->decimals += EXTRA_DECIMALS;
    }
    scale_to(before, fg_column_sum(&metric->self));
}

static bool add_metric(fg_diff *diff, const fg_metric *old, const fg_metric *new,
                       const fg_context_id *from_before, const fg_context_id *from_after)
{
    fg_metric added = *new;
    added.decimals = FG_MAX(old->decimals, new->decimals);
    added.self = aligned_column(&new->self, from_after);
    added.by_line = (fg_column){0};
    FG_PUSH(&diff->profile.metrics, added);
    FG_PUSH(&diff->before, aligned_column(&old->self, from_before));

    fg_metric *metric = &FG_LAST(&diff->profile.metrics);
    fg_column *before = &FG_LAST(&diff->before);
    if (!add_decimals(&metric->self, metric->decimals - new->decimals) ||
        !add_decimals(before, metric->decimals - old->decimals))
        return false;
    if (diff->is_normalized)
        scale_before(metric, before);
    return true;
}

static void mark_side(fg_diff *diff, const fg_profile *profile, const fg_context_id *aligned,
                      uint8_t side)
{
    const fg_function *functions = profile->symbols->functions.items;
    for (size_t id = 0; id < profile->tree.contexts.count; id++) {
        diff->sides[aligned[id]] |= side;
        diff->is_inlined[aligned[id]] |=
            functions[profile->tree.contexts.items[id].function].kind == FG_KIND_INLINED;
    }
}

static bool align_values(fg_diff *diff, const fg_profile *before, const fg_profile *after)
{
    fg_tree *tree = &diff->profile.tree;
    fg_ids shown = {0};
    FG_RESIZE(&shown, 1);
    fg_function_id *same = fg_sameness_find(after->symbols);
    fg_context_id *from_after = add_stacks(tree, same, &shown, after);
    fg_context_id *from_before = add_stacks(tree, same, &shown, before);
    fg_host_release(same);
    FG_RELEASE(&tree->links);
    for (size_t id = 1; id < shown.count; id++)
        tree->contexts.items[id].function = shown.items[id];

    diff->sides = fg_host_allocate(shown.count);
    diff->is_inlined = fg_host_allocate(shown.count * sizeof *diff->is_inlined);
    mark_side(diff, before, from_before, FG_IN_BEFORE);
    mark_side(diff, after, from_after, FG_IN_AFTER);
    bool fits = true;
    for (size_t i = 0; fits && i < after->metrics.count; i++) {
        const fg_metric *new = &after->metrics.items[i];
        const fg_metric *old =
            fg_profile_metric(before, fg_symbols_text(after->symbols, new->name));
        fits = !old || add_metric(diff, old, new, from_before, from_after);
    }
    fg_host_release(from_before);
    fg_host_release(from_after);
    FG_RELEASE(&shown);
    return fits;
}

static bool has_warning(const fg_profile *profile, fg_string_id warning)
{
    for (size_t i = 0; i < profile->warnings.count; i++)
        if (profile->warnings.items[i] == warning)
            return true;
    return false;
}

static void copy_warnings(fg_diff *diff, const fg_profile *profile, const fg_profile *other,
                          const char *side)
{
    for (size_t i = 0; i < profile->warnings.count; i++) {
        fg_string_id warning = profile->warnings.items[i];
        fg_chars text = {0};
        fg_chars_append_text(&text, has_warning(other, warning) ? "" : side);
        fg_chars_append_text(&text, fg_symbols_text(profile->symbols, warning));
        fg_profile_warn(&diff->profile, text.items);
        FG_RELEASE(&text);
    }
}

static const char *or_none(const char *value)
{
    return value && *value ? value : "none";
}

static bool ends_at_exec(const fg_profile *profile)
{
    return fg_text_equal(or_none(fg_profile_fact(profile, "trigger")), "exec");
}

static void warn_of_mismatches(fg_diff *diff, const fg_profile *before, const fg_profile *after)
{
    static const struct {
        const char *key, *opening;
    } facts[] = {
        {"valgrind", "the Valgrind versions differ"},
        {"flamegrind", "the Flamegrind versions differ"},
        {"platform", "the platforms differ"},
        {"cpu-features", "the CPU features differ"},
        {"options", "the options differ"},
    };
    // A profile with no options may leave the fact out; a folded file leaves out all of them.
    bool both_recorded = fg_profile_fact(before, "valgrind") && fg_profile_fact(after, "valgrind");
    for (size_t i = 0; i < FG_COUNT_OF(facts); i++) {
        const char *old = fg_profile_fact(before, facts[i].key);
        const char *new = fg_profile_fact(after, facts[i].key);
        if (!both_recorded && !(old && new))
            continue;
        if (fg_text_equal(or_none(old), or_none(new)))
            continue;
        fg_chars raw = {0}, text = {0};
        fg_chars_format(&raw, "%s (%s before, %s after), which can change counts by itself",
                        facts[i].opening, or_none(old), or_none(new));
        fg_text_append_printable(&text, raw.items, raw.count);
        fg_profile_warn(&diff->profile, text.items);
        FG_RELEASE(&text);
        FG_RELEASE(&raw);
    }
}

// Whether the code in objects that `other` lacks is mostly without symbols.
static bool has_own_unnamed_code(const fg_profile *profile, const fg_profile *other)
{
    const fg_symbols *symbols = profile->symbols;
    bool *is_in_other = fg_host_allocate(symbols->objects.count * sizeof *is_in_other);
    for (size_t id = 0; id < other->tree.contexts.count; id++)
        is_in_other[symbols->functions.items[other->tree.contexts.items[id].function].object] =
            true;
    size_t named = 0, unnamed = 0;
    for (size_t id = 1; id < profile->tree.contexts.count; id++) {
        const fg_function *function =
            &symbols->functions.items[profile->tree.contexts.items[id].function];
        if (!is_in_other[function->object])
            *(function->kind == FG_KIND_UNNAMED ? &unnamed : &named) += 1;
    }
    fg_host_release(is_in_other);
    return unnamed > named;
}

static void describe(fg_diff *diff, const fg_profile *before, const fg_profile *after)
{
    for (size_t i = 0; i < after->facts.count; i++)
        FG_PUSH(&diff->profile.facts, after->facts.items[i]);
    const char *command = fg_profile_fact(before, "command");
    if (command)
        fg_profile_set_fact(&diff->profile, "before-command", command);
    copy_warnings(diff, before, after, "before: ");
    copy_warnings(diff, after, before, "after: ");
    warn_of_mismatches(diff, before, after);
    if (ends_at_exec(before) || ends_at_exec(after))
        fg_profile_warn(&diff->profile, "a profile ends at its process's call of exec; with "
                                        "--trace-children=yes the next program gets its own");
    if (has_own_unnamed_code(before, after) && has_own_unnamed_code(after, before))
        fg_profile_warn(&diff->profile,
                        "code without symbols is matched by its offset, which differs between "
                        "builds: profile builds that are not stripped");
}

bool fg_diff_align(fg_diff *diff, const fg_profile *before, const fg_profile *after, bool normalize,
                   fg_messages *messages)
{
    *diff = (fg_diff){.is_normalized = normalize};
    fg_profile_init(&diff->profile, after->symbols);
    describe(diff, before, after);
    bool fits = align_values(diff, before, after);
    if (!fits) {
        fg_messages_fail(messages, "the counts of one file do not fit in 64 bits when given as "
                                   "many decimals as the other's");
        fg_diff_release(diff);
    }
    return fits;
}

void fg_diff_release(fg_diff *diff)
{
    for (size_t i = 0; i < diff->before.count; i++)
        FG_RELEASE(&diff->before.items[i]);
    FG_RELEASE(&diff->before);
    fg_host_release(diff->sides);
    fg_host_release(diff->is_inlined);
    fg_profile_release(&diff->profile);
}

fg_metric fg_diff_before(const fg_diff *diff, const fg_metric *metric)
{
    fg_metric before = *metric;
    before.self = diff->before.items[metric - diff->profile.metrics.items];
    return before;
}
