#include "tool/simulate/accesses.h"

#include "tool/ir/ir.h"
#include "tool/ir/memory_access.h"
#include "tool/ir/segments.h"
#include "tool/simulate/tallies.h"
#include "tool/state.h"

enum { SIZE_BITS = 8, LONGEST_ACCESS = (1 << SIZE_BITS) - 1, WRITE_UNIT = 1 << 16 };

// VEX has fixed room for translating a block, and one vector instruction can make eight accesses.
// Those after this many get the shortest code, which is a plain call.
enum { MOST_INLINE_TESTS = 64 };

static fg_cache caches[FG_CACHES];
static unsigned longest_access = LONGEST_ACCESS; // no more than a line of any cache

// The addresses of a masked vector access, which share one call. 0 for a lane that is masked off.
static Addr lanes[8];

// Reads + WRITE_UNIT x writes, by instruction. A new translation replaces an entry.
static fg_map access_counts;

// What is known at this point of the block that is being translated.
static struct {
    Addr instruction;
    fg_place place;
    uintptr_t fetched_line;
    unsigned inline_tests;
    unsigned lanes;          // stored but not yet touched; all are like `latest`
    fg_memory_access latest; // of this instruction, since its last exit
    uint32_t counts;         // of this instruction, as in access_counts
} block;

void fg_accesses_init(const fg_cache_geometry geometries[FG_CACHES])
{
    for (size_t kind = 0; kind < FG_CACHES; kind++) {
        fg_cache_init(&caches[kind], geometries[kind]);
        longest_access = FG_MIN(longest_access, geometries[kind].line_size);
    }
}

// Helpers take an access's site and size as one word, to keep the generated code short.
static IRExpr *describe(unsigned size)
{
    return fg_ir_word((HWord)fg_tallies_site(block.place) << SIZE_BITS | size);
}

static __attribute__((noinline)) void go_to_last_level(Addr address, UWord description,
                                                       fg_known_metric miss)
{
    fg_node *context = fg_state_cursor()->context;
    fg_tallies_add(context, description >> SIZE_BITS, miss);
    if (fg_cache_misses(&caches[FG_CACHE_LL], address, description & LONGEST_ACCESS))
        fg_tallies_add(context, description >> SIZE_BITS, FG_LL_MISSES);
}

static void touch_code(Addr address, UWord description)
{
    if (fg_cache_misses(&caches[FG_CACHE_I1], address, description & LONGEST_ACCESS))
        go_to_last_level(address, description, FG_I1_MISSES);
}

static void touch_data(Addr address, UWord description)
{
    if (fg_cache_misses(&caches[FG_CACHE_D1], address, description & LONGEST_ACCESS))
        go_to_last_level(address, description, FG_D1_MISSES);
}

static void touch_lanes(UWord count, UWord description, UWord metric)
{
    for (size_t i = 0; i < count; i++) {
        if (!lanes[i])
            continue;
        fg_tallies_add(fg_state_cursor()->context, description >> SIZE_BITS, metric);
        touch_data(lanes[i], description);
    }
}

// set(line)[0] ^ line, which is 0 if the line is the latest of its set
static IRExpr *staleness(IRSB *ir, uintptr_t line)
{
    IRExpr *set = fg_ir_address(fg_cache_set(&caches[FG_CACHE_I1], line));
    return fg_ir_apply(ir, Iop_Xor8, fg_ir_load(ir, FG_WORD, set, 0), fg_ir_word(line));
}

// if (a line of the instruction is not the latest of its set) touch_code(address, description);
static void fetch(IRSB *ir, Addr address, unsigned length)
{
    const fg_cache *cache = &caches[FG_CACHE_I1];
    length = FG_MIN(FG_MAX(length, 1), longest_access);
    uintptr_t first = fg_cache_line(cache, address);
    uintptr_t last = fg_cache_line(cache, address + length - 1);
    if (first == block.fetched_line && last == first)
        return;
    IRExpr *is_stale;
    if (first == block.fetched_line || last == first) {
        IRExpr *latest = fg_ir_load(ir, FG_WORD, fg_ir_address(fg_cache_set(cache, last)), 0);
        is_stale = fg_ir_apply(ir, Iop_CmpNE8, latest, fg_ir_word(last));
    } else {
        IRExpr *either = fg_ir_apply(ir, Iop_Or8, staleness(ir, first), staleness(ir, last));
        is_stale = fg_ir_apply(ir, Iop_CmpNE8, either, fg_ir_word(0));
    }
    FG_IR_CALL(ir, is_stale, touch_code, fg_ir_word(address), describe(length));
    block.fetched_line = last;
}

