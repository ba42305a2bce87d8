// Takes translation and dispatch over from Valgrind, by wrapping its functions at link time.
// Valgrind still decides when a block is translated, and when it is discarded.
#ifndef FG_TOOL_CODEGEN_TRANSLATE_H
#define FG_TOOL_CODEGEN_TRANSLATE_H

#include "tool/compat.h"

// Until this is called, the wrappers change nothing. With `keeps_optimiser`, the instrumentation
// sees the same IR as any other tool does.
void fg_translate_take_over(bool keeps_optimiser);

#endif
