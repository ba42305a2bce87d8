#include "tool/codegen/guest.h"

#include "tool/codegen/lanes.h"

enum { FIRST_VECTOR = FG_GUEST_OFFSET(YMM0), VECTOR_COUNT = 17, NO_OPERATION = FG_FLAGS_LIMIT };

// Each is NULL while its value is only in memory.
static struct {
    fg_code_step *words[FG_GUEST_WORDS];
    struct {
        fg_code_step *whole, *halves[2];
    } vectors[VECTOR_COUNT];
} known;

static int64_t flags_operation; // that this instruction has recorded

void fg_guest_begin_block(void)
{
    fg_fill(&known, 0, sizeof known);
    flags_operation = NO_OPERATION;
}

void fg_guest_begin_instruction(void)
{
    flags_operation = NO_OPERATION;
}

void fg_guest_after_helper(fg_helper_reach reach)
{
    if (reach == FG_REACHES_EVERYTHING)
        fg_guest_begin_block();
    fg_fill(&known.words[FG_CURSOR_OFFSET(clock) / 8], 0, sizeof(fg_cursor));
}

bool fg_guest_is_x87(Int offset)
{
    return offset >= FG_GUEST_OFFSET(FPREG) && offset < FG_GUEST_OFFSET(FPROUND);
}

fg_code_step *fg_guest_x87_address(Int offset, unsigned size, fg_code_step *index)
{
    fg_code_step *state = fg_steps_add(FG_STEP_STATE, 8, NULL, NULL);
    state->is_computed = true;
    state->held_in = FG_RBP;
    index = index ? fg_steps_arithmetic(4, FG_AND, index, fg_steps_constant(7)) : NULL;
    fg_code_step *address = fg_steps_add(FG_STEP_ADDRESS, 8, state, index);
    address->code = (uint8_t)__builtin_ctz(size);
    address->number = offset - FG_STATE_BIAS;
    return address;
}

static bool is_in_vectors(Int offset)
{
    return offset >= FIRST_VECTOR && offset < FIRST_VECTOR + 32 * VECTOR_COUNT;
}

bool fg_guest_can_access(Int offset, unsigned size, bool is_vector)
{
    if (is_in_vectors(offset))
        return (offset - FIRST_VECTOR) % size == 0;
    return !is_vector && size <= 8 && offset % size == 0 && offset < 8 * FG_GUEST_WORDS;
}

static fg_code_step *add_access(fg_step_kind kind, Int offset, unsigned size, fg_code_step *value)
{
    fg_code_step *step = fg_steps_add(kind, size, value, NULL);
    step->number = offset;
    step->is_vector = kind == FG_STEP_GET_VECTOR;
    return step;
}

static fg_code_step *get_word(Int offset)
{
    fg_code_step **word = &known.words[offset / 8];
    if (!*word)
        *word = add_access(FG_STEP_GET, offset / 8 * 8, 8, NULL);
    return *word;
}

static fg_code_step *get_half(unsigned number, bool is_high)
{
    fg_code_step **half = &known.vectors[number].halves[is_high],
                 *whole = known.vectors[number].whole;
    if (!*half && whole)
        *half = fg_lanes_half(whole, is_high);
    if (!*half)
        *half = add_access(FG_STEP_GET_VECTOR, FIRST_VECTOR + 32 * number + 16 * is_high, 16, NULL);
    return *half;
}

static fg_code_step *get_vector(Int offset, unsigned size, bool is_vector)
{
    unsigned number = (offset - FIRST_VECTOR) / 32, within = (offset - FIRST_VECTOR) % 32;
    fg_code_step **whole = &known.vectors[number].whole, **halves = known.vectors[number].halves;
    if (size == 32 && !*whole)
        *whole = halves[0] || halves[1]
                     ? fg_lanes_join(get_half(number, true), get_half(number, false))
                     : add_access(FG_STEP_GET_VECTOR, offset, 32, NULL);
    if (size == 32)
        return *whole;
    fg_code_step *half = get_half(number, within >= 16);
    return size == 16 ? half : fg_lanes_extract(half, within % 16, size, !is_vector);
}

