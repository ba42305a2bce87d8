#include "tool/codegen/emit.h"

#include "tool/codegen/calls.h"
#include "tool/codegen/code_cache.h"
#include "tool/codegen/dispatch.h"
#include "tool/codegen/fault_sites.h"
#include "tool/codegen/integers.h"
#include "tool/codegen/links.h"
#include "tool/codegen/liveness.h"
#include "tool/codegen/vectors.h"

static uint8_t *jump_to_vex;

static bool stays_in_generated_code(IRJumpKind kind)
{
    return fg_dispatch_reason(kind) == fg_dispatch_reason(Ijk_Boring);
}

// Every loop must check the time slice somewhere. None is made only of jumps to higher addresses
// and of returns, since a return that no call matches checks it too.
static bool needs_time_check(Addr guest)
{
    for (const fg_code_step *step = fg_steps.items; step < fg_steps.items + fg_steps.count;
         step++) {
        if (step->kind != FG_STEP_EXIT || step->number == Ijk_Ret)
            continue;
        const fg_code_step *target = step->operands[1];
        if (step->number == Ijk_Call || !fg_steps_is_constant(target) ||
            ((Addr)target->number <= guest && step->number != Ijk_InvalICache) ||
            (step->number != Ijk_Boring && !step->operands[0]))
            return true;
    }
    return false;
}

static void leave(IRJumpKind kind, fg_operand target)
{
    if (fg_steps.can_fault) {
        fg_asm_load(8, FG_RCX, fg_asm_number((int64_t)fg_steps.start));
        fg_asm_store(8, fg_registers_state(FG_CURSOR_OFFSET(block)), fg_asm_register(FG_RCX));
    }
    fg_asm_load(8, FG_RAX, target);
    fg_asm_load(4, FG_RCX, fg_asm_number(fg_dispatch_reason(kind)));
    fg_asm_jump(FG_ALWAYS, fg_dispatch.leave);
}

static void exit_if(fg_code_step *step)
{
    fg_integers_settle(step->operands[0]);
    unsigned condition = fg_integers_test(step->operands[0]);
    int64_t target = step->operands[1]->number;
    if (stays_in_generated_code(step->number)) {
        fg_links_jump(condition, (Addr)target);
        return;
    }
    fg_asm_jump(condition, fg_code_cache_other_cursor());
    fg_code_cache_switch();
    leave(step->number, fg_asm_number(target));
    fg_code_cache_switch();
}

static void finish(fg_code_step *step)
{
    fg_code_step *value = step->operands[1];
    fg_integers_compute(value);
    fg_integers_settle(NULL);
    fg_operand target = fg_asm_number(value->number);
    if (!fg_steps_is_constant(value)) {
        fg_asm_load(8, FG_RAX, fg_registers_find(value));
        target = fg_asm_register(FG_RAX);
    }
    if (stays_in_generated_code(step->number))
        fg_links_finish(step->number, target, fg_steps.end);
    else
        leave(step->number, target);
}

static void exit_block(fg_code_step *step)
{
    (step->operands[0] ? exit_if : finish)(step);
}

static void get(fg_code_step *step)
{
    fg_registers_note_word(step->number, step);
}

static void fence(fg_code_step *step)
{
    (void)step;
    fg_integers_settle(NULL);
    fg_asm_bytes(3, 0xf0ae0f);
}

// The other kinds are emitted by the steps that use them.
static void (*const emitters[])(fg_code_step *) = {
    [FG_STEP_GET] = get,
    [FG_STEP_MULTIPLY] = fg_integers_multiply_or_divide,
    [FG_STEP_CALL] = fg_calls_pure,
    [FG_STEP_CHECKSUM] = fg_calls_checksum,
    [FG_STEP_CONDITION] = fg_calls_condition,
    [FG_STEP_GET_VECTOR] = fg_vectors_read,
    [FG_STEP_VECTOR] = fg_vectors_instruction,
    [FG_STEP_SELECT_VECTOR] = fg_vectors_select,
    [FG_STEP_COMPARE_FLOATS] = fg_vectors_compare_floats,
    [FG_STEP_PUT] = fg_integers_put,
    [FG_STEP_PUT_VECTOR] = fg_vectors_write,
    [FG_STEP_LOAD] = fg_integers_load,
    [FG_STEP_LOAD_VECTOR] = fg_vectors_read,
    [FG_STEP_STORE] = fg_integers_store,
    [FG_STEP_STORE_VECTOR] = fg_vectors_write,
    [FG_STEP_SWAP] = fg_integers_swap,
    [FG_STEP_DIVIDE] = fg_integers_multiply_or_divide,
    [FG_STEP_FENCE] = fence,
    [FG_STEP_HELPER] = fg_calls_helper,
    [FG_STEP_EXIT] = exit_block};

void fg_emit_steps(Addr guest)
{
    fg_registers_begin_block();
    fg_fault_sites_begin_block(fg_steps.start);
    if (needs_time_check(guest))
        fg_dispatch_check_time(guest);
    for (fg_code_step *step = fg_steps.items; step < fg_steps.items + fg_steps.count; step++) {
        if (!emitters[step->kind] || !fg_liveness_is_needed(step))
            continue;
        emitters[step->kind](step);
        fg_registers_unlock();
    }
}

// A side exit comes back the same way as the last, so it can be taken for a call or a return. That
// only makes a wrong guess about a later return.
const void *fg_emit_vex_frame(Addr guest, IRJumpKind kind, Addr next_instruction)
{
    fg_dispatch_check_time(guest);
    fg_asm_store(8, fg_registers_state(FG_GUEST_OFFSET(RIP)), fg_asm_number((int64_t)guest));
    fg_dispatch_enter_vex();
    jump_to_vex = fg_asm_jump(FG_ALWAYS, fg_asm_cursor);

    const void *way_back = fg_asm_cursor;
    fg_dispatch_leave_vex();
    fg_asm_arithmetic(4, FG_CMP, fg_asm_register(FG_RCX),
                      fg_asm_number(fg_dispatch_reason(Ijk_Boring)));
    fg_asm_jump(FG_IF_NOT_EQUAL, fg_dispatch.leave);
    fg_links_finish(kind, fg_asm_register(FG_RAX), next_instruction);
    return way_back;
}

// It goes in the side area, where a fault is left to Valgrind, and without its own time check.
void fg_emit_vex_code(const uint8_t *code, size_t size)
{
    size_t skipped = (size_t)LibVEX_evCheckSzB(VexArchAMD64);
    fg_code_cache_switch();
    fg_asm_aim(jump_to_vex, fg_asm_cursor);
    fg_copy(fg_asm_cursor, code + skipped, size - skipped);
    fg_asm_cursor += size - skipped;
    fg_code_cache_switch();
}
