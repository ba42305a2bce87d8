#include "tool/codegen/steps.h"

fg_step_list fg_steps;

typedef struct {
    fg_code_step *base, *index;
    unsigned scale;
    int64_t offset;
} address_parts;

static uint64_t mask_of(unsigned size)
{
    return size < 8 ? (UINT64_C(1) << 8 * size) - 1 : UINT64_MAX;
}

fg_code_step *fg_steps_add(fg_step_kind kind, unsigned size, fg_code_step *first,
                           fg_code_step *second)
{
    tl_assert(fg_steps.count < FG_MAX_STEPS);
    fg_code_step *step = &fg_steps.items[fg_steps.count++];
    fg_fill(step, 0, offsetof(fg_code_step, operands));
    step->kind = (uint8_t)kind;
    step->size = (uint8_t)size;
    step->bits = 64;
    step->count = 2;
    step->instruction = fg_steps.instruction;
    step->held_in = FG_NO_REGISTER;
    step->home = step->spill = FG_NOWHERE;
    step->operands[0] = first;
    step->operands[1] = second;
    return step;
}

void fg_steps_add_operand(fg_code_step *step, fg_code_step *operand)
{
    tl_assert(step->count < FG_MAX_OPERANDS);
    step->operands[step->count++] = operand;
}

static fg_code_step *add_operation(fg_step_kind kind, unsigned size, unsigned code, unsigned bits,
                                   fg_code_step *first, fg_code_step *second)
{
    fg_code_step *step = fg_steps_add(kind, size, first, second);
    step->code = (uint8_t)code;
    step->bits = (uint8_t)bits;
    return step;
}

fg_code_step *fg_steps_constant(uint64_t number)
{
    unsigned bits = number ? 64 - (unsigned)__builtin_clzll(number) : 0;
    fg_code_step *step = add_operation(FG_STEP_CONSTANT, 8, 0, bits, NULL, NULL);
    step->number = (int64_t)number;
    step->is_computed = true;
    return step;
}

static bool is_operation(const fg_code_step *step, fg_step_kind kind, unsigned size, unsigned code)
{
    return step->kind == kind && step->size == size && step->code == code;
}

// The count of a shift by a constant, or 0 for any other step.
static unsigned shifted_by(const fg_code_step *step, unsigned size, unsigned operation)
{
    bool is_known = is_operation(step, FG_STEP_SHIFT, size, operation) &&
                    fg_steps_is_constant(step->operands[1]);
    return is_known ? (unsigned)step->operands[1]->number : 0;
}

static bool add_offset(address_parts *parts, int64_t offset)
{
    if (!fg_asm_fits(offset) || !fg_asm_fits(parts->offset + offset))
        return false;
    parts->offset += offset;
    return true;
}

static bool add_index(address_parts *parts, fg_code_step *index, unsigned scale)
{
    if (parts->index)
        return false;
    parts->index = index;
    parts->scale = scale;
    return true;
}

// Adds a term to an address, taking it apart if there is room. A value that is in a guest register
// anyway stays whole, since its operands would need registers of their own.
static bool add_term(address_parts *parts, fg_code_step *term, unsigned depth)
{
    address_parts before = *parts;
    fg_code_step *a = term->operands[0], *b = term->operands[1];
    if (fg_steps_is_constant(term) && add_offset(parts, term->number))
        return true;
    if (!term->is_put && depth) {
        unsigned scale = shifted_by(term, 8, FG_SHL);
        if (scale && scale <= 3 && add_index(parts, a, scale))
            return true;
        if (is_operation(term, FG_STEP_ARITHMETIC, 8, FG_ADD) && add_term(parts, a, depth - 1) &&
            add_term(parts, b, depth - 1))
            return true;
        if (term->kind == FG_STEP_ADDRESS && term->size == 8 &&
            (!b || add_index(parts, b, term->code)) && add_offset(parts, term->number) &&
            (!a || add_term(parts, a, 0)))
            return true;
        *parts = before;
    }
    if (parts->base)
        return add_index(parts, term, 0);
    parts->base = term;
    return true;
}

static fg_code_step *add_addressing(fg_step_kind kind, unsigned size, address_parts parts)
{
    fg_code_step *step = add_operation(kind, size, parts.scale, 64, parts.base, parts.index);
    step->number = parts.offset;
    return step;
}

fg_code_step *fg_steps_access(fg_step_kind kind, unsigned size, fg_code_step *address)
{
    address_parts parts = {0};
    add_term(&parts, address, 2);
    return add_addressing(kind, size, parts);
}

