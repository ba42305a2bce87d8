#include "tool/instrument.h"

#include "tool/arch.h"
#include "tool/bytes/bytes.h"
#include "tool/bytes/depth.h"
#include "tool/call_order.h"
#include "tool/code/places.h"
#include "tool/heap/heap_hooks.h"
#include "tool/ir/faults.h"
#include "tool/ir/ir.h"
#include "tool/ir/jumps.h"
#include "tool/ir/precision.h"
#include "tool/ir/repeats.h"
#include "tool/ir/segments.h"
#include "tool/ir/statements.h"
#include "tool/ir/transfers.h"
#include "tool/runtimes/runtimes.h"
#include "tool/simulate/simulate.h"
#include "tool/simulate/time_model.h"
#include "tool/state.h"

enum { SP_OFFSET = offsetof(VexGuestArchState, FG_SP) };

// One block while it is being copied.
typedef struct {
    const IRSB *in;
    IRSB *out;
    bool is_simulated;

    // The latest instruction.
    Addr address;
    unsigned length;
    fg_routine routine;
    fg_place place;
    bool is_conditional_jump;
    unsigned runtimes; // those that watch its routine

    IRExpr *sp;        // its latest value, or NULL if the block has not set it
    IRExpr *former_sp; // its value before the block replaced it, until that is reported
    IRExpr *new_sp;    // what it was replaced with
    bool has_replaced_sp;

    Addr start;
    bool needs_precision; // it runs on into an allocator, whose arguments are read in mid-block
    bool is_marked;       // as one that can fault
    bool is_in_segment, is_repeating;
    char shape[FG_SHAPE_STEPS];
    size_t shape_length;
} block;

static IRExpr *current_sp(block *code)
{
    return code->sp ? code->sp : fg_ir_get(code->out, FG_WORD, SP_OFFSET);
}

// Returns the clock, if it is at hand.
static IRExpr *end_segment(block *code)
{
    IRExpr *clock = fg_segments_end(code->out);
    if (code->former_sp)
        fg_transfers_replace_sp(code->out, code->former_sp, code->new_sp);
    code->former_sp = NULL;
    code->is_in_segment = false;
    return clock;
}

static fg_transfer end_segment_with(block *code, IRExpr *target)
{
    IRExpr *clock = end_segment(code);
    fg_origin origin = fg_places_origin(&code->routine, code->address);
    return (fg_transfer){origin, target, current_sp(code), clock, {0, 0}};
}

// For a call or jump that is made whenever the segment has run.
static fg_transfer end_segment_into(block *code, IRExpr *target)
{
    fg_segment_counting segment = fg_segments_take();
    fg_transfer transfer = end_segment_with(code, target);
    transfer.segment = segment;
    return transfer;
}

// Whether going to `target` enters another function.
static bool leaves_function(const block *code, Addr target)
{
    if (fg_routine_holds(&code->routine, target))
        return false;
    fg_routine next = fg_routines_find(target);
    if (next.is_cold || (next.is_gap && target == code->address + code->length))
        return false;
    return !fg_flow_are_namesakes(fg_state.tracker, next.code.function,
                                  code->routine.code.function);
}

static void extend_shape(block *code, unsigned length)
{
    if (!code->is_repeating && code->shape_length < FG_SHAPE_STEPS)
        code->shape[code->shape_length++] =
            (char)(length | (code->is_in_segment ? 0 : FG_SHAPE_STARTS_SEGMENT));
}

// The optimiser can leave a conditional jump without any exit.
static void go_on_to(block *code, Addr next)
{
    if (!code->is_conditional_jump || next != code->address + code->length)
        return;
    end_segment(code);
    fg_jumps_count_fall(code->out, code->place, NULL);
}

static void begin_instruction(block *code, Int index)
{
    const IRStmt *mark = code->in->stmts[index];
    Addr address = mark->Ist.IMark.addr;
    bool is_first = !code->start;
    go_on_to(code, address);
    if (is_first) {
        code->start = address;
        fg_call_order_check(code->out);
    } else if (leaves_function(code, address)) {
        fg_time_model_catch_up(code->out);
        fg_transfer fall = end_segment_into(code, fg_ir_word(address));
        fg_transfers_jump(code->out, &fall);
        fg_call_order_check(code->out);
    } else if (address != code->address + code->length) {
        end_segment(code);
    }
    // VEX unrolls short loops. Every turn has the shape of the first.
    code->is_repeating |= !is_first && address != code->address + code->length;
    code->address = address;
    code->length = mark->Ist.IMark.len;
    code->is_conditional_jump = code->length && fg_arch_is_conditional_jump(address, code->length);

    if (!fg_routine_holds(&code->routine, address)) {
        code->routine = fg_routines_find(address);
        code->runtimes = fg_runtimes_begin(code->out, &code->routine, address);
        if (code->routine.allocator && address == code->routine.range.start) {
            fg_heap_hooks_entry(code->out, code->routine.allocator);
            code->needs_precision |= !is_first;
        }
        if (code->routine.is_exit && address == code->routine.range.start)
            fg_heap_hooks_exit(code->out);
    }
    code->place = fg_places_find(&code->routine, address, code->length);

    // An instruction that cannot be decoded, such as ud2, never completes.
    bool is_illegal = code->in->jumpkind == Ijk_NoDecode || code->in->jumpkind == Ijk_SigILL ||
                      code->in->jumpkind == Ijk_SigSEGV;
    if (is_illegal && fg_statements_is_last_instruction(code->in, index))
        return;
    FG_ASSERT(code->length <= FG_SHAPE_LENGTH);
    fg_segments_add(code->place, FG_CPU, 1);
    if (fg_arch_is_repeated(address, code->length))
        fg_repeats_count(code->out, code->place);
    extend_shape(code, code->length);
    code->is_in_segment = true;
}

