#include "tool/codegen/operations.h"

#include "tool/codegen/lanes.h"

typedef enum {
    UNKNOWN,
    // On integers
    ARITHMETIC,
    SHIFT,
    COMPARE,
    NOT,
    INVERT,
    NARROW,
    LOWEST_BIT,
    SPREAD_BIT,
    ZERO_EXTEND,
    SIGN_EXTEND,
    JOIN,
    HIGH_HALF,
    MULTIPLY, // to twice the size; code says whether it is signed
    DIVIDE,
    COUNT_ZEROS,
    // Mostly one instruction, whose encoding is the code. A rounding mode before the operands is
    // one that VEX ignores, unless the encoding has FG_ROUNDS.
    UNARY,
    SCALAR, // the other lanes are the operand's
    BINARY,
    REVERSED,
    IN_WORD,    // on 64-bit vectors, which VEX holds as integers
    PICK_BYTES, // of two such: each digit of the code says which, counting from the second's lowest
    SHIFT_LANES,
    SHIFT_SIGNED, // on lanes of a size that no instruction has
    MULTIPLY_ADD,
    FROM_INTEGER,
    // Others on vectors
    COMPARE_FLOATS,
    CHANGE_SIGN,
    NOT_VECTOR,
    TO_VECTOR,
    TO_INTEGER, // code is the lane's offset
    SET_LOW_LANE,
    FROM_WORDS,
    HALF,
    FROM_HALVES
} form;

typedef struct {
    uint8_t form, size;
    uint16_t extra; // an immediate operand, or as the form says
    uint32_t code;
} row;

enum { PS = FG_0F, PD = FG_66 | FG_0F, SS = FG_F3 | FG_0F, SD = FG_F2 | FG_0F };
enum { PACKED = FG_66 | FG_0F, PACKED_38 = FG_66 | FG_0F38, CMP = 0xc2 | FG_HAS_IMMEDIATE };
enum { ROUND = FG_66 | FG_0F3A | FG_HAS_IMMEDIATE | FG_ROUNDS, AS_MXCSR_SAYS = 4 };

