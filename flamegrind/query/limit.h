// A limit on a metric: [METRIC[@FUNCTION]=]AMOUNT, or for --no-new only METRIC[@FUNCTION].
#ifndef FG_QUERY_LIMIT_H
#define FG_QUERY_LIMIT_H

#include "base/hosted/messages.h"
#include "profile/profile.h"

typedef enum { FG_LIMIT_GROWTH, FG_LIMIT_MOST, FG_LIMIT_NO_NEW, FG_LIMIT_KINDS } fg_limit_kind;

typedef struct {
    fg_limit_kind kind;
    const char *option;        // that gave it, without the dashes
    fg_chars label;            // what tables call it
    const char *text;          // as it was typed
    fg_chars metric, function; // `items` is NULL for a part that was left out
    uint64_t digits;           // the number, times 10^decimals
    unsigned decimals;
    bool is_relative;  // it ends in %
    unsigned power;    // 1 for K, 2 for M and so on
    bool counts_bytes; // it ends in B
} fg_limit;

// Release the limit whether or not it can be parsed.
bool fg_limit_parse(fg_limit *limit, fg_limit_kind kind, const char *text, fg_messages *messages);
void fg_limit_release(fg_limit *limit);

// The most by which a stored value may grow from `before`, rounded down.
uint64_t fg_limit_allowance(const fg_limit *limit, uint64_t before, unsigned decimals,
                            bool is_bytes);

// A new array, by context, of whether the limit covers it. NULL if no function matches.
bool *fg_limit_scope(const fg_limit *limit, const fg_profile *profile);

// Zeroes what ran inside allocators, in the metrics that are not the heap's. Costs by line are left
// as they are. Returns whether there was an allocator.
bool fg_limit_drop_allocator(fg_profile *profile);

#endif
