// Asks the kernel for huge pages. Translations and the tool's tables are large and are read all
// over, so with small pages much of their cost is in misses of the processor's TLB.
#ifndef FG_TOOL_HUGE_PAGES_H
#define FG_TOOL_HUGE_PAGES_H

#include "tool/compat.h"

// For the huge pages that fit inside a range. It is only advice, so it cannot fail.
void fg_huge_pages_prefer(Addr start, SizeT size);

// To be called for each translation. Once there are many, prefers them for all of Valgrind's
// memory.
void fg_huge_pages_note_translation(void);

#endif
