#include "tool/codegen/lanes.h"

enum {
    WITH_IMMEDIATE = FG_66 | FG_0F3A | FG_HAS_IMMEDIATE,
    EXTRACTS = FG_GIVES_INTEGER | FG_RESULT_IN_RM,

    VMOVD_IN = FG_66 | FG_0F | 0x6e,
    VMOVD_OUT = FG_66 | FG_0F | 0x7e | EXTRACTS,
    VMOVQ = FG_F3 | FG_0F | 0x7e,
    VMOVSD = FG_F2 | FG_0F | 0x10,
    VPXOR = FG_66 | FG_0F | 0xef,
    VPCMPEQD = FG_66 | FG_0F | 0x76,
    VPUNPCKLQDQ = FG_66 | FG_0F | 0x6c,
    VPSHUFD = FG_66 | FG_0F | 0x70 | FG_HAS_IMMEDIATE,
    VSHUFPS = FG_0F | 0xc6 | FG_HAS_IMMEDIATE,
    VPINSRW = FG_66 | FG_0F | 0xc4 | FG_HAS_IMMEDIATE,
    VPEXTRB = WITH_IMMEDIATE | 0x14 | EXTRACTS,
    VPEXTRW = WITH_IMMEDIATE | 0x15 | EXTRACTS,
    VPEXTRD = WITH_IMMEDIATE | 0x16 | EXTRACTS,
    VPINSRB = WITH_IMMEDIATE | 0x20,
    VINSERTPS = WITH_IMMEDIATE | 0x21,
    VPINSRD = WITH_IMMEDIATE | 0x22,
    VINSERTI128 = WITH_IMMEDIATE | 0x38 | FG_L256,
    VEXTRACTI128 = WITH_IMMEDIATE | 0x39 | FG_L256 | FG_RESULT_IN_RM
};

static fg_code_step *zero;

void fg_lanes_begin_block(void)
{
    zero = NULL;
}

fg_code_step *fg_lanes_instruction(unsigned encoding, fg_code_step *first, fg_code_step *second,
                                   unsigned number)
{
    fg_code_step *step = fg_steps_add(FG_STEP_VECTOR, encoding & FG_L256 ? 32 : 16, first, second);
    step->is_vector = !(encoding & FG_GIVES_INTEGER);
    step->bits = step->is_vector || encoding & FG_W1 ? 64 : 32;
    step->encoding = encoding;
    step->number = number;
    return step;
}

fg_code_step *fg_lanes_with_integer(unsigned encoding, fg_code_step *first, fg_code_step *integer,
                                    unsigned size)
{
    fg_code_step *step =
        fg_lanes_instruction(encoding | (size == 8 ? FG_W1 : 0), first, integer, 0);
    step->code = (uint8_t)size;
    return step;
}

static bool is_instruction(const fg_code_step *step, unsigned encoding)
{
    return step->kind == FG_STEP_VECTOR && step->encoding == encoding;
}

static fg_code_step *word_of_bytes(uint32_t bytes)
{
    uint64_t word = 0;
    for (unsigned i = 0; i < 8; i++)
        word |= (uint64_t)(bytes >> i & 1) * 0xff << 8 * i;
    return fg_steps_constant(word);
}

fg_code_step *fg_lanes_constant(unsigned size, uint32_t bytes)
{
    if (!bytes) {
        // The instruction clears all 256 bits.
        zero = zero ? zero : fg_lanes_instruction(VPXOR, NULL, NULL, 0);
        zero->size = FG_MAX(zero->size, (uint8_t)size);
        return zero;
    }
    if (bytes == (size == 32 ? UINT32_MAX : UINT16_MAX))
        return fg_lanes_instruction(VPCMPEQD | (size == 32 ? FG_L256 : 0), NULL, NULL, 0);
    if (size == 32)
        return fg_lanes_join(fg_lanes_constant(16, bytes >> 16),
                             fg_lanes_constant(16, bytes & UINT16_MAX));
    return fg_lanes_from_words(word_of_bytes(bytes >> 8), word_of_bytes(bytes));
}

bool fg_lanes_is_zero(const fg_code_step *vector)
{
    return vector == zero;
}

fg_code_step *fg_lanes_from_integer(unsigned size, fg_code_step *integer)
{
    if (!integer->bits)
        return fg_lanes_constant(16, 0);
    if (size == 8 && is_instruction(integer, VMOVD_OUT | FG_W1))
        return fg_lanes_instruction(VMOVQ, NULL, integer->operands[1], 0);
    return fg_lanes_with_integer(VMOVD_IN, NULL, integer, size);
}

