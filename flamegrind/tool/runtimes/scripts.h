// Puts an interpreter's frames and lines among the native ones.
#ifndef FG_TOOL_RUNTIMES_SCRIPTS_H
#define FG_TOOL_RUNTIMES_SCRIPTS_H

#include "tool/runtimes/runtime.h"

// For a helper at the first instruction of the interpreter's loop. The frames above `floor` belong
// to this call of it.
void fg_scripts_enter(const fg_interpreter *interpreter, Addr state, Addr floor);

// For a helper: `frame` is about to run the bytecode at `position`. Nothing happens if it is not
// the interpreter's top frame, or if the code that is running is not the loop's.
void fg_scripts_follow(Addr frame, Addr position);

// For a helper, after fg_scripts_enter: a frame is resumed, and may end without running anything.
void fg_scripts_resume(Addr frame, const fg_script_place *place);

// Emits fg_scripts_follow, for when the frame or the line is another than last time.
void fg_scripts_watch(IRSB *ir, IRExpr *frame, IRExpr *position);

// Makes the next such check fail. Another thread may run, or the stack may have been moved.
void fg_scripts_forget_watch(void);

fg_function_id fg_scripts_function(const fg_chars *name, const fg_chars *path, uint32_t line);

// Adds to the fact that says which runtimes were followed.
void fg_scripts_name_runtime(fg_profile *profile, const char *runtime);

#endif
