// Generated code only notes the addresses that instructions touch. At a branch, and at the block's
// end, one helper runs the instructions since the last on the thread's core.
#include "tool/simulate/time_model.h"

#include "tool/arch.h"
#include "tool/ir/ir.h"
#include "tool/ir/memory_access.h"
#include "tool/simulate/branches.h"
#include "tool/simulate/charges.h"
#include "tool/simulate/dataflow.h"
#include "tool/state.h"

enum { MOST_INSTRUCTIONS = 64 };

static bool is_on;
static fg_core_shared shared;
static FG_ARRAY(fg_core *) cores; // by ThreadId
static fg_core *core;             // that of the thread whose registers are `core_guest`
static const VexGuestArchState *core_guest;
static uintptr_t addresses[MOST_INSTRUCTIONS];

static fg_strings code_keys;
static FG_ARRAY(fg_timed_code *) codes; // by key

// The block that is being translated.
static struct {
    bool has_begun;
    bool is_open;   // the latest instruction is taking statements
    bool is_string; // it has a `rep` prefix
    unsigned string_accesses, string_exits;
    Addr address, next_address;
    size_t count, access_count; // of those that are still to be run
    fg_core_instruction instructions[MOST_INSTRUCTIONS];
    fg_place places[MOST_INSTRUCTIONS];
} block;

static const fg_option options[] = {{"--time-model", "no|yes", "no",
                                     "estimate nanoseconds on a reference core",
                                     fg_options_parse_bool, &is_on, FG_OPTION_COUNTS},
                                    {0}};

static __attribute__((noinline)) void change_core(void)
{
    ThreadId tid = VG_(get_running_tid)();
    if (tid >= cores.count)
        FG_RESIZE(&cores, (size_t)tid + 1);
    if (!cores.items[tid])
        cores.items[tid] = fg_core_create(&shared);
    core = cores.items[tid];
    core_guest = fg_state.guest;
}

static inline fg_core_charge *prepare(fg_timed_code *code)
{
    if (core_guest != fg_state.guest)
        change_core();
    if (code->context != fg_state_cursor()->context)
        fg_charges_find(code, fg_state_cursor()->context);
    return code->charges;
}

static void run(fg_timed_code *code)
{
    fg_core_charge *charges = prepare(code);
    fg_core_run(core, code->instructions, code->count, addresses, charges);
}

static void mispredict(const fg_timed_code *code)
{
    fg_core_mispredict(core, &code->instructions[code->count - 1], &code->charges[code->count - 1]);
}

static void run_to_branch(fg_timed_code *code, UWord is_taken)
{
    run(code);
    if (fg_history_misses(&core->predictor, code->last_address, is_taken))
        mispredict(code);
}

static void run_to_target(fg_timed_code *code, Addr target)
{
    run(code);
    if (fg_history_misses_target(&core->predictor, code->last_address, target))
        mispredict(code);
}

static void run_to_kernel(fg_timed_code *code)
{
    run(code);
    fg_core_call_kernel(core, &code->charges[code->count - 1]);
}

static void start_string(fg_timed_code *code)
{
    fg_core_charge *charge = prepare(code);
    fg_core_start_string(core, charge);
}

static void step_string(fg_timed_code *code, Addr address, UWord size)
{
    fg_core_charge *charge = prepare(code);
    fg_core_step_string(core, address, (unsigned)size, charge);
}

// The first `count` instructions that are waiting. The same code is made only once, however often
// it is translated.
static IRExpr *intern_code(size_t count)
{
    size_t size = count * sizeof *block.instructions, places_size = count * sizeof *block.places;
    fg_chars key = {0};
    fg_chars_append(&key, (const char *)block.instructions, size);
    fg_chars_append(&key, (const char *)block.places, places_size);
    fg_chars_append(&key, (const char *)&block.address, sizeof block.address);
    uint32_t id = fg_strings_intern(&code_keys, key.items, key.count);
    FG_RELEASE(&key);
    if (id >= codes.count) {
        FG_RESIZE(&codes, (size_t)id + 1);
        fg_timed_code *code = codes.items[id] = fg_host_allocate(sizeof *code + size);
        *code = (fg_timed_code){.last_address = block.address,
                                .id = id,
                                .count = (uint32_t)count,
                                .places = fg_host_allocate(places_size)};
        fg_copy(code->instructions, block.instructions, size);
        fg_copy(code->places, block.places, places_size);
    }
    return fg_ir_address(codes.items[id]);
}

static void close_instruction(void)
{
    if (block.is_open)
        block.instructions[block.count++] = fg_dataflow_end_instruction();
    block.is_open = false;
}

