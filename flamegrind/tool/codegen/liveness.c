#include "tool/codegen/liveness.h"

#include "tool/codegen/flatten.h"
#include "tool/codegen/guest.h"
#include "tool/codegen/lookahead.h"

// The block is walked backwards. A word of the state is overwritten before it is seen if it has the
// current mark, so changing the mark shows them all. The flags have a mark of their own.
static uint64_t marks[FG_GUEST_WORDS], register_mark, flags_mark;

static void show_registers(bool with_flags)
{
    register_mark++;
    flags_mark += with_flags;
}

static void overwrite(fg_code_step *put)
{
    uint64_t mark = fg_guest_is_flags(put->number) ? flags_mark : register_mark;
    bool is_hidden = true;
    for (int64_t word = put->number / 8; word < (put->number + put->size) / 8; word++) {
        is_hidden &= marks[word] == mark;
        marks[word] = mark;
    }
    put->is_idle |= is_hidden;
}

static bool target_ignores_flags(const fg_code_step *exit)
{
    const fg_code_step *target = exit->operands[1];
    return (exit->number == Ijk_Boring || exit->number == Ijk_Call) &&
           fg_steps_is_constant(target) && fg_lookahead_ignores_flags((Addr)target->number);
}

static void leave_by(const fg_code_step *exit, bool fault_needs_flags)
{
    bool is_last = !exit->operands[0];
    bool is_fault = exit->number == Ijk_SigSEGV && !is_last;
    bool has_hidden_flags = marks[FG_GUEST_OFFSET(CC_OP) / 8] == flags_mark;
    bool hides_flags =
        is_fault ? !fault_needs_flags : (is_last || has_hidden_flags) && target_ignores_flags(exit);
    show_registers(is_last || !hides_flags);
    if (!is_last || !hides_flags)
        return;
    for (Int offset = FG_GUEST_OFFSET(CC_OP); fg_guest_is_flags(offset); offset += 8)
        marks[offset / 8] = flags_mark;
}

static void show_state(const fg_code_step *step, bool are_flags_exact)
{
    bool fault_needs_flags =
        are_flags_exact || fg_flatten_needs_flags_at(fg_steps.start + step->instruction);
    if (step->kind == FG_STEP_EXIT)
        leave_by(step, fault_needs_flags);
    else
        show_registers(fault_needs_flags ||
                       (step->kind == FG_STEP_HELPER && step->code == FG_REACHES_EVERYTHING));
}

void fg_liveness_count_uses(bool are_flags_exact)
{
    for (unsigned index = fg_steps.count; index--;) {
        fg_code_step *step = &fg_steps.items[index];
        if (step->kind == FG_STEP_PUT || step->kind == FG_STEP_PUT_VECTOR)
            overwrite(step);
        else if (step->kind > FG_LAST_PURE_STEP)
            show_state(step, are_flags_exact);
        if (!fg_liveness_is_needed(step))
            continue;
        uint16_t when = step->kind <= FG_LAST_DEFERRED_STEP ? step->last_use : (uint16_t)index;
        for (unsigned i = 0; i < step->count; i++) {
            fg_code_step *operand = step->operands[i];
            if (!operand)
                continue;
            operand->uses++;
            operand->last_use = FG_MAX(operand->last_use, when);
        }
    }
}
