#include "track/costs/costs.h"

#include "base/hash.h"

enum { CHUNK_COUNTERS = 1 << 12 };

_Static_assert(sizeof(fg_share) == 32 && sizeof(fg_place) == 16, "they are compared as bytes");

void fg_costs_init(fg_costs *costs, fg_contexts *contexts)
{
    *costs = (fg_costs){.contexts = contexts, .max_pairs = contexts->max_contexts};
    FG_RESIZE(&costs->traits, 1);
}

void fg_costs_release(fg_costs *costs)
{
    fg_costs_zero(costs);
    for (size_t i = 0; i < costs->runs.count; i++)
        fg_host_release(costs->runs.items[i]);
    FG_RELEASE(&costs->runs);
    FG_RELEASE(&costs->traits);
    fg_strings_release(&costs->segments);
}

static fg_share share_for(fg_place place, unsigned metric, unsigned amount)
{
    fg_stretch stretch = {place.offset, place.function, {(uint8_t)place.length}};
    return (fg_share){stretch, (uint16_t)metric, place.traits, amount};
}

// Appends the instruction to the share's stretch, if it is the next one and is counted alike.
static bool lengthen(fg_share *share, fg_place place, unsigned amount)
{
    fg_stretch *stretch = &share->stretch;
    size_t count = 0;
    uint64_t end = stretch->offset;
    for (; count < FG_STRETCH_INSTRUCTIONS && stretch->lengths[count]; count++)
        end += stretch->lengths[count];
    if (!place.length || !count || count == FG_STRETCH_INSTRUCTIONS || end != place.offset ||
        stretch->function != place.function || share->amount != amount ||
        (share->traits ^ place.traits) & FG_PLACE_SELECTED)
        return false;
    stretch->lengths[count] = (uint8_t)place.length;
    share->traits |= place.traits;
    return true;
}

void fg_costs_extend(fg_shares *shares, fg_place place, unsigned metric, unsigned amount)
{
    if (!place.function)
        return;
    size_t last = shares->count;
    while (last && shares->items[last - 1].metric != metric)
        last--;
    if (!last || !lengthen(&shares->items[last - 1], place, amount))
        FG_PUSH(shares, share_for(place, metric, amount));
}

fg_segment_id fg_costs_segment(fg_costs *costs, const fg_shares *shares)
{
    fg_segment_id id = fg_strings_intern(&costs->segments, (const char *)shares->items,
                                         shares->count * sizeof(fg_share));
    if (id == costs->traits.count) {
        FG_PUSH(&costs->traits, 0);
        for (size_t i = 0; i < shares->count; i++)
            costs->traits.items[id] |= shares->items[i].traits;
    }
    return id;
}

fg_segment_id fg_costs_event(fg_costs *costs, fg_place place, fg_known_metric metric)
{
    fg_share share = share_for(place, metric, 1);
    return place.function ? fg_costs_segment(costs, &(fg_shares){&share, 1, 1}) : 0;
}

// Interned bytes are not aligned.
fg_share fg_costs_share(const fg_costs *costs, fg_segment_id segment, size_t index)
{
    fg_share share;
    fg_copy(&share, fg_strings_get(&costs->segments, segment).text + index * sizeof share,
            sizeof share);
    return share;
}

uint64_t *fg_costs_run_counter(fg_costs *costs, fg_segment_id segment)
{
    while (costs->runs.count <= segment / CHUNK_COUNTERS)
        FG_PUSH(&costs->runs, fg_host_allocate(CHUNK_COUNTERS * sizeof(uint64_t)));
    return &costs->runs.items[segment / CHUNK_COUNTERS][segment % CHUNK_COUNTERS];
}

static bool has_room(const fg_costs *costs, unsigned traits)
{
    return costs->pairs.count < costs->max_pairs &&
           (!(traits & FG_PLACE_SPARE) || fg_costs_has_spare_room(costs));
}

