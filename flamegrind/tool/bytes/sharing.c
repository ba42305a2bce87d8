#include "tool/bytes/sharing.h"

#include "tool/bytes/phases.h"
#include "tool/bytes/shadow.h"
#include "tool/state.h"
#include "track/heap/requests.h"

enum { LINE = 64, LINES = FG_SHADOW_SIZE / LINE, SLOTS = 1 << 12 };

// A line cannot change cores more often than either side uses it. Below this many times it is only
// the likes of lazy binding and the C library's records of threads.
enum { FEWEST_ACCESSES = 32 };

typedef struct {
    uint64_t used, written; // a bit for each byte
    uint64_t counts[2];     // reads and writes
} traffic;

typedef struct {
    traffic traffic;
    uint32_t next;  // in its line, or among the free ones
    uint32_t actor; // 0 if it is free
} use;

typedef struct {
    fg_phase_id phase;
    fg_context_id context;
} actor;

// All the uses of one line in one phase.
typedef struct {
    traffic traffic;
    fg_phase_id phase;
    bool is_guilty;
} party;

typedef struct {
    fg_column accesses; // by context
    fg_strings keys;    // the bytes of each detail, without its counts
    fg_details details; // by key, less 1
} findings;

static FG_ARRAY(use) uses;
static uint32_t first_free;
static FG_ARRAY(actor) actors;
static fg_map actor_ids, use_ids; // by phase and context; by line and actor
static FG_ARRAY(Addr) chunks;     // that have lines, by serial
static FG_ARRAY(party) parties;   // of the line that is being judged
static fg_ids party_ids;          // by phase: a row of those plus 1, or 0
static findings freed;

static struct slot {
    Addr line;
    actor actor;
    uint32_t use;
} slots[SLOTS];

static struct slot *slot_for(Addr line, actor who)
{
    return &slots[(line / LINE + (Addr)who.context * 61 + (Addr)who.phase * 1021) % SLOTS];
}

static uint32_t *first_use(Addr line)
{
    return &fg_shadow_at(line)->lines[line % FG_SHADOW_SIZE / LINE];
}

static uint64_t use_key(Addr line, uint32_t actor)
{
    return fg_map_pair(fg_shadow_at(line)->serial * LINES + line % FG_SHADOW_SIZE / LINE, actor);
}

static uint32_t find_actor(actor who)
{
    uint32_t id = fg_map_get(&actor_ids, fg_map_pair(who.phase, who.context));
    if (id)
        return id;
    FG_RESIZE(&actors, FG_MAX(actors.count, 1) + 1);
    FG_LAST(&actors) = who;
    fg_map_set(&actor_ids, fg_map_pair(who.phase, who.context), (uint32_t)actors.count - 1);
    return (uint32_t)actors.count - 1;
}

static uint32_t find_use(Addr line, actor who)
{
    fg_shadow *chunk = fg_shadow_at(line);
    if (!chunk->lines) {
        chunk->lines = fg_host_allocate(LINES * sizeof *chunk->lines);
        chunk->serial = (uint32_t)chunks.count;
        FG_ASSERT(chunk->serial < UINT32_MAX / LINES);
        FG_PUSH(&chunks, line - line % FG_SHADOW_SIZE);
    }
    uint32_t actor = find_actor(who), id = fg_map_get(&use_ids, use_key(line, actor));
    if (id)
        return id;
    if (!first_free) {
        FG_RESIZE(&uses, FG_MAX(uses.count, 1) + 1);
        first_free = (uint32_t)uses.count - 1;
    }
    id = first_free;
    first_free = uses.items[id].next;
    uses.items[id] = (use){.next = *first_use(line), .actor = actor};
    fg_map_set(&use_ids, use_key(line, actor), id);
    return *first_use(line) = id;
}

void fg_sharing_access(Addr address, UWord size, UWord is_write)
{
    if (size == 4 && !is_write)
        fg_phases_note_read(address);
    actor who = {(fg_phase_id)fg_phases_current, fg_state_cursor()->context->id};
    if (!who.phase || fg_requests_current(fg_state.running->stack))
        return;
    for (size_t step; size; address += step, size -= step) {
        step = fg_shadow_step(address, size, LINE);
        Addr line = address - address % LINE;
        struct slot *slot = slot_for(line, who);
        if (slot->line != line || slot->actor.phase != who.phase ||
            slot->actor.context != who.context)
            *slot = (struct slot){line, who, find_use(line, who)};
        traffic *traffic = &uses.items[slot->use].traffic;
        traffic->used |= fg_shadow_mask(address, step);
        traffic->written |= is_write ? fg_shadow_mask(address, step) : 0;
        traffic->counts[is_write]++;
    }
}

static actor actor_of(uint32_t use)
{
    return actors.items[uses.items[use].actor];
}

static void gather_parties(Addr line)
{
    for (; parties.count; parties.count--)
        party_ids.items[FG_LAST(&parties).phase] = 0;
    for (uint32_t id = *first_use(line); id; id = uses.items[id].next) {
        fg_phase_id phase = actor_of(id).phase;
        if (phase >= party_ids.count)
            FG_RESIZE(&party_ids, (size_t)phase + 1);
        if (!party_ids.items[phase]) {
            FG_PUSH(&parties, (party){.phase = phase});
            party_ids.items[phase] = (uint32_t)parties.count;
        }
        traffic *sum = &parties.items[party_ids.items[phase] - 1].traffic;
        const traffic *part = &uses.items[id].traffic;
        sum->used |= part->used;
        sum->written |= part->written;
        sum->counts[0] += part->counts[0];
        sum->counts[1] += part->counts[1];
    }
}

