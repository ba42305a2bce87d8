// Finds the type of each heap stack's blocks. docs/bytes.md gives the rules.
#ifndef FG_SYMBOLIZE_TYPES_H
#define FG_SYMBOLIZE_TYPES_H

#include "symbolize/naming.h"

// Gives the new profile the old one's details, and types for the stacks that have none. They still
// have the old contexts.
void fg_types_find(fg_naming *naming, const fg_profile *old);

#endif
