// Reads the format of docs/profile-format.md.
#ifndef FG_ANALYZE_READ_PROFILE_H
#define FG_ANALYZE_READ_PROFILE_H

#include "analyze/line_reader.h"
#include "profile/profile.h"

// The profile starts empty. Its symbols need not.
bool fg_read_profile(fg_line_reader *lines, fg_profile *profile);

#endif
