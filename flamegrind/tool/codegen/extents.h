// Which blocks were made from which of the guest's bytes, so that they can be discarded with them.
#ifndef FG_TOOL_CODEGEN_EXTENTS_H
#define FG_TOOL_CODEGEN_EXTENTS_H

#include "tool/compat.h"

void fg_extents_add(Addr block, const VexGuestExtents *extents);

// Calls `discard` for every block that was made from any of these bytes. It may also be called for
// one whose earlier translation was.
void fg_extents_remove(Addr start, ULong size, void (*discard)(Addr block));

void fg_extents_clear(void);

#endif
