#include "symbolize/own_costs.h"

#include "base/text.h"
#include "profile/stretches.h"

// Neighbouring instructions of a stretch that have one line and one scope.
typedef struct {
    uint64_t offset;
    fg_scope_id scope; // 0 if they are not inlined
    uint32_t line;     // a row of `lines`, plus 1; 0 if they have none
    uint32_t count;
} piece;

typedef struct {
    uint32_t row;         // in the new profile, plus 1; 0 until it has been looked at
    uint32_t first_piece; // they follow one another
    uint32_t piece_count;
} placed_stretch;

typedef struct {
    fg_naming *naming;
    const fg_profile *old;
    placed_stretch *stretches; // by old row
    FG_ARRAY(piece) pieces;
    fg_stretch_index index;
} placer;

static uint32_t line_row(fg_profile *profile, fg_function_id function, fg_location line)
{
    fg_location_id location = fg_symbols_location(profile->symbols, line.file, line.line);
    return location ? (uint32_t)fg_profile_line(profile, (fg_line){function, location}) + 1 : 0;
}

static fg_object_id object_of(const placer *state, const fg_stretch *stretch)
{
    return state->old->symbols->functions.items[stretch->function].object;
}

static void find_pieces(placer *state, const fg_stretch *stretch, fg_function_id function)
{
    fg_naming *naming = state->naming;
    fg_address at = {stretch->offset, object_of(state, stretch), false};
    fg_frames *frames = &naming->objects[at.object].frames;
    for (size_t i = 0; frames->info && i < fg_stretch_weight(stretch); i++) {
        piece next = {at.offset, fg_naming_inlined_at(naming, at), 0, 1};
        fg_location line = naming->options->inlines ? fg_frames_line(frames, at.offset)
                                                    : fg_frames_outermost_line(frames, at.offset);
        next.line = line_row(naming->profile,
                             next.scope ? fg_frames_inlined(frames, next.scope) : function, line);
        if (i && FG_LAST(&state->pieces).scope == next.scope &&
            FG_LAST(&state->pieces).line == next.line)
            FG_LAST(&state->pieces).count++;
        else
            FG_PUSH(&state->pieces, next);
        at.offset += stretch->lengths[i];
    }
}

static placed_stretch look_at(placer *state, uint32_t row)
{
    placed_stretch *placed = &state->stretches[row];
    if (placed->row)
        return *placed;
    fg_stretch stretch = state->old->stretches.items[row];
    fg_function_id function =
        fg_naming_function_at(state->naming, stretch.function, stretch.offset);
    placed->first_piece = (uint32_t)state->pieces.count;
    find_pieces(state, &stretch, function);
    placed->piece_count = (uint32_t)state->pieces.count - placed->first_piece;
    stretch.function = function;
    placed->row = fg_stretches_intern(&state->index, state->naming->profile, stretch) + 1;
    return *placed;
}

// Whether a frame is made of no code, so that nothing can be inlined into it.
static bool is_synthetic(const fg_profile *profile, fg_context_id context)
{
    fg_function_id function = profile->tree.contexts.items[context].function;
    return profile->symbols->functions.items[function].kind == FG_KIND_SYNTHETIC;
}

static void move_to_inlined(fg_naming *naming, fg_metric *metric, fg_context_id context,
                            fg_scope_id scope, fg_address address, uint64_t amount)
{
    amount = FG_MIN(amount, fg_column_get(&metric->self, context)); // only less in a damaged file
    if (!amount)
        return;
    metric->self.items[context] -= amount;
    fg_column_add(&metric->self, fg_naming_enter(naming, context, scope, address), amount);
}

static void place_piece(placer *state, piece part, fg_stretch_cost cost, fg_metric *metric)
{
    fg_profile *profile = state->naming->profile;
    const fg_stretch *stretch = &profile->stretches.items[cost.stretch];
    fg_address at = {part.offset, profile->symbols->functions.items[stretch->function].object,
                     false};
    fg_named_object *object = &state->naming->objects[at.object];
    uint64_t amount = cost.amount * part.count;
    if (part.scope && !cost.context) { // it stays with the function, at the line of the call
        part.line = line_row(profile, stretch->function,
                             fg_frames_outermost_line(&object->frames, at.offset));
        if (fg_text_equal(fg_symbols_text(profile->symbols, cost.metric),
                          fg_metric_definitions[FG_CPU].name))
            object->unplaced += amount;
    } else if (part.scope && !is_synthetic(profile, cost.context)) {
        move_to_inlined(state->naming, metric, cost.context, part.scope, at, amount);
    }
    if (part.line)
        fg_column_add(&metric->by_line, part.line - 1, amount);
}

void fg_own_costs_place(fg_naming *naming, const fg_profile *old, const fg_context_id *rows)
{
    placer state = {.naming = naming, .old = old};
    state.stretches = fg_host_allocate(old->stretches.count * sizeof *state.stretches);
    for (size_t i = 0; i < old->stretch_costs.count; i++) {
        fg_stretch_cost cost = old->stretch_costs.items[i];
        fg_named_object *object =
            &naming->objects[object_of(&state, &old->stretches.items[cost.stretch])];
        placed_stretch placed = look_at(&state, cost.stretch);
        size_t number = 0;
        while (old->metrics.items[number].name != cost.metric)
            number++;
        fg_metric *metric = &naming->profile->metrics.items[number];
        cost = (fg_stretch_cost){cost.amount, placed.row - 1, rows[cost.context], metric->name};
        FG_ASSERT(state.pieces.items || !placed.piece_count);
        for (size_t k = 0; k < placed.piece_count; k++)
            place_piece(&state, state.pieces.items[placed.first_piece + k], cost, metric);
        // Once an object is named, its costs by stack are in the tree.
        cost.context = object->frames.info ? 0 : cost.context;
        fg_stretches_add_cost(&state.index, naming->profile, cost);
        object->has_stretches = true;
    }
    for (size_t i = 0; i < old->jumps.count; i++) {
        fg_jump jump = old->jumps.items[i];
        jump.function = fg_naming_function_at(naming, jump.function, jump.offset);
        fg_stretches_add_jump(&state.index, naming->profile, jump);
    }
    fg_host_release(state.stretches);
    FG_RELEASE(&state.pieces);
    fg_stretches_release(&state.index);
}
