// The symbols of code that Valgrind does not keep: those without a size, as in hand-written
// assembly, and all those of an object that it cannot read. All zeros is an empty set.
#ifndef FG_TOOL_LABELS_H
#define FG_TOOL_LABELS_H

#include "base/strings.h"
#include "tool/compat.h"

typedef struct {
    Addr start, end;
} fg_range;

typedef struct {
    Addr address;
    SizeT size; // 0: it reaches to the next thing that is known
    fg_string_id name;
} fg_label;

typedef struct {
    FG_ARRAY(fg_label) rows;
    fg_ids order; // by address
    fg_strings names;
} fg_labels;

void fg_labels_add(fg_labels *labels, Addr address, SizeT size, const char *name);

// Narrows `range` to the label that holds `address` and returns its names, with NULL after the
// last; or else to the space between labels, and returns NULL. The next call overwrites the list.
const char **fg_labels_find(fg_labels *labels, Addr address, fg_range *range);

void fg_labels_release(fg_labels *labels);

#endif
