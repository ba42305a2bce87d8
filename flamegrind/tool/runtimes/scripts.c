// The idea: generated code only compares the frame and the position with those of the line that is
// running. When they differ, the interpreter's own chain of frames is read, and the script's stack
// is made to match. So returns, exceptions and yields need no rule of their own, though a new line,
// a plain call and a plain return each have a short way.
#include "tool/runtimes/scripts.h"

#include "tool/ir/ir.h"
#include "tool/runtimes/script_stack.h"
#include "tool/state.h"

enum {
    LONGEST_CHAIN = 1 << 22, // a longer one is a circle
    RUN_BITS = 16
};
_Static_assert(FG_LONGEST_RUN <= 1 << RUN_BITS, "see fg_scripts_watch");

// One call of the loop. It is known by its stack pointer, which no other thread or fiber has.
typedef struct {
    Addr sp;
    fg_node *context; // the one that was last made current
    fg_script_stack stack;
    const fg_interpreter *interpreter;
    Addr state, floor;
    fg_function_id loop_function;
    bool is_in_tail_call;
} activation;

static FG_ARRAY(activation) activations;
static fg_map activation_rows; // by stack pointer, plus 1
static activation no_activation, *latest = &no_activation;

static struct {
    Addr frame, start, length;
    Addr state; // always readable
} watch = {.state = (Addr)&watch};

static activation *find_activation(Addr sp)
{
    if (latest->sp == sp)
        return latest;
    uint32_t row = fg_map_get(&activation_rows, sp);
    FG_ASSERT(!row || activations.items);
    return row ? latest = &activations.items[row - 1] : NULL;
}

void fg_scripts_enter(const fg_interpreter *interpreter, Addr state, Addr floor)
{
    fg_cursor *cursor = fg_state_cursor();
    Addr sp = fg_frame_sp(cursor->top);
    if (!find_activation(sp)) {
        FG_PUSH(&activations, (activation){.sp = sp});
        fg_map_set(&activation_rows, sp, (uint32_t)activations.count);
        latest = &FG_LAST(&activations);
    }
    latest->interpreter = interpreter;
    latest->state = state;
    latest->floor = floor;
    latest->is_in_tail_call = false;
    if (latest->stack.loop != cursor->context)
        latest->loop_function =
            fg_contexts_edge(&fg_state.tracker->contexts, cursor->context).function;
    fg_script_stack_start(&latest->stack, latest->context = cursor->context);
    fg_scripts_forget_watch();
    // At the limit of depth a script's context leads back down, so the shadow stack can outgrow the
    // room that the tree calls for.
    fg_state_read(cursor);
    fg_state_write(cursor);
}

bool fg_scripts_go_on(void)
{
    fg_scripts_forget_watch();
    return find_activation(fg_frame_sp(fg_state_cursor()->top));
}

// The activation that is running, or NULL. Its context may have changed behind our back, as when
// collection stops or a label is pushed.
static __attribute__((noinline)) activation *find_running(const fg_cursor *cursor)
{
    const fg_contexts *contexts = &fg_state.tracker->contexts;
    activation *call = find_activation(fg_frame_sp(cursor->top));
    fg_node *context = cursor->context;
    if (!call || call->context == context)
        return call;
    if (context->flags & FG_NODE_SWITCHING)
        return NULL;
    for (fg_edge edge; (edge = fg_contexts_edge(contexts, context)).function != call->loop_function;
         context = fg_contexts_parent(contexts, context))
        if (!(edge.bits & FG_EDGE_TAIL))
            return NULL;
    fg_script_stack_move(&call->stack, context);
    return call;
}

static inline void make_current(activation *call, fg_cursor *cursor)
{
    fg_node *context = fg_script_stack_child(&FG_LAST(&call->stack.frames), 0);
    cursor->context->cpu += cursor->clock - cursor->charged;
    cursor->charged = cursor->clock;
    cursor->context = call->context = context;
}

static inline const fg_bytecode_unit *unit_at(const fg_bytecode *code, Addr position)
{
    Addr offset = position - code->start;
    return offset < code->size ? &code->units.items[offset >> code->unit_shift] : NULL;
}

