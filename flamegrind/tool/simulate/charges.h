// Gathers what the time model charges each instruction in each context, and hands it to the tracker
// as nanoseconds.
#ifndef FG_TOOL_CHARGES_H
#define FG_TOOL_CHARGES_H

#include "track/costs/costs.h"
#include "track/simulate/core.h"

// Instructions that the model runs in one go. It outlives its translations.
typedef struct {
    const fg_node *context;  // that it last ran in, or NULL
    fg_core_charge *charges; // by instruction, for that context
    uintptr_t last_address;
    uint32_t id, count;
    fg_place *places;
    fg_core_instruction instructions[];
} fg_timed_code;

// Sets the code's context and charges.
void fg_charges_find(fg_timed_code *code, fg_node *context);

void fg_charges_flush(void);

#endif
