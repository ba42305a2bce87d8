#include "tool/bytes/candidates.h"

#include "tool/bytes/line_uses.h"
#include "tool/bytes/shadow.h"
#include "tool/state.h"

// Each count is kept in two halves, indexed by whether it lasts.
typedef uint64_t halves[2];

typedef struct {
    fg_detail detail; // without its counts; its `line` is 0 for a sum of light ones
    halves weight, reads, writes;
    fg_candidate_id rival; // the one that it has shared its heaviest line with
    uint64_t heaviest;
} candidate;

typedef struct {
    fg_candidate_id candidate;
    fg_context_id context;
    halves accesses;
} charge;

static fg_strings keys;                // the bytes of a detail
static FG_ARRAY(candidate) candidates; // by key
static fg_map charge_ids;              // plus 1, by candidate and context
static FG_ARRAY(charge) charges;

static uint64_t sum(const halves count)
{
    return count[0] + count[1];
}

// From the first of the bytes to the last.
static fg_detail describe(Addr line, uint64_t bytes, uint32_t thread)
{
    const fg_heap *heap = &fg_state.tracker->heap;
    unsigned first = (unsigned)__builtin_popcountll((bytes - 1) & ~bytes);
    fg_detail detail = {.kind = FG_DETAIL_SHARING,
                        .thread = thread,
                        .offset = first,
                        .size = FG_CACHE_LINE - (unsigned)__builtin_clzll(bytes) - first,
                        .line = line};
    fg_block_id id = fg_shadow_owner(fg_shadow_at(line), line + first);
    const HChar *name;
    PtrdiffT offset;
    if (id && fg_heap_block(heap, id)->site) {
        detail.context = heap->sites.items[fg_heap_block(heap, id)->site].context;
        detail.offset = line + first - fg_heap_block(heap, id)->address;
    } else if (VG_(get_datasym_and_offset)(VG_(current_DiEpoch)(), line + first, &name, &offset)) {
        detail.name = fg_strings_intern_text(&fg_state.tracker->symbols->strings, name);
        detail.offset = (uint64_t)offset;
    }
    return detail;
}

fg_candidate_id fg_candidates_find(Addr line, uint64_t bytes, uint32_t thread, uint64_t weight)
{
    fg_detail detail = describe(line, bytes, thread), key = detail;
    if (weight < FG_LEAST_SHARING)
        key.offset = key.size = key.line = detail.line = 0;
    fg_candidate_id id = fg_strings_intern(&keys, (const char *)&key, sizeof key);
    if (id >= candidates.count) {
        FG_RESIZE(&candidates, (size_t)id + 1);
        candidates.items[id].detail = detail;
    }
    fg_detail *known = &candidates.items[id].detail;
    uint64_t end = FG_MAX(known->offset + known->size, detail.offset + detail.size);
    known->offset = FG_MIN(known->offset, detail.offset);
    known->size = end - known->offset;
    return id;
}

void fg_candidates_add_weight(fg_candidate_id id, fg_candidate_id rival, uint64_t weight,
                              bool lasts)
{
    candidate *own = &candidates.items[id];
    own->weight[lasts] += weight;
    if (weight >= own->heaviest) {
        own->heaviest = weight;
        own->rival = rival;
    }
}

void fg_candidates_add_accesses(fg_candidate_id id, fg_context_id context, uint64_t reads,
                                uint64_t writes, bool lasts)
{
    candidates.items[id].reads[lasts] += reads;
    candidates.items[id].writes[lasts] += writes;
    uint32_t row = fg_map_get(&charge_ids, fg_map_pair(id, context));
    if (!row) {
        FG_PUSH(&charges, (charge){.candidate = id, .context = context});
        fg_map_set(&charge_ids, fg_map_pair(id, context), row = (uint32_t)charges.count);
    }
    charges.items[row - 1].accesses[lasts] += reads + writes;
}

// A thread that starts many others meets each of them lightly, so its own sum does not decide.
static bool is_reported(const candidate *own)
{
    return sum(own->weight) >= FG_LEAST_SHARING &&
           sum(candidates.items[own->rival].weight) >= FG_LEAST_SHARING;
}

void fg_candidates_hand_over(fg_export_extras *extras)
{
    fg_column *accesses = &fg_state.tracker->costs.by_node[FG_FALSE_SHARING];
    FG_RELEASE(accesses);
    for (charge *each = charges.items; each != charges.items + charges.count; each++) {
        if (is_reported(&candidates.items[each->candidate]))
            fg_column_add(accesses, each->context, sum(each->accesses));
        each->accesses[0] = 0;
    }
    for (fg_candidate_id id = 1; id < candidates.count; id++) {
        const candidate *each = &candidates.items[id];
        fg_detail detail = each->detail;
        detail.reads = sum(each->reads);
        detail.writes = sum(each->writes);
        if (is_reported(each) && (detail.reads || detail.writes))
            FG_PUSH(&extras->details, detail);
    }
    for (candidate *each = candidates.items; each != candidates.items + candidates.count; each++)
        each->weight[0] = each->reads[0] = each->writes[0] = 0;
}

void fg_candidates_reset(void)
{
    fg_strings_release(&keys);
    keys = (fg_strings){0};
    FG_RELEASE(&candidates);
    fg_map_release(&charge_ids);
    FG_RELEASE(&charges);
}
