#include "track/simulate/core.h"

enum { LINE = FG_CORE_LINE, PAGE_BITS = 12, STRING_BYTES_PER_TICK = 32 / FG_TICKS_PER_CYCLE };

enum {
    SECOND_LEVEL = 14 * FG_TICKS_PER_CYCLE,
    LAST_LEVEL = 50 * FG_TICKS_PER_CYCLE,
    MEMORY = 300 * FG_TICKS_PER_CYCLE,
    MEMORY_PER_LINE = 16 * FG_TICKS_PER_CYCLE,
    PAGE_WALK = 30 * FG_TICKS_PER_CYCLE,
    MISPREDICT = 15 * FG_TICKS_PER_CYCLE,
    STRING_START = 30 * FG_TICKS_PER_CYCLE,
    SYSTEM_CALL = 600 * FG_TICKS_PER_CYCLE,
    FIRST_TOUCH = 3000 * FG_TICKS_PER_CYCLE,
};

const char fg_core_description[] =
    "3 GHz, 4 wide, window 256. In cycles: multiply 3, float 4, divide 12 to 18, root 18, "
    "atomic 20; caches of 32 KiB 5, 1 MiB 14, 32 MiB 50; memory 300 and 16 a line, with 16 misses "
    "at once and a stream prefetcher; miss of a 2048-entry TLB 30; mispredict 15; rep 30 and 1 for "
    "32 bytes; system call 600; first touch of a page 3000";

void fg_core_init_shared(fg_core_shared *shared)
{
    *shared = (fg_core_shared){0};
    fg_cache_init(&shared->last_level, (fg_cache_geometry){32 << 20, 16, LINE});
}

fg_core *fg_core_create(fg_core_shared *shared)
{
    fg_core *core = fg_host_allocate(sizeof *core);
    core->shared = shared;
    fg_cache_init(&core->first_level,
                  (fg_cache_geometry){FG_CORE_FIRST_LEVEL_SETS * FG_CORE_FIRST_LEVEL_WAYS * LINE,
                                      FG_CORE_FIRST_LEVEL_WAYS, LINE});
    // In the core itself, they are reached without a pointer.
    fg_cache_release(&core->first_level);
    core->first_level.lines = core->first_level_lines;
    fg_cache_init(&core->second_level, (fg_cache_geometry){1 << 20, 8, LINE});
    fg_cache_init(&core->pages, (fg_cache_geometry){2048 << PAGE_BITS, 8, 1 << PAGE_BITS});
    return core;
}

// Nothing overlaps with it.
static void stall(fg_core *core, uint64_t ticks, fg_core_charge *charge)
{
    charge->all += ticks;
    core->retired += ticks;
    core->entered = core->retired;
}

static void stall_in_kernel(fg_core *core, uint64_t ticks, fg_core_charge *charge)
{
    charge->kernel += ticks;
    stall(core, ticks, charge);
}

static bool follows_stream(fg_core *core, uintptr_t address)
{
    uintptr_t line = address / LINE;
    bool is_expected = core->next_lines[0][line % FG_CORE_STREAMS] == line ||
                       core->next_lines[1][line % FG_CORE_STREAMS] == line;
    core->next_lines[0][(line + 1) % FG_CORE_STREAMS] = line + 1;
    core->next_lines[1][(line - 1) % FG_CORE_STREAMS] = line - 1;
    return is_expected;
}

// Serves a miss of the first level that starts at `start`. Returns when the instruction can go on,
// which for one that does not wait for the line is when the miss has been accepted.
static __attribute__((noinline)) uint64_t fetch(fg_core *core, uintptr_t address, uint64_t start,
                                                bool waits, fg_core_charge *charge)
{
    // The host is slow to reach the large caches' own sets.
    __builtin_prefetch(fg_cache_set(&core->second_level, address));
    __builtin_prefetch(fg_cache_set(&core->shared->last_level, address));
    bool is_prefetched = follows_stream(core, address);
    if (fg_cache_touch(&core->pages, fg_cache_line(&core->pages, address))) {
        uint64_t page = (address >> PAGE_BITS) + 1;
        if (!fg_map_get(&core->shared->touched_pages, page)) {
            fg_map_set(&core->shared->touched_pages, page, 1);
            stall_in_kernel(core, FIRST_TOUCH, charge);
            start = FG_MAX(start, core->retired);
        }
        start += PAGE_WALK;
    }
    uint64_t *slot = &core->outstanding[core->misses++ % FG_CORE_MISSES];
    start = FG_MAX(start, *slot);
    uint64_t served = start + SECOND_LEVEL;
    uintptr_t line = fg_cache_line(&core->second_level, address);
    if (fg_cache_touch(&core->second_level, line)) {
        bool is_in_memory = fg_cache_touch(&core->shared->last_level, line);
        if (!is_prefetched)
            served = start + (is_in_memory ? MEMORY : LAST_LEVEL);
        if (is_in_memory) {
            core->bus = FG_MAX(core->bus + MEMORY_PER_LINE, start);
            served = FG_MAX(served, core->bus);
        }
    }
    *slot = served;
    return waits ? served : start;
}

