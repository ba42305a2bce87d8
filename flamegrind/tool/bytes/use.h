// Counts the bytes of heap blocks that the program reads, writes and never touches.
#ifndef FG_TOOL_USE_H
#define FG_TOOL_USE_H

#include "tool/compat.h"
#include "track/export.h"

// A block that has just got its range in the shadow. `former` is the one that it resizes, or NULL.
void fg_use_begin(const fg_block *block, const fg_block *former);
void fg_use_end(const fg_block *block);

// Any range, whether or not it has blocks.
typedef struct {
    Addr address;
    UWord kind;
} fg_access;

static inline UWord fg_access_kind(UWord size, bool is_write)
{
    return size << 1 | is_write;
}

// Accesses by the running thread. They do not count while it is in an allocator.
void fg_use_count(const fg_access *accesses, size_t count);
void fg_use_access(Addr address, UWord size, UWord is_write);

// `is_followed` says which of the heap's blocks have begun and not ended.
void fg_use_measure(fg_export_extras *extras, bool (*is_followed)(fg_block_id));
void fg_use_reset(void);

#endif
