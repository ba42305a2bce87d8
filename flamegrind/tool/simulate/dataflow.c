// VEX's optimiser passes values from one instruction to the next in temporaries, and drops the
// writes of registers in between. So each instruction's result is a value of its own, besides the
// registers. In
//
//     mov 8(%rbx), %rax     t1 = GET(rbx); t2 = t1 + 8; t3 = load(t2)
//     add %rax, %rcx        t4 = GET(rcx); t5 = t4 + t3; PUT(rcx) = t5
//     mov %rcx, 8(%rbx)     store(t2, t5)
//
// the addition waits for rcx and the first result. The store waits for the second result and for
// rbx: t2 comes from the first instruction too, but not from its load.
#include "tool/simulate/dataflow.h"

#include "base/array.h"
#include "tool/arch.h"
#include "tool/ir/memory_access.h"
#include "tool/simulate/latencies.h"

enum {
    FIRST_RESULT = FG_FIRST_VALUE + sizeof(VexGuestArchState) / VG_WORDSIZE,
    RESULTS = FG_CORE_VALUES - FIRST_RESULT,
    SOURCES = 3
};
_Static_assert(RESULTS >= 256, "a block's results must not share values");

typedef struct {
    fg_core_value sources[SOURCES]; // what it is made from, apart from the load
    uint16_t maker;                 // the instruction, from 1
    bool is_loaded, is_computed;    // by its maker
} temporary;

static FG_ARRAY(temporary) temporaries;
static uint16_t written_by[FIRST_RESULT]; // the last instruction of the block to write a register
static FG_ARRAY(bool) has_access;         // by instruction
static uint16_t number;
static fg_core_instruction current;
static unsigned cycles;
static temporary waited_for;

static fg_core_value result_of(uint16_t instruction)
{
    return FIRST_RESULT + instruction % RESULTS;
}

#define IS_REGISTER(offset, name) ((offset) == offsetof(VexGuestArchState, name))

// The flags are one value. The stack pointer is always ready, as processors keep track of it early.
static fg_core_value register_at(const IRSB *block, size_t offset)
{
    if (IS_REGISTER(offset, FG_SP) || offset == (size_t)block->offsIP ||
        IS_REGISTER(offset, guest_CC_OP) || IS_REGISTER(offset, guest_CC_NDEP) ||
        offset >= sizeof(VexGuestArchState))
        return FG_VALUE_READY;
    if (IS_REGISTER(offset, guest_CC_DEP2))
        offset = offsetof(VexGuestArchState, guest_CC_DEP1);
    return (fg_core_value)(FG_FIRST_VALUE + offset / VG_WORDSIZE);
}

// Values past the set's size are left out.
static void add_value(fg_core_value *set, size_t size, fg_core_value value)
{
    for (size_t i = 0; value && i < size && set[i] != value; i++) {
        if (!set[i]) {
            set[i] = value;
            return;
        }
    }
}

// A register that has been written since stands for another value by now.
static bool is_own_result(temporary made)
{
    bool is_result = made.is_loaded || (made.is_computed && !has_access.items[made.maker]);
    for (size_t i = 0; i < SOURCES; i++)
        is_result |= made.sources[i] < FIRST_RESULT && written_by[made.sources[i]] >= made.maker;
    return is_result && (made.is_loaded || made.sources[0]);
}

static void join(temporary *to, const IRExpr *atom)
{
    if (atom->tag != Iex_RdTmp)
        return;
    temporary from = temporaries.items[atom->Iex.RdTmp.tmp];
    if (from.maker != number && is_own_result(from)) {
        add_value(to->sources, SOURCES, result_of(from.maker));
        return;
    }
    to->is_loaded |= from.maker == number && from.is_loaded;
    to->is_computed |= from.maker == number && from.is_computed;
    for (size_t i = 0; i < SOURCES; i++)
        add_value(to->sources, SOURCES, from.sources[i]);
}

static temporary compute(unsigned latency, IRExpr *const *atoms)
{
    temporary made = {.is_computed = latency};
    for (; *atoms; atoms++)
        join(&made, *atoms);
    // Arithmetic that no loaded value goes into may only be that of an address.
    if (latency > FG_LATENCY_SIMPLE || made.is_loaded) {
        cycles = FG_MAX(cycles, latency);
        for (size_t i = 0; i < SOURCES; i++)
            add_value(waited_for.sources, SOURCES, made.sources[i]);
    }
    return made;
}

#define COMPUTE(latency, ...) compute(latency, (IRExpr *[]){__VA_ARGS__, NULL})

// The x87's registers are reached by an index, and count as one.
static temporary evaluate(const IRSB *block, IRExpr *value)
{
    switch (value->tag) {
    case Iex_Get:
        return (temporary){.sources = {register_at(block, value->Iex.Get.offset)}};
    case Iex_GetI:
        return (temporary){.sources = {register_at(block, value->Iex.GetI.descr->base)}};
    case Iex_Load:
        return (temporary){.is_loaded = true};
    case Iex_Unop:
        return COMPUTE(fg_latencies_of(value->Iex.Unop.op, 0), value->Iex.Unop.arg);
    case Iex_Binop:
        return COMPUTE(fg_latencies_of(value->Iex.Binop.op, FG_LATENCY_SIMPLE),
                       value->Iex.Binop.arg1, value->Iex.Binop.arg2);
    case Iex_Triop: {
        const IRTriop *three = value->Iex.Triop.details;
        return COMPUTE(fg_latencies_of(three->op, FG_LATENCY_FLOAT), three->arg2, three->arg3);
    }
    case Iex_Qop: {
        const IRQop *four = value->Iex.Qop.details;
        return COMPUTE(fg_latencies_of(four->op, FG_LATENCY_FLOAT), four->arg1, four->arg2,
                       four->arg3, four->arg4);
    }
    case Iex_ITE:
        return COMPUTE(FG_LATENCY_SIMPLE, value->Iex.ITE.cond, value->Iex.ITE.iftrue,
                       value->Iex.ITE.iffalse);
    case Iex_CCall:
        return compute(FG_LATENCY_SIMPLE, value->Iex.CCall.args);
    default:
        return COMPUTE(0, value);
    }
}

