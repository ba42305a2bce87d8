// Writes one metric of a profile as canonical folded text: equal stacks summed, no zero lines,
// and the lines sorted bytewise.
#ifndef FG_PROFILE_FOLDED_H
#define FG_PROFILE_FOLDED_H

#include "base/output.h"
#include "profile/profile.h"

#define FG_FOLDED_NO_LIMIT UINT64_MAX

// To stay within `limit` bytes, the narrowest stacks merge into a [narrow] leaf of their parent.
// Returns how many did.
size_t fg_folded_write(const fg_profile *profile, const fg_metric *metric, uint64_t limit,
                       fg_output *output);

#endif