// clang-format off
#define ROW(name, form, size, code, extra) [Iop_##name - Iop_INVALID] = {form, size, extra, code}
#define INTEGER(name, form, size, code) ROW(name, form, size, code, 0)
#define ALL_SIZES(name, form, code) \
    INTEGER(name##8, form, 1, code), INTEGER(name##16, form, 2, code), \
    INTEGER(name##32, form, 4, code), INTEGER(name##64, form, 8, code)
#define VECTOR(name, form, code) ROW(name, form, 16, code, 0)
#define BOTH(narrow, wide, form, code) VECTOR(narrow, form, code), VECTOR(wide, form, (code) | FG_L256)
#define BYTES(name, code) BOTH(name##x16, name##x32, BINARY, code)
#define WORDS(name, code) BOTH(name##x8, name##x16, BINARY, code)
#define DWORDS(name, code) BOTH(name##x4, name##x8, BINARY, code)
#define QWORDS(name, code) BOTH(name##x2, name##x4, BINARY, code)
#define FLOATS(name, opcode) \
    DWORDS(name##32F, PS | (opcode)), VECTOR(name##32F0x4, BINARY, SS | (opcode)), \
    QWORDS(name##64F, PD | (opcode)), VECTOR(name##64F0x2, BINARY, SD | (opcode))
#define COMPARISONS(name, predicate) \
    ROW(name##32Fx4, BINARY, 16, PS | CMP, predicate), ROW(name##32F0x4, BINARY, 16, SS | CMP, predicate), \
    ROW(name##64Fx2, BINARY, 16, PD | CMP, predicate), ROW(name##64F0x2, BINARY, 16, SD | CMP, predicate)
// The size is the rest of the opcode, and the extra the opcode, of the form with an immediate count.
#define SHIFTS(narrow, wide, opcode, by_immediate, rest) \
    ROW(narrow, SHIFT_LANES, rest, PACKED | (opcode), by_immediate), \
    ROW(wide, SHIFT_LANES, rest, PACKED | FG_L256 | (opcode), by_immediate)

static const row rows[Iop_LAST - Iop_INVALID] = {
    ALL_SIZES(Add, ARITHMETIC, FG_ADD), ALL_SIZES(Sub, ARITHMETIC, FG_SUB),
    ALL_SIZES(Mul, ARITHMETIC, FG_IMUL), ALL_SIZES(And, ARITHMETIC, FG_AND),
    ALL_SIZES(Or, ARITHMETIC, FG_OR), ALL_SIZES(Xor, ARITHMETIC, FG_XOR),
    INTEGER(And1, ARITHMETIC, 4, FG_AND), INTEGER(Or1, ARITHMETIC, 4, FG_OR),
    ALL_SIZES(Shl, SHIFT, FG_SHL), ALL_SIZES(Shr, SHIFT, FG_SHR), ALL_SIZES(Sar, SHIFT, FG_SAR),
    ALL_SIZES(Not, NOT, 0), INTEGER(Not1, INVERT, 0, 0),

    ALL_SIZES(CmpEQ, COMPARE, FG_IF_EQUAL), ALL_SIZES(CmpNE, COMPARE, FG_IF_NOT_EQUAL),
    ALL_SIZES(CasCmpEQ, COMPARE, FG_IF_EQUAL), ALL_SIZES(CasCmpNE, COMPARE, FG_IF_NOT_EQUAL),
    ALL_SIZES(ExpCmpNE, COMPARE, FG_IF_NOT_EQUAL),
    INTEGER(CmpLT32U, COMPARE, 4, FG_IF_BELOW), INTEGER(CmpLE32U, COMPARE, 4, FG_IF_BELOW_OR_EQUAL),
    INTEGER(CmpLT64U, COMPARE, 8, FG_IF_BELOW), INTEGER(CmpLE64U, COMPARE, 8, FG_IF_BELOW_OR_EQUAL),
    INTEGER(CmpLT32S, COMPARE, 4, FG_IF_LESS), INTEGER(CmpLE32S, COMPARE, 4, FG_IF_LESS_OR_EQUAL),
    INTEGER(CmpLT64S, COMPARE, 8, FG_IF_LESS), INTEGER(CmpLE64S, COMPARE, 8, FG_IF_LESS_OR_EQUAL),

    // A truth value is always 0 or 1, so it needs no widening.
    INTEGER(1Uto8, NARROW, 0, 0), INTEGER(1Uto32, NARROW, 0, 0), INTEGER(1Uto64, NARROW, 0, 0),
    ALL_SIZES(1Sto, SPREAD_BIT, 0), INTEGER(32to1, LOWEST_BIT, 0, 0), INTEGER(64to1, LOWEST_BIT, 0, 0),
    INTEGER(16to8, NARROW, 0, 0), INTEGER(32to8, NARROW, 0, 0), INTEGER(64to8, NARROW, 0, 0),
    INTEGER(32to16, NARROW, 0, 0), INTEGER(64to16, NARROW, 0, 0), INTEGER(64to32, NARROW, 0, 0),
    INTEGER(128to64, NARROW, 0, 0),
    INTEGER(8Uto16, ZERO_EXTEND, 1, 0), INTEGER(8Uto32, ZERO_EXTEND, 1, 0),
    INTEGER(8Uto64, ZERO_EXTEND, 1, 0), INTEGER(16Uto32, ZERO_EXTEND, 2, 0),
    INTEGER(16Uto64, ZERO_EXTEND, 2, 0), INTEGER(32Uto64, ZERO_EXTEND, 4, 0),
    INTEGER(8Sto16, SIGN_EXTEND, 1, 0), INTEGER(8Sto32, SIGN_EXTEND, 1, 0),
    INTEGER(8Sto64, SIGN_EXTEND, 1, 0), INTEGER(16Sto32, SIGN_EXTEND, 2, 0),
    INTEGER(16Sto64, SIGN_EXTEND, 2, 0), INTEGER(32Sto64, SIGN_EXTEND, 4, 0),
    INTEGER(8HLto16, JOIN, 1, 0), INTEGER(16HLto32, JOIN, 2, 0),
    INTEGER(32HLto64, JOIN, 4, 0), INTEGER(64HLto128, JOIN, 8, 0),
    INTEGER(16HIto8, HIGH_HALF, 1, 0), INTEGER(32HIto16, HIGH_HALF, 2, 0),
    INTEGER(64HIto32, HIGH_HALF, 4, 0), INTEGER(128HIto64, HIGH_HALF, 8, 0),

    ALL_SIZES(MullU, MULTIPLY, false), ALL_SIZES(MullS, MULTIPLY, true),
    INTEGER(DivModU64to32, DIVIDE, 4, false), INTEGER(DivModS64to32, DIVIDE, 4, true),
    INTEGER(DivModU128to64, DIVIDE, 8, false), INTEGER(DivModS128to64, DIVIDE, 8, true),
    INTEGER(CtzNat32, COUNT_ZEROS, 4, 0xf30fbc), INTEGER(ClzNat32, COUNT_ZEROS, 4, 0xf30fbd),
    INTEGER(CtzNat64, COUNT_ZEROS, 8, 0xf30fbc), INTEGER(ClzNat64, COUNT_ZEROS, 8, 0xf30fbd),
#if FG_HAS_UNDEFINED_ZERO_COUNTS
    INTEGER(Ctz64, COUNT_ZEROS, 8, 0xf30fbc), INTEGER(Clz64, COUNT_ZEROS, 8, 0xf30fbd),
#endif

    BOTH(AndV128, AndV256, BINARY, PACKED | 0xdb), BOTH(OrV128, OrV256, BINARY, PACKED | 0xeb),
    BOTH(XorV128, XorV256, BINARY, PACKED | 0xef), BOTH(NotV128, NotV256, NOT_VECTOR, PACKED | 0xef),
    BYTES(Add8, PACKED | 0xfc), WORDS(Add16, PACKED | 0xfd),
    DWORDS(Add32, PACKED | 0xfe), QWORDS(Add64, PACKED | 0xd4),
    BYTES(Sub8, PACKED | 0xf8), WORDS(Sub16, PACKED | 0xf9),
    DWORDS(Sub32, PACKED | 0xfa), QWORDS(Sub64, PACKED | 0xfb),
    BYTES(QAdd8S, PACKED | 0xec), WORDS(QAdd16S, PACKED | 0xed),
    BYTES(QAdd8U, PACKED | 0xdc), WORDS(QAdd16U, PACKED | 0xdd),
    BYTES(QSub8S, PACKED | 0xe8), WORDS(QSub16S, PACKED | 0xe9),
    BYTES(QSub8U, PACKED | 0xd8), WORDS(QSub16U, PACKED | 0xd9),
    BYTES(Avg8U, PACKED | 0xe0), WORDS(Avg16U, PACKED | 0xe3),
    WORDS(Mul16, PACKED | 0xd5), DWORDS(Mul32, PACKED_38 | 0x40),
    WORDS(MulHi16U, PACKED | 0xe4), WORDS(MulHi16S, PACKED | 0xe5),
    BYTES(CmpEQ8, PACKED | 0x74), WORDS(CmpEQ16, PACKED | 0x75),
    DWORDS(CmpEQ32, PACKED | 0x76), QWORDS(CmpEQ64, PACKED_38 | 0x29),
    BYTES(CmpGT8S, PACKED | 0x64), WORDS(CmpGT16S, PACKED | 0x65),
    DWORDS(CmpGT32S, PACKED | 0x66), QWORDS(CmpGT64S, PACKED_38 | 0x37),
    BYTES(Min8U, PACKED | 0xda), WORDS(Min16U, PACKED_38 | 0x3a), DWORDS(Min32U, PACKED_38 | 0x3b),
    BYTES(Min8S, PACKED_38 | 0x38), WORDS(Min16S, PACKED | 0xea), DWORDS(Min32S, PACKED_38 | 0x39),
    BYTES(Max8U, PACKED | 0xde), WORDS(Max16U, PACKED_38 | 0x3e), DWORDS(Max32U, PACKED_38 | 0x3f),
    BYTES(Max8S, PACKED_38 | 0x3c), WORDS(Max16S, PACKED | 0xee), DWORDS(Max32S, PACKED_38 | 0x3d),
    SHIFTS(ShlN16x8, ShlN16x16, 0xf1, 0x71, 6), SHIFTS(ShlN32x4, ShlN32x8, 0xf2, 0x72, 6),
    SHIFTS(ShlN64x2, ShlN64x4, 0xf3, 0x73, 6), SHIFTS(ShrN16x8, ShrN16x16, 0xd1, 0x71, 2),
    SHIFTS(ShrN32x4, ShrN32x8, 0xd2, 0x72, 2), SHIFTS(ShrN64x2, ShrN64x4, 0xd3, 0x73, 2),
    SHIFTS(SarN16x8, SarN16x16, 0xe1, 0x71, 4), SHIFTS(SarN32x4, SarN32x8, 0xe2, 0x72, 4),
    VECTOR(InterleaveLO8x16, REVERSED, PACKED | 0x60), VECTOR(InterleaveHI8x16, REVERSED, PACKED | 0x68),
    VECTOR(InterleaveLO16x8, REVERSED, PACKED | 0x61), VECTOR(InterleaveHI16x8, REVERSED, PACKED | 0x69),
    VECTOR(InterleaveLO32x4, REVERSED, PACKED | 0x62), VECTOR(InterleaveHI32x4, REVERSED, PACKED | 0x6a),
    VECTOR(InterleaveLO64x2, REVERSED, PACKED | 0x6c), VECTOR(InterleaveHI64x2, REVERSED, PACKED | 0x6d),
    VECTOR(QNarrowBin16Sto8Sx16, REVERSED, PACKED | 0x63), VECTOR(QNarrowBin16Sto8Ux16, REVERSED, PACKED | 0x67),
    VECTOR(QNarrowBin32Sto16Sx8, REVERSED, PACKED | 0x6b), VECTOR(QNarrowBin32Sto16Ux8, REVERSED, PACKED_38 | 0x2b),
    VECTOR(PermOrZero8x16, BINARY, PACKED_38 | 0x00), VECTOR(PwExtUSMulQAdd8x16, BINARY, PACKED_38 | 0x04),
    VECTOR(Perm32x4, BINARY, PACKED_38 | 0x0c), VECTOR(Perm32x8, REVERSED, PACKED_38 | FG_L256 | 0x36),
    VECTOR(GetMSBs8x16, UNARY, PACKED | 0xd7 | FG_GIVES_INTEGER),
    VECTOR(Add8x8, IN_WORD, PACKED | 0xfc), VECTOR(Add16x4, IN_WORD, PACKED | 0xfd),
    VECTOR(Add32x2, IN_WORD, PACKED | 0xfe), VECTOR(Sub8x8, IN_WORD, PACKED | 0xf8),
    VECTOR(Sub16x4, IN_WORD, PACKED | 0xf9), VECTOR(Sub32x2, IN_WORD, PACKED | 0xfa),
    VECTOR(CmpGT8Sx8, IN_WORD, PACKED | 0x64), VECTOR(CmpGT16Sx4, IN_WORD, PACKED | 0x65),
    VECTOR(CmpGT32Sx2, IN_WORD, PACKED | 0x66), VECTOR(Mul32x2, IN_WORD, PACKED_38 | 0x40),
    VECTOR(QAdd16Sx4, IN_WORD, PACKED | 0xed), VECTOR(QSub16Sx4, IN_WORD, PACKED | 0xe9),
    VECTOR(CatEvenLanes16x4, PICK_BYTES, 0xdc985410), VECTOR(CatOddLanes16x4, PICK_BYTES, 0xfeba7632),
    VECTOR(InterleaveLO16x4, PICK_BYTES, 0xba329810), VECTOR(InterleaveHI16x4, PICK_BYTES, 0xfe76dc54),
    VECTOR(InterleaveLO32x2, PICK_BYTES, 0xba983210), VECTOR(InterleaveHI32x2, PICK_BYTES, 0xfedc7654),
    ROW(SarN16x4, SHIFT_LANES, 4, PACKED | 0xe1, 0x71), ROW(SarN32x2, SHIFT_LANES, 4, PACKED | 0xe2, 0x72),
    ROW(ShrN32x2, SHIFT_LANES, 2, PACKED | 0xd2, 0x72), INTEGER(SarN8x8, SHIFT_SIGNED, 1, 0),
    INTEGER(SarN8x16, SHIFT_SIGNED, 1, 0), INTEGER(SarN64x2, SHIFT_SIGNED, 8, 0),

    FLOATS(Add, 0x58), FLOATS(Mul, 0x59), FLOATS(Sub, 0x5c),
    FLOATS(Min, 0x5d), FLOATS(Div, 0x5e), FLOATS(Max, 0x5f),
    VECTOR(AddF64, BINARY, SD | 0x58), VECTOR(MulF64, BINARY, SD | 0x59),
    VECTOR(SubF64, BINARY, SD | 0x5c), VECTOR(DivF64, BINARY, SD | 0x5e), VECTOR(SqrtF64, SCALAR, SD | 0x51),
    COMPARISONS(CmpEQ, 0), COMPARISONS(CmpLT, 1), COMPARISONS(CmpLE, 2), COMPARISONS(CmpUN, 3),
    BOTH(Sqrt32Fx4, Sqrt32Fx8, UNARY, PS | 0x51), VECTOR(Sqrt32F0x4, SCALAR, SS | 0x51),
    BOTH(Sqrt64Fx2, Sqrt64Fx4, UNARY, PD | 0x51), VECTOR(Sqrt64F0x2, SCALAR, SD | 0x51),
    BOTH(RSqrtEst32Fx4, RSqrtEst32Fx8, UNARY, PS | 0x52), VECTOR(RSqrtEst32F0x4, SCALAR, SS | 0x52),
    BOTH(RecipEst32Fx4, RecipEst32Fx8, UNARY, PS | 0x53), VECTOR(RecipEst32F0x4, SCALAR, SS | 0x53),
    VECTOR(MAddF32, MULTIPLY_ADD, PACKED_38 | 0xa9), VECTOR(MAddF64, MULTIPLY_ADD, PACKED_38 | FG_W1 | 0xa9),
    ROW(NegF32, CHANGE_SIGN, 4, PACKED | 0xef, 0), ROW(NegF64, CHANGE_SIGN, 8, PACKED | 0xef, 0),
    ROW(AbsF64, CHANGE_SIGN, 8, PACKED | 0xdf, 0), VECTOR(CmpF64, COMPARE_FLOATS, 0),

    // For a conversion to integers, the extra is the prefix and opcode of the one that truncates.
    VECTOR(F32toF64, SCALAR, SS | 0x5a), VECTOR(F64toF32, SCALAR, SD | 0x5a | FG_ROUNDS),
    ROW(I32StoF64, FROM_INTEGER, 4, SD | 0x2a, 0), ROW(I64StoF64, FROM_INTEGER, 8, SD | 0x2a | FG_ROUNDS, 0),
    ROW(F64toI32S, UNARY, 16, SD | 0x2d | FG_ROUNDS | FG_GIVES_INTEGER, SD | 0x2c),
    ROW(F64toI64S, UNARY, 16, SD | 0x2d | FG_ROUNDS | FG_GIVES_INTEGER | FG_W1, SD | 0x2c),
    BOTH(I32StoF32x4, I32StoF32x8, UNARY, PS | 0x5b | FG_ROUNDS),
    ROW(F32toI32Sx4, UNARY, 16, PD | 0x5b | FG_ROUNDS, SS | 0x5b),
    ROW(F32toI32Sx8, UNARY, 16, PD | 0x5b | FG_ROUNDS | FG_L256, SS | 0x5b),
    ROW(RoundF32toInt, SCALAR, 16, ROUND | 0x0a, AS_MXCSR_SAYS),
    ROW(RoundF64toInt, SCALAR, 16, ROUND | 0x0b, AS_MXCSR_SAYS),

    INTEGER(32UtoV128, TO_VECTOR, 4, 0), INTEGER(ReinterpI32asF32, TO_VECTOR, 4, 0),
    INTEGER(64UtoV128, TO_VECTOR, 8, 0), INTEGER(ReinterpI64asF64, TO_VECTOR, 8, 0),
    INTEGER(V128to32, TO_INTEGER, 4, 0), INTEGER(ReinterpF32asI32, TO_INTEGER, 4, 0),
    INTEGER(V128to64, TO_INTEGER, 8, 0), INTEGER(ReinterpF64asI64, TO_INTEGER, 8, 0),
    INTEGER(V128HIto64, TO_INTEGER, 8, 8),
    INTEGER(V256to64_0, TO_INTEGER, 8, 0), INTEGER(V256to64_1, TO_INTEGER, 8, 8),
    INTEGER(V256to64_2, TO_INTEGER, 8, 16), INTEGER(V256to64_3, TO_INTEGER, 8, 24),
    INTEGER(SetV128lo32, SET_LOW_LANE, 4, 0), INTEGER(SetV128lo64, SET_LOW_LANE, 8, 0),
    VECTOR(64HLtoV128, FROM_WORDS, 0), VECTOR(64x4toV256, FROM_WORDS, 0),
    VECTOR(V256toV128_0, HALF, false), VECTOR(V256toV128_1, HALF, true),
    VECTOR(V128HLtoV256, FROM_HALVES, 0),
};
// clang-format on

static const row *row_of(IROp operation)
{
    return &rows[operation - Iop_INVALID];
}

bool fg_operations_is_known(IROp operation)
{
    return operation < Iop_LAST && row_of(operation)->form != UNKNOWN;
}

bool fg_operations_can_fault(IROp operation)
{
    return operation < Iop_LAST && row_of(operation)->form == DIVIDE;
}

static fg_parts with_second_result(fg_code_step *first, bool is_signed)
{
    first->code = is_signed;
    fg_code_step *second = fg_steps_add(FG_STEP_SECOND_RESULT, first->size, first, NULL);
    first->bits = second->bits = 8 * first->size;
    return (fg_parts){first, second};
}

static fg_parts multiply(const row *how, fg_code_step *a, fg_code_step *b)
{
    if (how->size == 8)
        return with_second_result(fg_steps_add(FG_STEP_MULTIPLY, 8, a, b), how->code);
    fg_code_step *(*extend)(unsigned, fg_code_step *) =
        how->code ? fg_steps_sign_extend : fg_steps_zero_extend;
    return (fg_parts){fg_steps_arithmetic(8, FG_IMUL, extend(how->size, a), extend(how->size, b)),
                      NULL};
}

// The remainder is the high half of the result.
static fg_parts divide(const row *how, fg_parts dividend, fg_code_step *divisor)
{
    fg_code_step *high = how->size == 8 ? dividend.high : fg_steps_high_half(4, dividend.low);
    fg_code_step *low = how->size == 8 ? dividend.low : fg_steps_zero_extend(4, dividend.low);
    fg_code_step *step = fg_steps_add(FG_STEP_DIVIDE, how->size, low, divisor);
    fg_steps_add_operand(step, high);
    fg_parts result = with_second_result(step, how->code);
    return how->size == 8 ? result : (fg_parts){fg_steps_join(4, result.high, result.low), NULL};
}

static fg_code_step *on_integers(const row *how, fg_code_step *a, fg_code_step *b)
{
    switch (how->form) {
    case ARITHMETIC:
        return fg_steps_arithmetic(how->size, how->code, a, b);
    case SHIFT:
        return fg_steps_shift(how->size, how->code, a, b);
    case COMPARE:
        return fg_steps_compare(how->size, how->code, a, b);
    case NOT:
        return fg_steps_arithmetic(how->size, FG_XOR, a, fg_steps_constant(UINT64_MAX));
    case INVERT:
        return fg_steps_invert(a);
    case NARROW:
        return a;
    case LOWEST_BIT:
        return a->bits <= 1 ? a : fg_steps_arithmetic(4, FG_AND, a, fg_steps_constant(1));
    case SPREAD_BIT:
        return fg_steps_arithmetic(8, FG_SUB, fg_steps_constant(0), a);
    case ZERO_EXTEND:
        return fg_steps_zero_extend(how->size, a);
    case SIGN_EXTEND:
        return fg_steps_sign_extend(how->size, a);
    case JOIN:
        return fg_steps_join(how->size, a, b);
    case HIGH_HALF:
        return fg_steps_high_half(how->size, a);
    default: {
        fg_code_step *step = fg_steps_add(FG_STEP_COUNT_ZEROS, how->size, a, NULL);
        step->number = how->code;
        step->bits = 7;
        return step;
    }
    }
}

// Changing the processor's rounding mode is slow, so a constant mode goes in the instruction.
static fg_code_step *rounded(const row *how, fg_code_step *step, fg_code_step *mode)
{
    enum { PREFIX_AND_OPCODE = 0xfff };
    if (!(how->code & FG_ROUNDS))
        return step;
    bool is_constant = fg_steps_is_constant(mode);
    if (is_constant && how->code & FG_HAS_IMMEDIATE)
        step->number = mode->number & 3;
    else if (is_constant && mode->number == Irrm_ZERO && how->extra)
        step->encoding = (step->encoding & ~PREFIX_AND_OPCODE) | how->extra;
    else if (!is_constant || mode->number != Irrm_NEAREST)
        fg_steps_add_operand(step, mode);
    return step;
}

static fg_code_step *shift_lanes(const row *how, fg_code_step *vector, fg_code_step *count)
{
    count = fg_steps_zero_extend(1, count);
    if (!fg_steps_is_constant(count))
        return fg_lanes_instruction(how->code, vector, fg_lanes_from_integer(4, count), 0);
    unsigned encoding = (how->code & ~0xff) | how->extra | FG_HAS_IMMEDIATE | FG_RESULT_IN_PREFIX;
    fg_code_step *step = fg_lanes_instruction(encoding, NULL, vector, (unsigned)count->number);
    step->code = how->size;
    return step;
}

static fg_code_step *shift_signed(const row *how, fg_code_step *vector, fg_code_step *count)
{
    fg_code_step *halves[2];
    for (unsigned i = 0; i < 2 && how->size == 8; i++)
        halves[i] = fg_steps_shift(8, FG_SAR, fg_lanes_extract(vector, 8 * i, 8, true), count);
    if (how->size == 8)
        return fg_lanes_from_words(halves[1], halves[0]);
    // Each byte is shifted as the high half of a word.
    count = fg_steps_is_constant(count)
                ? fg_steps_constant((uint64_t)count->number + 8)
                : fg_steps_arithmetic(4, FG_ADD, count, fg_steps_constant(8));
    for (unsigned i = 0; i < 2; i++) {
        unsigned spread = row_of(i ? Iop_InterleaveHI8x16 : Iop_InterleaveLO8x16)->code;
        halves[i] = shift_lanes(row_of(Iop_SarN16x8),
                                fg_lanes_instruction(spread, vector, vector, 0), count);
    }
    return fg_lanes_instruction(row_of(Iop_QNarrowBin16Sto8Sx16)->code, halves[0], halves[1], 0);
}

static fg_code_step *pick_bytes(uint32_t digits, fg_code_step *high, fg_code_step *low)
{
    uint64_t indexes = 0;
    for (unsigned i = 0; i < 8; i++)
        indexes |= (uint64_t)(digits >> 4 * i & 15) << 8 * i;
    fg_code_step *both = fg_lanes_from_words(high, low);
    return fg_lanes_instruction(row_of(Iop_PermOrZero8x16)->code, both,
                                fg_lanes_from_integer(8, fg_steps_constant(indexes)), 0);
}

// `a` and `b` are the last two operands.
static fg_code_step *with_instructions(const row *how, const fg_parts *operands, fg_code_step *a,
                                       fg_code_step *b)
{
    fg_code_step *step;
    switch (how->form) {
    case UNARY:
        return rounded(how, fg_lanes_instruction(how->code, NULL, b, how->extra), a);
    case SCALAR:
        return rounded(how, fg_lanes_instruction(how->code, b, b, how->extra), a);
    case BINARY:
        if (a == b && (how->code & ~FG_L256) == (PACKED | 0xef))
            return fg_lanes_constant(how->code & FG_L256 ? 32 : 16, 0);
        return fg_lanes_instruction(how->code, a, b, how->extra);
    case REVERSED:
        return fg_lanes_instruction(how->code, b, a, 0);
    case IN_WORD:
        step = fg_lanes_from_integer(8, a);
        step = fg_lanes_instruction(how->code, step, fg_lanes_from_integer(8, b), 0);
        return fg_lanes_extract(step, 0, 8, true);
    case PICK_BYTES:
        return fg_lanes_extract(pick_bytes(how->code, a, b), 0, 8, true);
    case SHIFT_LANES:
    case SHIFT_SIGNED:
        step = a->is_vector ? a : fg_lanes_from_integer(8, a);
        step = (how->form == SHIFT_LANES ? shift_lanes : shift_signed)(how, step, b);
        return a->is_vector ? step : fg_lanes_extract(step, 0, 8, true);
    case MULTIPLY_ADD:
        step = fg_lanes_instruction(how->code | FG_ACCUMULATES, a, b, 0);
        fg_steps_add_operand(step, operands[1].low);
        return step;
    default:
        step = fg_lanes_with_integer(how->code, fg_lanes_constant(16, 0), b, how->size);
        return rounded(how, step, a);
    }
}

static fg_code_step *on_vectors(const row *how, const fg_parts *operands, unsigned count)
{
    fg_code_step *a = operands[0].low, *b = operands[count - 1].low, *step;
    switch (how->form) {
    case COMPARE_FLOATS:
        step = fg_steps_add(FG_STEP_COMPARE_FLOATS, 8, a, b);
        step->bits = 7;
        return step;
    case CHANGE_SIGN:
        step = fg_steps_constant(UINT64_C(1) << (8 * how->size - 1));
        return fg_lanes_instruction(how->code, fg_lanes_from_integer(how->size, step), a, 0);
    case NOT_VECTOR:
        step = how->code & FG_L256 ? fg_lanes_constant(32, UINT32_MAX)
                                   : fg_lanes_constant(16, UINT16_MAX);
        return fg_lanes_instruction(how->code, a, step, 0);
    case TO_VECTOR:
        return fg_lanes_from_integer(how->size, a);
    case TO_INTEGER:
        return fg_lanes_extract(fg_lanes_half(a, how->code >= 16), how->code % 16, how->size, true);
    case SET_LOW_LANE:
        return fg_lanes_insert(a, 0, how->size, b);
    case FROM_WORDS:
        step = fg_lanes_from_words(a, operands[1].low);
        return count == 2 ? step : fg_lanes_join(step, fg_lanes_from_words(operands[2].low, b));
    case HALF:
        return fg_lanes_half(a, how->code);
    default:
        return fg_lanes_join(a, b);
    }
}

fg_parts fg_operations_apply(IROp operation, const fg_parts *operands, unsigned count)
{
    const row *how = row_of(operation);
    fg_code_step *last = operands[count - 1].low, *before = operands[count > 1 ? count - 2 : 0].low;
    if (how->form >= COMPARE_FLOATS)
        return (fg_parts){on_vectors(how, operands, count), NULL};
    if (how->form >= UNARY)
        return (fg_parts){with_instructions(how, operands, before, last), NULL};
    if (how->form == MULTIPLY)
        return multiply(how, before, last);
    if (how->form == DIVIDE)
        return divide(how, operands[0], last);
    if (how->form == JOIN && how->size == 8)
        return (fg_parts){last, before};
    if (how->form == HIGH_HALF && how->size == 8)
        return (fg_parts){operands[0].high, NULL};
    return (fg_parts){on_integers(how, before, last), NULL};
}
