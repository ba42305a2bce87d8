// Chooses the functions whose instructions a command shows, and has them disassembled.
#ifndef FG_RUN_LISTINGS_H
#define FG_RUN_LISTINGS_H

#include "base/hosted/messages.h"
#include "profile/listing.h"

// Whether the profile has costs by instruction. If not, the error says why that may be.
bool fg_listings_are_possible(const fg_profile *profile, fg_messages *messages);

// The `top` dearest functions that match, or all for 0. Returns how many more there are.
size_t fg_listings_make(fg_profile *profile, const char *pattern, size_t top, fg_listings *listings,
                        fg_messages *messages);

// The functions that ran most. With `only_worthwhile`, they are those of the user's own
// objects that ran long enough to tune, so a short run and an installed program start no objdump.
// It says what had to be left out.
fg_listings fg_listings_of_hottest(fg_profile *profile, bool only_worthwhile);

#endif
