// Reads the format of docs/profile-format.md.
#ifndef FG_READ_READ_PROFILE_H
#define FG_READ_READ_PROFILE_H

#include "profile/profile.h"
#include "read/line_reader.h"

// The profile starts empty. Its symbols need not.
bool fg_read_profile(fg_line_reader *lines, bool keeps_addresses, bool keeps_instructions,
                     fg_profile *profile);

#endif
