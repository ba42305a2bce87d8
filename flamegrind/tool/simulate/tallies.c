#include "tool/simulate/tallies.h"

#include "tool/state.h"

enum { SLOT_BITS = 15, SITE_LIMIT = 1 << 24 };

// Finding an event's counter takes several searches, so events gather here first.
typedef struct {
    fg_node *context; // NULL in a free slot
    fg_tally_site site;
    uint16_t metric, count;
} slot;

static slot slots[1 << SLOT_BITS];
static fg_strings places; // each the bytes of an fg_place

fg_tally_site fg_tallies_site(fg_place place)
{
    static fg_place last_place;
    static fg_tally_site last_site;
    if (!last_site || fg_compare(&place, &last_place, sizeof place) != 0)
        last_site = fg_strings_intern(&places, (const char *)&place, sizeof place);
    last_place = place;
    tl_assert(last_site < SITE_LIMIT);
    return last_site;
}

static void hand_over(slot *from)
{
    fg_place place;
    fg_copy(&place, fg_strings_get(&places, from->site).text, sizeof place);
    if (from->count)
        fg_costs_add(&fg_state.tracker->costs, from->context, place, from->metric, from->count);
    from->count = 0;
}

void fg_tallies_add(fg_node *context, fg_tally_site site, fg_known_metric metric)
{
    uint32_t hash = ((uint32_t)(Addr)context + metric) * UINT32_C(0x9e3779b1) >> (32 - SLOT_BITS);
    slot *tally = &slots[(hash + site) % FG_COUNT_OF(slots)];
    if (tally->context != context || tally->site != site || tally->metric != metric) {
        if (tally->context)
            hand_over(tally);
        *tally = (slot){context, site, (uint16_t)metric, 0};
    }
    if (++tally->count == UINT16_MAX)
        hand_over(tally);
}

void fg_tallies_flush(void)
{
    for (size_t i = 0; i < FG_COUNT_OF(slots); i++)
        if (slots[i].context)
            hand_over(&slots[i]);
}
