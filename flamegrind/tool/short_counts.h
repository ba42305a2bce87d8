// Finishes a blocking write or receive that a wake has cut short, since the program has had no
// signal and need not expect that.
#ifndef FG_TOOL_SHORT_COUNTS_H
#define FG_TOOL_SHORT_COUNTS_H

#include "tool/compat.h"

// Before the first wake.
void fg_short_counts_start(void);

// For a call that has given `result`, with its registers as they were before. Either sets them for
// the rest and returns true, or gives the program the result of the whole.
bool fg_short_counts_go_on(Word number, VexGuestArchState *guest, Word result, bool was_woken);

// For when a signal of the program's has come instead. If a call was being finished, it now returns
// what had been done, and `more`.
void fg_short_counts_end(ThreadId tid, Word more);

#endif
