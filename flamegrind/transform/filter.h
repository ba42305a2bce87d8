// The filters that every command shares. They turn a profile into a profile with the same metrics.
//
// - A hidden frame's cost goes to its caller, at the line of the call. Its `calls` are dropped.
// - Costs by line are not recorded by stack. A function that keeps only some of its stacks loses
//   its rows of `lines`, and the fact "partial-lines" then says for how many functions that is so.
// - The timeline keeps the holdings that pass. A point's `live` remains the whole process's.
// - The fact "filters" spells the filters as options, for views to show.
#ifndef FG_TRANSFORM_FILTER_H
#define FG_TRANSFORM_FILTER_H

#include "base/hosted/messages.h"
#include "profile/profile.h"

typedef FG_ARRAY(const char *) fg_texts;

// In the order of --frames. Each command decides what `auto` is; to the filter it is all.
typedef enum { FG_FRAMES_AUTO, FG_FRAMES_ALL, FG_FRAMES_MIXED, FG_FRAMES_SCRIPT } fg_frames_shown;

// The lists hold patterns, as in transform/pattern.h. All zeros changes nothing.
typedef struct {
    fg_texts include;        // keep only stacks with a matching frame
    fg_texts exclude;        // drop stacks with a matching frame
    fg_texts focus;          // as include, and start each stack at its outermost match
    fg_texts hide;           // take matching frames out of their stacks
    bool types;              // first put the allocated type on top of each heap stack
    int frames;              // an fg_frames_shown: which native frames stay among a script's
    bool no_inline;          // take inlined frames out
    bool collapse_recursion; // a call to a function that is on the stack returns to its frame
    bool lines;              // split callers by the line of the call: "main (demo.c:12)"
} fg_filter;

// Filters, in place, profiles that share their symbols. It warns of a pattern that matches in none
// of them, and fails if a pattern is invalid or none of them has a stack left.
bool fg_filter_apply(const fg_filter *filter, fg_profile *const *profiles, size_t count,
                     fg_messages *messages);

#endif
