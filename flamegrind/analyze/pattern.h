// Picks functions by name. A pattern is an extended regular expression that is searched for in the
// name. Since C++ names are full of ( and *, it also matches as a glob for the whole name.
// A pattern such as [unknown] is only a glob.
#ifndef FG_ANALYZE_PATTERN_H
#define FG_ANALYZE_PATTERN_H

#include "analyze/messages.h"
#include "profile/symbols.h"

// Sets `matches[function]` for each function that matches, with or without its folded suffix, and
// returns whether any did. If none did and the expression is invalid, that is an error.
bool fg_pattern_mark(const char *pattern, const fg_symbols *symbols, bool *matches,
                     fg_messages *messages);

#endif
