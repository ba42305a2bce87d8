#include "tool/codegen/calls.h"

#include "tool/codegen/code_cache.h"
#include "tool/codegen/integers.h"

static const fg_register argument_registers[] = {FG_RDI, FG_RSI, FG_RDX, FG_RCX, FG_R8, FG_R9};
static uint64_t arguments[FG_COUNT_OF(argument_registers)];

// Each calls the function in RAX with `arguments`. The second also puts the pinned registers in the
// guest's state for the call, and takes them back.
static const uint8_t *pure_stub, *helper_stub;

// For each operation in VEX's record of the flags, code that sets the host's flags to match.
static const uint8_t *flag_stubs[FG_FLAGS_LIMIT];
enum { OPERATION, FIRST, SECOND, OLD_CARRY }; // in `arguments`

static fg_operand argument(unsigned index)
{
    return fg_asm_variable(&arguments[index]);
}

static const uint8_t *make_call_stub(bool shows_state)
{
    static const fg_register kept[] = {FG_RBX, FG_RCX, FG_RDX, FG_RSI, FG_RDI,
                                       FG_R8,  FG_R9,  FG_R10, FG_R11};
    const uint8_t *start = fg_asm_cursor;
    unsigned first = shows_state ? 1 : 0, end = shows_state ? 5 : FG_COUNT_OF(kept);
    if (shows_state)
        fg_registers_store_pins();
    for (unsigned i = first; i < end; i++)
        fg_asm_push(kept[i]);
    fg_asm_load(8, FG_RBX, fg_asm_register(FG_RSP));
    fg_asm_arithmetic(8, FG_AND, fg_asm_register(FG_RSP), fg_asm_number(-16));
    for (unsigned i = 0; i < FG_COUNT_OF(arguments); i++)
        fg_asm_load(8, argument_registers[i], argument(i));
    fg_asm_clear_upper_halves();
    fg_asm_jump_through(true, fg_asm_register(FG_RAX));
    fg_asm_load(8, FG_RSP, fg_asm_register(FG_RBX));
    for (unsigned i = end; i-- > first;)
        fg_asm_pop(kept[i]);
    if (shows_state)
        fg_registers_load_pins();
    fg_asm_return();
    return start;
}

void fg_calls_plain(const void *function)
{
    fg_asm_store(8, argument(0), fg_asm_register(FG_RAX));
    fg_asm_load(8, FG_RAX, fg_asm_number((int64_t)function));
    fg_asm_jump(FG_AS_CALL, pure_stub);
}

// SAHF sets all but the overflow flag, which comes from an addition that overflows if it was set.
static void set_flags_from_rax(void)
{
    enum { SAHF = 0x9e, OVERFLOW_IN_HIGH_BYTE = 8 };
    fg_operand rax = fg_asm_register(FG_RAX);
    fg_asm_shift(2, FG_ROR, FG_RAX, 8);
    fg_asm_arithmetic(1, FG_AND, rax, fg_asm_number(OVERFLOW_IN_HIGH_BYTE));
    fg_asm_arithmetic(1, FG_ADD, rax, fg_asm_number(0x80 - OVERFLOW_IN_HIGH_BYTE));
    fg_asm_byte(SAHF);
    fg_asm_return();
}

static void restore_old_carry(void)
{
    fg_asm_encode(4, 0x0fba, 4, argument(OLD_CARRY)); // bt
    fg_asm_byte(0);
}

// Does the operation again. INC and DEC record their result, and ADC and SBB record their second
// operand xor the carry.
static void make_flag_stub(unsigned operation, unsigned size)
{
    fg_operand rax = fg_asm_register(FG_RAX);
    if (operation == FG_FLAGS_ADC || operation == FG_FLAGS_SBB) {
        fg_asm_load(4, FG_RAX, argument(OLD_CARRY));
        fg_asm_arithmetic(4, FG_AND, rax, fg_asm_number(1));
        fg_asm_arithmetic(8, FG_XOR, argument(SECOND), rax);
    }
    fg_asm_load(8, FG_RAX, argument(FIRST));
    if (operation == FG_FLAGS_LOGIC) {
        fg_asm_test(size, rax, rax);
    } else if (operation == FG_FLAGS_ADD || operation == FG_FLAGS_SUB) {
        fg_asm_arithmetic(size, operation == FG_FLAGS_ADD ? FG_ADD : FG_SUB, rax, argument(SECOND));
    } else if (operation == FG_FLAGS_ADC || operation == FG_FLAGS_SBB) {
        restore_old_carry();
        fg_asm_arithmetic(size, operation == FG_FLAGS_ADC ? FG_ADC : FG_SBB, rax, argument(SECOND));
    } else {
        bool decrements = operation == FG_FLAGS_DEC;
        restore_old_carry();
        fg_asm_load_address(8, FG_RAX, fg_asm_memory(FG_RAX, decrements ? 1 : -1));
        fg_asm_encode(size, size == 1 ? 0xfe : 0xff, decrements, rax);
    }
    fg_asm_return();
}

