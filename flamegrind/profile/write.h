// Writes a profile in the format of docs/profile-format.md.
#ifndef FG_PROFILE_WRITE_H
#define FG_PROFILE_WRITE_H

#include "base/output.h"
#include "profile/profile.h"

#define FG_PROFILE_MAGIC "flamegrind profile "
enum { FG_PROFILE_VERSION = 1 };

void fg_write_profile(const fg_profile *profile, fg_output *output);

#endif
