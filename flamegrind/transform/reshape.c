#include "transform/reshape.h"

#include "base/hosted/messages.h"
#include "base/text.h"
#include "profile/remap.h"
#include "profile/sameness.h"
#include "profile/walk.h"

// One context on the way down the old tree, and what entering it overwrote.
typedef struct {
    fg_step step;
    uint32_t depth; // in the new tree
    fg_context_id saved_row;
    uint32_t saved_depth;
} visit;

typedef struct {
    const fg_context *contexts;
    fg_function_id *same;
    fg_remap remap;
    FG_ARRAY(visit) visits;
    fg_ids path;      // by depth: the new stack; what lies past the current depth is stale
    uint32_t *depths; // by function: where on `path` it was last put
} collapser;

static void enter(collapser *state, fg_step step)
{
    fg_context context = state->contexts[step.context];
    fg_function_id function = state->same[context.function];
    uint32_t parent_depth = FG_LAST(&state->visits).depth, depth = state->depths[function];
    bool is_on_stack =
        depth && depth <= parent_depth &&
        state->same[state->remap.tree.contexts.items[state->path.items[depth]].function] ==
            function;
    if (!is_on_stack)
        depth = parent_depth + 1;
    if (depth == state->path.count)
        FG_PUSH(&state->path, 0);
    FG_PUSH(&state->visits,
            (visit){step, depth, state->path.items[depth], state->depths[function]});
    context.parent = state->path.items[parent_depth];
    if (!is_on_stack)
        state->path.items[depth] = fg_tree_intern(&state->remap.tree, context);
    state->depths[function] = depth;
    state->remap.rows[step.context] = state->path.items[depth];
}

static void leave(collapser *state)
{
    visit last = state->visits.items[--state->visits.count];
    state->path.items[last.depth] = last.saved_row;
    state->depths[state->same[state->contexts[last.step.context].function]] = last.saved_depth;
}

void fg_reshape_collapse_recursion(fg_profile *profile)
{
    collapser state = {.contexts = profile->tree.contexts.items, .remap = fg_remap_start(profile)};
    state.depths = fg_host_allocate(profile->symbols->functions.count * sizeof *state.depths);
    state.same = fg_sameness_find(profile->symbols);
    fg_walk walk = fg_walk_create(&profile->tree);
    FG_PUSH(&state.path, 0);
    FG_PUSH(&state.visits, (visit){.step = walk.items[0]});
    for (size_t i = 1; i < walk.count; i++) {
        while (FG_LAST(&state.visits).step.end <= i)
            leave(&state);
        enter(&state, walk.items[i]);
    }
    FG_RELEASE(&walk);
    fg_host_release(state.same);
    fg_host_release(state.depths);
    FG_RELEASE(&state.path);
    FG_RELEASE(&state.visits);
    fg_remap_apply(&state.remap, profile);
}

static fg_string_id name_at(fg_symbols *symbols, fg_string_id name, fg_location location)
{
    const char *path = fg_symbols_text(symbols, symbols->files.items[location.file].path);
    fg_chars text = {0};
    fg_chars_format(&text, "%s (%s:%u)", fg_symbols_text(symbols, name), fg_text_base_name(path),
                    (unsigned)location.line);
    name = fg_symbols_frame_name(symbols, text.items, text.count);
    FG_RELEASE(&text);
    return name;
}

// `known` remembers the answers.
static fg_function_id function_at(fg_symbols *symbols, fg_map *known, fg_function_id id,
                                  fg_location_id site)
{
    fg_location location = symbols->locations.items[site];
    fg_function_id found = location.line ? fg_map_get(known, fg_map_pair(id, site)) : id;
    if (found)
        return found;
    fg_function function = symbols->functions.items[id];
    function.name = name_at(symbols, function.name, location);
    if (function.called_name)
        function.called_name = name_at(symbols, function.called_name, location);
    function.file = location.file;
    function.line = location.line;
    found = fg_symbols_function(symbols, function);
    fg_map_set(known, fg_map_pair(id, site), found);
    return found;
}

void fg_reshape_split_by_line(fg_profile *profile)
{
    fg_remap remap = fg_remap_start(profile);
    fg_map known = {0};
    for (size_t id = 1; id < profile->tree.contexts.count; id++) {
        fg_context context = profile->tree.contexts.items[id];
        if (context.parent) {
            fg_context caller = remap.tree.contexts.items[remap.rows[context.parent]];
            caller.function =
                function_at(profile->symbols, &known, caller.function, context.call_site);
            context.parent = fg_tree_intern(&remap.tree, caller);
        }
        remap.rows[id] = fg_tree_intern(&remap.tree, context);
    }
    fg_map_release(&known);
    fg_remap_apply(&remap, profile);
    fg_remap_drop_empty(profile);
}
