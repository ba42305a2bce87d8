// What `run` makes of a finished run: one page of all its processes, and a summary.
#ifndef FG_CLI_RUN_PAGE_H
#define FG_CLI_RUN_PAGE_H

#include "run/run_status.h"

typedef struct {
    const char *path; // NULL puts it beside the first process's profile
    bool without_source, is_quiet;
} fg_run_page;

// The run has at least one profile. It prints its own errors.
bool fg_run_page_write(const fg_run_status *status, const fg_run_page *page);

#endif
