// Names a profile: turns the addresses that the tool recorded into functions, inlined frames and
// lines. Objects that have been named before stay as they are, so it can be done again when more
// debug files are at hand.
#ifndef FG_SYMBOLIZE_SYMBOLIZE_H
#define FG_SYMBOLIZE_SYMBOLIZE_H

#include "profile/profile.h"
#include "symbolize/debug_info.h"

typedef struct {
    fg_debug_library *library;
    bool inlines, demangles;
    bool is_later; // than the run, which did not have the debug info that is found now
} fg_symbolize_options;

typedef struct {
    size_t named; // objects that have got lines
    size_t left;  // and those that still have none
} fg_symbolize_result;

// The profile must have been read with its addresses, and have its symbols to itself. Both are
// replaced.
fg_symbolize_result fg_symbolize_profile(fg_profile *profile, const fg_symbolize_options *options);

#endif
