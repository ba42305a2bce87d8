// Gets debug files from the servers that DEBUGINFOD_URLS names.
#ifndef FG_SYMBOLIZE_DEBUGINFOD_H
#define FG_SYMBOLIZE_DEBUGINFOD_H

#include "base/array.h"

// Sets `path` to the file in the user's cache. On failure `problem` may say why none was asked for.
bool fg_debuginfod_fetch(const char *build_id, fg_chars *path, fg_chars *problem);

#endif
