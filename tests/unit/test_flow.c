// Random control flow, told to the tracker as generated code would tell it, against a model that
// simply knows what the program did.
#include "unit.h"

#include "track/flow.h"

enum { FUNCTIONS = 6, FIBERS = 4, MOST_CALLS = 40, STACK_SIZE = 1 << 16 };
enum { STUB = FUNCTIONS, RESOLVER, SWITCH, SIGNAL, ALL_CODE };

typedef struct {
    uintptr_t sp;             // once it has returned
    uintptr_t body;           // while it runs
    unsigned chain[ALL_CODE]; // the function, and those that it reached by tail calls
    size_t length;
} call;

typedef struct {
    call calls[MOST_CALLS + 3];
    size_t count;
} fiber;

typedef struct {
    fg_tracker *tracker;
    fg_thread thread;
    fg_code code[ALL_CODE];
    fiber fibers[FIBERS], *running;
    unsigned call_size;
    fg_map answers; // what the tracker has allowed generated code to repeat
    size_t room;    // for frames, as of the last helper
} machine;

static call *top(machine *self)
{
    return &self->running->calls[self->running->count - 1];
}

static unsigned function_of(const call *active)
{
    return active->chain[active->length - 1];
}

static fg_code inside(const machine *self, unsigned function)
{
    return (fg_code){self->code[function].function, 0};
}

static void end_helper(machine *self)
{
    self->room = fg_stack_room(self->thread.stack, &self->tracker->contexts);
}

static void transfer(machine *self, bool is_call, unsigned from, unsigned to, uintptr_t sp)
{
    fg_origin origin = {self->code[from], random_below(2), false};
    uint32_t site = ((from * ALL_CODE + to) * 2 + origin.location) * 2 + is_call;
    uint64_t key = fg_map_pair(self->thread.stack->context->id, site);
    bool can_repeat = (is_call ? fg_flow_call : fg_flow_jump)(self->tracker, &self->thread, &origin,
                                                              self->code[to], sp);
    const fg_stack *stack = self->thread.stack;
    fg_context_id remembered = fg_map_get(&self->answers, key);
    if (remembered) {
        assert_int_equal(stack->context->id, remembered);
        assert_in_range(stack->frames.count, 1, self->room);
        return;
    }
    if (can_repeat)
        fg_map_set(&self->answers, key, stack->context->id);
    end_helper(self);
}

// Directly, through a PLT entry, or through that and the lazy resolver.
static void go(machine *self, bool is_call, unsigned to, uintptr_t sp)
{
    unsigned from = function_of(top(self)), way = random_below(4);
    transfer(self, is_call, from, way < 2 ? to : STUB, sp);
    uintptr_t entry_sp = is_call ? sp - self->call_size : sp;
    if (way == 3)
        transfer(self, false, STUB, RESOLVER, entry_sp - 16);
    if (way >= 2)
        transfer(self, false, way == 3 ? RESOLVER : STUB, to, entry_sp);
}

static void push(machine *self, unsigned function, uintptr_t sp)
{
    uintptr_t size = 16 * (1 + (uintptr_t)random_below(random_below(4) ? 2 : 60));
    self->running->calls[self->running->count++] = (call){sp, sp - size, {function}, 1};
}

static void call_function(machine *self, unsigned function)
{
    go(self, true, function, top(self)->body);
    push(self, function, top(self)->body);
}

static void make_call(machine *self)
{
    if (self->running->count < MOST_CALLS)
        call_function(self, random_below(FUNCTIONS));
}

static void make_tail_call(machine *self)
{
    call *active = top(self);
    unsigned function = random_below(FUNCTIONS);
    if (function == function_of(active) || self->running->count == 1)
        return;
    go(self, false, function, active->sp - self->call_size);
    size_t place = 0;
    while (place < active->length && active->chain[place] != function)
        place++;
    active->chain[place] = function;
    active->length = place + 1;
}

static void make_return(machine *self)
{
    if (self->running->count == 1)
        return;
    bool calls_helper = FG_LAST(&self->thread.stack->frames).sp & FG_FRAME_WATCHED;
    assert_true(fg_flow_return(self->tracker, &self->thread, top(self)->sp));
    self->running->count--;
    if (function_of(top(self)) == SIGNAL) {
        self->running->count--;
        fg_code code = inside(self, function_of(top(self)));
        fg_flow_end_signal(self->tracker, &self->thread, code, 1, top(self)->body);
        calls_helper = true;
    }
    if (calls_helper)
        end_helper(self);
}

// The alternate stack is above some fibers and below others.
static uintptr_t stack_top(const machine *self, bool is_alternate)
{
    size_t number = (size_t)(self->running - self->fibers);
    return (2 * number + (is_alternate ^ number % 2) + 2) * STACK_SIZE;
}

static bool is_on_alternate_stack(machine *self)
{
    return stack_top(self, true) - top(self)->body < STACK_SIZE;
}

