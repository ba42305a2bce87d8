#include "transform/select.h"

#include "base/text.h"
#include "profile/known_metrics.h"
#include "profile/remap.h"

// What is true of a context, from its own frame or from one below it.
enum { INCLUDED = 1, EXCLUDED = 2, FOCUSED = 4 };

typedef struct {
    const fg_picked_functions *selection;
    fg_profile *profile;
    fg_remap remap;
    uint8_t *marks;        // by context
    fg_location_id *sites; // by hidden context: the line of the call in the frame that stays
} selector;

static bool picks(const bool *set, fg_function_id function)
{
    return set && set[function];
}

static bool is_kept(const selector *state, size_t id)
{
    return state->marks[id] == (INCLUDED | FOCUSED);
}

static bool is_hidden(const selector *state, size_t id)
{
    return picks(state->selection->hide, state->profile->tree.contexts.items[id].function);
}

static void build_tree(selector *state)
{
    const fg_picked_functions *selection = state->selection;
    fg_context_id *rows = state->remap.rows;
    state->marks[0] = (selection->include ? 0 : INCLUDED) | (selection->focus ? 0 : FOCUSED);
    for (size_t id = 1; id < state->profile->tree.contexts.count; id++) {
        fg_context context = state->profile->tree.contexts.items[id];
        state->marks[id] = state->marks[context.parent] |
                           (picks(selection->include, context.function) ? INCLUDED : 0) |
                           (picks(selection->exclude, context.function) ? EXCLUDED : 0) |
                           (picks(selection->focus, context.function) ? FOCUSED : 0);
        if ((state->marks[id] & (EXCLUDED | FOCUSED)) != FOCUSED)
            continue;
        if (is_hidden(state, context.parent))
            context.call_site = state->sites[context.parent];
        context.parent = rows[context.parent];
        if (!context.parent)
            context.call_site = 0;
        state->sites[id] = context.call_site;
        rows[id] =
            is_hidden(state, id) ? context.parent : fg_tree_intern(&state->remap.tree, context);
    }
}

// Until now a context's row was the parent for its children. From now on it takes its values.
static void choose_rows_for_values(selector *state)
{
    fg_profile *profile = state->profile;
    fg_metric *calls = fg_known_metrics_find(profile, FG_CALLS);
    fg_context orphans = {0};
    for (size_t id = 1; id < profile->tree.contexts.count; id++) {
        if (!is_kept(state, id)) {
            state->remap.rows[id] = 0;
        } else if (!state->remap.rows[id]) {
            if (!orphans.function)
                orphans.function =
                    fg_symbols_named(profile->symbols, "[hidden]", FG_KIND_SYNTHETIC);
            state->remap.rows[id] = fg_tree_intern(&state->remap.tree, orphans);
        }
        if (calls && id < calls->self.count && is_hidden(state, id))
            calls->self.items[id] = 0;
    }
}

enum { KEEPS_COST = 1, LOSES_COST = 2, HAD_LINES = 4 };

// By function: what happens to its own cost.
static uint8_t *find_fates(const selector *state)
{
    const fg_profile *profile = state->profile;
    uint8_t *fates = fg_host_allocate(profile->symbols->functions.count);
    for (size_t i = 0; i < profile->metrics.count; i++) {
        const fg_metric *metric = &profile->metrics.items[i];
        for (size_t id = 1; metric->by_line.count && id < metric->self.count; id++)
            if (metric->self.items[id])
                fates[profile->tree.contexts.items[id].function] |=
                    is_kept(state, id) && !is_hidden(state, id) ? KEEPS_COST : LOSES_COST;
    }
    return fates;
}

// Returns, by old row of `lines`, the new row plus 1, or 0 if it goes.
static size_t *keep_whole_functions_lines(const selector *state)
{
    fg_profile *profile = state->profile;
    uint8_t *fates = find_fates(state);
    size_t count = profile->lines.count, partial = 0;
    size_t *rows = fg_host_allocate(count * sizeof *rows);
    profile->lines.count = 0;
    fg_map_release(&profile->line_rows);
    for (size_t row = 0; row < count; row++) {
        fg_line line = profile->lines.items[row];
        if (fates[line.function] == KEEPS_COST)
            rows[row] = fg_profile_line(profile, line) + 1;
        if (fates[line.function] == (KEEPS_COST | LOSES_COST)) {
            fates[line.function] |= HAD_LINES;
            partial++;
        }
    }
    fg_host_release(fates);
    if (partial)
        fg_profile_set_number_fact(profile, "partial-lines", partial);
    return rows;
}

static void move_line_costs(const selector *state, const size_t *line_rows, fg_metric *metric)
{
    fg_column moved = {0};
    for (size_t row = 0; row < metric->by_line.count; row++)
        if (line_rows[row])
            fg_column_add(&moved, line_rows[row] - 1, metric->by_line.items[row]);
    for (size_t id = 1; metric->by_line.count && id < metric->self.count; id++) {
        if (metric->self.items[id] && is_kept(state, id) && is_hidden(state, id) &&
            state->sites[id]) {
            fg_line line = {state->remap.tree.contexts.items[state->remap.rows[id]].function,
                            state->sites[id]};
            fg_column_add(&moved, fg_profile_line(state->profile, line), metric->self.items[id]);
        }
    }
    FG_RELEASE(&metric->by_line);
    metric->by_line = moved;
}

void fg_select_apply(const fg_picked_functions *selection, fg_profile *profile)
{
    size_t count = profile->tree.contexts.count;
    selector state = {selection, profile, fg_remap_start(profile), fg_host_allocate(count),
                      fg_host_allocate(count * sizeof *state.sites)};
    build_tree(&state);
    choose_rows_for_values(&state);
    size_t *line_rows = keep_whole_functions_lines(&state);
    for (size_t i = 0; i < profile->metrics.count; i++)
        move_line_costs(&state, line_rows, &profile->metrics.items[i]);
    fg_host_release(line_rows);
    fg_host_release(state.sites);
    fg_host_release(state.marks);
    fg_remap_apply(&state.remap, profile);
    fg_remap_drop_empty(profile);
}