// The simplest step that has the same low bytes.
static fg_code_step *low_bytes(unsigned size, fg_code_step *step)
{
    for (;;) {
        bool extends = step->kind == FG_STEP_ZERO_EXTEND || step->kind == FG_STEP_SIGN_EXTEND;
        if (step->size < size || step->is_put || !(extends || step->kind == FG_STEP_MERGE))
            return step;
        step = step->operands[extends ? 0 : 1];
    }
}

// a << n | a >> (width - n), as a rotation. Otherwise NULL.
static fg_code_step *rotation(unsigned size, fg_code_step *a, fg_code_step *b)
{
    fg_code_step *left = a->code == FG_SHL ? a : b, *right = left == a ? b : a;
    unsigned up = shifted_by(left, size, FG_SHL), down = shifted_by(right, size, FG_SHR);
    if (!up || up + down != 8 * size || left->operands[0] != right->operands[0])
        return NULL;
    return add_operation(FG_STEP_SHIFT, size, FG_ROR, 8 * size, left->operands[0],
                         right->operands[1]);
}

fg_code_step *fg_steps_arithmetic(unsigned size, unsigned operation, fg_code_step *a,
                                  fg_code_step *b)
{
    if (operation != FG_SUB && fg_steps_is_constant(a) && !fg_steps_is_constant(b))
        return fg_steps_arithmetic(size, operation, b, a);
    if (operation == FG_SUB && fg_steps_is_constant(b))
        return fg_steps_arithmetic(size, FG_ADD, a, fg_steps_constant(-(uint64_t)b->number));
    if (operation == FG_AND && fg_steps_is_constant(b) && b->bits <= 32) {
        for (unsigned width = 1; width <= 4; width *= 2)
            if ((uint64_t)b->number == mask_of(width))
                return fg_steps_zero_extend(width, a);
        size = 4;
    }
    a = low_bytes(size, a);
    b = low_bytes(size, b);
    size = FG_MAX(size, 4);

    address_parts sum = {0};
    if (operation == FG_ADD && size == 8 && add_term(&sum, a, 1) && add_term(&sum, b, 1) &&
        sum.index && (sum.scale || sum.offset))
        return add_addressing(FG_STEP_ADDRESS, 8, sum);
    fg_code_step *rotated = operation == FG_OR ? rotation(size, a, b) : NULL;
    if (rotated)
        return rotated;
    unsigned bits = operation == FG_AND                         ? FG_MIN(a->bits, b->bits)
                    : operation == FG_OR || operation == FG_XOR ? FG_MAX(a->bits, b->bits)
                                                                : 64;
    return add_operation(FG_STEP_ARITHMETIC, size, operation, FG_MIN(bits, 8 * size), a, b);
}

fg_code_step *fg_steps_shift(unsigned size, unsigned operation, fg_code_step *value,
                             fg_code_step *count)
{
    if (size < 4 && operation != FG_SHL)
        value = (operation == FG_SHR ? fg_steps_zero_extend : fg_steps_sign_extend)(size, value);
    size = FG_MAX(size, 4);
    if (!fg_steps_is_constant(count))
        return add_operation(FG_STEP_SHIFT, size, operation, 8 * size, low_bytes(size, value),
                             low_bytes(1, count));
    unsigned amount = count->number & (8 * size - 1);
    if (!amount)
        return value;
    if (operation == FG_SHR && value->bits <= 32 && amount < 32)
        size = 4;
    unsigned bits =
        operation == FG_SHR ? FG_MAX(FG_MIN(value->bits, 8 * size), amount) - amount : 8 * size;
    return add_operation(FG_STEP_SHIFT, size, operation, bits, low_bytes(size, value),
                         amount == count->number ? count : fg_steps_constant(amount));
}

// The same step in 32 bits, where that gives its low half. Otherwise NULL.
static fg_code_step *narrowed(fg_code_step *step)
{
    fg_code_step *a = step->operands[0], *b = step->operands[1];
    if (step->size != 8 || step->is_put)
        return NULL;
    if (step->kind == FG_STEP_ADDRESS) {
        address_parts parts = {a ? low_bytes(4, a) : NULL, low_bytes(4, b), step->code,
                               step->number};
        fg_code_step *narrow = add_addressing(FG_STEP_ADDRESS, 4, parts);
        narrow->bits = 32;
        return narrow;
    }
    if (step->kind == FG_STEP_ARITHMETIC)
        return add_operation(FG_STEP_ARITHMETIC, 4, step->code, 32, low_bytes(4, a),
                             low_bytes(4, b));
    unsigned amount = shifted_by(step, 8, FG_SHL);
    if (shifted_by(step, 8, FG_SAR) && a->kind == FG_STEP_SIGN_EXTEND)
        amount = (unsigned)b->number;
    return amount && amount < 32 ? fg_steps_shift(4, step->code, a, b) : NULL;
}