void fg_calls_init(void)
{
    pure_stub = make_call_stub(false);
    helper_stub = make_call_stub(true);

    for (unsigned operation = 0; operation < FG_FLAGS_LIMIT; operation++)
        flag_stubs[operation] = fg_asm_cursor;
    fg_calls_plain(amd64g_calculate_rflags_all);
    set_flags_from_rax();
    flag_stubs[FG_FLAGS_COPY] = fg_asm_cursor;
    fg_asm_load(4, FG_RAX, argument(FIRST));
    set_flags_from_rax();
    for (unsigned operation = FG_FLAGS_ADD; operation < FG_FLAGS_SHL; operation += 4) {
        for (unsigned i = 0; i < 4; i++) {
            flag_stubs[operation + i] = fg_asm_cursor;
            make_flag_stub(operation, 1U << i);
        }
    }
}

static void compute_arguments(fg_code_step *step)
{
    for (unsigned i = 1; i < step->count; i++)
        fg_integers_compute(step->operands[i]);
}

// This allocates no register, so it can be in code that does not always run.
static void pass_arguments(const fg_code_step *step, unsigned first)
{
    for (unsigned i = first; i + 1 < step->count; i++) {
        fg_code_step *value = step->operands[i + 1];
        if (!value)
            fg_asm_load_address(8, FG_RAX, fg_registers_state(0));
        fg_asm_store(8, argument(i), value ? fg_registers_find(value) : fg_asm_register(FG_RAX));
    }
    fg_registers_unlock();
}

static void call(const fg_code_step *step, const uint8_t *stub)
{
    pass_arguments(step, 0);
    fg_registers_save_vectors();
    fg_asm_load(8, FG_RAX, fg_asm_number(step->number));
    fg_asm_jump(FG_AS_CALL, stub);
    fg_registers_restore_vectors();
}

static void take_result(fg_code_step *step)
{
    if (step->uses)
        fg_asm_load(8, fg_registers_define(step, FG_NO_REGISTER, FG_NO_REGISTER),
                    fg_asm_register(FG_RAX));
    else
        fg_registers_release_operands(step);
}

void fg_calls_pure(fg_code_step *step)
{
    compute_arguments(step);
    call(step, pure_stub);
    take_result(step);
}

// Code that may change starts each block with this, so it is worth doing without a call:
// result = the words are as they are now ? their checksum now : checksum(words);
void fg_calls_checksum(fg_code_step *step)
{
    uint64_t words[FG_MAX_CHECKED_WORDS];
    fg_copy(words, (const void *)step->operands[1]->number, step->code * sizeof *words);
    uint64_t checksum = ((uint64_t(*)(const uint64_t *, size_t))step->number)(words, step->code);
    fg_registers_claim(FG_RCX);
    fg_asm_load(8, FG_RAX, fg_asm_number(step->operands[1]->number));
    for (unsigned i = 0; i < step->code; i++) {
        fg_asm_load(8, FG_RCX, fg_asm_number((int64_t)words[i]));
        fg_asm_arithmetic(8, FG_CMP, fg_asm_memory(FG_RAX, 8 * i), fg_asm_register(FG_RCX));
        fg_asm_jump(FG_IF_NOT_EQUAL, fg_code_cache_other_cursor());
    }
    fg_asm_load(8, FG_RAX, fg_asm_number((int64_t)checksum));
    fg_code_cache_switch();
    call(step, pure_stub);
    fg_asm_jump(FG_ALWAYS, fg_code_cache_other_cursor());
    fg_code_cache_switch();
    take_result(step);
}

void fg_calls_condition(fg_code_step *step)
{
    compute_arguments(step);
    pass_arguments(step, FIRST);
    fg_registers_save_vectors();
    fg_asm_load(4, FG_RAX, fg_registers_find(step->operands[1 + OPERATION]));
    fg_asm_jump_through(true, fg_asm_element(flag_stubs, FG_RAX));
    fg_registers_restore_vectors();
    fg_asm_set_if(step->code, fg_registers_define(step, FG_NO_REGISTER, FG_NO_REGISTER));
}

static void call_helper(const fg_code_step *step)
{
    fg_asm_store(8, fg_registers_state(FG_GUEST_OFFSET(RIP)),
                 fg_asm_number((int64_t)(fg_steps.start + step->instruction)));
    if (step->code == FG_REACHES_EVERYTHING && fg_steps.can_fault)
        fg_asm_store(8, fg_registers_state(FG_CURSOR_OFFSET(block)),
                     fg_asm_number((int64_t)fg_steps.start));
    call(step, helper_stub);
}

void fg_calls_helper(fg_code_step *step)
{
    fg_code_step *guard = step->operands[0];
    compute_arguments(step);
    fg_integers_settle(guard);
    unsigned condition = guard ? fg_integers_test(guard) : FG_ALWAYS;
    step->operands[0] = NULL;
    Int first = step->code == FG_REACHES_CURSOR ? FG_CURSOR_OFFSET(clock) : 0;
    for (Int offset = first; offset < 8 * FG_GUEST_WORDS; offset += 8) {
        fg_registers_vacate_word(offset);
        fg_registers_unlock();
    }
    if (guard) {
        fg_asm_jump(condition, fg_code_cache_other_cursor());
        fg_code_cache_switch();
    }
    call_helper(step);
    if (guard) {
        fg_asm_jump(FG_ALWAYS, fg_code_cache_other_cursor());
        fg_code_cache_switch();
    }
    take_result(step);
}
