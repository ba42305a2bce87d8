// Gives a profile the names of a script's functions, and of the runtime that they came from.
#ifndef FG_TOOL_RUNTIMES_SCRIPT_NAMES_H
#define FG_TOOL_RUNTIMES_SCRIPT_NAMES_H

#include "profile/profile.h"

fg_file_id fg_script_names_file(const fg_chars *path);

// Appends what stands for the name of a function that has none.
void fg_script_names_anonymous(fg_chars *name, uint32_t line);

fg_function_id fg_script_names_function(const fg_chars *name, const fg_chars *path, uint32_t line);

// Adds to the fact that says which runtimes were followed.
void fg_script_names_runtime(fg_profile *profile, const char *runtime);

#endif