fg_code_step *fg_lanes_extract(fg_code_step *vector, unsigned offset, unsigned size,
                               bool as_integer)
{
    if (vector == zero)
        return as_integer ? fg_steps_constant(0) : zero;
    if (!as_integer && !offset)
        return vector;
    if (!as_integer) // the lane's first double word, and the one after it
        return fg_lanes_instruction(VPSHUFD, NULL, vector, offset / 4 | (offset / 4 | 1) << 2);
    bool is_moved_in = is_instruction(vector, VMOVD_IN | (size == 8 ? FG_W1 : 0));
    if (!offset && is_moved_in)
        return vector->operands[1];
    unsigned whole = (offset ? VPEXTRD : VMOVD_OUT) | (size == 8 ? FG_W1 : 0);
    unsigned encoding = size == 1 ? VPEXTRB : size == 2 ? VPEXTRW : whole;
    return fg_lanes_instruction(encoding, NULL, vector, offset / size);
}

// Finds the vector, and the double word of it, that an integer's low 32 bits were taken from.
static fg_code_step *source_of(const fg_code_step *integer, unsigned *lane)
{
    if (integer->kind == FG_STEP_ZERO_EXTEND && integer->size == 4)
        integer = integer->operands[0];
    bool is_high = integer->kind == FG_STEP_SHIFT && integer->code == FG_SHR &&
                   fg_steps_is_constant(integer->operands[1]) && integer->operands[1]->number == 32;
    if (is_high)
        integer = integer->operands[0];
    bool is_word =
        is_instruction(integer, VMOVD_OUT | FG_W1) || is_instruction(integer, VPEXTRD | FG_W1);
    bool is_lane = is_instruction(integer, VMOVD_OUT) || is_instruction(integer, VPEXTRD);
    *lane = (unsigned)integer->number * (is_word ? 2 : 1) + is_high;
    return is_word || (is_lane && !is_high) ? integer->operands[1] : NULL;
}

// If both halves of a word are lanes of one vector, returns it, and their numbers in four bits.
static fg_code_step *source_of_word(fg_code_step *word, unsigned *lanes)
{
    unsigned low, high;
    fg_code_step *vector = source_of(fg_steps_zero_extend(4, word), &low);
    if (!vector || source_of(fg_steps_high_half(4, word), &high) != vector)
        return NULL;
    *lanes = low | high << 2;
    return vector;
}

fg_code_step *fg_lanes_insert(fg_code_step *vector, unsigned offset, unsigned size,
                              fg_code_step *lane)
{
    if (!lane->is_vector && size == 8 && is_instruction(lane, VMOVD_OUT | FG_W1))
        lane = lane->operands[1];
    if (!lane->is_vector && size >= 4 && !lane->bits)
        lane = fg_lanes_constant(16, 0);
    if (lane->is_vector && size == 4)
        return fg_lanes_instruction(VINSERTPS, vector, lane, offset / 4 << 4);
    if (lane->is_vector)
        return fg_lanes_instruction(offset ? VPUNPCKLQDQ : VMOVSD, vector, lane, 0);
    if (vector == zero && !offset && size >= 4)
        return fg_lanes_from_integer(size, lane);
    unsigned encoding = size == 1 ? VPINSRB : size == 2 ? VPINSRW : VPINSRD;
    fg_code_step *step = fg_lanes_with_integer(encoding, vector, lane, size);
    step->number = offset / size;
    return step;
}

// VEX spells a shuffle by taking vectors apart into integers and putting those together again.
fg_code_step *fg_lanes_from_words(fg_code_step *high, fg_code_step *low)
{
    unsigned low_lanes, high_lanes;
    fg_code_step *first = source_of_word(low, &low_lanes);
    fg_code_step *second = first ? source_of_word(high, &high_lanes) : NULL;
    if (second)
        return fg_lanes_instruction(VSHUFPS, first, second, low_lanes | high_lanes << 4);
    return fg_lanes_insert(fg_lanes_from_integer(8, low), 8, 8, high);
}

fg_code_step *fg_lanes_half(fg_code_step *vector, bool is_high)
{
    if (is_instruction(vector, VINSERTI128))
        return vector->operands[is_high];
    return is_high && vector != zero ? fg_lanes_instruction(VEXTRACTI128, NULL, vector, 1) : vector;
}

fg_code_step *fg_lanes_join(fg_code_step *high, fg_code_step *low)
{
    if (is_instruction(high, VEXTRACTI128) && high->operands[1] == low)
        return low;
    return fg_lanes_instruction(VINSERTI128, low, high, 1);
}
