#include "tool/codegen/asm.h"

uint8_t *fg_asm_cursor;

void fg_asm_bytes(unsigned count, uint64_t number)
{
    for (; count--; number >>= 8)
        fg_asm_byte((uint8_t)number);
}

static void displacement(int64_t number)
{
    tl_assert(fg_asm_fits(number));
    int32_t narrow = (int32_t)number;
    fg_copy(fg_asm_cursor, &narrow, sizeof narrow);
    fg_asm_cursor += sizeof narrow;
}

// ModRM, SIB and the displacement. As a base, RSP's number means "see SIB" and RBP's "none".
static void encode_operand(unsigned field, fg_operand operand)
{
    unsigned middle = (field & 7) << 3, base = operand.base & 7;
    if (operand.kind == FG_IN_REGISTER) {
        fg_asm_byte(0xc0 | middle | base);
        return;
    }
    tl_assert(operand.kind == FG_IN_MEMORY);
    bool has_index = operand.index != FG_NO_REGISTER;
    unsigned scaled = operand.scale << 6 | (has_index ? operand.index & 7 : FG_RSP) << 3;
    if (operand.base == FG_NO_REGISTER) {
        fg_asm_byte(middle | FG_RSP);
        fg_asm_byte(scaled | FG_RBP);
        displacement(operand.number);
        return;
    }
    bool is_short = operand.number == (int8_t)operand.number;
    unsigned mode = !operand.number && base != FG_RBP ? 0 : is_short ? 0x40 : 0x80;
    bool has_sib = has_index || base == FG_RSP;
    fg_asm_byte(mode | middle | (has_sib ? FG_RSP : base));
    if (has_sib)
        fg_asm_byte(scaled | base);
    if (!is_short)
        displacement(operand.number);
    else if (mode)
        fg_asm_byte((uint8_t)operand.number);
}

// The fourth bits of the three register numbers, as R, X and B.
static unsigned high_bits(unsigned field, fg_operand operand)
{
    return (field & 8) >> 1 | (operand.index & 8) >> 2 | (operand.base & 8) >> 3;
}

void fg_asm_encode(unsigned size, unsigned opcode, unsigned field, fg_operand operand)
{
    if (size == 2)
        fg_asm_byte(0x66);
    if (opcode >> 16)
        fg_asm_byte(opcode >> 16);
    unsigned rex = (size == 8) << 3 | high_bits(field, operand);
    // Without the prefix, byte registers 4 to 7 are AH to BH.
    if (rex || (size == 1 && (field >= 4 || (operand.kind == FG_IN_REGISTER && operand.base >= 4))))
        fg_asm_byte(0x40 | rex);
    if (opcode >> 8)
        fg_asm_byte(0x0f);
    fg_asm_byte(opcode);
    encode_operand(field, operand);
}

void fg_asm_encode_vex(unsigned encoding, unsigned field, fg_register source, fg_operand operand)
{
    unsigned map = encoding >> 8 & 3, inverted = ~high_bits(field, operand) & 7;
    unsigned last = (~source & 15) << 3 | (encoding >> 10 & 7);
    if (map == 1 && !(encoding & FG_W1) && (inverted & 3) == 3) {
        fg_asm_byte(0xc5);
        fg_asm_byte((inverted & 4) << 5 | last);
    } else {
        fg_asm_byte(0xc4);
        fg_asm_byte(inverted << 5 | map);
        fg_asm_byte((encoding & FG_W1 ? 0x80 : 0) | last);
    }
    fg_asm_byte(encoding);
    encode_operand(field, operand);
}

static void immediate(unsigned size, int64_t number)
{
    if (size == 8)
        displacement(number);
    else
        fg_asm_bytes(size, (uint64_t)number);
}

// An instruction that has its register in the opcode.
static void encode_short(bool is_wide, unsigned opcode, fg_register name)
{
    if (is_wide || name & 8)
        fg_asm_byte(0x40 | is_wide << 3 | name >> 3);
    fg_asm_byte(opcode | (name & 7));
}

void fg_asm_load(unsigned size, fg_register to, fg_operand from)
{
    if (from.kind != FG_IMMEDIATE) {
        if (!fg_asm_is(from, to))
            fg_asm_encode(FG_MAX(size, 4), 0x8b, to, from);
    } else if (size == 8 && from.number < 0 && fg_asm_fits(from.number)) {
        fg_asm_encode(8, 0xc7, 0, fg_asm_register(to));
        displacement(from.number);
    } else {
        bool is_wide = size == 8 && from.number != (uint32_t)from.number;
        encode_short(is_wide, 0xb8, to);
        fg_asm_bytes(is_wide ? 8 : 4, (uint64_t)from.number);
    }
}

void fg_asm_store(unsigned size, fg_operand to, fg_operand from)
{
    if (from.kind == FG_IMMEDIATE && (size < 8 || fg_asm_fits(from.number))) {
        fg_asm_encode(size, size == 1 ? 0xc6 : 0xc7, 0, to);
        immediate(size, from.number);
        return;
    }
    fg_register source = from.kind == FG_IN_REGISTER ? from.base : FG_RAX;
    fg_asm_load(size, source, from);
    fg_asm_encode(size, size == 1 ? 0x88 : 0x89, source, to);
}

void fg_asm_merge(unsigned size, fg_register to, fg_operand from)
{
    tl_assert(size < 4);
    if (from.kind == FG_IMMEDIATE)
        fg_asm_store(size, fg_asm_register(to), from);
    else
        fg_asm_encode(size, size == 1 ? 0x8a : 0x8b, to, from);
}