// The writer changes bytes that the other has no use for, and so takes away some that it has.
static bool disturbs(const party *writer, const party *other)
{
    const traffic *a = &writer->traffic, *b = &other->traffic;
    return a->written & ~b->used && b->used & ~a->written &&
           b->counts[0] + b->counts[1] >= FEWEST_ACCESSES &&
           fg_phases_can_overlap(writer->phase, other->phase);
}

static unsigned lowest_bit(uint64_t bits)
{
    return (unsigned)__builtin_popcountll((bits - 1) & ~bits);
}

// From the first byte that the party used to the last.
static fg_detail describe(Addr line, const party *guilty)
{
    const fg_heap *heap = &fg_state.tracker->heap;
    unsigned first = lowest_bit(guilty->traffic.used);
    fg_detail detail = {.kind = FG_DETAIL_SHARING,
                        .thread = fg_phases_thread(guilty->phase),
                        .offset = first,
                        .size = LINE - (unsigned)__builtin_clzll(guilty->traffic.used) - first,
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

static void add_finding(findings *found, Addr line, const party *guilty)
{
    fg_detail detail = describe(line, guilty);
    size_t row = fg_strings_intern(&found->keys, (const char *)&detail, sizeof detail) - 1;
    if (row == found->details.count)
        FG_PUSH(&found->details, detail);
    found->details.items[row].reads += guilty->traffic.counts[0];
    found->details.items[row].writes += guilty->traffic.counts[1];
}

// With `takes`, the accesses that are found leave the line, so that they count once.
static void judge(findings *found, Addr line, bool takes)
{
    gather_parties(line);
    party *end = parties.items + parties.count;
    for (party *writer = parties.items; writer != end; writer++)
        for (party *other = parties.items;
             writer->traffic.counts[1] >= FEWEST_ACCESSES && other != end; other++)
            if (!(writer->is_guilty && other->is_guilty) && disturbs(writer, other))
                writer->is_guilty = other->is_guilty = true;
    for (const party *each = parties.items; each != end; each++)
        if (each->is_guilty)
            add_finding(found, line, each);
    for (uint32_t id = *first_use(line); id; id = uses.items[id].next) {
        uint64_t *counts = uses.items[id].traffic.counts;
        if (!parties.items[party_ids.items[actor_of(id).phase] - 1].is_guilty)
            continue;
        fg_column_add(&found->accesses, actor_of(id).context, counts[0] + counts[1]);
        if (takes)
            counts[0] = counts[1] = 0;
    }
}

static void forget_bytes(Addr line, uint64_t bytes)
{
    for (uint32_t *link = first_use(line); *link;) {
        uint32_t id = *link;
        use *each = &uses.items[id];
        each->traffic.written &= ~bytes;
        if ((each->traffic.used &= ~bytes)) {
            link = &each->next;
            continue;
        }
        slot_for(line, actor_of(id))->actor.phase = 0;
        fg_map_remove(&use_ids, use_key(line, each->actor));
        *link = each->next;
        *each = (use){.next = first_free};
        first_free = id;
    }
}

void fg_sharing_forget(Addr address, size_t size)
{
    for (size_t step; uses.count && size; address += step, size -= step) {
        bool has_lines = fg_shadow_at(address)->lines;
        step = fg_shadow_step(address, size, has_lines ? LINE : FG_SHADOW_SIZE);
        Addr line = address - address % LINE;
        if (has_lines && *first_use(line)) {
            judge(&freed, line, true);
            forget_bytes(line, fg_shadow_mask(address, step));
        }
    }
}

static void release(findings *found)
{
    FG_RELEASE(&found->accesses);
    fg_strings_release(&found->keys);
    FG_RELEASE(&found->details);
    *found = (findings){0};
}

static void hand_over(const findings *found, fg_export_extras *extras)
{
    for (size_t id = 0; id < found->accesses.count; id++)
        fg_column_add(&fg_state.tracker->costs.by_node[FG_FALSE_SHARING], id,
                      found->accesses.items[id]);
    for (size_t i = 0; i < found->details.count; i++)
        FG_PUSH(&extras->details, found->details.items[i]);
}

void fg_sharing_measure(fg_export_extras *extras)
{
    findings live = {0};
    for (size_t i = 0; i < chunks.count; i++)
        for (Addr line = chunks.items[i]; line - chunks.items[i] < FG_SHADOW_SIZE; line += LINE)
            if (*first_use(line))
                judge(&live, line, false);
    FG_RELEASE(&fg_state.tracker->costs.by_node[FG_FALSE_SHARING]);
    hand_over(&freed, extras);
    hand_over(&live, extras);
    release(&live);
}

void fg_sharing_reset(void)
{
    for (size_t i = 0; i < chunks.count; i++)
        for (Addr line = chunks.items[i]; line - chunks.items[i] < FG_SHADOW_SIZE; line += LINE)
            forget_bytes(line, UINT64_MAX);
    release(&freed);
}