// Goes down to the next frame that is shown, and leaves `frame` zero if there is none.
static void step_down(const activation *call, fg_script_frame *frame)
{
    const fg_interpreter *interpreter = call->interpreter;
    Addr address = frame->address;
    *frame = (fg_script_frame){0};
    for (size_t steps = 0; steps < LONGEST_CHAIN; steps++) {
        address = interpreter->caller(address);
        if (!address || address == call->floor)
            return;
        const fg_bytecode *code = interpreter->code(address);
        Addr position = code ? interpreter->position(address) : 0;
        if (code && position >= code->first_shown) {
            const fg_bytecode_unit *unit = unit_at(code, position);
            *frame = (fg_script_frame){address, code, .line = unit ? unit->line : 0};
            return;
        }
    }
}

// How many frames there are up to and with that one, or 0. Only the last `most` are looked at.
static size_t count_up_to(const fg_script_stack *stack, const fg_script_frame *frame, size_t most)
{
    if (!frame->address)
        return 1;
    for (size_t count = stack->frames.count; count && most; count--, most--) {
        const fg_script_frame *other = &stack->frames.items[count - 1];
        if (other->address == frame->address && other->code == frame->code)
            return count;
    }
    return 0;
}

// Makes the frames those of the chain that ends in `frame`.
static __attribute__((noinline)) void match_chain(activation *call, fg_script_frame frame,
                                                  bool are_calls)
{
    static FG_ARRAY(fg_script_frame) entered;
    fg_script_stack *stack = &call->stack;
    fg_script_frame below = frame;
    step_down(call, &below);
    // Searching all frames costs no more than calling those that it drops, unless it fails. So it
    // is not done for a call, nor far down the chain.
    bool is_call = count_up_to(stack, &below, 1) == stack->frames.count;
    size_t kept;
    entered.count = 0;
    while (!(kept = count_up_to(stack, &frame, is_call || entered.count > 1 ? 1 : SIZE_MAX))) {
        FG_PUSH(&entered, frame);
        step_down(call, &frame);
        if (entered.count > LONGEST_CHAIN)
            frame.address = 0;
    }
    // What is left of the old frames under those that are new has not been called again.
    while (entered.count && kept < stack->frames.count &&
           stack->frames.items[kept].address == FG_LAST(&entered).address &&
           stack->frames.items[kept].code == FG_LAST(&entered).code)
        kept++, entered.count--;
    fg_script_stack_cut(stack, kept);
    for (; entered.count; entered.count--) {
        fg_script_stack_push(stack, FG_LAST(&entered).address, FG_LAST(&entered).code, are_calls);
        if (FG_LAST(&entered).line)
            FG_LAST(&stack->frames).line = FG_LAST(&entered).line;
    }
}

// As in native code, the caller stays, and a loop of tail calls comes back to where it was.
static void make_tail_call(fg_script_stack *stack, Addr frame, const fg_bytecode *code)
{
    for (size_t count = stack->frames.count; stack->frames.items[count - 1].address == frame;
         count--) {
        if (stack->frames.items[count - 1].code != code)
            continue;
        fg_script_stack_cut(stack, count);
        FG_LAST(&stack->frames).context->calls++;
        return;
    }
    fg_script_stack_push(stack, frame, code, true);
}

// Makes `frame` the top one. False if it is not the interpreter's, or is not shown.
static inline bool change_frame(activation *call, Addr frame, Addr position)
{
    const fg_interpreter *interpreter = call->interpreter;
    fg_script_stack *stack = &call->stack;
    const fg_script_frame *top = &FG_LAST(&stack->frames);
    if (frame != interpreter->top(call->state) || !frame || frame == call->floor)
        return false;
    bool is_same = frame == top->address, is_tail_call = is_same && call->is_in_tail_call;
    if (!is_same && top->address && frame == top[-1].address && unit_at(top[-1].code, position)) {
        fg_script_stack_cut(stack, stack->frames.count - 1);
        return true;
    }
    const fg_bytecode *code = interpreter->code(frame);
    if (!code || position < code->first_shown) {
        fg_scripts_forget_watch();
        return false;
    }
    if (is_tail_call && position != code->start)
        return false;
    if (is_tail_call)
        make_tail_call(stack, frame, code);
    else if (!is_same && interpreter->caller(frame) == (top->address ? top->address : call->floor))
        fg_script_stack_push(stack, frame, code, true);
    else if (!is_same || code != top->code)
        match_chain(call, (fg_script_frame){frame, code, NULL, 0, 0}, true);
    return true;
}

