// The accesses to a place's blocks by offset, where they all have one size.
#ifndef FG_QUERY_OFFSETS_H
#define FG_QUERY_OFFSETS_H

#include "query/groups.h"

// Appends a FG_DETAIL_ACCESSES for each field, and for each run of other bytes that were used
// alike. A field has the counts of its busiest byte. Appends nothing if the blocks differ in size.
// `is_brief` asks that an array or text only be cut where reading or writing starts or ends.
void fg_offsets_of_group(const fg_groups *groups, uint32_t group, bool is_brief, fg_details *rows);

#endif
