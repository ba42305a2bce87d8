// The assembler: encodes amd64 instructions at a cursor. Sizes are in bytes.
#ifndef FG_TOOL_CODEGEN_ASM_H
#define FG_TOOL_CODEGEN_ASM_H

#include "tool/compat.h"

// The low four bits are the register's number in an instruction.
enum {
    FG_RAX,
    FG_RCX,
    FG_RDX,
    FG_RBX,
    FG_RSP,
    FG_RBP,
    FG_RSI,
    FG_RDI,
    FG_R8,
    FG_R9,
    FG_R10,
    FG_R11,
    FG_R12,
    FG_R13,
    FG_R14,
    FG_R15,
    FG_XMM0,
    FG_NO_REGISTER = 32
};
typedef uint8_t fg_register;

// Flipping the lowest bit of a condition gives its opposite.
enum {
    FG_IF_BELOW = 2,
    FG_IF_EQUAL = 4,
    FG_IF_NOT_EQUAL = 5,
    FG_IF_BELOW_OR_EQUAL = 6,
    FG_IF_NEGATIVE = 8,
    FG_IF_LESS = 12,
    FG_IF_LESS_OR_EQUAL = 14,
    FG_ALWAYS = 16,
    FG_AS_CALL // in place of a condition, makes a jump a call
};

enum { FG_ADD, FG_OR, FG_ADC, FG_SBB, FG_AND, FG_SUB, FG_XOR, FG_CMP, FG_IMUL };
enum { FG_ROR = 1, FG_SHL = 4, FG_SHR = 5, FG_SAR = 7 };

// A VEX-encoded instruction is an opcode and these, named as in the processor's manual.
enum {
    FG_0F = 1 << 8,
    FG_0F38 = 2 << 8,
    FG_0F3A = 3 << 8,
    FG_66 = 1 << 10,
    FG_F3 = 2 << 10,
    FG_F2 = 3 << 10,
    FG_L256 = 1 << 12,
    FG_W1 = 1 << 13
};

typedef enum { FG_IN_REGISTER, FG_IN_MEMORY, FG_IMMEDIATE } fg_operand_kind;

// A register is `base`. Memory is at base + (index << scale) + number.
typedef struct {
    uint8_t kind;
    fg_register base, index;
    uint8_t scale;
    int64_t number;
} fg_operand;

extern uint8_t *fg_asm_cursor;

static inline fg_operand fg_asm_register(fg_register name)
{
    return (fg_operand){FG_IN_REGISTER, name, FG_NO_REGISTER, 0, 0};
}

static inline fg_operand fg_asm_memory(fg_register base, int64_t offset)
{
    return (fg_operand){FG_IN_MEMORY, base, FG_NO_REGISTER, 0, offset};
}

// One of the tool's own variables, which are all in the first 2 GiB.
static inline fg_operand fg_asm_variable(const void *address)
{
    return fg_asm_memory(FG_NO_REGISTER, (int64_t)address);
}

// The eight bytes at table + 8 * index.
static inline fg_operand fg_asm_element(const void *table, fg_register index)
{
    return (fg_operand){FG_IN_MEMORY, FG_NO_REGISTER, index, 3, (int64_t)table};
}

static inline fg_operand fg_asm_number(int64_t number)
{
    return (fg_operand){FG_IMMEDIATE, FG_NO_REGISTER, FG_NO_REGISTER, 0, number};
}

static inline bool fg_asm_is(fg_operand operand, fg_register name)
{
    return operand.kind == FG_IN_REGISTER && operand.base == name;
}

// Whether it can be a displacement or an immediate operand, which are sign-extended.
static inline bool fg_asm_fits(int64_t number)
{
    return number == (int32_t)number;
}

static inline void fg_asm_byte(unsigned byte)
{
    *fg_asm_cursor++ = (uint8_t)byte;
}

// The low bytes of a number.
void fg_asm_bytes(unsigned count, uint64_t number);

// Any instruction with a ModRM byte. `opcode` has up to three bytes: a prefix, 0F, and its own.
// `field` is a register, or the rest of the opcode.
void fg_asm_encode(unsigned size, unsigned opcode, unsigned field, fg_operand operand);
void fg_asm_encode_vex(unsigned encoding, unsigned field, fg_register source, fg_operand operand);

// Moves leave the flags alone, and may use RAX to get to memory. Below eight bytes, fg_asm_load
// leaves any bits above the size, and fg_asm_merge those that were there.
void fg_asm_load(unsigned size, fg_register to, fg_operand from);
void fg_asm_store(unsigned size, fg_operand to, fg_operand from);
void fg_asm_merge(unsigned size, fg_register to, fg_operand from);
void fg_asm_zero_extend(unsigned size, fg_register to, fg_operand from);
void fg_asm_sign_extend(unsigned size, fg_register to, fg_operand from);
void fg_asm_load_address(unsigned size, fg_register to, fg_operand from);
void fg_asm_load_vector(unsigned size, fg_register to, fg_operand from);
void fg_asm_store_vector(unsigned size, fg_operand to, fg_register from);

// At most one operand is in memory.
void fg_asm_arithmetic(unsigned size, unsigned operation, fg_operand to, fg_operand from);
// Adds 1 to the eight bytes at an address. Does nothing, and returns false, if that is out of
// reach.
bool fg_asm_increment(Addr address);
void fg_asm_test(unsigned size, fg_operand a, fg_operand b);
void fg_asm_shift(unsigned size, unsigned operation, fg_register to, unsigned count);
void fg_asm_set_if(unsigned condition, fg_register to); // to 0 or 1, by way of RAX

void fg_asm_push(fg_register from);
void fg_asm_pop(fg_register to);
void fg_asm_return(void);
void fg_asm_clear_upper_halves(void); // SSE code is slow until AVX code has done this

// Returns the jump's end, by which it can be aimed elsewhere.
uint8_t *fg_asm_jump(unsigned condition, const uint8_t *target);
void fg_asm_jump_through(bool is_call, fg_operand target);
void fg_asm_aim(uint8_t *jump_end, const uint8_t *target);
uint8_t *fg_asm_target(uint8_t *jump_end);

#endif