fg_code_step *fg_guest_get(Int offset, unsigned size, bool is_vector)
{
    if (is_in_vectors(offset))
        return get_vector(offset, size, is_vector);
    if (offset == FG_GUEST_OFFSET(RIP))
        return known.words[offset / 8];
    fg_code_step *word = get_word(offset);
    return offset % 8 ? fg_steps_shift(8, FG_SHR, word, fg_steps_constant(offset % 8 * 8)) : word;
}

static void put_vector(Int offset, unsigned size, fg_code_step *value)
{
    unsigned number = (offset - FIRST_VECTOR) / 32, within = (offset - FIRST_VECTOR) % 32;
    fg_code_step **whole = &known.vectors[number].whole, **halves = known.vectors[number].halves;
    Int start = offset - (Int)within;
    if (size == 32) {
        *whole = value;
        halves[0] = halves[1] = NULL;
        add_access(FG_STEP_PUT_VECTOR, start, 32, value);
        return;
    }
    bool is_high = within >= 16;
    if (size < 16)
        value = fg_lanes_insert(get_half(number, is_high), within % 16, size, value);
    if (halves[is_high] == value)
        return;
    if (*whole)
        get_half(number, !is_high);
    halves[is_high] = value;
    *whole = NULL;
    // After an instruction that fills both halves, the next read is likely to be of the whole.
    if (is_high && halves[0] && !fg_lanes_is_zero(value)) {
        *whole = fg_lanes_join(value, halves[0]);
        add_access(FG_STEP_PUT_VECTOR, start, 32, *whole);
    } else {
        add_access(FG_STEP_PUT_VECTOR, start + 16 * is_high, 16, value);
    }
}

static bool is_between(int64_t operation, int64_t first, int64_t end)
{
    return operation >= first && operation < end;
}

// VEX clears the operands that an operation on the flags does not have, for Memcheck's sake.
static bool is_unused_by_flags(Int offset)
{
    if (offset == FG_GUEST_OFFSET(CC_DEP2))
        return flags_operation == FG_FLAGS_COPY ||
               is_between(flags_operation, FG_FLAGS_LOGIC, FG_FLAGS_SHL);
    return offset == FG_GUEST_OFFSET(CC_NDEP) &&
           (is_between(flags_operation, FG_FLAGS_COPY, FG_FLAGS_ADC) ||
            is_between(flags_operation, FG_FLAGS_LOGIC, FG_FLAGS_INC) ||
            is_between(flags_operation, FG_FLAGS_SHL, FG_FLAGS_ROL));
}

void fg_guest_put(Int offset, unsigned size, fg_code_step *value)
{
    if (is_in_vectors(offset)) {
        put_vector(offset, size, value);
        return;
    }
    if (size < 8 && offset != FG_GUEST_OFFSET(FTOP)) // only padding follows that
        value = fg_steps_replace(get_word(offset), offset % 8, size, value);
    known.words[offset / 8] = value;
    // These only prepare for a fault, and fault_sites.c supplies them when there is one.
    fg_steps.can_fault |= offset == FG_CURSOR_OFFSET(block);
    if (offset == FG_GUEST_OFFSET(RIP) || offset == FG_CURSOR_OFFSET(block) ||
        offset == FG_CURSOR_OFFSET(quotient))
        return;

    if (offset == FG_GUEST_OFFSET(CC_OP))
        flags_operation = fg_steps_is_constant(value) ? value->number : NO_OPERATION;
    value->is_put |= !fg_guest_is_flags(offset);
    add_access(FG_STEP_PUT, offset / 8 * 8, 8, value)->is_idle = is_unused_by_flags(offset);
}
