// With --language=auto, gives the runtimes of other languages the flags that name their code.
#ifndef FG_RUN_LANGUAGES_H
#define FG_RUN_LANGUAGES_H

#include "transform/filter.h"

// Appends the options and the command to `words`, with any flags. It may also change
// this process's environment.
void fg_languages_add_command(const fg_texts *command, const fg_texts *tool_options,
                              fg_texts *words);

#endif