void fg_scripts_follow(Addr frame, Addr position)
{
    fg_cursor *cursor = fg_state_cursor();
    activation *call = latest;
    if ((call->context != cursor->context || call->sp != fg_frame_sp(cursor->top)) &&
        !(call = find_running(cursor)))
        return;
    if (!position)
        position = call->interpreter->position(frame);
    fg_script_frame *top = &FG_LAST(&call->stack.frames);
    const fg_bytecode_unit *unit;
    if (!frame || frame != top->address || call->is_in_tail_call ||
        !(unit = unit_at(top->code, position))) {
        if (!change_frame(call, frame, position))
            return;
        top = &FG_LAST(&call->stack.frames);
        unit = unit_at(top->code, position);
    }
    watch.length = 0;
    call->is_in_tail_call = false;
    if (unit) {
        top->line = unit->line ? unit->line : top->line;
        call->is_in_tail_call = unit->is_tail_call;
        watch.frame = frame;
        watch.start = top->code->start + unit->run_start;
        watch.length = unit->run_size;
        watch.state = call->state;
    }
    make_current(call, cursor);
}

void fg_scripts_resume(Addr frame, bool counts_as_call)
{
    const fg_bytecode *code = latest->interpreter->code(frame);
    if (!code)
        return;
    const fg_bytecode_unit *unit = unit_at(code, latest->interpreter->position(frame));
    fg_script_frame top = {frame, code, .line = unit ? unit->line : 0};
    if (counts_as_call) {
        fg_script_stack_push(&latest->stack, frame, code, true);
        FG_LAST(&latest->stack.frames).line = top.line;
    } else {
        match_chain(latest, top, false);
    }
    make_current(latest, fg_state_cursor());
}

// if (frame != watch.frame || position - watch.start >= watch.length) follow(frame, position);
static void emit_watch(IRSB *ir, IRExpr *frame, IRExpr *position, void *follow)
{
    IRExpr *at = fg_ir_address(&watch);
    IRExpr *other = fg_ir_apply(ir, Iop_Xor8, frame, fg_ir_load(ir, FG_WORD, at, 0));
    IRExpr *start = fg_ir_load(ir, FG_WORD, fg_ir_address(&watch.start), 0);
    IRExpr *length = fg_ir_load(ir, FG_WORD, fg_ir_address(&watch.length), 0);
    // Two frames differ in bits that, shifted like this, exceed any length.
    other = fg_ir_apply(ir, Iop_Shl8, other, IRExpr_Const(IRConst_U8(RUN_BITS)));
    IRExpr *offset = fg_ir_apply(ir, Iop_Or8, fg_ir_apply(ir, Iop_Sub8, position, start), other);
    FG_IR_CALL(ir, fg_ir_at_least(ir, offset, length), follow, frame, position);
}

void fg_scripts_watch(IRSB *ir, IRExpr *frame, IRExpr *position)
{
    emit_watch(ir, frame, position, fg_scripts_follow);
}

// The frame was read from the state that is watched, which may be another activation's.
static void follow_top(Addr frame, Addr position)
{
    const fg_cursor *cursor = fg_state_cursor();
    const activation *call = find_activation(fg_frame_sp(cursor->top));
    if (call)
        fg_scripts_follow(call->state == watch.state ? frame : call->interpreter->top(call->state),
                          position);
}

void fg_scripts_watch_top(IRSB *ir, IRExpr *position)
{
    IRExpr *state = fg_ir_load(ir, FG_WORD, fg_ir_address(&watch.state), 0);
    emit_watch(ir, fg_ir_load(ir, FG_WORD, state, 0), position, follow_top);
}

void fg_scripts_forget_watch(void)
{
    watch.length = 0;
    watch.state = (Addr)&watch;
}
