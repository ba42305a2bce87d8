// Valgrind's own options that would seem to work, and have no effect under this tool.
#ifndef FG_TOOL_CORE_OPTIONS_H
#define FG_TOOL_CORE_OPTIONS_H

#include "tool/hooks.h"

extern const fg_hooks fg_core_options_hooks;

// Whether --enable-debuginfod, which newer Valgrinds have, leaves it on.
bool fg_core_options_allow_debuginfod(void);

#endif
