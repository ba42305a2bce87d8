// Decides which frame of a stack answers for its cost: the user's own, where there is one.
#ifndef FG_ANALYZE_REPORT_OWNER_H
#define FG_ANALYZE_REPORT_OWNER_H

#include "profile/profile.h"

// How close a function is to the person who reads the report.
typedef enum {
    FG_STANDING_NONE,    // allocators and frames without code
    FG_STANDING_RUNTIME, // libc, the standard library, the kernel
    FG_STANDING_LIBRARY, // other libraries, and installed programs
    FG_STANDING_USER
} fg_standing;

// A new array, by function.
fg_standing *fg_owner_standings(const fg_symbols *symbols);

// A new array, by context: the innermost of the frames on its stack that stand highest.
fg_context_id *fg_owner_of_contexts(const fg_profile *profile, const fg_standing *standings);

#endif