static void deliver_signal(machine *self)
{
    static const fg_origin kernel;
    if (self->running->count >= MOST_CALLS)
        return;
    uintptr_t sp = top(self)->body, alternate = stack_top(self, true);
    bool moves = !is_on_alternate_stack(self) && random_below(2);
    fg_origin origin = {self->code[function_of(top(self))], 0, 0};
    fg_flow_signal(self->tracker, &self->thread, &origin, self->code[SIGNAL].function, 1, sp);
    push(self, SIGNAL, sp);
    unsigned handler = random_below(FUNCTIONS);
    push(self, handler, (moves ? alternate : sp) - 512);
    fg_flow_call(self->tracker, &self->thread, &kernel, self->code[handler], top(self)->sp);
    end_helper(self);
}

static void land(machine *self, uintptr_t old_sp, fg_code code, uintptr_t sp)
{
    static const fg_origin by_return;
    fg_origin by_jump = {self->code[SWITCH], 0, 0};
    bool returns = random_below(2);
    fg_flow_replace_sp(self->tracker, &self->thread, old_sp, sp);
    if (!returns || !fg_flow_return(self->tracker, &self->thread, sp))
        fg_flow_jump(self->tracker, &self->thread, returns ? &by_return : &by_jump, code, sp);
    end_helper(self);
}

static void make_long_jump(machine *self)
{
    size_t depth = random_below(self->running->count);
    if (function_of(&self->running->calls[depth]) == SIGNAL)
        return;
    call_function(self, SWITCH);
    uintptr_t old_sp = top(self)->body;
    self->running->count = depth + 1;
    land(self, old_sp, inside(self, function_of(top(self))), top(self)->body);
}

// Resumes another fiber, or starts a new one on its stack. The next signal would overwrite a
// fiber that was suspended on the alternate stack.
static void switch_fiber(machine *self)
{
    fiber *next = &self->fibers[random_below(FIBERS)];
    if (next == self->running || is_on_alternate_stack(self))
        return;
    call_function(self, SWITCH);
    uintptr_t old_sp = top(self)->body;
    self->running->count--;
    self->running = next;
    if (next->count && (next == self->fibers || random_below(8))) {
        land(self, old_sp, inside(self, function_of(top(self))), top(self)->body);
        return;
    }
    next->count = 0;
    push(self, random_below(FUNCTIONS), stack_top(self, false) - 64);
    land(self, old_sp, self->code[function_of(top(self))], top(self)->sp - self->call_size);
}

static const fg_node *visible(const fg_contexts *contexts, const fg_node *node)
{
    while (fg_contexts_edge(contexts, node).bits & FG_EDGE_HIDDEN)
        node = fg_contexts_parent(contexts, node);
    return node;
}

// Once a limit is reached only the top frame is sure, and with no room left not even that.
static void check_stack(machine *self)
{
    const fg_contexts *contexts = &self->tracker->contexts;
    const fg_node *node = visible(contexts, self->thread.stack->context);
    assert_int_equal(fg_stack_depth(self->thread.stack), self->running->count - 1);
    if (contexts->has_truncated)
        return;
    for (const call *active = top(self) + 1; active-- != self->running->calls;) {
        for (size_t i = active->length; i--;) {
            assert_int_equal(fg_contexts_edge(contexts, node).function,
                             self->code[active->chain[i]].function);
            if (contexts->has_folded)
                return;
            node = visible(contexts, fg_contexts_parent(contexts, node));
        }
    }
    assert_int_equal(node->id, 0);
}

static void start(machine *self, fg_tracker_settings settings)
{
    *self = (machine){.tracker = fg_tracker_create(settings), .call_size = settings.call_size};
    for (unsigned i = 0; i < ALL_CODE; i++) {
        char name[] = {(char)('a' + i), '\0'};
        fg_function_id function = fg_symbols_named(self->tracker->symbols, name, FG_KIND_FUNCTION);
        self->code[i] = (fg_code){function, i == STUB ? FG_CODE_STUB : FG_CODE_ENTRY};
    }
    self->running = self->fibers;
    push(self, 0, stack_top(self, false) - 64);
    fg_tracker_start_thread(self->tracker, &self->thread, top(self)->sp, self->code[0].function);
    end_helper(self);
}

static void run_programs(uint32_t max_depth, uint32_t max_contexts)
{
    static void (*const steps[])(machine *) = {
        make_call,      make_call,      make_call,      make_call,   make_call,
        make_tail_call, make_tail_call, make_tail_call, make_return, make_return,
        make_return,    deliver_signal, make_long_jump, switch_fiber};
    static machine self;
    for (unsigned program = 0; program < 150; program++) {
        start(&self, (fg_tracker_settings){max_depth, max_contexts, program % 3 * 4});
        size_t kinds = FG_COUNT_OF(steps) - random_below(4);
        for (int step = 0; step < 1000; step++) {
            steps[random_below(kinds)](&self);
            check_stack(&self);
        }
        assert_in_range(self.tracker->fibers.count, 1, FIBERS);
        fg_tracker_destroy(self.tracker);
        fg_map_release(&self.answers);
    }
}

TEST(every_stack_is_the_models)
{
    run_programs(1024, 1000000);
}

TEST(folding_loses_no_call)
{
    run_programs(5, 1000000);
}

TEST(truncation_loses_no_call)
{
    run_programs(1024, 50);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_stack_is_the_models),
        cmocka_unit_test(folding_loses_no_call),
        cmocka_unit_test(truncation_loses_no_call),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
