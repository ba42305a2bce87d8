// Memcheck's options for leaks: suppressions, and which leaks give the status of --error-exitcode.
#ifndef FG_TOOL_LEAK_ERRORS_H
#define FG_TOOL_LEAK_ERRORS_H

#include "tool/options.h"

extern const fg_hooks fg_leak_errors_hooks;

fg_option_parser fg_leak_errors_parse_check; // --leak-check, to a bool

// Whether the totals of leaks are only known once the profile has been named.
bool fg_leak_errors_has_suppressions(void);

// Takes the totals from a finished profile's notes, and prints what depends on them.
void fg_leak_errors_hear(const fg_chars *notes, bool is_exit);

#endif
