// The idea: a process's stack lies at the end of its heap, which each collection moves and another
// process soon takes over, so a stack pointer does not say whose it is. The address of the
// process's record does, and stands for the base of its shadow stack.
//
// Generated code goes to the thread's own stack to call C. The top frame goes along, so that C
// is under its caller, and comes back by as much as the heap's end has moved meanwhile.
#include "tool/runtimes/erlang_stacks.h"

#include "tool/runtimes/peek.h"
#include "tool/runtimes/return_sp.h"
#include "tool/state.h"
#include "track/switch.h"

// The first call is the process itself, which no stack pointer ends.
enum { PROCESS_DEPTH = 1 };
#define ABOVE_ALL (UINTPTR_MAX - FG_FRAME_WATCHED)

typedef struct {
    Addr id; // the first word of its record, which a later process may take over
    Addr heap_end;
    size_t lent_depth; // of the frame that is on the thread's stack, or 0
    Addr lent_sp;      // what that frame had before
} process_row;

static FG_ARRAY(process_row) processes;
static fg_map rows;              // by address, plus 1
static unsigned heap_end_offset; // in a record
static bool has_failed;

static process_row *row_of(Addr process)
{
    if (!fg_map_get(&rows, process)) {
        FG_PUSH(&processes, (process_row){0});
        fg_map_set(&rows, process, (uint32_t)processes.count);
    }
    return &processes.items[fg_map_get(&rows, process) - 1];
}

// The first process shows which field it is: the one just above its empty stack.
static Addr heap_end(Addr process, Addr sp)
{
    enum { FARTHEST = 256, EMPTY_STACK = 32 };
    for (unsigned offset = 0; !heap_end_offset && offset < FARTHEST; offset += sizeof(Addr))
        if (fg_peek_word(process + offset) - (sp + 1) < EMPTY_STACK)
            heap_end_offset = offset;
    Addr end = heap_end_offset ? fg_peek_word(process + heap_end_offset) : 0;
    has_failed |= end < sp;
    return end;
}

static void set_sp(fg_frame *frame, Addr sp)
{
    frame->sp = sp | (frame->sp & FG_FRAME_WATCHED);
}

static bool is_threads_own(const fg_thread *thread, Addr sp)
{
    return sp >= thread->home_limit && sp < fg_stack_base(thread->home);
}

static void lend_top_frame(fg_stack *stack, Addr sp)
{
    process_row *row = row_of(fg_stack_base(stack));
    if (row->lent_depth || fg_stack_depth(stack) <= PROCESS_DEPTH)
        return;
    row->lent_depth = fg_stack_depth(stack);
    row->lent_sp = fg_frame_sp(&FG_LAST(&stack->frames));
    set_sp(&FG_LAST(&stack->frames), sp + FG_RETURN_SP_CLEARANCE);
}

static fg_stack *start_process(fg_thread *thread, Addr process)
{
    fg_tracker *tracker = fg_state.tracker;
    fg_stack *stack = fg_stack_create(process, fg_tracker_root(tracker, thread));
    fg_edge edge = {fg_symbols_named(tracker->symbols, "[process]", FG_KIND_SYNTHETIC), 0, 0};
    fg_stack_push(stack, ABOVE_ALL, fg_contexts_child(&tracker->contexts, stack->context, edge));
    stack->context->calls++;
    tracker->has_run_fibers = true;
    fg_fibers_drop(&tracker->fibers, process, process, &tracker->heap.blocks);
    fg_fibers_add(&tracker->fibers, stack);
    return stack;
}

static fg_stack *find_stack(const fg_thread *thread, Addr process)
{
    if (fg_stack_base(thread->stack) == process)
        return thread->stack;
    const fg_fibers *fibers = &fg_state.tracker->fibers;
    size_t position = fg_fibers_search(fibers, process);
    fg_stack *stack = position < fibers->count ? fibers->items[position] : NULL;
    return stack && fg_stack_base(stack) == process && !stack->is_running ? stack : NULL;
}

static void resume_process(fg_thread *thread, Addr process, Addr sp)
{
    fg_tracker *tracker = fg_state.tracker;
    process_row *row = row_of(process);
    Addr id = fg_peek_word(process), end = heap_end(process, sp);
    fg_stack *stack = find_stack(thread, process);
    if (!stack || row->id != id) {
        stack = start_process(thread, process);
        row->lent_depth = 0;
    }
    if (row->lent_depth && row->lent_depth <= fg_stack_depth(stack)) {
        set_sp(&stack->frames.items[row->lent_depth], row->lent_sp);
        fg_stack_unwind(stack, row->lent_depth, &tracker->contexts, &tracker->heap.blocks);
    }
    for (size_t i = PROCESS_DEPTH + 1; end != row->heap_end && i < stack->frames.count; i++)
        stack->frames.items[i].sp += end - row->heap_end;
    *row = (process_row){.id = id, .heap_end = end};
    if (stack != thread->stack)
        fg_switch_move_to(tracker, thread, stack);
}

void fg_erlang_stacks_switch(Addr sp, Addr process)
{
    fg_thread *thread = fg_state_read(fg_state_cursor());
    if (!is_threads_own(thread, sp))
        resume_process(thread, process, sp);
    else if (thread->stack != thread->home)
        lend_top_frame(thread->stack, sp);
    fg_state_write(fg_state_cursor());
}

void fg_erlang_stacks_schedule(Addr sp)
{
    fg_thread *thread = fg_state_read(fg_state_cursor());
    if (thread->stack != thread->home && is_threads_own(thread, sp))
        fg_switch_move_to(fg_state.tracker, thread, thread->home);
    fg_state_write(fg_state_cursor());
}

bool fg_erlang_stacks_has_failed(void)
{
    return has_failed;
}
