// The idea: a line passes from a writer to another thread at most as often as the one writes it and
// the other uses it. Its "weight" is how many of those times can be for nothing.
//
// Say A writes x 1,000 times, and B writes y 1,000 times. The weight is 1,000. If B also reads x
// once, that explains one time, and it is 999. If B reads x 500 times, x is truly shared, and it is
// 0.
#include "tool/bytes/sharing.h"

#include "base/sort.h"
#include "tool/bytes/candidates.h"
#include "tool/bytes/line_uses.h"
#include "tool/state.h"

// A global variable can have a party for each of 100,000 threads. One that writes too little to
// make the line heavy is only compared with this many on each side, in the order of their phases.
enum { NEIGHBOURS = 64 };

// Bytes that two threads both use are passed over if they explain less than one time in this many.
// With less, a mutex would be a finding, since each thread also reads fields that nobody writes.
enum { STRAY = 8 };

// All the uses of one line in one phase.
typedef struct {
    fg_phase_id phase;
    uint32_t first, end;    // in `order`
    uint64_t used, written; // a bit for each byte
    uint64_t accesses, writes;
    uint64_t weight; // the greatest that it has with any other
    uint32_t rival;  // that other
    fg_candidate_id candidate;
} party;

// Those of the line that is being judged.
static FG_ARRAY(fg_line_use *) uses;
static fg_ids order; // of the uses, by phase
static FG_ARRAY(party) parties;

uint32_t fg_sharing_site(fg_place place, bool is_write)
{
    return fg_costs_event(&fg_state.tracker->costs, place, FG_FALSE_SHARING) * 2 + is_write;
}

static bool is_writing(const fg_line_use *use)
{
    return fg_line_uses_user(use).site % 2;
}

void fg_sharing_access(Addr address, UWord size, UWord site)
{
    if (size == 4 && site % 2 == 0)
        fg_phases_note_read(address);
    if (fg_phases_current)
        fg_line_uses_add(address, size, (uint32_t)site);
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
        is_written |= is_writing(use);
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
        own->used |= use->bytes;
        own->accesses += use->count;
        own->written |= is_writing(use) ? use->bytes : 0;
        own->writes += is_writing(use) ? use->count : 0;
    }
}

// At most how many of a party's writes, or of all its accesses, went to those bytes.
static uint64_t count_in(const party *own, uint64_t bytes, bool only_writes)
{
    uint64_t count = 0;
    for (uint32_t i = own->first; i < own->end; i++) {
        const fg_line_use *use = uses.items[order.items[i]];
        uint64_t hit = bytes & use->bytes;
        if (hit && (!only_writes || is_writing(use)))
            count += hit & use->repeated ? use->count
                                         : FG_MIN(use->count, (uint64_t)__builtin_popcountll(hit));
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

// At most how often the other can have needed what the writer wrote. Taking the common bytes one
// by one counts a wide access many times, but sees that each may be rare for one of the two.
static uint64_t count_true(const party *writer, const party *other)
{
    uint64_t common = writer->written & other->used, by_byte = 0;
    uint64_t together = FG_MIN(count_in(writer, common, true), count_in(other, common, false));
    for (; common && by_byte < together; common &= common - 1)
        by_byte += FG_MIN(count_in(writer, common & -common, true),
                          count_in(other, common & -common, false));
    return FG_MIN(together, by_byte);
}

// The writer changes bytes that the other has no use for, and so takes away some that it has.
static uint64_t weight_of(const party *writer, const party *other)
{
    uint64_t apart = FG_MIN(count_in(writer, writer->written & ~other->used, true),
                            count_in(other, other->used & ~writer->written, false));
    uint64_t most = FG_MIN(writer->writes, other->accesses), needed = count_true(writer, other);
    return FG_MAX(apart, needed * STRAY < most ? most - needed : 0);
}

static void weigh(party *writer, party *other)
{
    if ((writer->weight >= FG_LEAST_SHARING && other->weight >= FG_LEAST_SHARING) ||
        !fg_phases_can_overlap(writer->phase, other->phase))
        return;
    uint64_t weight = weight_of(writer, other);
    keep_heavier(writer, other, weight);
    keep_heavier(other, writer, weight);
}

// The bytes that a party mostly comes to, of the uses that start among `bytes`.
static uint64_t busiest_bytes(const party *own, uint64_t bytes)
{
    uint64_t most = 0, busiest = 0;
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t i = own->first; i < own->end; i++) {
            const fg_line_use *use = uses.items[order.items[i]];
            if (!(use->bytes & -use->bytes & bytes))
                continue;
            most = FG_MAX(most, use->count);
            busiest |= pass && use->count >= most / FG_LEAST_SHARING ? use->bytes & bytes : 0;
        }
    }
    return busiest;
}

static fg_candidate_id find_candidate(Addr line, const party *own, uint64_t bytes)
{
    return fg_candidates_find(line, fg_candidates_same_owner(line, busiest_bytes(own, bytes)),
                              fg_phases_thread(own->phase), own->weight);
}

// When memory is freed, the accesses that are found leave the line, so that they count once. A
// light party that goes on using the line only gives up as many as its weight.
static void charge(const party *own, uint64_t bytes, fg_candidate_id candidate, uint64_t freed)
{
    fg_candidates_add_weight(candidate, parties.items[own->rival].candidate, own->weight, freed);
    bool goes_on = freed && own->weight < FG_LEAST_SHARING && own->used & ~freed;
    uint64_t left = goes_on ? own->weight : UINT64_MAX;
    for (uint32_t i = own->first; i < own->end && left; i++) {
        fg_line_use *use = uses.items[order.items[i]];
        uint64_t count = use->bytes & -use->bytes & bytes ? FG_MIN(use->count, left) : 0;
        if (count)
            fg_candidates_add_accesses(candidate, fg_line_uses_user(use), count, freed);
        left -= count;
        use->count -= freed ? count : 0;
    }
}

// In a heavy line, each variable or block is a finding of its own.
static void charge_owners(Addr line, const party *own, uint64_t freed)
{
    if (own->weight < FG_LEAST_SHARING) {
        charge(own, own->used, own->candidate, freed);
        return;
    }
    for (uint64_t left = own->used, bytes; left; left &= ~bytes) {
        bytes = fg_candidates_same_owner(line, left);
        if (busiest_bytes(own, bytes))
            charge(own, bytes, find_candidate(line, own, bytes), freed);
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
            each->candidate = find_candidate(line, each, each->used);
    for (const party *each = all; each != all + parties.count; each++)
        if (each->weight)
            charge_owners(line, each, freed);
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
