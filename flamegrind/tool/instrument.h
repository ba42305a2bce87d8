// Adds the counting and the tracking of calls to each block that Valgrind translates.
#ifndef FG_TOOL_INSTRUMENT_H
#define FG_TOOL_INSTRUMENT_H

#include "tool/compat.h"

IRSB *fg_instrument_block(VgCallbackClosure *closure, IRSB *in, const VexGuestLayout *layout,
                          const VexGuestExtents *extents, const VexArchInfo *host,
                          IRType guest_word, IRType host_word);

#endif
