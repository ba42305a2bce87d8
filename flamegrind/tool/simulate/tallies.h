// Counts the events that are only known at run time, such as misses, by context and place.
#ifndef FG_TOOL_TALLIES_H
#define FG_TOOL_TALLIES_H

#include "track/costs/costs.h"

// A place, as a number of up to 24 bits that generated code can hand to a helper.
typedef uint32_t fg_tally_site;

fg_tally_site fg_tallies_site(fg_place place);

// Counts one event.
void fg_tallies_add(fg_node *context, fg_tally_site site, fg_known_metric metric);

// Hands the events counted so far to the tracker.
void fg_tallies_flush(void);

#endif