static IRExpr *take_code(void)
{
    close_instruction();
    IRExpr *code = intern_code(block.count);
    block.count = block.access_count = 0;
    return code;
}

void fg_time_model_catch_up(IRSB *out)
{
    if (block.count || block.is_open)
        FG_IR_CALL(out, NULL, run, take_code());
}

static void begin_instruction(IRSB *out, const IRStmt *mark, fg_place place)
{
    close_instruction();
    block.is_string = fg_arch_is_repeated(mark->Ist.IMark.addr, mark->Ist.IMark.len);
    if (block.is_string || block.count == MOST_INSTRUCTIONS)
        fg_time_model_catch_up(out);
    block.address = mark->Ist.IMark.addr;
    block.next_address = block.address + mark->Ist.IMark.len;
    block.places[block.count] = place;
    block.instructions[block.count] = (fg_core_instruction){0};
    block.string_accesses = block.string_exits = 0;
    block.is_open = !block.is_string;
    if (block.is_open)
        fg_dataflow_begin_instruction();
}

// VEX makes a loop of it, whose first exit is taken once the count has run out.
static void add_to_string(IRSB *out, const IRSB *in, const IRStmt *statement)
{
    fg_memory_access access = fg_memory_access_of(in, statement);
    if (access.size)
        FG_IR_CALL(out, NULL, step_string, intern_code(1), access.address,
                   fg_ir_word(block.string_accesses++ ? 0 : access.size));
    else if (statement->tag == Ist_Exit && !block.string_exits++)
        FG_IR_CALL(out, statement->Ist.Exit.guard, start_string, intern_code(1));
}

// An atomic instruction's retry and a check of alignment are exits too.
static bool is_branch(const IRSB *in, Int index)
{
    if (in->stmts[index]->tag != Ist_Exit || in->stmts[index]->Ist.Exit.jk != Ijk_Boring)
        return false;
    while (in->stmts[index]->tag != Ist_IMark && in->stmts[index]->tag != Ist_CAS)
        index--;
    return in->stmts[index]->tag != Ist_CAS;
}

static void add_to_instruction(IRSB *out, const IRSB *in, Int index)
{
    const IRStmt *statement = in->stmts[index];
    IRExpr *address = fg_dataflow_statement(in, statement);
    if (address)
        fg_ir_store(out, fg_ir_address(&addresses[block.access_count++]), 0, address);
    if (is_branch(in, index))
        FG_IR_CALL(out, NULL, run_to_branch, take_code(),
                   fg_branches_outcome(out, statement, block.next_address));
}

// Returns are taken to be predicted perfectly.
static void end_block(IRSB *out, const IRSB *in)
{
    IRJumpKind kind = in->jumpkind;
    bool is_system_call =
        kind == Ijk_Sys_syscall || kind == Ijk_Sys_int128 || kind == Ijk_Sys_sysenter;
    if (block.is_open && in->next->tag != Iex_Const && (kind == Ijk_Boring || kind == Ijk_Call)) {
        fg_dataflow_use(in->next);
        FG_IR_CALL(out, NULL, run_to_target, take_code(), in->next);
    } else if (block.is_open && is_system_call) {
        FG_IR_CALL(out, NULL, run_to_kernel, take_code());
    }
    fg_time_model_catch_up(out);
    block.has_begun = false;
}

void fg_time_model_statement(IRSB *out, const IRSB *in, Int index, fg_place place)
{
    if (!block.has_begun)
        fg_dataflow_begin_block(in);
    block.has_begun = true;
    if (index == in->stmts_used)
        end_block(out, in);
    else if (in->stmts[index]->tag == Ist_IMark)
        begin_instruction(out, in->stmts[index], place);
    else if (block.is_string)
        add_to_string(out, in, in->stmts[index]);
    else if (block.is_open)
        add_to_instruction(out, in, index);
}

bool fg_time_model_is_on(void)
{
    return is_on;
}

static fg_metric_set metrics(void)
{
    return is_on ? fg_metrics_recorded_with(FG_WITH_TIME_MODEL) : 0;
}

static void start(void)
{
    if (is_on)
        fg_core_init_shared(&shared);
}

static void complete(fg_profile *profile)
{
    if (is_on)
        fg_profile_set_fact(profile, "time-model", fg_core_description);
}

const fg_hooks fg_time_model_hooks = {.options = options,
                                      .metrics = metrics,
                                      .start = start,
                                      .flush = fg_charges_flush,
                                      .complete = complete};
