#include "track/tracker.h"

void fg_tracker_add_size_frames(fg_tracker *tracker)
{
    for (size_t i = 0; i < FG_SIZE_CLASSES; i++) {
        fg_chars name = {0};
        fg_chars_append_text(&name, "[");
        fg_chars_append_text(&name, fg_metric_definitions[FG_FIRST_SIZE_CLASS + i].description);
        fg_chars_append_text(&name, "]");
        tracker->size_frames[i] = fg_symbols_named(tracker->symbols, name.items, FG_KIND_SYNTHETIC);
        FG_RELEASE(&name);
    }
}

fg_tracker *fg_tracker_create(fg_tracker_settings settings)
{
    fg_tracker *tracker = fg_host_allocate(sizeof *tracker);
    tracker->settings = settings;
    tracker->symbols = fg_symbols_create();
    fg_contexts_init(&tracker->contexts, tracker->symbols, settings.max_depth,
                     settings.max_contexts);
    fg_costs_init(&tracker->costs, &tracker->contexts);
    return tracker;
}

void fg_tracker_release_counts(fg_tracker *tracker)
{
    fg_costs_release(&tracker->costs);
    fg_contexts_release(&tracker->contexts);
}

void fg_tracker_destroy(fg_tracker *tracker)
{
    for (size_t i = 0; i < tracker->fibers.count; i++)
        fg_stack_destroy(tracker->fibers.items[i], &tracker->heap.blocks);
    FG_RELEASE(&tracker->fibers);
    fg_heap_release(&tracker->heap);
    fg_tracker_release_counts(tracker);
    fg_symbols_destroy(tracker->symbols);
    fg_host_release(tracker);
}

fg_node *fg_tracker_root(fg_tracker *tracker, const fg_thread *thread)
{
    fg_contexts *contexts = &tracker->contexts;
    fg_node *root = fg_contexts_node(contexts, 0);
    if (thread->is_muted)
        root = fg_contexts_marker(contexts, root, FG_NODE_MUTED);
    if (thread->is_included || (thread->stack && thread->stack->has_started_inside))
        root = fg_contexts_marker(contexts, root, FG_NODE_INCLUDED);
    return thread->frame ? fg_contexts_child(contexts, root, (fg_edge){thread->frame, 0, 0}) : root;
}

void fg_tracker_start_thread(fg_tracker *tracker, fg_thread *thread, uintptr_t sp,
                             fg_function_id function)
{
    fg_node *root = fg_tracker_root(tracker, thread);
    fg_stack *stack = fg_stack_create(sp + FG_BASE_SLACK, root);
    stack->context = fg_contexts_child(&tracker->contexts, root, (fg_edge){function, 0, 0});
    stack->context->calls++;
    stack->is_running = stack->is_home = true;
    fg_fibers_add(&tracker->fibers, stack);
    thread->stack = thread->home = stack;
}

void fg_tracker_end_thread(fg_tracker *tracker, fg_thread *thread)
{
    // A thread that ends on a fiber only lets its home go: another thread may be running there.
    thread->stack->is_running = false;
    if (thread->stack == thread->home) {
        fg_fibers_remove(&tracker->fibers, thread->home);
        fg_stack_destroy(thread->home, &tracker->heap.blocks);
    } else {
        thread->home->is_home = false;
    }
    thread->stack = thread->home = NULL;
}

void fg_tracker_update_root(fg_tracker *tracker, fg_thread *thread)
{
    if (thread->stack)
        fg_stack_set_root(thread->stack, &tracker->contexts, fg_tracker_root(tracker, thread));
}

void fg_tracker_forget_memory(fg_tracker *tracker, uintptr_t start, size_t size)
{
    if (size > FG_BASE_SLACK)
        fg_fibers_drop(&tracker->fibers, start + FG_BASE_SLACK + 1, start + size + FG_BASE_SLACK,
                       &tracker->heap.blocks);
}

void fg_tracker_zero(fg_tracker *tracker)
{
    fg_contexts_zero(&tracker->contexts);
    fg_costs_zero(&tracker->costs);
    fg_heap_zero(&tracker->heap);
    tracker->clock = 0;
}
