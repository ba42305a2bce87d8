// Gives the costs of stretches to source lines, and those of inlined code to the inlined frames.
#ifndef FG_SYMBOLIZE_OWN_COSTS_H
#define FG_SYMBOLIZE_OWN_COSTS_H

#include "symbolize/naming.h"

// `rows` gives the new context for each of `old`'s, and those have their values already.
void fg_own_costs_place(fg_naming *naming, const fg_profile *old, const fg_context_id *rows);

#endif
