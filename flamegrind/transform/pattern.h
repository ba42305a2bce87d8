// Picks functions by name. A whole name can be given in full or in any of the short forms of
// profile/names.h, which are what reports and graphs print.
#ifndef FG_TRANSFORM_PATTERN_H
#define FG_TRANSFORM_PATTERN_H

#include "base/hosted/messages.h"
#include "profile/symbols.h"

// These set `matches[function]` for each function that matches, and return whether any did.

// `name` is a whole name. Unless a function has exactly that name, it is a glob.
bool fg_pattern_mark_named(const char *name, const fg_symbols *symbols, bool *matches);

// `pattern` matches as above. It is also searched for in each full name, with and without the
// folded suffix: as plain text if it is a name, since those are full of ( [ + and *, and otherwise
// as an extended regular expression. An invalid one that matches nothing is an error.
bool fg_pattern_mark(const char *pattern, const fg_symbols *symbols, bool *matches,
                     fg_messages *messages);

#endif
