// The symbols of code that Valgrind does not keep: those without a size, as in hand-written
// assembly, and all those of an object that it cannot read. All zeros is an empty set.
#ifndef FG_TOOL_EXTRA_SYMBOLS_H
#define FG_TOOL_EXTRA_SYMBOLS_H

#include "base/strings.h"
#include "tool/compat.h"
#include "track/heap/ranges.h"

typedef struct {
    Addr address;
    SizeT size; // 0: it reaches to the next thing that is known
    fg_string_id name;
} fg_extra_symbol;

typedef struct {
    FG_ARRAY(fg_extra_symbol) rows;
    fg_ids order; // by address
    fg_strings names;
} fg_extra_symbols;

void fg_extra_symbols_add(fg_extra_symbols *extras, Addr address, SizeT size, const char *name);

// Narrows `range` to the extra that holds `address` and returns its names, with NULL after the
// last; or else to the space between extras, and returns NULL. The next call overwrites the list.
const char **fg_extra_symbols_find(fg_extra_symbols *extras, Addr address, fg_range *range);

void fg_extra_symbols_release(fg_extra_symbols *extras);

#endif