// set(address)[0] != line(address + size - 1)
// Neighbouring lines are in different sets, so this also holds for an access to two lines.
// NULL stands for true.
static IRExpr *may_change_cache(IRSB *ir, IRExpr *address, unsigned size)
{
    const fg_cache *cache = &caches[FG_CACHE_D1];
    if (!cache->set_mask || ++block.inline_tests > MOST_INLINE_TESTS)
        return NULL;
    IRExpr *offset =
        fg_ir_apply(ir, Iop_And8, address, fg_ir_word(cache->set_mask << cache->line_shift));
    int shift = (int)(cache->set_shift + __builtin_ctz(sizeof *cache->lines) - cache->line_shift);
    if (shift)
        offset = fg_ir_apply(ir, shift > 0 ? Iop_Shl8 : Iop_Shr8, offset,
                             IRExpr_Const(IRConst_U8(shift > 0 ? shift : -shift)));
    IRExpr *latest = fg_ir_load(ir, FG_WORD, offset, (Word)cache->lines);
    IRExpr *line = fg_ir_apply(ir, Iop_Or8, fg_ir_offset(ir, address, (Word)size - 1),
                               fg_ir_word(cache->line_mask));
    return fg_ir_apply(ir, Iop_CmpNE8, latest, line);
}

// An instruction that writes back what it has just read makes one access, which is a read.
static bool writes_back(fg_memory_access next)
{
    fg_memory_access latest = block.latest;
    return latest.metric == FG_READS && next.metric == FG_WRITES && !latest.guard && !next.guard &&
           latest.size == next.size && eqIRAtom(latest.address, next.address);
}

static void end_lanes(IRSB *ir)
{
    if (block.lanes)
        FG_IR_CALL(ir, NULL, touch_lanes, fg_ir_word(block.lanes), describe(block.latest.size),
                   fg_ir_word(block.latest.metric));
    block.lanes = 0;
}

static void add_access(IRSB *ir, fg_memory_access next)
{
    next.size = FG_MIN(next.size, longest_access);
    if (!next.guard || next.metric != block.latest.metric || next.size != block.latest.size ||
        block.lanes == FG_COUNT_OF(lanes))
        end_lanes(ir);
    if (next.guard) {
        fg_ir_store(ir, fg_ir_address(&lanes[block.lanes++]), 0,
                    fg_ir_assign(ir, IRExpr_ITE(next.guard, next.address, fg_ir_word(0))));
    } else if (!writes_back(next)) {
        fg_segments_add(block.place, next.metric, 1);
        block.counts += next.metric == FG_READS ? 1 : WRITE_UNIT;
        fg_map_set(&access_counts, block.instruction, block.counts);
        FG_IR_CALL(ir, may_change_cache(ir, next.address, next.size), touch_data, next.address,
                   describe(next.size));
    }
    block.latest = next;
}

void fg_accesses_statement(IRSB *ir, const IRStmt *statement, fg_place place)
{
    if (statement->tag == Ist_IMark || statement->tag == Ist_Exit) {
        end_lanes(ir);
        block.latest = (fg_memory_access){0};
    }
    if (statement->tag == Ist_IMark) {
        block.instruction = statement->Ist.IMark.addr;
        block.place = place;
        block.counts = 0;
        fg_map_remove(&access_counts, block.instruction);
        fetch(ir, block.instruction, statement->Ist.IMark.len);
    }
    fg_memory_access next = fg_memory_access_of(ir, statement);
    if (next.size)
        add_access(ir, next);
}

void fg_accesses_end_block(IRSB *ir)
{
    end_lanes(ir);
    block.fetched_line = block.inline_tests = 0;
}

void fg_accesses_make_up(fg_node *context, fg_place place, Addr instruction)
{
    uint32_t counts = fg_map_get(&access_counts, instruction);
    fg_costs_add(&fg_state.tracker->costs, context, place, FG_READS, counts % WRITE_UNIT);
    fg_costs_add(&fg_state.tracker->costs, context, place, FG_WRITES, counts / WRITE_UNIT);
}
