// Turns reads and writes of the guest's state into steps. It remembers what each register was last
// given, so a block reads a register at most once, and it writes only whole words and vectors,
// since a processor stalls on a read that spans several recent writes.
#ifndef FG_TOOL_CODEGEN_GUEST_H
#define FG_TOOL_CODEGEN_GUEST_H

#include "tool/codegen/steps.h"
#include "tool/state.h"

#define FG_GUEST_OFFSET(name) ((Int)offsetof(VexGuestArchState, guest_##name))

// The guest's registers and the cursor after them.
enum { FG_GUEST_WORDS = (sizeof(VexGuestArchState) + sizeof(fg_cursor)) / 8 };

// RBP is this far into the state, so that a byte's displacement reaches more of it.
enum { FG_STATE_BIAS = 128 };

// VEX does not compute the flags, but records the latest operation that set them and its operands.
// Each of these is followed by the same operation on two, four and eight bytes.
enum {
    FG_FLAGS_COPY = 0,
    FG_FLAGS_ADD = 1,
    FG_FLAGS_SUB = 5,
    FG_FLAGS_ADC = 9,
    FG_FLAGS_SBB = 13,
    FG_FLAGS_LOGIC = 17,
    FG_FLAGS_INC = 21,
    FG_FLAGS_DEC = 25,
    FG_FLAGS_SHL = 29,
    FG_FLAGS_ROL = 37,
    FG_FLAGS_LIMIT = 128
};

static inline bool fg_guest_is_flags(int64_t offset)
{
    return offset >= FG_GUEST_OFFSET(CC_OP) && offset <= FG_GUEST_OFFSET(CC_NDEP);
}

void fg_guest_begin_block(void);
void fg_guest_begin_instruction(void);

// Whether fg_guest_get and fg_guest_put can do such an access.
bool fg_guest_can_access(Int offset, unsigned size, bool is_vector);

// NULL for the instruction pointer, unless the block has set it.
fg_code_step *fg_guest_get(Int offset, unsigned size, bool is_vector);
void fg_guest_put(Int offset, unsigned size, fg_code_step *value);

// The x87's registers and tags are picked by a number that is only known at run time, so they are
// loaded and stored like memory. This gives the address of an element of eight.
bool fg_guest_is_x87(Int offset);
fg_code_step *fg_guest_x87_address(Int offset, unsigned size, fg_code_step *index);

void fg_guest_after_helper(fg_helper_reach reach);

#endif
