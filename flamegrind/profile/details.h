// What a profile knows about a heap stack besides its metrics: the type of its blocks, and how
// their bytes were used.
#ifndef FG_PROFILE_DETAILS_H
#define FG_PROFILE_DETAILS_H

#include "profile/tree.h"

typedef enum {
    FG_DETAIL_TYPE,     // `name`, which is 0 if it cannot be told
    FG_DETAIL_FIELD,    // the member `name` of that type lies at `offset` and has `size` bytes
    FG_DETAIL_ACCESSES, // each of those bytes had `reads` and `writes`, over all blocks
    FG_DETAIL_SHARING,  // `thread` used them in a falsely shared `line`: see below
    FG_DETAIL_KINDS
} fg_detail_kind;

extern const char *const fg_detail_kind_names[FG_DETAIL_KINDS];

// Shared bytes are in a block of `context`, or else in the variable `name`, or else `offset` is
// from the start of the line. A `line` of 0 stands for many that were each shared lightly.
typedef struct {
    fg_context_id context;
    fg_detail_kind kind;
    fg_string_id name;
    uint32_t thread;
    uint64_t offset, size, reads, writes, line;
} fg_detail;

typedef FG_ARRAY(fg_detail) fg_details;

// False sharing is only recorded if it could move lines between two threads this many times.
enum { FG_LEAST_SHARING = 32 };

#define FG_UNKNOWN_TYPE "[unknown type]"

// Appends those whose context has a new one in `rows`, and those that have no context.
void fg_details_move(fg_details *to, const fg_detail *from, size_t count,
                     const fg_context_id *rows);

// The same in place.
void fg_details_renumber(fg_details *details, const fg_context_id *rows);

// A new array of the type's name by context. It is 0 where stacks of different types were merged.
fg_string_id *fg_details_types(const fg_details *details, size_t context_count);

#endif
