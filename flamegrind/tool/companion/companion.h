// The tool's side of its companion: a process that reads debug info, and names and writes the
// profiles. Each process of a run has its own. Without one, the run goes on from symbols alone.
#ifndef FG_TOOL_COMPANION_H
#define FG_TOOL_COMPANION_H

#include "profile/profile.h"
#include "profile/protocol.h"
#include "profile/run_files.h"
#include "tool/hooks.h"

extern const fg_hooks fg_companion_hooks;

// Starts one, unless the program that this process was before has left its own.
void fg_companion_start(const fg_image *image);

void fg_companion_after_system_call(void);

// Says that an image begins. Returns the path of its profile, or NULL without a companion.
const char *fg_companion_begin(const char *pattern);

// Sends a question that has no texts, files or answer. False without a companion.
bool fg_companion_tell(fg_question question);

// For tool/remote_control.h. The second is false if no action waits.
void fg_companion_give_bell(Int bell);
bool fg_companion_take_action(fg_chars *action);

// Why there is no companion, as the end of a sentence; or NULL if there is one.
const char *fg_companion_absence(void);

typedef FG_ARRAY(fg_inlined_range) fg_inlined_ranges;

// Finds where inlined code lies in a part of an object. False if there is no debug info to say.
bool fg_companion_find_inlining(const fg_symbols *symbols, fg_object_id object, uint64_t start,
                                uint64_t end, fg_inlined_ranges *ranges);

// Hands over a profile to be named and written. `output` is the path opened, if only this process
// can open it, or else -1. The profile may be released before fg_companion_await.
bool fg_companion_hand_over(const fg_profile *profile, fg_question question, Int output);

// Gives the notes of profile/deliver.h. False if the companion did not do its work.
bool fg_companion_await(fg_chars *notes);

// Returns once the companion has ended.
void fg_companion_dismiss(void);

#endif