// Whether it was made by fg_steps_join.
static bool is_joined(unsigned size, const fg_code_step *step)
{
    unsigned width = FG_MAX(2 * size, 4);
    return is_operation(step, FG_STEP_ARITHMETIC, width, FG_OR) &&
           shifted_by(step->operands[0], width, FG_SHL) == 8 * size &&
           step->operands[1]->bits <= 8 * size;
}

fg_code_step *fg_steps_zero_extend(unsigned size, fg_code_step *value)
{
    if (value->bits <= 8 * size)
        return value;
    if (fg_steps_is_constant(value))
        return fg_steps_constant((uint64_t)value->number & mask_of(size));
    if (is_joined(size, value))
        return value->operands[1];
    if (value->kind == FG_STEP_MERGE && value->size >= size)
        return fg_steps_zero_extend(size, value->operands[1]);
    if (low_bytes(size, value) != value)
        return fg_steps_zero_extend(size, low_bytes(size, value));
    fg_code_step *narrow = size == 4 ? narrowed(value) : NULL;
    return narrow ? narrow : add_operation(FG_STEP_ZERO_EXTEND, size, 0, 8 * size, value, NULL);
}

fg_code_step *fg_steps_sign_extend(unsigned size, fg_code_step *value)
{
    if (value->bits < 8 * size)
        return value;
    unsigned unused = 64 - 8 * size;
    if (fg_steps_is_constant(value))
        return fg_steps_constant((int64_t)((uint64_t)value->number << unused) >> unused);
    return add_operation(FG_STEP_SIGN_EXTEND, size, 0, 64, low_bytes(size, value), NULL);
}

fg_code_step *fg_steps_compare(unsigned size, unsigned condition, fg_code_step *a, fg_code_step *b)
{
    a = low_bytes(size, a);
    b = low_bytes(size, b);
    bool asks_if_zero = (condition | 1) == FG_IF_NOT_EQUAL && fg_steps_is_constant(b) && !b->number;
    if (asks_if_zero && a->kind == FG_STEP_ZERO_EXTEND && a->size < size && !a->is_put)
        return fg_steps_compare(a->size, condition, a->operands[0], b);
    if (!asks_if_zero || a->kind != FG_STEP_ARITHMETIC || a->code != FG_AND || a->is_put)
        return add_operation(FG_STEP_COMPARE, size, condition, 1, a, b);
    size = FG_MIN(size, a->size);
    return add_operation(FG_STEP_TEST, size, condition, 1, low_bytes(size, a->operands[0]),
                         low_bytes(size, a->operands[1]));
}

fg_code_step *fg_steps_select(fg_code_step *condition, fg_code_step *if_true,
                              fg_code_step *if_false)
{
    fg_code_step *step = add_operation(FG_STEP_SELECT, 8, 0, FG_MAX(if_true->bits, if_false->bits),
                                       condition, if_true);
    fg_steps_add_operand(step, if_false);
    return step;
}

fg_code_step *fg_steps_invert(fg_code_step *condition)
{
    if (condition->kind != FG_STEP_COMPARE && condition->kind != FG_STEP_TEST)
        return fg_steps_arithmetic(4, FG_XOR, condition, fg_steps_constant(1));
    return add_operation(condition->kind, condition->size, condition->code ^ 1, 1,
                         condition->operands[0], condition->operands[1]);
}

fg_code_step *fg_steps_join(unsigned size, fg_code_step *high, fg_code_step *low)
{
    unsigned width = FG_MAX(2 * size, 4);
    return fg_steps_arithmetic(width, FG_OR,
                               fg_steps_shift(width, FG_SHL, high, fg_steps_constant(8 * size)),
                               fg_steps_zero_extend(size, low));
}

fg_code_step *fg_steps_high_half(unsigned size, fg_code_step *whole)
{
    if (is_joined(size, whole))
        return whole->operands[0]->operands[0];
    return fg_steps_shift(FG_MAX(2 * size, 4), FG_SHR, whole, fg_steps_constant(8 * size));
}

fg_code_step *fg_steps_replace(fg_code_step *word, unsigned offset, unsigned size,
                               fg_code_step *part)
{
    if (size == 8)
        return part;
    if (!offset && size < 4)
        return add_operation(FG_STEP_MERGE, size, 0, FG_MAX(word->bits, 8 * size), word,
                             low_bytes(size, part));
    fg_code_step *kept = fg_steps_constant(~(mask_of(size) << 8 * offset));
    fg_code_step *moved =
        fg_steps_shift(8, FG_SHL, fg_steps_zero_extend(size, part), fg_steps_constant(8 * offset));
    return fg_steps_arithmetic(8, FG_OR, fg_steps_arithmetic(8, FG_AND, word, kept), moved);
}
