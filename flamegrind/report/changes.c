#include "report/changes.h"

#include "base/text.h"
#include "profile/known_metrics.h"
#include "report/places.h"

fg_changes fg_changes_create(const fg_document *document, const fg_diff *diff)
{
    const fg_profile *profile = &diff->profile;
    fg_changes changes = {.document = document,
                          .diff = diff,
                          .functions = fg_groups_create(profile, document->closeness, FG_BY_NAME),
                          .owners = fg_owner_of_contexts(profile, document->closeness)};
    changes.sides = fg_host_allocate(changes.functions.rows.count);
    changes.is_inlined = fg_host_allocate(changes.functions.rows.count * sizeof(bool));
    for (size_t id = 1; id < profile->tree.contexts.count; id++) {
        changes.sides[changes.functions.of_context[id]] |= diff->sides[id];
        changes.is_inlined[changes.functions.of_context[id]] |= diff->is_inlined[id];
    }
    const fg_metric *calls = fg_known_metrics_find(profile, FG_CALLS);
    if (calls && !diff->is_normalized) {
        fg_metric before = fg_diff_before(diff, calls);
        changes.calls.on[FG_BEFORE] = fg_groups_self(&changes.functions, &before);
        changes.calls.on[FG_AFTER] = fg_groups_self(&changes.functions, calls);
    }
    return changes;
}

void fg_changes_release(fg_changes *changes)
{
    fg_groups_release(&changes->functions);
    fg_host_release(changes->sides);
    fg_host_release(changes->is_inlined);
    fg_host_release(changes->owners);
    fg_changes_release_pairs(&changes->calls);
}

uint64_t *fg_changes_sizes(fg_pairs pairs, size_t count, bool only_growth)
{
    uint64_t *sizes = fg_host_allocate(count * sizeof *sizes);
    for (size_t id = 1; id < count; id++) {
        uint64_t before = pairs.on[FG_BEFORE][id], after = pairs.on[FG_AFTER][id];
        sizes[id] = after > before ? after - before : only_growth ? 0 : before - after;
    }
    return sizes;
}

void fg_changes_release_pairs(fg_pairs *pairs)
{
    fg_host_release(pairs->on[FG_BEFORE]);
    fg_host_release(pairs->on[FG_AFTER]);
}

// Within a scope, a cost whose owner is outside goes to the frame at which the scope starts.
static fg_context_id *owners_within(const fg_changes *changes, const bool *scope)
{
    const fg_tree *tree = &changes->diff->profile.tree;
    fg_context_id *owners = fg_host_allocate(tree->contexts.count * sizeof *owners);
    for (fg_context_id id = 1; id < tree->contexts.count; id++) {
        fg_context_id parent = tree->contexts.items[id].parent;
        if (!scope || scope[changes->owners[id]])
            owners[id] = changes->owners[id];
        else if (scope[id])
            owners[id] = scope[parent] ? owners[parent] : id;
    }
    return owners;
}

fg_causes fg_changes_find_causes(const fg_changes *changes, const fg_metric *metric,
                                 const bool *scope, bool only_growth)
{
    size_t contexts = changes->diff->profile.tree.contexts.count;
    size_t functions = changes->functions.rows.count;
    fg_metric sides[FG_SIDES] = {fg_diff_before(changes->diff, metric), *metric};
    fg_context_id *owners = owners_within(changes, scope);
    fg_causes causes;
    for (size_t side = 0; side < FG_SIDES; side++) {
        causes.by_context.on[side] = fg_host_allocate(contexts * sizeof(uint64_t));
        causes.by_function.on[side] = fg_host_allocate(functions * sizeof(uint64_t));
        for (size_t id = 1; id < sides[side].self.count; id++) {
            uint64_t value = sides[side].self.items[id];
            causes.by_context.on[side][owners[id]] += value;
            causes.by_function.on[side][changes->functions.of_context[owners[id]]] += value;
        }
    }
    causes.context_sizes = fg_changes_sizes(causes.by_context, contexts, only_growth);
    causes.function_sizes = fg_changes_sizes(causes.by_function, functions, only_growth);
    fg_host_release(owners);
    return causes;
}

void fg_changes_release_causes(fg_causes *causes)
{
    fg_changes_release_pairs(&causes->by_context);
    fg_changes_release_pairs(&causes->by_function);
    fg_host_release(causes->context_sizes);
    fg_host_release(causes->function_sizes);
}

static bool has_grown(fg_pairs pairs, size_t id)
{
    return pairs.on[FG_AFTER][id] > pairs.on[FG_BEFORE][id];
}

