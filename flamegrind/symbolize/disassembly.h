// Reads the code that a profile's stretches refer to from its objects, if they are still the same.
// The profile must have been read with its addresses.
#ifndef FG_SYMBOLIZE_DISASSEMBLY_H
#define FG_SYMBOLIZE_DISASSEMBLY_H

#include "base/hosted/messages.h"
#include "profile/listing.h"
#include "symbolize/debug_info.h"

// Adds the listing of a function: all of each symbol of which a part ran, or without symbols, the
// code from the first instruction that ran to the last.
bool fg_disassembly_list(fg_debug_library *library, fg_profile *profile, fg_function_id function,
                         fg_listings *listings, fg_messages *messages);

// A new array with FG_STRETCH_INSTRUCTIONS places for each stretch. It warns of each object that
// has changed, and gives its instructions no function.
fg_instruction_source *fg_disassembly_sources(fg_debug_library *library, fg_profile *profile,
                                              fg_messages *messages);

#endif
