// Applies --suppressions to the profiles that a command has read.
#ifndef FG_CLI_SUPPRESSION_FILES_H
#define FG_CLI_SUPPRESSION_FILES_H

#include "cli/command.h"

// It prints its own errors, and with --list-unused the entries that match in none of the profiles.
bool fg_suppression_files_apply(const fg_input_options *options, fg_profile *const *profiles,
                                size_t count);

#endif
