// Two profiles aligned into one tree, with the values of both for every metric that they share.
#ifndef FG_QUERY_DIFF_H
#define FG_QUERY_DIFF_H

#include "base/hosted/messages.h"
#include "profile/profile.h"

enum { FG_IN_BEFORE = 1, FG_IN_AFTER = 2 };

// There is one context for each distinct stack of functions, and it has no call site.
typedef struct fg_diff {
    // The union of both trees, with the shared metrics and AFTER's values and facts. A context has
    // AFTER's function if it is in AFTER. The warnings are those of both, and of any mismatch.
    // There are no lines and no timeline. The fact `before-command` is BEFORE's command.
    fg_profile profile;
    FG_ARRAY(fg_column) before; // by metric: BEFORE's self values, with that metric's decimals
    uint8_t *sides;             // by context: FG_IN_BEFORE (removed), FG_IN_AFTER (new) or both
    bool *is_inlined;           // by context: on either side, so that its calls are not known
    bool is_normalized;
} fg_diff;

// The profiles must have been paired (transform/pairing.h), and may be released afterwards.
// `normalize` scales each metric of BEFORE to AFTER's total. On failure there is nothing to
// release.
bool fg_diff_align(fg_diff *diff, const fg_profile *before, const fg_profile *after, bool normalize,
                   fg_messages *messages);
void fg_diff_release(fg_diff *diff);

// One of `diff->profile`'s metrics with BEFORE's values, for fg_profile_totals and the like. The
// result borrows its column.
fg_metric fg_diff_before(const fg_diff *diff, const fg_metric *metric);

#endif
