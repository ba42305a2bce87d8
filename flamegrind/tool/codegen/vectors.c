#include "tool/codegen/vectors.h"

#include "tool/codegen/code_cache.h"
#include "tool/codegen/integers.h"
#include "tool/codegen/lanes.h"

// MXCSR for each IRRoundingMode. Generated code runs with the first.
static const uint64_t control_words[] = {0x1f80, 0x3f80, 0x5f80, 0x7f80};

static void load_control_word(fg_operand from)
{
    fg_asm_encode_vex(FG_0F | 0xae, 2, FG_NO_REGISTER, from);
}

static void encode(const fg_code_step *step, fg_register to, fg_register first, fg_operand second)
{
    unsigned encoding = step->encoding;
    if (encoding & FG_RESULT_IN_RM)
        fg_asm_encode_vex(encoding, second.base, first, fg_asm_register(to));
    else if (encoding & FG_RESULT_IN_PREFIX)
        fg_asm_encode_vex(encoding, step->code, to, second);
    else
        fg_asm_encode_vex(encoding, to, first, second);
    if (encoding & FG_HAS_IMMEDIATE)
        fg_asm_byte((uint8_t)step->number);
}

// if (mode & 3) { set the mode; the instruction; restore the mode; } else the instruction;
static void encode_rounding(const fg_code_step *step, fg_register to, fg_register first,
                            fg_operand second, fg_operand mode)
{
    fg_asm_load(4, FG_RAX, mode);
    fg_asm_arithmetic(4, FG_AND, fg_asm_register(FG_RAX), fg_asm_number(3));
    fg_asm_jump(FG_IF_NOT_EQUAL, fg_code_cache_other_cursor());
    encode(step, to, first, second);
    fg_code_cache_switch();
    load_control_word(fg_asm_element(control_words, FG_RAX));
    encode(step, to, first, second);
    load_control_word(fg_asm_variable(control_words));
    fg_asm_jump(FG_ALWAYS, fg_code_cache_other_cursor());
    fg_code_cache_switch();
}

// An instruction with no operands, such as one that makes zeros, is given XMM0 for both.
static fg_operand second_operand(const fg_code_step *step)
{
    fg_code_step *value = step->operands[1];
    if (!value)
        return fg_asm_register(FG_XMM0);
    if (value->is_vector || fg_steps_is_constant(value))
        return fg_asm_register(fg_registers_fetch(value));
    return fg_integers_operand(value, step->code);
}

void fg_vectors_instruction(fg_code_step *step)
{
    fg_code_step *third = step->count > 2 ? step->operands[2] : NULL;
    bool rounds = third && step->encoding & FG_ROUNDS;
    // The copy that sets the mode is out of line, where nothing may fault.
    if (rounds)
        fg_integers_compute(step->operands[1]);
    else if (step->operands[1] && !step->operands[1]->is_vector)
        fg_integers_prepare(step->operands[1], step->code);
    fg_integers_compute(third);

    fg_register first = step->operands[0] ? fg_registers_fetch(step->operands[0]) : FG_NO_REGISTER;
    fg_operand second = second_operand(step);
    fg_operand extra = third ? fg_registers_find(third) : fg_asm_number(0);
    fg_register to = fg_registers_define(step, FG_NO_REGISTER, extra.base);
    if (rounds) {
        encode_rounding(step, to, first, second, extra);
    } else if (step->encoding & FG_ACCUMULATES) {
        fg_register work = fg_asm_is(extra, to) ? to : FG_XMM0;
        fg_asm_load_vector(16, work, extra);
        encode(step, work, first, second);
        fg_asm_load_vector(16, to, fg_asm_register(work));
    } else {
        encode(step, to, first, second);
    }
}

void fg_vectors_select(fg_code_step *step)
{
    unsigned condition = fg_integers_test(step->operands[0]);
    step->operands[0] = NULL;
    fg_operand yes = fg_registers_find(step->operands[1]);
    fg_asm_load_vector(step->size, FG_XMM0, fg_registers_find(step->operands[2]));
    uint8_t *skip = fg_asm_jump(condition ^ 1, fg_asm_cursor);
    fg_asm_load_vector(step->size, FG_XMM0, yes);
    fg_asm_aim(skip, fg_asm_cursor);
    fg_asm_load_vector(step->size, fg_registers_define(step, FG_NO_REGISTER, FG_NO_REGISTER),
                       fg_asm_register(FG_XMM0));
}

void fg_vectors_compare_floats(fg_code_step *step)
{
    enum { VUCOMISD = FG_66 | FG_0F | 0x2e, LAHF = 0x9f, ZF_PF_CF = 0x45 };
    fg_register a = fg_registers_fetch(step->operands[0]);
    fg_asm_encode_vex(VUCOMISD, a, FG_NO_REGISTER, fg_registers_find(step->operands[1]));
    fg_asm_byte(LAHF);
    fg_register to = fg_registers_define(step, FG_NO_REGISTER, FG_NO_REGISTER);
    fg_asm_load(4, to, fg_asm_register(FG_RAX));
    fg_asm_shift(4, FG_SHR, to, 8);
    fg_asm_arithmetic(4, FG_AND, fg_asm_register(to), fg_asm_number(ZF_PF_CF));
}

static fg_operand place_of(fg_code_step *step)
{
    if (step->kind == FG_STEP_GET_VECTOR)
        return fg_registers_state(step->number);
    fg_integers_settle(NULL);
    if (step->kind == FG_STEP_PUT_VECTOR)
        return fg_registers_state(step->number);
    fg_integers_compute(step->operands[0]);
    fg_integers_compute(step->operands[1]);
    return fg_integers_access(step);
}

void fg_vectors_read(fg_code_step *step)
{
    fg_operand from = place_of(step);
    fg_asm_load_vector(step->size, fg_registers_define(step, FG_NO_REGISTER, FG_NO_REGISTER), from);
}

void fg_vectors_write(fg_code_step *step)
{
    fg_operand to = place_of(step);
    fg_code_step *value = step->operands[step->kind == FG_STEP_PUT_VECTOR ? 0 : 2];
    fg_asm_store_vector(step->size, to, fg_registers_fetch(value));
    fg_registers_release_operands(step);
}
