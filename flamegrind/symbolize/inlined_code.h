// Tells the tool which code of a function is inlined, so that it knows what to count by stack.
#ifndef FG_SYMBOLIZE_INLINED_CODE_H
#define FG_SYMBOLIZE_INLINED_CODE_H

#include "profile/protocol.h"
#include "symbolize/debug_info.h"

typedef struct {
    const char *const *items;
    size_t count;
} fg_patterns;

// Appends the rows of the answer to FG_ASK_INLINING. The object must have debug info.
void fg_inlined_code_find(fg_debug_info *info, uint64_t start, uint64_t end, fg_patterns patterns,
                          fg_chars *answer);

#endif
