#include "tool/bytes/sharing.h"

#include "base/sort.h"
#include "tool/bytes/candidates.h"
#include "tool/bytes/line_uses.h"

// A global variable can have a party for each of 100,000 threads. One that writes too little to
// make the line heavy is only compared with this many on each side, in the order of their phases.
enum { NEIGHBOURS = 64 };

// All the uses of one line in one phase.
typedef struct {
    fg_phase_id phase;
    uint32_t first, end;               // in `order`
    uint64_t used, written, rewritten; // a bit for each byte
    uint64_t writes;
    uint64_t weight; // the greatest that it has with any other
    uint32_t rival;  // that other
    fg_candidate_id candidate;
} party;

// Those of the line that is being judged.
static FG_ARRAY(fg_line_use *) uses;
static fg_ids order; // of the uses, by phase
static FG_ARRAY(party) parties;

void fg_sharing_access(Addr address, UWord size, UWord is_write)
{
    if (size == 4 && !is_write)
        fg_phases_note_read(address);
    if (fg_phases_current)
        fg_line_uses_add(address, size, is_write);
}

static fg_phase_id phase_of(uint32_t row)
{
    return fg_line_uses_user(uses.items[row]).phase;
}

static int by_phase(const void *data, uint32_t a, uint32_t b)
{
    (void)data;
    return FG_ORDER(phase_of(a), phase_of(b));
}

// There are none if one thread has had the line to itself, or if nothing has written it.
static void gather_parties(Addr line)
{
    uses.count = order.count = parties.count = 0;
    bool is_shared = false, is_written = false;
    for (fg_line_use *use = fg_line_uses_first(line); use; use = fg_line_uses_next(use)) {
        FG_PUSH(&order, (uint32_t)uses.count);
        FG_PUSH(&uses, use);
        is_shared |= fg_phases_thread(phase_of(FG_LAST(&order))) != fg_phases_thread(phase_of(0));
        is_written |= use->written != 0;
    }
    if (!is_shared || !is_written)
        return;
    fg_sort_ids(order.items, order.count, by_phase, NULL);
    for (uint32_t i = 0; i < order.count; i++) {
        if (!i || FG_LAST(&parties).phase != phase_of(order.items[i]))
            FG_PUSH(&parties, (party){.phase = phase_of(order.items[i]), .first = i});
        const fg_line_use *use = uses.items[order.items[i]];
        party *own = &FG_LAST(&parties);
        own->end = i + 1;
        own->used |= use->used;
        own->written |= use->written;
        own->rewritten |= use->written & use->repeated;
        own->writes += use->writes;
    }
}

// At most how many of a party's writes, or of all its accesses, went to those bytes.
static uint64_t count_in(const party *own, uint64_t bytes, bool only_writes)
{
    uint64_t count = 0;
    for (uint32_t i = own->first; i < own->end; i++) {
        const fg_line_use *use = uses.items[order.items[i]];
        uint64_t hit = bytes & (only_writes ? use->written : use->used);
        uint64_t all = use->writes + (only_writes ? 0 : use->reads);
        count += hit & use->repeated ? all : FG_MIN(all, (uint64_t)__builtin_popcountll(hit));
    }
    return count;
}

static void keep_heavier(party *own, const party *rival, uint64_t weight)
{
    if (weight > own->weight) {
        own->weight = weight;
        own->rival = (uint32_t)(rival - parties.items);
    }
}

// The writer changes bytes that the other has no use for, and so takes away some that it has. That
// cannot happen more often than either of them comes to those bytes.
static uint64_t weight_of(const party *writer, const party *other, uint64_t written)
{
    uint64_t needless = written & ~other->used, taken = other->used & ~written;
    if (!needless || !taken || !fg_phases_can_overlap(writer->phase, other->phase))
        return 0;
    uint64_t writes = count_in(writer, needless, true), accesses = count_in(other, taken, false);
    return FG_MIN(writes, accesses);
}

// Bytes that one writes once and the other reads are a message, and truly shared. But a heavy line
// is heavy all the same, as when a setting that was written once lies beside a counter.
static void weigh(party *writer, party *other)
{
    if (writer->weight >= FG_LEAST_SHARING && other->weight >= FG_LEAST_SHARING)
        return;
    uint64_t weight = weight_of(writer, other, writer->written);
    uint64_t despite_messages = weight_of(writer, other, writer->rewritten);
    if (despite_messages >= FG_LEAST_SHARING)
        weight = FG_MAX(weight, despite_messages);
    keep_heavier(writer, other, weight);
    keep_heavier(other, writer, weight);
}

// When memory is freed, the accesses that are found leave the line, so that they count once. A
// light party that goes on using the line only gives up as many as its weight.
static void charge(const party *own, uint64_t freed)
{
    fg_candidates_add_weight(own->candidate, parties.items[own->rival].candidate, own->weight,
                             freed);
    bool goes_on = freed && own->weight < FG_LEAST_SHARING && own->used & ~freed;
    uint64_t left = goes_on ? own->weight : UINT64_MAX;
    for (uint32_t i = own->first; i < own->end && left; i++) {
        fg_line_use *use = uses.items[order.items[i]];
        uint64_t writes = FG_MIN(use->writes, left), reads = FG_MIN(use->reads, left - writes);
        fg_candidates_add_accesses(own->candidate, fg_line_uses_user(use).context, reads, writes,
                                   freed);
        left -= reads + writes;
        use->reads -= freed ? reads : 0;
        use->writes -= freed ? writes : 0;
    }
}

// A pair that both outlive a free is weighed again later, so for now it is left alone.
static bool is_due(const party *a, const party *b, uint64_t freed)
{
    return !freed || (a->used | b->used) & freed;
}

static void judge(Addr line, uint64_t freed)
{
    gather_parties(line);
    party *all = parties.items;
    for (size_t i = 0; i < parties.count; i++) {
        size_t reach = all[i].writes < FG_LEAST_SHARING ? NEIGHBOURS : parties.count;
        size_t end = all[i].writes ? FG_MIN(i + reach + 1, parties.count) : 0;
        for (size_t other = i - FG_MIN(i, reach); other < end; other++)
            if (is_due(&all[i], &all[other], freed))
                weigh(&all[i], &all[other]);
    }
    for (party *each = all; each != all + parties.count; each++)
        if (each->weight)
            each->candidate =
                fg_candidates_find(line, each->used, fg_phases_thread(each->phase), each->weight);
    for (const party *each = all; each != all + parties.count; each++)
        if (each->weight)
            charge(each, freed);
}

static void judge_freed(Addr line, uint64_t bytes)
{
    judge(line, bytes);
    fg_line_uses_forget(line, bytes);
}

static void judge_live(Addr line, uint64_t bytes)
{
    (void)bytes;
    judge(line, 0);
}

void fg_sharing_forget(Addr address, size_t size)
{
    fg_line_uses_visit(address, size, judge_freed);
}

void fg_sharing_measure(fg_export_extras *extras)
{
    fg_line_uses_visit_all(judge_live);
    fg_candidates_hand_over(extras);
}

void fg_sharing_reset(void)
{
    fg_line_uses_visit_all(fg_line_uses_forget);
    fg_candidates_reset();
}
