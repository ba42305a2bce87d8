// Everything that is recorded about one process, and the life of its threads.
#ifndef FG_TRACK_TRACKER_H
#define FG_TRACK_TRACKER_H

#include "track/costs/costs.h"
#include "track/heap/heap.h"
#include "track/stack/fibers.h"

// A stack's base is put this far above its first stack pointer, since an entry function returns
// into code that pops a little more.
enum { FG_BASE_SLACK = 16 };

typedef struct {
    fg_stack *stack;      // the one it runs on
    fg_stack *home;       // the one it started on
    uintptr_t home_limit; // the lowest address that the home stack can grow to
    fg_function_id frame; // with separate threads, the frame that its stacks are rooted at
    bool is_included;     // it counts as if under a function that --collect-in names
    bool is_muted;
    fg_heap_latest latest;
} fg_thread;

typedef struct {
    uint32_t max_depth, max_contexts;
    unsigned call_size; // what a call pushes: a return address, or nothing
} fg_tracker_settings;

typedef struct {
    fg_tracker_settings settings;
    fg_symbols *symbols;
    fg_contexts contexts;
    fg_costs costs;
    fg_heap heap;
    fg_fibers fibers;
    bool has_run_fibers; // some code ran on a stack that no thread started on
    fg_function_id size_frames[FG_SIZE_CLASSES]; // zeros unless they are wanted
    uint64_t clock;                              // instructions since the start or the last reset
} fg_tracker;

fg_tracker *fg_tracker_create(fg_tracker_settings settings);
void fg_tracker_destroy(fg_tracker *tracker);

// Gives back the memory of the contexts and their costs. Nothing more can be recorded or exported.
void fg_tracker_release_counts(fg_tracker *tracker);

// From now on, heap stacks end in a frame for the size class.
void fg_tracker_add_size_frames(fg_tracker *tracker);

// The context that a thread's stacks start from.
fg_node *fg_tracker_root(fg_tracker *tracker, const fg_thread *thread);

// Gives a thread, whose other fields are set, its home stack. It starts inside `function`.
void fg_tracker_start_thread(fg_tracker *tracker, fg_thread *thread, uintptr_t sp,
                             fg_function_id function);
void fg_tracker_end_thread(fg_tracker *tracker, fg_thread *thread);

// Must follow a change of the thread's stack, or of whether it is muted or included.
void fg_tracker_update_root(fg_tracker *tracker, fg_thread *thread);

// Tells the tracker that memory has gone, with any fibers in it.
void fg_tracker_forget_memory(fg_tracker *tracker, uintptr_t start, size_t size);

// Forgets all that has been counted. Stacks carry on.
void fg_tracker_zero(fg_tracker *tracker);

#endif
