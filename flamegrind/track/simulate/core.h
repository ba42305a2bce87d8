// The time model's reference processor: an out-of-order core with textbook parameters.
//
// Each value has a time at which it is ready. Instructions enter in order, four a cycle, finish one
// latency after their last input, and retire in order. Each is charged what it adds to the time of
// retirement. So of two independent loads that miss, the first is charged 300 cycles and the second
// next to nothing; if the second needs the first one's result, both are charged 300.
#ifndef FG_TRACK_CORE_H
#define FG_TRACK_CORE_H

#include "base/map.h"
#include "track/simulate/cache.h"
#include "track/simulate/history_predictor.h"

// Time is in ticks, of which one instruction enters in each.
enum { FG_TICKS_PER_CYCLE = 4, FG_TICKS_PER_NANOSECOND = 3 * FG_TICKS_PER_CYCLE };

// Latencies, in cycles.
enum {
    FG_LATENCY_SIMPLE = 1,
    FG_LATENCY_MULTIPLY = 3,
    FG_LATENCY_FLOAT = 4,
    FG_LATENCY_LOAD = 5,
    FG_LATENCY_SHORT_DIVIDE = 12,
    FG_LATENCY_FLOAT_DIVIDE = 14,
    FG_LATENCY_DIVIDE = 18,
    FG_LATENCY_ROOT = 18,
    FG_LATENCY_ATOMIC = 20,
};

// These and the parameters in core.c, in words, for the profile.
extern const char fg_core_description[];

// A value is a register or an instruction's result. The first is always ready, and the second takes
// what nothing reads.
typedef uint16_t fg_core_value;
enum { FG_VALUE_READY, FG_VALUE_UNUSED, FG_FIRST_VALUE, FG_CORE_VALUES = 768 };

typedef enum { FG_ACCESS_NONE, FG_ACCESS_LOAD, FG_ACCESS_STORE, FG_ACCESS_ATOMIC } fg_core_access;

typedef struct {
    fg_core_value inputs[3], address_inputs[2], outputs[3];
    uint16_t latency;    // in ticks, besides that of a load
    uint8_t hit_latency; // in ticks, of a load that hits the first cache; otherwise 0
    uint8_t access;      // an fg_core_access
} fg_core_instruction;

// The ticks that one instruction has been charged. Those that have no other cause are computing.
typedef struct {
    uint64_t all, memory, mispredicts, kernel;
} fg_core_charge;

// What the cores of all threads share.
typedef struct {
    fg_cache last_level;
    fg_map touched_pages;
} fg_core_shared;

enum { FG_CORE_WINDOW = 256, FG_CORE_LONGEST_RUN = 64, FG_CORE_MISSES = 16, FG_CORE_STREAMS = 128 };
enum { FG_CORE_LINE = 64, FG_CORE_FIRST_LEVEL_SETS = 64, FG_CORE_FIRST_LEVEL_WAYS = 8 };
_Static_assert(FG_CORE_WINDOW == UINT8_MAX + 1, "an index of one byte goes round the window");

typedef struct {
    uint64_t entered, retired; // when the latest instruction did
    size_t misses;
    uint8_t oldest; // in `window`
    uint64_t ready[FG_CORE_VALUES];
    // When the latest instructions retired. What lies past the window is for compiled code.
    uint64_t window[FG_CORE_WINDOW + FG_CORE_LONGEST_RUN];
    uint64_t outstanding[FG_CORE_MISSES];     // when the latest misses were served
    uint64_t bus;                             // when memory last sent a line
    uintptr_t next_lines[2][FG_CORE_STREAMS]; // that the prefetcher expects, upward and downward
    unsigned string_bytes;                    // moved by `rep` and not yet charged
    uintptr_t first_level_lines[FG_CORE_FIRST_LEVEL_SETS * FG_CORE_FIRST_LEVEL_WAYS];
    fg_cache first_level, second_level, pages;
    fg_core_shared *shared;
    fg_history_predictor predictor;
} fg_core;

void fg_core_init_shared(fg_core_shared *shared);
fg_core *fg_core_create(fg_core_shared *shared);

// Runs at least one instruction. `addresses` has one for each that has an access, and what follows
// those is returned.
const uintptr_t *fg_core_run(fg_core *core, const fg_core_instruction *next, size_t count,
                             const uintptr_t *addresses, fg_core_charge *charge);

// A step of that, which is left out for a plain access to the latest line of a set. The access can
// begin at `start`, and if it hits, all inputs are there at `if_hit`. Returns when they really are.
uint64_t fg_core_access_memory(fg_core *core, const fg_core_instruction *instruction,
                               uintptr_t address, uint64_t start, uint64_t if_hit,
                               fg_core_charge *charge);

// These follow the run that ended with the instruction.
void fg_core_mispredict(fg_core *core, const fg_core_instruction *branch, fg_core_charge *charge);
void fg_core_call_kernel(fg_core *core, fg_core_charge *charge);

// A `rep` instruction has a fixed cost, and one for each access. Bytes that are copied count once,
// so the second access of a turn has a size of 0.
void fg_core_start_string(fg_core *core, fg_core_charge *charge);
void fg_core_step_string(fg_core *core, uintptr_t address, unsigned size, fg_core_charge *charge);

#endif
