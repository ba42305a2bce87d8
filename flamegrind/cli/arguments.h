// Parses a command's arguments by its tables.
#ifndef FG_CLI_ARGUMENTS_H
#define FG_CLI_ARGUMENTS_H

#include "cli/command.h"

typedef enum {
    FG_ARGUMENTS_PARSED,
    FG_ARGUMENTS_ASK_FOR_HELP,
    FG_ARGUMENTS_REFUSED
} fg_arguments_result;

// `arguments` ends with NULL. It prints why it refuses. Release the invocation in every case.
fg_arguments_result fg_arguments_parse(const fg_command *command, char *const *arguments,
                                       fg_invocation *invocation);
void fg_arguments_release(const fg_command *command, fg_invocation *invocation);

#endif
