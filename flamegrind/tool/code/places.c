#include "tool/code/places.h"

#include "tool/companion/companion.h"
#include "tool/options.h"
#include "tool/state.h"

enum { SPARE_CONTEXTS = 200000, SPARE_RECURSIONS = 20000, SPARE_PAIRS = 500000 };

// Each object finds its routines' through `inlining`. Most have no inlined code, and share row 0.
static FG_ARRAY(fg_inlined_ranges) inlining;

// NULL if the object has no debug info.
static const fg_inlined_ranges *ranges_of(const fg_routine *routine)
{
    fg_mapped_object *object = routine->object;
    uint32_t index = fg_map_get(&object->inlining, routine->range.start);
    if (index || object->lacks_debug_info)
        return index ? &inlining.items[index - 1] : NULL;
    fg_inlined_ranges ranges = {0};
    object->lacks_debug_info = !fg_companion_find_inlining(
        fg_state.tracker->symbols, object->id, routine->range.start - object->elf.bias,
        routine->range.end - object->elf.bias, &ranges);
    if (object->lacks_debug_info)
        return NULL;
    if (ranges.count == 1 && !ranges.items[0].stand_in)
        FG_RELEASE(&ranges);
    else
        FG_PUSH(&inlining, ranges);
    index = ranges.count ? (uint32_t)inlining.count : 1;
    fg_map_set(&object->inlining, routine->range.start, index);
    return &inlining.items[index - 1];
}

static fg_inlined_range find_range(const fg_inlined_ranges *ranges, uint64_t offset)
{
    size_t low = 0, high = ranges ? ranges->count : 0;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (ranges->items[middle].start <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? ranges->items[low - 1] : (fg_inlined_range){0};
}

static bool has_addresses(const fg_routine *routine)
{
    return routine->object && !(routine->code.traits & FG_CODE_STUB) &&
           !fg_routines_is_interpreter(routine);
}

static void note_matches(uint64_t matches)
{
    fg_contexts *contexts = &fg_state.tracker->contexts;
    for (size_t i = 0; matches && i < contexts->selections.count; i++)
        contexts->selections.items[i].has_matched |= !!(matches & fg_pattern_bit(i));
}

// Whether the inlined frames of an object without debug info are worth preparing for.
static bool may_get_inlined_frames(const fg_mapped_object *object)
{
    // Debug info is found by build id, unless it is in the object and nobody has read it.
    bool may_be_named = object->elf.build_id.count || fg_companion_absence();
    return VG_(clo_read_inline_info) &&
           (fg_options.keeps_all_addresses || (may_be_named && !object->is_the_systems));
}

fg_place fg_places_find(const fg_routine *routine, Addr address, unsigned length)
{
    if (!has_addresses(routine))
        return (fg_place){0};
    fg_place place = {address - routine->object->elf.bias, routine->code.function, (uint16_t)length,
                      0};
    const fg_inlined_ranges *ranges = ranges_of(routine);
    fg_inlined_range range = find_range(ranges, place.offset);
    note_matches(range.matches);
    if (!ranges && may_get_inlined_frames(routine->object) &&
        fg_costs_has_spare_room(&fg_state.tracker->costs))
        place.traits = FG_PLACE_BY_STACK | FG_PLACE_SPARE;
    else if (range.stand_in)
        place.traits = FG_PLACE_BY_STACK | (range.matches ? FG_PLACE_SELECTED : 0);
    return place;
}

fg_origin fg_places_origin(const fg_routine *routine, Addr address)
{
    fg_tracker *tracker = fg_state.tracker;
    fg_origin origin = {routine->code, 0, false};
    const fg_inlined_ranges *ranges = has_addresses(routine) ? ranges_of(routine) : NULL;
    if (!has_addresses(routine) || (!ranges && !tracker->contexts.spare_room))
        return origin;
    fg_address at = {address - routine->object->elf.bias, routine->object->id, false};
    fg_inlined_range range = find_range(ranges, at.offset);
    fg_call_site site = {.is_spare = !ranges};
    if (range.stand_in) {
        fg_address stand_in = {range.stand_in, at.object, true};
        site.when_recursive = fg_symbols_location_at(tracker->symbols, (fg_location){0}, stand_in);
        fg_contexts_describe_site(&tracker->contexts, site.when_recursive, site);
    }
    origin.location = fg_symbols_location_at(tracker->symbols, (fg_location){0}, at);
    if (!ranges && may_get_inlined_frames(routine->object))
        site.when_recursive = origin.location;
    origin.is_selected = range.matches != 0;
    fg_contexts_describe_site(&tracker->contexts, origin.location, site);
    return origin;
}

fg_origin fg_places_origin_at(Addr address)
{
    fg_routine routine = fg_routines_find(address);
    return fg_places_origin(&routine, address);
}

fg_node *fg_places_leaf(fg_node *context, Addr address)
{
    fg_tracker *tracker = fg_state.tracker;
    fg_origin origin = fg_places_origin_at(address);
    fg_routine routine = fg_routines_find(address);
    if (!origin.location ||
        !find_range(ranges_of(&routine), address - routine.object->elf.bias).stand_in)
        return context;
    fg_function_id frames = fg_symbols_named(tracker->symbols, FG_INLINED_HERE, FG_KIND_SYNTHETIC);
    return fg_contexts_child(&tracker->contexts, fg_flow_caller(tracker, context, &origin),
                             (fg_edge){frames, origin.location, 0});
}

static void start(void)
{
    bool keeps_all = fg_options.keeps_all_addresses;
    fg_state.tracker->contexts.spare_room = keeps_all ? UINT32_MAX : SPARE_CONTEXTS;
    fg_state.tracker->costs.max_spare_pairs = keeps_all ? UINT32_MAX : SPARE_PAIRS;
    fg_state.tracker->contexts.recursion_room = keeps_all ? SPARE_CONTEXTS : SPARE_RECURSIONS;
    FG_RESIZE(&inlining, 1);
}

const fg_hooks fg_places_hooks = {.start = start};
