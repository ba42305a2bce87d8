// Parses a command's arguments by its tables.
#ifndef FG_CLI_OPTIONS_H
#define FG_CLI_OPTIONS_H

#include "cli/command.h"

typedef enum { FG_OPTIONS_PARSED, FG_OPTIONS_ASK_FOR_HELP, FG_OPTIONS_REFUSED } fg_options_result;

// `arguments` ends with NULL. It prints why it refuses. Release the invocation in every case.
fg_options_result fg_options_parse(const fg_command *command, char *const *arguments,
                                   fg_invocation *invocation);
void fg_options_release(const fg_command *command, fg_invocation *invocation);

#endif
