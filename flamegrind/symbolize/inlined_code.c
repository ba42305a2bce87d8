#include "symbolize/inlined_code.h"

#include "profile/match.h"
#include "profile/tree.h"
#include "symbolize/declarations.h"
#include "symbolize/frames.h"

// Scopes that have the same functions inlined, at whatever lines, are one chain.
typedef struct {
    fg_debug_info *info;
    fg_patterns patterns;
    fg_frames frames;                   // only used if there are patterns
    fg_map origins;                     // a number for each function
    fg_tree chains;                     // of those numbers
    fg_map chain_ids;                   // by scope
    FG_ARRAY(fg_inlined_range) answers; // by chain
    fg_ids path;
} finder;

static uint64_t matches_of(finder *state, fg_scope_id scope)
{
    uint64_t matches = 0;
    for (size_t i = 0; i < state->patterns.count; i++)
        if (fg_match_function(state->patterns.items[i], state->frames.symbols,
                              fg_frames_inlined(&state->frames, scope)))
            matches |= fg_pattern_bit(i);
    return matches;
}

static fg_context_id extend_chain(finder *state, fg_context_id outer, fg_scope_id scope)
{
    uint64_t origin =
        (uintptr_t)fg_declarations_origin(&state->info->index.scopes.items[scope].die);
    if (!fg_map_get(&state->origins, origin))
        fg_map_set(&state->origins, origin, (uint32_t)state->origins.count + 1);
    fg_context_id chain =
        fg_tree_intern(&state->chains, (fg_context){outer, fg_map_get(&state->origins, origin), 0});
    if (chain == state->answers.count) {
        uint64_t matches = state->answers.items[outer].matches | matches_of(state, scope);
        FG_PUSH(&state->answers, (fg_inlined_range){.matches = matches});
    }
    fg_map_set(&state->chain_ids, scope, chain);
    return chain;
}

// 0 if nothing is inlined.
static fg_context_id chain_of(finder *state, fg_scope_id scope)
{
    const fg_scopes *index = &state->info->index;
    for (; index->scopes.items[scope].outer && !fg_map_get(&state->chain_ids, scope);
         scope = index->scopes.items[scope].outer)
        FG_PUSH(&state->path, scope);
    fg_context_id chain = fg_map_get(&state->chain_ids, scope);
    while (state->path.count)
        chain = extend_chain(state, chain, state->path.items[--state->path.count]);
    return chain;
}

void fg_inlined_code_find(fg_debug_info *info, uint64_t start, uint64_t end, fg_patterns patterns,
                          fg_chars *answer)
{
    finder state = {.info = info, .patterns = patterns};
    state.frames = (fg_frames){.info = info, .symbols = fg_symbols_create(), .demangles = true};
    fg_tree_init(&state.chains);
    FG_RESIZE(&state.answers, 1);
    fg_context_id previous = UINT32_MAX;
    for (uint64_t next; start < end; start = next) {
        next = end;
        fg_context_id chain = chain_of(&state, fg_scopes_find(&info->index, start, &next));
        fg_inlined_range *range = &state.answers.items[chain];
        range->start = start;
        if (chain && !range->stand_in)
            range->stand_in = start;
        if (chain != previous)
            fg_chars_append(answer, (const char *)range, sizeof *range);
        previous = chain;
    }
    fg_frames_release(&state.frames);
    fg_symbols_destroy(state.frames.symbols);
    fg_map_release(&state.origins);
    fg_map_release(&state.chain_ids);
    fg_tree_release(&state.chains);
    FG_RELEASE(&state.answers);
    FG_RELEASE(&state.path);
}
