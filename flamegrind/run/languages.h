// With --language=auto, gives the runtimes of other languages the flags that name their code.
#ifndef FG_RUN_LANGUAGES_H
#define FG_RUN_LANGUAGES_H

#include "run/status.h"
#include "transform/filter.h"

#include <time.h>

// Appends the options and the command to `words`, with any flags. It may also change
// this process's environment.
void fg_languages_add_command(const fg_texts *command, const fg_texts *tool_options,
                              fg_texts *words);

// The tool removes its own process's perf map. This is for those of a process that was killed, or
// that passed the flags on to a program that is not traced.
void fg_languages_remove_maps(const fg_texts *tool_options, const fg_status *status, time_t start);

#endif