static void prepare_for_fault(block *code)
{
    if (!code->is_marked)
        fg_ir_put(code->out, FG_CURSOR_OFFSET(block), fg_ir_word(code->start));
    code->is_marked = true;
    // VEX leaves the instruction pointer stale at the head of an unrolled loop's later turns.
    if (code->is_repeating && code->address == code->start)
        fg_ir_put(code->out, code->in->offsIP, fg_ir_word(code->start));
    if (!code->is_in_segment && !code->is_repeating && code->shape_length) {
        code->shape[code->shape_length - 1] |= FG_SHAPE_COUNTED_EARLY;
        fg_faults_remember_early(code->start, code->shape_length - 1, fg_segments_latest());
    }
}

// VEX keeps the instruction pointer exact only for memory accesses, and may delay a division until
// its result is used.
static void copy_division(block *code, IRStmt *statement)
{
    IRSB *out = code->out;
    fg_ir_put(out, code->in->offsIP, fg_ir_word(code->address));
    addStmtToIRSB(out, statement);
    IRExpr *result = IRExpr_RdTmp(statement->Ist.WrTmp.tmp);
    if (typeOfIRExpr(out->tyenv, result) == Ity_I128)
        result = fg_ir_assign(out, IRExpr_Unop(Iop_128to64, result));
    fg_ir_put(out, FG_CURSOR_OFFSET(quotient), fg_ir_to_word(out, result));
}

// Returns the exit that is to stand for it.
static IRStmt *prepare_exit(block *code, Int index)
{
    IRStmt *exit = code->in->stmts[index];
    Addr straight_on = code->address + code->length;
    bool is_jump = code->is_conditional_jump && exit->Ist.Exit.jk == Ijk_Boring;
    if (is_jump)
        exit = fg_jumps_straighten(code->out, code->in, index, straight_on);
    Addr target = fg_ir_constant(exit->Ist.Exit.dst);
    bool leaves = exit->Ist.Exit.jk == Ijk_Boring && leaves_function(code, target);
    fg_transfer jump = {0};
    if (leaves)
        jump = end_segment_with(code, fg_ir_word(target));
    else
        end_segment(code);
    if (is_jump && target == straight_on)
        fg_jumps_count_fall(code->out, code->place, exit->Ist.Exit.guard);
    if (leaves)
        fg_transfers_jump_if(code->out, &jump, exit->Ist.Exit.guard);
    return exit;
}

static void before_setting_sp(block *code, Int index)
{
    IRExpr *value = code->in->stmts[index]->Ist.Put.data;
    if (typeOfIRExpr(code->in->tyenv, value) != FG_WORD) {
        code->sp = code->former_sp = NULL;
        return;
    }
    if (fg_statements_replaces_sp(code->in, index) &&
        !fg_runtimes_switches_stacks(code->runtimes, &code->routine)) {
        code->former_sp = code->former_sp ? code->former_sp : current_sp(code);
        code->new_sp = value;
        code->has_replaced_sp = true;
    }
    code->sp = value;
}

static void show_to_runtimes(const block *code, Int index)
{
    if (code->runtimes)
        fg_runtimes_instrument(code->runtimes,
                               &(fg_runtime_site){code->out, code->in, index, &code->routine});
}

static void copy_statement(block *code, Int index)
{
    IRStmt *statement = code->in->stmts[index];
    if (statement->tag == Ist_IMark)
        begin_instruction(code, index);
    // What precedes the first instruction is the core's own, such as a check for changed code.
    if (!code->start) {
        addStmtToIRSB(code->out, statement);
        return;
    }
    if (code->is_simulated)
        fg_simulate_statement(code->out, code->in, index, code->place);

    if (fg_statements_divides(statement)) {
        prepare_for_fault(code);
        copy_division(code, statement);
        return;
    }
    if (fg_statements_touches_memory(statement) || fg_statements_is_fault_exit(statement))
        prepare_for_fault(code);
    else if (statement->tag == Ist_Exit)
        statement = prepare_exit(code, index);
    else if (statement->tag == Ist_Put && statement->Ist.Put.offset == SP_OFFSET)
        before_setting_sp(code, index);
    addStmtToIRSB(code->out, statement);
    fg_bytes_statement(code->out, statement, code->place);
    fg_depth_statement(code->out, code->in, index, code->former_sp);
    show_to_runtimes(code, index);
}

