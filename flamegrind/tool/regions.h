// Decides which threads are counted: the switches that requests set, and what threads and
// processes take over from a region.
#ifndef FG_TOOL_REGIONS_H
#define FG_TOOL_REGIONS_H

#include "tool/hooks.h"

extern const fg_hooks fg_regions_hooks;

// These three may discard translations, which Valgrind must be allowing, as in a client request.
void fg_regions_set_counting(bool is_on); // on every thread, whatever the switches were
void fg_regions_set_instrumentation(bool is_on);
void fg_regions_toggle_collection(ThreadId tid);

// Passes on to the next program whether it starts inside a region.
void fg_regions_before_exec(ThreadId tid);

#endif