void fg_asm_zero_extend(unsigned size, fg_register to, fg_operand from)
{
    if (size == 1)
        fg_asm_encode(1, 0x0fb6, to, from);
    else
        fg_asm_encode(FG_MAX(size, 4), size == 2 ? 0x0fb7 : 0x8b, to, from);
}

void fg_asm_sign_extend(unsigned size, fg_register to, fg_operand from)
{
    fg_asm_encode(8, size == 1 ? 0x0fbe : size == 2 ? 0x0fbf : 0x63, to, from);
}

void fg_asm_load_address(unsigned size, fg_register to, fg_operand from)
{
    fg_asm_encode(size, 0x8d, to, from);
}

void fg_asm_load_vector(unsigned size, fg_register to, fg_operand from)
{
    unsigned whole = FG_F3 | 0x6f | (size == 32 ? FG_L256 : 0);
    unsigned encoding = size == 4 ? FG_66 | 0x6e : size == 8 ? FG_F3 | 0x7e : whole;
    if (!fg_asm_is(from, to))
        fg_asm_encode_vex(FG_0F | encoding, to, FG_NO_REGISTER, from);
}

void fg_asm_store_vector(unsigned size, fg_operand to, fg_register from)
{
    unsigned whole = FG_F3 | 0x7f | (size == 32 ? FG_L256 : 0);
    unsigned encoding = size == 4 ? FG_66 | 0x7e : size == 8 ? FG_66 | 0xd6 : whole;
    fg_asm_encode_vex(FG_0F | encoding, from, FG_NO_REGISTER, to);
}

void fg_asm_arithmetic(unsigned size, unsigned operation, fg_operand to, fg_operand from)
{
    if (operation == FG_IMUL && from.kind == FG_IMMEDIATE) {
        fg_asm_encode(size, 0x69, to.base, to);
        immediate(size, from.number);
    } else if (operation == FG_IMUL) {
        fg_asm_encode(size, 0x0faf, to.base, from);
    } else if (from.kind == FG_IMMEDIATE) {
        bool is_short = size > 1 && from.number == (int8_t)from.number;
        fg_asm_encode(size, size == 1 ? 0x80 : is_short ? 0x83 : 0x81, operation, to);
        immediate(is_short ? 1 : size, from.number);
    } else if (from.kind == FG_IN_REGISTER) {
        fg_asm_encode(size, operation << 3 | (size > 1), from.base, to);
    } else {
        tl_assert(to.kind == FG_IN_REGISTER);
        fg_asm_encode(size, operation << 3 | 2 | (size > 1), to.base, from);
    }
}

bool fg_asm_increment(Addr address)
{
    enum { INC_RELATIVE = 0x05ff48, LENGTH = 7 };
    int64_t distance = (int64_t)(address - (Addr)fg_asm_cursor - LENGTH);
    if (!fg_asm_fits(distance))
        return false;
    fg_asm_bytes(3, INC_RELATIVE);
    displacement(distance);
    return true;
}

void fg_asm_test(unsigned size, fg_operand a, fg_operand b)
{
    if (b.kind == FG_IMMEDIATE) {
        fg_asm_encode(size, size == 1 ? 0xf6 : 0xf7, 0, a);
        immediate(size, b.number);
    } else if (b.kind == FG_IN_REGISTER) {
        fg_asm_encode(size, size == 1 ? 0x84 : 0x85, b.base, a);
    } else {
        fg_asm_encode(size, size == 1 ? 0x84 : 0x85, a.base, b);
    }
}

void fg_asm_shift(unsigned size, unsigned operation, fg_register to, unsigned count)
{
    fg_asm_encode(size, 0xc1, operation, fg_asm_register(to));
    fg_asm_byte(count);
}

void fg_asm_set_if(unsigned condition, fg_register to)
{
    fg_asm_encode(1, 0x0f90 + condition, 0, fg_asm_register(FG_RAX));
    fg_asm_zero_extend(1, to, fg_asm_register(FG_RAX));
}

void fg_asm_push(fg_register from)
{
    encode_short(false, 0x50, from);
}

void fg_asm_pop(fg_register to)
{
    encode_short(false, 0x58, to);
}

void fg_asm_return(void)
{
    fg_asm_byte(0xc3);
}

void fg_asm_clear_upper_halves(void)
{
    fg_asm_bytes(3, 0x77f8c5);
}

uint8_t *fg_asm_jump(unsigned condition, const uint8_t *target)
{
    if (condition < FG_ALWAYS)
        fg_asm_byte(0x0f);
    fg_asm_byte(condition == FG_AS_CALL ? 0xe8 : condition == FG_ALWAYS ? 0xe9 : 0x80 + condition);
    displacement(target - (fg_asm_cursor + sizeof(int32_t)));
    return fg_asm_cursor;
}

void fg_asm_jump_through(bool is_call, fg_operand target)
{
    fg_asm_encode(4, 0xff, is_call ? 2 : 4, target);
}

void fg_asm_aim(uint8_t *jump_end, const uint8_t *target)
{
    int32_t distance = (int32_t)(target - jump_end);
    fg_copy(jump_end - sizeof distance, &distance, sizeof distance);
}

uint8_t *fg_asm_target(uint8_t *jump_end)
{
    int32_t distance;
    fg_copy(&distance, jump_end - sizeof distance, sizeof distance);
    return jump_end + distance;
}
