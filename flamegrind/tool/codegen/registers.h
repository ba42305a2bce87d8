// Which host register holds what.
//
// Nine are pinned: from block to block they stand for the clock and the busiest guest registers,
// whose words in memory are then stale. RBP points into the guest's state, and RAX and XMM0 are
// scratch within one step. The rest hold values within a block.
//
// A step first has its operands computed, and then asks where they are, which locks their
// registers until fg_registers_unlock. Nothing here changes the host's flags.
#ifndef FG_TOOL_CODEGEN_REGISTERS_H
#define FG_TOOL_CODEGEN_REGISTERS_H

#include "tool/codegen/guest.h"

typedef struct {
    Int offset;
    fg_register host;
} fg_pin;

enum { FG_PIN_COUNT = 9 };
extern const fg_pin fg_registers_pins[FG_PIN_COUNT];

static inline fg_operand fg_registers_state(int64_t offset)
{
    return fg_asm_memory(FG_RBP, offset - FG_STATE_BIAS);
}

// FG_NO_REGISTER if that word of the state is not pinned.
fg_register fg_registers_pin_of(int64_t offset);

void fg_registers_store_pins(void);
void fg_registers_load_pins(void);

void fg_registers_begin_block(void);
void fg_registers_unlock(void);

// Of a computed value. fg_registers_find emits nothing.
fg_operand fg_registers_find(fg_code_step *value);
fg_register fg_registers_fetch(fg_code_step *value);

// One use is over. A value that was never computed on its own ends the uses of its operands.
void fg_registers_release(fg_code_step *value);
void fg_registers_release_operands(fg_code_step *step);

// Releases a step's operands and gives it a register, which can be one of theirs. That is `pin`
// unless it is FG_NO_REGISTER, and otherwise `preferred` if it is free.
fg_register fg_registers_define(fg_code_step *step, fg_register pin, fg_register preferred);

// Moves any value out of a register, and locks it.
void fg_registers_claim(fg_register name);

// A word of the state, pinned or not, now holds the value.
void fg_registers_note_word(int64_t offset, fg_code_step *value);

// A word of the state is about to change, so a value that is only there is moved.
void fg_registers_vacate_word(int64_t offset);

// Around a call, which may change any vector register. They leave the allocation as it was.
void fg_registers_save_vectors(void);
void fg_registers_restore_vectors(void);

#endif
