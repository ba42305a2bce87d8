// Names Lua's functions, which have none, after what their definitions assign them to.
#ifndef FG_TOOL_RUNTIMES_LUA_NAMES_H
#define FG_TOOL_RUNTIMES_LUA_NAMES_H

#include "profile/symbols.h"
#include "tool/compat.h"

// Must be asked about a chunk before the functions in it, which is the order that they run in.
fg_function_id fg_lua_names_function(Addr prototype);

#endif
