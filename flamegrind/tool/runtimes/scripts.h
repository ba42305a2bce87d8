// Puts an interpreter's frames and lines among the native ones.
#ifndef FG_TOOL_RUNTIMES_SCRIPTS_H
#define FG_TOOL_RUNTIMES_SCRIPTS_H

#include "tool/runtimes/bytecode.h"
#include "tool/runtimes/runtime.h"

// How to read an interpreter's frames. A position is the address of a bytecode.
typedef struct {
    // Where its pointer to the top frame is. NULL if that is the `state` itself.
    Addr (*find_top)(Addr state);
    Addr (*caller)(Addr frame);
    Addr (*position)(Addr frame);
    const fg_bytecode *(*code)(Addr frame); // NULL for a frame that is not to be shown
} fg_interpreter;

// For a helper at the first instruction of the interpreter's loop. The frames above `floor` belong
// to this call of it.
void fg_scripts_enter(const fg_interpreter *interpreter, Addr state, Addr floor);

// In its place, if the loop goes on with the frames that it had when it was last left from here.
// False if there are none.
bool fg_scripts_go_on(void);

// After fg_scripts_enter: the frames up to `frame` have run before.
void fg_scripts_resume(Addr frame, bool counts_as_call);

// After fg_scripts_enter: a frame that is in no chain waits for those of this call, and goes below
// them.
void fg_scripts_add_waiting(Addr frame);

// For a helper: `frame` is about to run the bytecode at `position`, or with 0 the one that it has
// noted. Nothing happens if it is not the top frame, or if the code that is running is not the
// loop's.
void fg_scripts_follow(Addr frame, Addr position);

// Emits fg_scripts_follow, for when the frame or the line is another than last time.
void fg_scripts_watch(IRSB *ir, IRExpr *frame, IRExpr *position);

// The same for the top frame, of an interpreter that has no `find_top`.
void fg_scripts_watch_top(IRSB *ir, IRExpr *position);

// Makes the next such check fail. Another thread may run, or memory may have been unmapped.
void fg_scripts_forget_watch(void);

#endif
