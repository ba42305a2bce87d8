// What `run` makes of a finished run: one page of all its processes, and a summary.
#ifndef FG_RUN_RESULTS_H
#define FG_RUN_RESULTS_H

#include "run/status.h"
#include "transform/filter.h"

typedef struct {
    const char *path; // NULL puts it beside the first process's profile
    bool without_source, is_quiet;
    fg_texts own; // the globs of --own
} fg_results_options;

// The run has at least one profile. It prints its own errors.
bool fg_results_present(const fg_status *status, const fg_results_options *page);

#endif