static inline bool misses_first_level(fg_core *core, uintptr_t address)
{
    return fg_cache_touch(&core->first_level, address | (LINE - 1));
}

// What a miss adds to the time of retirement, beyond what a hit would have.
static void blame_memory(const fg_core *core, uint64_t if_hit, uint64_t done,
                         fg_core_charge *charge)
{
    uint64_t anyway = FG_MAX(if_hit, core->retired + 1);
    charge->memory += FG_MAX(done, anyway) - anyway;
}

uint64_t fg_core_access_memory(fg_core *core, const fg_core_instruction *instruction,
                               uintptr_t address, uint64_t start, uint64_t if_hit,
                               fg_core_charge *charge)
{
    if (instruction->access == FG_ACCESS_ATOMIC) {
        start = FG_MAX(start, core->retired);
        if_hit = FG_MAX(if_hit, start);
    }
    if (!misses_first_level(core, address))
        return if_hit;
    uint64_t served = fetch(core, address, start, instruction->access != FG_ACCESS_STORE, charge);
    blame_memory(core, if_hit + instruction->latency, served + instruction->latency, charge);
    return FG_MAX(if_hit, served);
}

static bool is_latest_line(const fg_core *core, uintptr_t address)
{
    size_t set = address / FG_CORE_LINE % FG_CORE_FIRST_LEVEL_SETS;
    return core->first_level_lines[set * FG_CORE_FIRST_LEVEL_WAYS] ==
           (address | (FG_CORE_LINE - 1));
}

const uintptr_t *fg_core_run(fg_core *core, const fg_core_instruction *next, size_t count,
                             const uintptr_t *addresses, fg_core_charge *charge)
{
    const fg_core_instruction *end = next + count;
    uint64_t entered = core->entered, retired = core->retired;
    uint8_t oldest = core->oldest;
    do {
        entered = FG_MAX(entered + 1, core->window[oldest]);
        uint64_t done = FG_MAX(core->ready[next->inputs[0]], core->ready[next->inputs[1]]);
        if (__builtin_expect(next->inputs[2], FG_VALUE_READY))
            done = FG_MAX(done, core->ready[next->inputs[2]]);
        done = FG_MAX(done, entered);
        if (next->access) {
            uint64_t start =
                FG_MAX(core->ready[next->address_inputs[0]], core->ready[next->address_inputs[1]]);
            start = FG_MAX(start, entered);
            done = FG_MAX(done, start + next->hit_latency);
            uintptr_t address = *addresses++;
            if (__builtin_expect(next->access == FG_ACCESS_ATOMIC || !is_latest_line(core, address),
                                 false)) {
                core->entered = entered;
                core->retired = retired;
                done = fg_core_access_memory(core, next, address, start, done, charge);
                entered = core->entered;
                retired = core->retired;
            }
        }
        done += next->latency;
        core->ready[next->outputs[0]] = done;
        core->ready[next->outputs[1]] = done;
        core->ready[next->outputs[2]] = done;
        done = FG_MAX(done, retired + 1);
        charge++->all += done - retired;
        core->window[oldest++] = retired = done;
    } while (++next != end);
    core->entered = entered;
    core->retired = retired;
    core->oldest = oldest;
    return addresses;
}

// Older instructions go on meanwhile, so only the time after they have retired is lost.
void fg_core_mispredict(fg_core *core, const fg_core_instruction *branch, fg_core_charge *charge)
{
    core->entered = core->ready[branch->outputs[0]] + MISPREDICT;
    uint64_t lost = FG_MAX(core->entered, core->retired) - core->retired;
    charge->all += lost;
    charge->mispredicts += lost;
    core->retired += lost;
}

void fg_core_call_kernel(fg_core *core, fg_core_charge *charge)
{
    stall_in_kernel(core, SYSTEM_CALL, charge);
}

void fg_core_start_string(fg_core *core, fg_core_charge *charge)
{
    stall(core, STRING_START, charge);
}

void fg_core_step_string(fg_core *core, uintptr_t address, unsigned size, fg_core_charge *charge)
{
    core->string_bytes += size;
    stall(core, core->string_bytes / STRING_BYTES_PER_TICK, charge);
    core->string_bytes %= STRING_BYTES_PER_TICK;
    if (!misses_first_level(core, address))
        return;
    uint64_t accepted = fetch(core, address, core->retired, false, charge);
    charge->memory += accepted - core->retired;
    stall(core, accepted - core->retired, charge);
}
