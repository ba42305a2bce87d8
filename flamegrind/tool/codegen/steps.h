// A block as the generator sees it: a list of steps, most of which give a value to later ones.
// The builders of integer steps are here, and simplify as they go.
//
// An integer of any width is held in 64 bits, and the bits above its width can be anything, so
// narrowing costs nothing. Each step knows above which bit its value is zero, so widening often
// costs nothing either: for "add %esi,%eax", 32Uto64(Add32(64to32(a), 64to32(b))) is one step.
#ifndef FG_TOOL_CODEGEN_STEPS_H
#define FG_TOOL_CODEGEN_STEPS_H

#include "tool/codegen/asm.h"

// Where a step has an address, it is operands[0] + (operands[1] << code) + number, and either
// operand can be NULL.
typedef enum {
    // These are computed when a later step first needs them.
    FG_STEP_CONSTANT,    // number
    FG_STEP_ADDRESS,     // the address itself
    FG_STEP_ARITHMETIC,  // code is the operation
    FG_STEP_SHIFT,       // code is the operation
    FG_STEP_ZERO_EXTEND, // from size
    FG_STEP_SIGN_EXTEND,
    FG_STEP_MERGE,       // operands[0], with its low bytes from operands[1]
    FG_STEP_COMPARE,     // code is the condition
    FG_STEP_TEST,        // the same, of operands[0] & operands[1] against zero
    FG_STEP_SELECT,      // operands[0] ? operands[1] : operands[2]
    FG_STEP_COUNT_ZEROS, // number is the opcode
    FG_LAST_DEFERRED_STEP = FG_STEP_COUNT_ZEROS,

    // These are computed in their place, if anything needs them.
    FG_STEP_STATE,         // RBP
    FG_STEP_GET,           // the word of the guest's state at offset number
    FG_STEP_MULTIPLY,      // the low half of the product; code says whether it is signed
    FG_STEP_SECOND_RESULT, // of the step before: the high half, or the remainder
    FG_STEP_CALL,          // of the pure function at number
    FG_STEP_CHECKSUM,      // such a call, of VEX's checksum of `code` words of the guest's code
    FG_STEP_CONDITION,     // whether condition code holds of the flags that the operands describe
    FG_STEP_GET_VECTOR,
    FG_STEP_VECTOR,         // one instruction: see lanes.h
    FG_STEP_SELECT_VECTOR,  // like FG_STEP_SELECT
    FG_STEP_COMPARE_FLOATS, // ZF, PF and CF, where they are in the flags
    FG_LAST_PURE_STEP = FG_STEP_COMPARE_FLOATS,

    // These have an effect, or can fault.
    FG_STEP_PUT, // operands[0], at offset number of the guest's state
    FG_STEP_PUT_VECTOR,
    FG_STEP_LOAD, // with zeros above its size
    FG_STEP_LOAD_VECTOR,
    FG_STEP_STORE, // operands[2]
    FG_STEP_STORE_VECTOR,
    FG_STEP_SWAP,   // stores operands[3] if memory holds operands[2], and gives what it held
    FG_STEP_DIVIDE, // operands[2]:operands[0] by operands[1]; code says whether it is signed
    FG_STEP_FENCE,
    FG_STEP_HELPER, // if (operands[0]) number(operands[1], ...); code is an fg_helper_reach
    FG_STEP_EXIT    // if (operands[0]) goto operands[1]; number is the IRJumpKind
} fg_step_kind;

// What a helper may change in the guest's state. Any helper may read the registers.
typedef enum { FG_REACHES_CURSOR, FG_REACHES_EVERYTHING } fg_helper_reach;

enum { FG_MAX_STEPS = 4096, FG_MAX_OPERANDS = 7, FG_MAX_CHECKED_WORDS = 32, FG_NOWHERE = -1 };

typedef struct fg_code_step {
    uint8_t kind, size, code;
    uint8_t bits;         // the value is zero from this bit up
    uint8_t count;        // of operands
    bool is_vector;       // it is held in a vector register, as floating-point numbers are too
    bool is_put;          // a guest register has been given the value
    bool is_idle;         // a put that nothing will read
    uint16_t instruction; // its distance from the block's first instruction
    uint16_t uses;        // that are still to come
    uint16_t last_use;    // an index of steps

    // Where the value is, which can be several places at once.
    bool is_computed;
    fg_register held_in;
    int16_t home;  // a word of the guest's state
    int16_t spill; // a spill slot

    uint32_t encoding;
    int64_t number;
    struct fg_code_step *operands[FG_MAX_OPERANDS];
} fg_code_step;

// The block that is being translated.
typedef struct {
    fg_code_step items[FG_MAX_STEPS];
    unsigned count;
    Addr start, end;      // of its instructions
    uint16_t instruction; // given to new steps
    bool can_fault;       // the instrumentation wants the cursor to name it at a fault
} fg_step_list;

extern fg_step_list fg_steps;

static inline bool fg_steps_is_constant(const fg_code_step *step)
{
    return step->kind == FG_STEP_CONSTANT;
}

fg_code_step *fg_steps_add(fg_step_kind kind, unsigned size, fg_code_step *first,
                           fg_code_step *second);
void fg_steps_add_operand(fg_code_step *step, fg_code_step *operand);

// A step whose first two operands are those of an address.
fg_code_step *fg_steps_access(fg_step_kind kind, unsigned size, fg_code_step *address);

fg_code_step *fg_steps_constant(uint64_t number);
fg_code_step *fg_steps_arithmetic(unsigned size, unsigned operation, fg_code_step *a,
                                  fg_code_step *b);
fg_code_step *fg_steps_shift(unsigned size, unsigned operation, fg_code_step *value,
                             fg_code_step *count);
fg_code_step *fg_steps_zero_extend(unsigned size, fg_code_step *value);
fg_code_step *fg_steps_sign_extend(unsigned size, fg_code_step *value);
fg_code_step *fg_steps_compare(unsigned size, unsigned condition, fg_code_step *a, fg_code_step *b);
fg_code_step *fg_steps_select(fg_code_step *condition, fg_code_step *if_true,
                              fg_code_step *if_false);
fg_code_step *fg_steps_invert(fg_code_step *condition);

// Halves of `size` bytes each.
fg_code_step *fg_steps_join(unsigned size, fg_code_step *high, fg_code_step *low);
fg_code_step *fg_steps_high_half(unsigned size, fg_code_step *whole);

// `word`, with `part` in place of some of its bytes.
fg_code_step *fg_steps_replace(fg_code_step *word, unsigned offset, unsigned size,
                               fg_code_step *part);

#endif
