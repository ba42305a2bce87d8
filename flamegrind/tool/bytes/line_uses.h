// For each cache line, a list of uses: which of its bytes one instruction read, or wrote, on one
// stack and in one phase of a thread.
#ifndef FG_TOOL_LINE_USES_H
#define FG_TOOL_LINE_USES_H

#include "tool/bytes/phases.h"

enum { FG_CACHE_LINE = 64 };

typedef struct {
    fg_phase_id phase;
    fg_context_id context;
    uint32_t site; // twice the instruction's segment, plus 1 for its writes
} fg_line_user;

typedef struct {
    uint64_t bytes, repeated; // a bit for each that it has come to once, and more than once
    uint64_t count;
    uint32_t next; // in its line, or among the free ones
    uint32_t user;
} fg_line_use;

// By the running thread. The allocator's own accesses are passed over.
void fg_line_uses_add(Addr address, UWord size, uint32_t site);

// Both give NULL after the last.
fg_line_use *fg_line_uses_first(Addr line);
fg_line_use *fg_line_uses_next(const fg_line_use *use);

fg_line_user fg_line_uses_user(const fg_line_use *use);

// Takes those bytes out of the line's uses, and drops the ones that are left with none.
void fg_line_uses_forget(Addr line, uint64_t bytes);

// `bytes` are those of the line that lie in the range.
typedef void fg_line_visitor(Addr line, uint64_t bytes);

// Each visits the lines that have uses.
void fg_line_uses_visit(Addr address, size_t size, fg_line_visitor *visit);
void fg_line_uses_visit_all(fg_line_visitor *visit);

#endif
