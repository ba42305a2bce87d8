// Starts other programs.
#ifndef FG_RUN_PROCESS_H
#define FG_RUN_PROCESS_H

#include "base/array.h"

// Runs a helper with no input, and collects its output and errors. `words` ends with NULL.
// Returns whether it ran and exited with 0.
bool fg_process_capture(const char *const *words, fg_chars *output);

// Called about four times a second while the program runs, and once with `is_pausing` before this
// process stops, the terminal changes size or the wait ends.
typedef void fg_process_tick(void *data, bool is_pausing);

// Runs a program as if in this one's place: it gets our files, and the signals that others send us.
// Returns its wait status, or -1 after printing why it did not start.
int fg_process_run(const char *const *words, int *pid, fg_process_tick *tick, void *data);

// Ends as the program did: dies of its signal, or else returns its exit status.
int fg_process_imitate(int wait_status);

#endif
