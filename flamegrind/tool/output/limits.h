// Warns of limits that were reached, and of a region that counted nothing.
#ifndef FG_TOOL_LIMITS_H
#define FG_TOOL_LIMITS_H

#include "tool/hooks.h"

extern const fg_hooks fg_limits_hooks;

#endif
