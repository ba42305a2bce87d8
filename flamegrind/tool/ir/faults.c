#include "tool/ir/faults.h"

#include "tool/code/places.h"
#include "tool/code/routines.h"
#include "tool/state.h"

// A new translation replaces the shape at its address, so nothing need be done for a discard.
static fg_strings shapes;
static fg_map shape_ids;
static fg_map early_segments; // by step_key

static uint64_t step_key(Addr block, size_t index)
{
    return (uint64_t)block * FG_SHAPE_STEPS + index;
}

void fg_faults_remember_early(Addr block, size_t index, fg_segment_id segment)
{
    if (segment)
        fg_map_set(&early_segments, step_key(block, index), segment);
    else
        fg_map_remove(&early_segments, step_key(block, index));
}

void fg_faults_remember(Addr block, const char *shape, size_t length)
{
    if (length)
        fg_map_set(&shape_ids, block, fg_strings_intern(&shapes, shape, length));
}

static fg_place place_of(Addr address, UChar step)
{
    fg_routine routine = fg_routines_find(address);
    return fg_places_find(&routine, address, step & FG_SHAPE_LENGTH);
}

static void count(fg_node *context, Addr address, UChar step)
{
    fg_place place = place_of(address, step);
    fg_state.tracker->clock++;
    fg_costs_add(&fg_state.tracker->costs, context, place, FG_CPU, 1);
    FG_HOOKS_CALL(make_up, context, place, address);
}

// The instruction was counted as the last of its segment, before the work that then faulted.
static void take_back(fg_node *context, Addr block, size_t index)
{
    FG_HOOKS_CALL(flush, );
    fg_state.tracker->clock--;
    fg_costs_take_back(&fg_state.tracker->costs, context,
                       fg_map_get(&early_segments, step_key(block, index)));
}

void fg_faults_correct(fg_thread *thread, Addr block, Addr address)
{
    fg_string shape = fg_strings_get(&shapes, fg_map_get(&shape_ids, block));
    const UChar *steps = (const UChar *)shape.text;
    size_t first = 0, index = 0;
    Addr segment = block, at = block;
    for (; index < shape.length; at += steps[index++] & FG_SHAPE_LENGTH) {
        if (steps[index] & FG_SHAPE_STARTS_SEGMENT) {
            first = index;
            segment = at;
        }
        if (at == address)
            break;
    }
    if (index == shape.length)
        return;
    if (steps[index] & FG_SHAPE_COUNTED_EARLY) {
        take_back(thread->stack->context, block, index);
        return;
    }
    for (at = segment; first < index; at += steps[first++] & FG_SHAPE_LENGTH)
        count(thread->stack->context, at, steps[first]);
}
