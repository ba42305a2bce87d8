// Finds a hot spot that `rep` instructions make look dearer than it is: each of their turns counts
// as an instruction, and a processor does up to 32 in a cycle.
#ifndef FG_QUERY_REPEATS_H
#define FG_QUERY_REPEATS_H

#include "query/groups.h"

// Appends a sentence about the first such of the highest hot spots, as raw bytes. False if there is
// none, or if the profile has an estimate of time already.
bool fg_repeats_advise(const fg_groups *spots, fg_chars *out);

#endif
