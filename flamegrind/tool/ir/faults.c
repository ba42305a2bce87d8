#include "tool/ir/faults.h"

#include "tool/code/places.h"
#include "tool/code/routines.h"
#include "tool/simulate/simulate.h"
#include "tool/state.h"

// A new translation replaces the shape at its address, so nothing need be done for a discard.
static fg_strings shapes;
static fg_map shape_ids;

void fg_faults_remember(Addr block, const char *shape, size_t length)
{
    if (length)
        fg_map_set(&shape_ids, block, fg_strings_intern(&shapes, shape, length));
}

static void count(fg_thread *thread, Addr address, uint64_t amount)
{
    fg_tracker *tracker = fg_state.tracker;
    fg_routine routine = fg_routines_find(address);
    fg_place place = fg_places_find(routine.object, routine.code.function, address);
    tracker->clock += amount;
    fg_costs_add(&tracker->costs, thread->stack->context, place, FG_CPU, amount);
    if (amount == 1)
        fg_simulate_make_up(thread->stack->context, place, address);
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
        count(thread, address, (uint64_t)-1);
        return;
    }
    for (at = segment; first < index; at += steps[first++] & FG_SHAPE_LENGTH)
        count(thread, at, 1);
}
