// How the parts of the tool hear of what concerns them all. main.c registers each part, so that the
// code which raises an event need not know who listens.
#ifndef FG_TOOL_HOOKS_H
#define FG_TOOL_HOOKS_H

#include "tool/compat.h"
#include "track/export.h"

// Any member may be NULL.
typedef struct {
    const struct fg_option *options;
    fg_metric_set (*metrics)(void); // those that its options ask for
    void (*start)(void);            // once the tracker exists, and before the program starts

    // Counts, for the parts that hold some.
    void (*flush)(void); // hand them to the tracker, or to a part that is registered later
    void (*reset)(void); // after a flush: forget whatever else it keeps of the past
    void (*measure)(fg_export_extras *extras); // while registers and stacks are still there
    void (*complete)(fg_profile *profile);     // add facts and warnings

    void (*before_fork)(void);
    void (*in_parent)(void);        // not called if the fork fails
    void (*in_child)(ThreadId tid); // before the reset that follows; only `tid` is left

    void (*forget_code)(void);        // some has been unmapped
    void (*interrupt)(ThreadId tid);  // a signal handler is about to run
    void (*end_thread)(ThreadId tid); // by itself or with the process
    void (*begin_timeslice)(ThreadId tid);
    void (*stop_running)(void); // just before the next, while the thread still counts as running
    void (*end_timeslice)(ULong blocks);                      // how many Valgrind has run
    void (*system_call)(UInt number, const UWord *arguments); // is about to be made
    // It has no stack yet. The first thread has the parent 0.
    void (*create_thread)(ThreadId parent, ThreadId tid, fg_thread *thread);
    // The instruction ran, in a segment that a fault then cut short.
    void (*make_up)(fg_node *context, fg_place place, Addr instruction);
} fg_hooks;

enum { FG_MOST_PARTS = 48 };

// In order of registration, which is the order of their calls. NULL follows the last.
extern const fg_hooks *fg_hooks_registered[FG_MOST_PARTS + 1];

void fg_hooks_register(const fg_hooks *hooks);

#define FG_HOOKS_CALL(event, ...)                                                                  \
    for (const fg_hooks **part_ = fg_hooks_registered; *part_; part_++)                            \
    (*part_)->event ? (*part_)->event(__VA_ARGS__) : (void)0

// All the metrics that the options ask for.
fg_metric_set fg_hooks_metrics(void);

#endif
