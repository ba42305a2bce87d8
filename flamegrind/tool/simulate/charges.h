// Gathers what the time model charges each instruction in each context, and hands it to the tracker
// as nanoseconds.
#ifndef FG_TOOL_CHARGES_H
#define FG_TOOL_CHARGES_H

#include "track/simulate/timed_code.h"

void fg_charges_init(void);

// Sets the code's context and charges.
void fg_charges_find(fg_timed_code *code, fg_node *context);

static inline fg_core_charge *fg_charges_of(fg_timed_code *code, fg_node *context)
{
    if (code->context != context)
        fg_charges_find(code, context);
    return code->charges;
}

void fg_charges_flush(void);

#endif
