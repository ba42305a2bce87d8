// Picks functions by what the user typed. viewer/search_pattern.js does the same for a search.
#ifndef FG_TRANSFORM_PATTERN_H
#define FG_TRANSFORM_PATTERN_H

#include "base/hosted/messages.h"
#include "profile/symbols.h"

// These set `matches[function]` for each row that matches, and return whether any did.

// The functions that profile/match.h finds, whether they are called or inlined. With obj:GLOB,
// src:GLOB and pushed:GLOB: those of an object or a source file, and frames that were pushed.
bool fg_pattern_mark_named(const char *name, const fg_symbols *symbols, bool *matches);

// The same, if `pattern` names any. Otherwise it is an extended regular expression, which is
// searched for in each full name, with and without the folded suffix. An invalid one is an error.
bool fg_pattern_mark(const char *pattern, const fg_symbols *symbols, bool *matches,
                     fg_messages *messages);

#endif
