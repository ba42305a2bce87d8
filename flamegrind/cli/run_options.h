// The options of the tool and of Valgrind that `run` knows by name, for its help and suggestions.
#ifndef FG_CLI_RUN_OPTIONS_H
#define FG_CLI_RUN_OPTIONS_H

#include "cli/command.h"

extern const fg_command_option fg_run_tool_options[];
extern const fg_option_group fg_run_option_groups[];

#endif
