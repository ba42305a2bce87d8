// A function's machine code, as it is read from its object. A profile has only the addresses.
#ifndef FG_PROFILE_LISTING_H
#define FG_PROFILE_LISTING_H

#include "profile/profile.h"

// Where control goes after an instruction.
typedef enum {
    FG_GOES_ON, // anything but a jump
    FG_GOES_TO_TARGET,
    FG_GOES_EITHER_WAY,
    FG_GOES_ANYWHERE,
} fg_control_flow;

// Where an instruction comes from.
typedef struct {
    fg_function_id function; // the innermost inlined one, or else the one that holds it
    fg_location line;
} fg_instruction_source;

typedef struct {
    uint64_t offset, target;
    fg_string_id text;
    fg_string_id inlined; // the inlined calls around it, from the outermost: "f > g"; or 0
    fg_instruction_source source;
    fg_control_flow flow;
} fg_listed_instruction;

typedef struct {
    fg_function_id function;
    FG_ARRAY(fg_listed_instruction) instructions; // in order of address
} fg_listing;

typedef FG_ARRAY(fg_listing) fg_listings;

static inline void fg_listings_release(fg_listings *listings)
{
    for (size_t i = 0; i < listings->count; i++)
        FG_RELEASE(&listings->items[i].instructions);
    FG_RELEASE(listings);
}

#endif