bool fg_costs_collects(const fg_costs *costs, const fg_node *owner, fg_segment_id segment)
{
    return fg_contexts_is_collected(costs->contexts, owner) ||
           (!(owner->flags & FG_NODE_MUTED) && costs->traits.items[segment] & FG_PLACE_SELECTED);
}

// Where the runs of a segment in a context are counted, or NULL if nothing of it is collected.
static uint64_t *counter_for(fg_costs *costs, const fg_node *owner, fg_segment_id segment)
{
    unsigned traits = costs->traits.items[segment];
    if (!fg_costs_collects(costs, owner, segment))
        return NULL;
    if (!(traits & FG_PLACE_BY_STACK))
        return fg_costs_run_counter(costs, segment);
    fg_index_probe probe = fg_index_start(fg_hash_number(fg_map_pair(owner->id, segment)));
    for (uint32_t id; (id = fg_index_next(&costs->pair_ids, &probe));) {
        fg_context_runs *pair = &costs->pairs.items[id - 1];
        if (pair->context == owner->id && pair->segment == segment)
            return &pair->runs;
    }
    // Of a context that is not collected, the pairs are the only record.
    if (!has_room(costs, traits) && fg_contexts_is_collected(costs->contexts, owner))
        return fg_costs_run_counter(costs, segment);
    costs->spare_pairs += !!(traits & FG_PLACE_SPARE);
    FG_PUSH(&costs->pairs, (fg_context_runs){owner->id, segment, 0});
    fg_index_add(&costs->pair_ids, probe.hash, (uint32_t)costs->pairs.count);
    return &FG_LAST(&costs->pairs).runs;
}

void fg_costs_add_runs(fg_costs *costs, fg_node *owner, fg_segment_id segment, uint64_t runs)
{
    uint64_t *counter = counter_for(costs, owner, segment);
    if (counter)
        *counter += runs;
}

void fg_costs_add(fg_costs *costs, fg_node *owner, fg_place place, fg_known_metric metric,
                  uint64_t amount)
{
    if (fg_metric_definitions[metric].storage == FG_STORED_IN_NODE)
        *fg_node_counter(owner, metric) += amount;
    else
        fg_column_add(&costs->by_node[metric], owner->id, amount);
    if (amount && place.function)
        fg_costs_add_runs(costs, owner, fg_costs_event(costs, place, metric), amount);
}

// Shortens the last stretch of instructions by one.
static void drop_last_instruction(fg_shares *shares)
{
    size_t last = shares->count;
    while (last && shares->items[last - 1].metric != FG_CPU)
        last--;
    FG_ASSERT(last);
    fg_stretch *stretch = &shares->items[last - 1].stretch;
    stretch->lengths[fg_stretch_weight(stretch) - 1] = 0;
    if (!stretch->lengths[0])
        shares->items[last - 1] = shares->items[--shares->count];
}

void fg_costs_take_back(fg_costs *costs, fg_node *owner, fg_segment_id segment)
{
    owner->cpu--;
    uint64_t *counter = segment ? counter_for(costs, owner, segment) : NULL;
    if (!counter || !*counter)
        return;
    --*counter;
    fg_shares shares = {0};
    for (size_t i = 0; i < fg_costs_share_count(costs, segment); i++)
        FG_PUSH(&shares, fg_costs_share(costs, segment, i));
    drop_last_instruction(&shares);
    if (shares.count)
        fg_costs_add_runs(costs, owner, fg_costs_segment(costs, &shares), 1);
    FG_RELEASE(&shares);
}

void fg_costs_zero(fg_costs *costs)
{
    for (size_t i = 0; i < costs->runs.count; i++)
        fg_fill(costs->runs.items[i], 0, CHUNK_COUNTERS * sizeof(uint64_t));
    FG_RELEASE(&costs->pairs);
    fg_index_release(&costs->pair_ids);
    costs->spare_pairs = 0;
    for (size_t metric = 0; metric < FG_KNOWN_METRICS; metric++)
        FG_RELEASE(&costs->by_node[metric]);
}