// Runs a PLT entry as part of the block that goes to it, which saves a block and a transfer.
static bool run_stub_in_place(block *code, Addr target)
{
    Addr slot;
    if (!target || code->is_simulated || fg_routine_holds(&code->routine, target) ||
        !(fg_routines_code(target).traits & FG_CODE_STUB))
        return false;
    unsigned instructions = fg_arch_decode_stub(target, &slot);
    if (!instructions)
        return false;
    fg_segments_add(fg_places_find(&code->routine, code->address, 0), FG_CPU, instructions);
    code->out->next = fg_ir_load(code->out, FG_WORD, fg_ir_word(slot), 0);
    return true;
}

static void end_with_jump(block *code, bool is_through_stub)
{
    IRSB *out = code->out;
    IRExpr *target = out->next;
    bool is_direct = target->tag == Iex_Const;
    if (is_direct && !leaves_function(code, fg_ir_constant(target->Iex.Const.con))) {
        end_segment(code);
        return;
    }
    if (is_direct || is_through_stub || code->routine.code.traits & FG_CODE_STUB) {
        fg_transfer jump = end_segment_into(code, target);
        fg_transfers_jump(out, &jump);
        return;
    }
    fg_transfer jump = end_segment_with(code, target);
    show_to_runtimes(code, code->in->stmts_used);
    fg_range range = code->routine.range;
    if (code->has_replaced_sp) {
        fg_transfers_jump_if(out, &jump, NULL);
    } else {
        IRExpr *offset = fg_ir_offset(out, target, -(Word)range.start);
        fg_transfers_jump_if(out, &jump,
                             fg_ir_at_least(out, offset, fg_ir_word(range.end - range.start)));
    }
}

static void end_block(block *code)
{
    IRExpr *target = code->out->next;
    IRJumpKind kind = code->in->jumpkind;
    Addr direct_target = target->tag == Iex_Const ? fg_ir_constant(target->Iex.Const.con) : 0;
    go_on_to(code, direct_target);
    // The entries of lld's retpoline PLT call a part that they share.
    bool stays_in_stubs =
        code->routine.code.traits & FG_CODE_STUB && fg_routine_holds(&code->routine, direct_target);
    if (kind == Ijk_Call &&
        (stays_in_stubs || !fg_arch_is_call(code->address, code->length, direct_target)))
        kind = Ijk_Boring;
    bool is_through_stub =
        (kind == Ijk_Call || kind == Ijk_Boring) && run_stub_in_place(code, direct_target);
    target = code->out->next;

    if (kind == Ijk_Call || kind == Ijk_NoRedir) {
        fg_transfer call = end_segment_into(code, target);
        fg_transfers_call(code->out, &call);
    } else if (kind == Ijk_Ret) {
        show_to_runtimes(code, code->in->stmts_used);
        IRExpr *clock = end_segment(code);
        fg_transfer back = {.target = target, .sp = current_sp(code), .clock = clock};
        fg_transfers_return(code->out, &back, fg_arch_popped_bytes(code->address, code->length));
    } else if (kind == Ijk_Boring) {
        end_with_jump(code, is_through_stub);
    } else {
        end_segment(code);
    }
}

IRSB *fg_instrument_block(VgCallbackClosure *closure, IRSB *in, const VexGuestLayout *layout,
                          const VexGuestExtents *extents, const VexArchInfo *host,
                          IRType guest_word, IRType host_word)
{
    (void)closure, (void)extents, (void)host;
    tl_assert(guest_word == host_word && layout->total_sizeB == sizeof(VexGuestArchState));
    block code = {
        .in = in, .out = deepCopyIRSBExceptStmts(in), .is_simulated = fg_simulate_is_on()};
    bool is_precise = fg_precision_take();
    for (Int index = 0; index < in->stmts_used; index++)
        copy_statement(&code, index);
    if (!code.start)
        return code.out;
    if (code.is_simulated)
        fg_simulate_statement(code.out, in, in->stmts_used, code.place);
    end_block(&code);
    fg_depth_statement(code.out, in, in->stmts_used, false);
    if (code.needs_precision && !is_precise)
        return fg_precision_request(in, code.start);
    if (code.is_marked)
        fg_faults_remember(code.start, code.shape, code.shape_length);
    return code.out;
}
