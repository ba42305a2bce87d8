// Runs a program under the tool, shows its progress, and presents the results.
#ifndef FG_RUN_SUPERVISE_H
#define FG_RUN_SUPERVISE_H

#include "run/results.h"
#include "transform/filter.h"

typedef struct {
    fg_results_options results;
    bool without_progress;
} fg_supervise_options;

// Ends as the program did: dies of its signal, or else returns its exit status. After an error of
// its own, which it prints, it returns FG_EXIT_ERROR.
int fg_supervise_run(const fg_texts *command, const fg_texts *tool_options,
                     const fg_supervise_options *options);

#endif
