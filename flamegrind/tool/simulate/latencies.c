#include "tool/simulate/latencies.h"

#include "track/simulate/core.h"

enum { MOST_OPERATIONS = 24 };

// Other arithmetic on floats is known by its rounding mode, which is a third operand.
static const struct {
    unsigned cycles;
    IROp operations[MOST_OPERATIONS];
} prices[] = {
    {FG_LATENCY_MULTIPLY,
     {Iop_Mul8,          Iop_Mul16,   Iop_Mul32,    Iop_Mul64,   Iop_MullS8,     Iop_MullS16,
      Iop_MullS32,       Iop_MullS64, Iop_MullU8,   Iop_MullU16, Iop_MullU32,    Iop_MullU64,
      Iop_Mul16x8,       Iop_Mul32x4, Iop_Mul16x16, Iop_Mul32x8, Iop_MulHi16Sx8, Iop_MulHi16Ux8,
      Iop_MullEven32Ux4, Iop_CmpF32,  Iop_CmpF64}},
    {FG_LATENCY_FLOAT,
     {Iop_Add32F0x4, Iop_Add64F0x2, Iop_Sub32F0x4, Iop_Sub64F0x2, Iop_Mul32F0x4, Iop_Mul64F0x2,
      Iop_Min32F0x4, Iop_Min64F0x2, Iop_Max32F0x4, Iop_Max64F0x2, Iop_I32StoF64, Iop_I64StoF64,
      Iop_F64toI32S, Iop_F64toI64S}},
    {FG_LATENCY_SHORT_DIVIDE, {Iop_DivU32, Iop_DivS32, Iop_DivModU64to32, Iop_DivModS64to32}},
    {FG_LATENCY_FLOAT_DIVIDE,
     {Iop_DivF32, Iop_DivF64, Iop_Div32F0x4, Iop_Div64F0x2, Iop_Div32Fx4, Iop_Div64Fx2,
      Iop_Div32Fx8, Iop_Div64Fx4}},
    {FG_LATENCY_DIVIDE, {Iop_DivU64, Iop_DivS64, Iop_DivModU128to64, Iop_DivModS128to64}},
    {FG_LATENCY_ROOT,
     {Iop_SqrtF32, Iop_SqrtF64, Iop_Sqrt32F0x4, Iop_Sqrt64F0x2, Iop_Sqrt32Fx4, Iop_Sqrt64Fx2,
      Iop_Sqrt32Fx8, Iop_Sqrt64Fx4}},
};

unsigned fg_latencies_of(IROp operation, unsigned usual)
{
    for (size_t row = 0; row < FG_COUNT_OF(prices); row++)
        for (size_t i = 0; i < MOST_OPERATIONS && prices[row].operations[i]; i++)
            if (prices[row].operations[i] == operation)
                return prices[row].cycles;
    return usual;
}
