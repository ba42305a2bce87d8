// The state that the steps of naming a profile share, and the names of its functions and locations.
// The named profile has new symbols, since a function's row is known by its name and file.
#ifndef FG_SYMBOLIZE_NAMING_H
#define FG_SYMBOLIZE_NAMING_H

#include "profile/profile.h"
#include "symbolize/frames.h"
#include "symbolize/symbolize.h"

// One of the profile's objects. Objects keep their ids.
typedef struct {
    fg_debug_info *info;  // NULL if it has been named before
    fg_frames frames;     // its `info` is NULL without debug info
    uint64_t unplaced;    // instructions in inlined code that were not counted by stack
    uint64_t blind_calls; // made without an address, by functions that have inlined code
    bool has_stretches;
} fg_named_object;

typedef struct {
    const fg_symbolize_options *options;
    const fg_symbols *old;
    fg_profile *profile;       // the new one
    fg_named_object *objects;  // by id
    fg_function_id *functions; // by old id; 0 until it is needed
    fg_map inlined_rows;       // by context and scope
    fg_ids path;
} fg_naming;

// The profile has new symbols, and is empty.
void fg_naming_init(fg_naming *naming, const fg_symbolize_options *options, const fg_symbols *old,
                    fg_profile *profile);
void fg_naming_release(fg_naming *naming);

// These three give the new id for an old one. A location is copied as it is.
fg_string_id fg_naming_string(fg_naming *naming, fg_string_id id);
fg_location_id fg_naming_location(fg_naming *naming, fg_location_id id);
fg_function_id fg_naming_function(fg_naming *naming, fg_function_id id);

// The same for code of that function at an offset. Code that had no symbol may be many functions.
fg_function_id fg_naming_function_at(fg_naming *naming, fg_function_id id, uint64_t offset);

// The innermost inlined call at an address, or 0.
fg_scope_id fg_naming_inlined_at(fg_naming *naming, fg_address address);

// The context for the inlined frames at `address`, on top of `context`. `scope` is the innermost.
fg_context_id fg_naming_enter(fg_naming *naming, fg_context_id context, fg_scope_id scope,
                              fg_address address);

#endif
