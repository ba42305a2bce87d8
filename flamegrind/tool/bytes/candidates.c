#include "tool/bytes/candidates.h"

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
    fg_segment_id segment;
} charge;

static fg_strings keys;                // the bytes of a detail
static FG_ARRAY(candidate) candidates; // by key
static fg_strings charges;             // the bytes of each
static FG_ARRAY(halves) charged;       // accesses, by charge

static uint64_t sum(const halves count)
{
    return count[0] + count[1];
}

typedef struct {
    Addr start;            // that of the line, if it is neither of these
    fg_context_id context; // that allocated its block
    const HChar *variable; // valid until the next is looked up
} owner;

static owner owner_of(Addr line, unsigned byte)
{
    const fg_heap *heap = &fg_state.tracker->heap;
    fg_block_id id = fg_shadow_owner(fg_shadow_at(line), line + byte);
    const fg_block *block = id ? fg_heap_block(heap, id) : NULL;
    if (block && block->site)
        return (owner){block->address, heap->sites.items[block->site].context, NULL};
    const HChar *name;
    PtrdiffT offset;
    if (VG_(get_datasym_and_offset)(VG_(current_DiEpoch)(), line + byte, &name, &offset))
        return (owner){line + byte - (Addr)offset, 0, name};
    return (owner){.start = line};
}

static unsigned first_of(uint64_t bytes)
{
    return (unsigned)__builtin_popcountll((bytes - 1) & ~bytes);
}

static unsigned last_of(uint64_t bytes)
{
    return FG_CACHE_LINE - 1 - (unsigned)__builtin_clzll(bytes);
}

uint64_t fg_candidates_same_owner(Addr line, uint64_t bytes)
{
    owner first = owner_of(line, first_of(bytes));
    for (;; bytes &= ~(UINT64_C(1) << last_of(bytes))) {
        owner last = owner_of(line, last_of(bytes));
        if (last.start == first.start && last.context == first.context &&
            !last.variable == !first.variable)
            return bytes;
    }
}

// From the first of the bytes to the last.
static fg_detail describe(Addr line, uint64_t bytes, uint32_t thread)
{
    owner found = owner_of(line, first_of(bytes));
    fg_detail detail = {.kind = FG_DETAIL_SHARING,
                        .context = found.context,
                        .thread = thread,
                        .offset = line + first_of(bytes) - found.start,
                        .size = last_of(bytes) + 1 - first_of(bytes),
                        .line = line};
    if (found.variable)
        detail.name = fg_strings_intern_text(&fg_state.tracker->symbols->strings, found.variable);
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

void fg_candidates_add_accesses(fg_candidate_id id, fg_line_user user, uint64_t count, bool lasts)
{
    candidate *own = &candidates.items[id];
    (user.site % 2 ? own->writes : own->reads)[lasts] += count;
    charge key = {id, user.context, user.site / 2};
    uint32_t row = fg_strings_intern(&charges, (const char *)&key, sizeof key);
    if (row >= charged.count)
        FG_RESIZE(&charged, (size_t)row + 1);
    charged.items[row][lasts] += count;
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
    for (uint32_t row = 1; row < charged.count; row++) {
        charge each;
        fg_copy(&each, fg_strings_get(&charges, row).text, sizeof each);
        uint64_t count =
            is_reported(&candidates.items[each.candidate]) ? sum(charged.items[row]) : 0;
        fg_column_add(accesses, each.context, count);
        if (count && each.segment)
            FG_PUSH(&extras->runs, (fg_context_runs){each.context, each.segment, count});
        charged.items[row][0] = 0;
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
    fg_strings_release(&charges);
    charges = (fg_strings){0};
    FG_RELEASE(&charged);
}
