// Writes --help from the commands' tables.
#ifndef FG_CLI_HELP_H
#define FG_CLI_HELP_H

#include "cli/command.h"

void fg_help_overview(const fg_command *const *commands, size_t count, fg_chars *out);
void fg_help_command(const fg_command *command, fg_chars *out);

#endif
