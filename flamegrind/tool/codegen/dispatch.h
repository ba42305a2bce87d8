// The ways into generated code from Valgrind's scheduler and back, and jumps to computed addresses.
//
// Generated code has a stack of its own, on which each guest call is a host call, so that the
// processor predicts returns. That is only a guess: the code after a host call checks that the
// guest has returned to where it expected.
#ifndef FG_TOOL_CODEGEN_DISPATCH_H
#define FG_TOOL_CODEGEN_DISPATCH_H

#include "tool/codegen/asm.h"

// Shared code to jump to, with a guest address in RAX.
typedef struct {
    const uint8_t *look_up; // goes on there
    const uint8_t *pause;   // returns to the scheduler, which goes on there
    const uint8_t *leave;   // the same, for the reason in ECX
} fg_dispatch_stubs;

extern fg_dispatch_stubs fg_dispatch;

// Emits the stubs.
void fg_dispatch_init(void);

// In place of Valgrind's dispatcher, which fills in `result`.
void fg_dispatch_run(UWord *result, VexGuestArchState *guest, const uint8_t *code);

// What the scheduler is told for a kind of jump, or 0 if the kind is not known.
unsigned fg_dispatch_reason(IRJumpKind kind);

// Emits code that pauses at `guest` if the thread's time slice is used up.
void fg_dispatch_check_time(Addr guest);

// Emits a jump or a call to the guest address in RAX.
void fg_dispatch_indirect(bool is_call);

// Emits the change to VEX's conventions for registers, and the change back, which leaves the guest
// address in RAX and the reason in ECX.
void fg_dispatch_enter_vex(void);
void fg_dispatch_leave_vex(void);

void fg_dispatch_forget(Addr guest);
void fg_dispatch_forget_all(void);

#endif