static void define(IRTemp name, temporary made)
{
    made.maker = number;
    if (name != IRTemp_INVALID)
        temporaries.items[name] = made;
}

void fg_dataflow_use(const IRExpr *atom)
{
    join(&waited_for, atom);
}

static void write_register(fg_core_value target, const IRExpr *atom)
{
    if (!target)
        return;
    fg_dataflow_use(atom);
    add_value(current.outputs, FG_COUNT_OF(current.outputs), target);
    written_by[target] = number;
}

static void follow_values(const IRSB *block, const IRStmt *statement)
{
    const temporary loaded = {.is_loaded = true};
    switch (statement->tag) {
    case Ist_WrTmp:
        define(statement->Ist.WrTmp.tmp, evaluate(block, statement->Ist.WrTmp.data));
        break;
    case Ist_Put:
        write_register(register_at(block, statement->Ist.Put.offset), statement->Ist.Put.data);
        break;
    case Ist_PutI:
        write_register(register_at(block, statement->Ist.PutI.details->descr->base),
                       statement->Ist.PutI.details->data);
        break;
    case Ist_Store:
        fg_dataflow_use(statement->Ist.Store.data);
        break;
    case Ist_Exit:
        fg_dataflow_use(statement->Ist.Exit.guard);
        break;
    case Ist_LoadG:
        define(statement->Ist.LoadG.details->dst, loaded);
        break;
    case Ist_CAS:
        define(statement->Ist.CAS.details->oldLo, loaded);
        break;
    case Ist_LLSC:
        define(statement->Ist.LLSC.result, loaded);
        break;
    case Ist_Dirty:
        define(statement->Ist.Dirty.details->tmp, loaded);
        break;
    default:
        break;
    }
}

IRExpr *fg_dataflow_statement(const IRSB *block, const IRStmt *statement)
{
    follow_values(block, statement);
    fg_memory_access access = fg_memory_access_of(block, statement);
    if (!access.size || access.guard)
        return NULL;
    bool is_first = !current.access;
    if (statement->tag == Ist_CAS || (statement->tag == Ist_LLSC && access.metric == FG_WRITES)) {
        current.access = FG_ACCESS_ATOMIC;
        cycles = FG_LATENCY_ATOMIC;
    } else if (is_first) {
        current.access = access.metric == FG_READS ? FG_ACCESS_LOAD : FG_ACCESS_STORE;
    }
    if (!is_first)
        return NULL;
    temporary address = COMPUTE(0, access.address);
    fg_copy(current.address_inputs, address.sources, sizeof current.address_inputs);
    return access.address;
}

void fg_dataflow_begin_block(const IRSB *block)
{
    temporaries.count = has_access.count = number = 0;
    FG_RESIZE(&temporaries, (size_t)block->tyenv->types_used);
    FG_PUSH(&has_access, false);
    fg_fill(written_by, 0, sizeof written_by);
}

void fg_dataflow_begin_instruction(void)
{
    current = (fg_core_instruction){.outputs = {result_of(++number)}};
    waited_for = (temporary){0};
    cycles = 0;
}

fg_core_instruction fg_dataflow_end_instruction(void)
{
    FG_PUSH(&has_access, current.access != FG_ACCESS_NONE);
    // A result that only later instructions read has been put nowhere.
    for (size_t i = 0; !current.access && i < temporaries.count; i++)
        if (temporaries.items[i].maker == number && temporaries.items[i].is_computed)
            fg_dataflow_use(&(IRExpr){.tag = Iex_RdTmp, .Iex.RdTmp.tmp = (IRTemp)i});
    if (!current.access && waited_for.is_computed)
        cycles = FG_MAX(cycles, (unsigned)FG_LATENCY_SIMPLE);
    fg_copy(current.inputs, waited_for.sources, sizeof current.inputs);
    for (size_t i = 0; i < FG_COUNT_OF(current.outputs); i++)
        current.outputs[i] = current.outputs[i] ? current.outputs[i] : FG_VALUE_UNUSED;
    current.latency = (uint16_t)(cycles * FG_TICKS_PER_CYCLE);
    current.hit_latency =
        current.access == FG_ACCESS_LOAD ? FG_LATENCY_LOAD * FG_TICKS_PER_CYCLE : 0;
    return current;
}

void fg_dataflow_drop_unread_results(fg_core_instruction *instructions, size_t count)
{
    bool is_read[FG_CORE_VALUES] = {0};
    for (size_t i = count; i--;) {
        fg_core_instruction *next = &instructions[i];
        if (i + 1 < count && !is_read[next->outputs[0]])
            next->outputs[0] = FG_VALUE_UNUSED;
        for (size_t k = 0; k < FG_COUNT_OF(next->inputs); k++)
            is_read[next->inputs[k]] = true;
        for (size_t k = 0; k < FG_COUNT_OF(next->address_inputs); k++)
            is_read[next->address_inputs[k]] = true;
    }
}
