// --time-model: runs each block's instructions on a model of a processor, one for each thread.
#ifndef FG_TOOL_TIME_MODEL_H
#define FG_TOOL_TIME_MODEL_H

#include "tool/options.h"

extern const fg_hooks fg_time_model_hooks;

bool fg_time_model_is_on(void);

// As fg_simulate_statement.
void fg_time_model_statement(IRSB *out, const IRSB *in, Int index, fg_place place);

// Runs the instructions so far, because the context is about to change in mid-block.
void fg_time_model_catch_up(IRSB *out);

#endif