fg_context_id *fg_changes_main_stacks(const fg_changes *changes, const fg_causes *causes)
{
    fg_context_id *chosen = fg_host_allocate(changes->functions.rows.count * sizeof *chosen);
    for (fg_context_id id = 1; id < changes->diff->profile.tree.contexts.count; id++) {
        uint32_t function = changes->functions.of_context[id];
        if (causes->context_sizes[id] > causes->context_sizes[chosen[function]] &&
            has_grown(causes->by_context, id) == has_grown(causes->by_function, function))
            chosen[function] = id;
    }
    return chosen;
}

void fg_changes_add_amounts(fg_row *row, const char *prefix, bool for_people,
                            const fg_metric *metric, uint64_t before, uint64_t after)
{
    const fg_field fields[] = {
        {"before", "before", FG_USEFUL, fg_cell_amount(metric, before)},
        {"after", "after", FG_USEFUL, fg_cell_amount(metric, after)},
        {"change", "change", FG_ESSENTIAL, fg_cell_change(FG_CELL_CHANGE, metric, before, after)},
        {"change_percent", "%", FG_ESSENTIAL,
         fg_cell_change(FG_CELL_RELATIVE, metric, before, after)},
    };
    for (size_t i = 0; i < FG_COUNT_OF(fields); i++)
        fg_row_add(row, fg_row_format(row, "%s%s", prefix, fields[i].key),
                   for_people ? fields[i].heading : NULL, fields[i].need, fields[i].cell);
}

// People see "new" or "removed" in place of the row's percentages.
static void add_status(fg_row *row, uint8_t sides)
{
    static const char *const words[] = {"", [FG_IN_BEFORE] = "removed", [FG_IN_AFTER] = "new",
                                        [FG_IN_BEFORE | FG_IN_AFTER] = "both"};
    for (size_t i = 0; sides != (FG_IN_BEFORE | FG_IN_AFTER) && i < row->fields.count; i++)
        if (row->fields.items[i].cell.type == FG_CELL_RELATIVE)
            row->fields.items[i].cell.text = words[sides];
    fg_row_add(row, "status", NULL, FG_ESSENTIAL,
               fg_cell_text(FG_CELL_WORDS, FG_PLAIN, words[sides]));
}

static void add_calls(const fg_changes *changes, uint32_t function, fg_row *row)
{
    bool is_known = changes->calls.on[FG_BEFORE] && !changes->is_inlined[function];
    uint64_t before = is_known ? changes->calls.on[FG_BEFORE][function] : 0;
    uint64_t after = is_known ? changes->calls.on[FG_AFTER][function] : 0;
    fg_cell change = fg_cell_change(FG_CELL_CHANGE, NULL, before, after);
    fg_row_add(row, NULL, "calls +/-", FG_SPARE, fg_cell_known_if(before != after, change));
    fg_row_add(row, "calls_before", NULL, FG_SPARE,
               fg_cell_known_if(is_known, fg_cell_amount(NULL, before)));
    fg_row_add(row, "calls_after", NULL, FG_SPARE,
               fg_cell_known_if(is_known, fg_cell_amount(NULL, after)));
}

static void add_name(const fg_changes *changes, fg_function_id function, fg_row *row)
{
    fg_row_add(row, "function", "function", FG_ESSENTIAL,
               fg_places_name(changes->document, function));
    fg_places_add(changes->document, row, FG_OPTIONAL, function, 0);
}

void fg_changes_add_function(const fg_changes *changes, uint32_t function, fg_row *row)
{
    add_calls(changes, function, row);
    add_name(changes, changes->functions.rows.items[function].function, row);
    add_status(row, changes->sides[function]);
}

void fg_changes_add_stack(const fg_changes *changes, fg_context_id context, fg_row *row)
{
    add_name(changes, changes->diff->profile.tree.contexts.items[context].function, row);
    add_status(row, changes->diff->sides[context]);
    fg_row_add(row, "stack", "called from", FG_ESSENTIAL, fg_cell_stack(context));
}

void fg_changes_write_title(fg_document *document, const char *title, const char *const *names)
{
    const char *before = fg_text_base_name(names[FG_BEFORE]),
               *after = fg_text_base_name(names[FG_AFTER]);
    bool needs_paths = fg_text_equal(before, after);
    fg_document_say(document, FG_PROSE_TITLE, "%s from %s to %s", title,
                    needs_paths ? names[FG_BEFORE] : before, needs_paths ? names[FG_AFTER] : after);
    fg_document_text_field(document, "before_file", names[FG_BEFORE]);
    fg_document_text_field(document, "after_file", names[FG_AFTER]);
    fg_document_warnings(document);
}
