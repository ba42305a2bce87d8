#include "tool/simulate/replay.h"

#include "tool/codegen/codegen.h"
#include "tool/codegen/pipelines.h"
#include "tool/ir/ir.h"
#include "tool/state.h"

// It is small enough to stay in the host's first cache, and has room for one run past its limit.
enum { LOG_LIMIT = 1024 };
static uintptr_t log_words[LOG_LIMIT + FG_RUN_ADDRESSES + FG_CORE_LONGEST_RUN];
static uintptr_t *log_end = log_words;

static FG_ARRAY(fg_timed_code *) codes; // by id, of those that can be in the log
static fg_core_shared shared;
static FG_ARRAY(fg_core *) cores; // by ThreadId
static fg_core *running_core;

void fg_replay_init(void)
{
    fg_core_init_shared(&shared);
    fg_charges_init();
}

// Does at least one run, and returns the next.
static const uintptr_t *replay_from(const uintptr_t *run)
{
    fg_timed_code *code = codes.items[run[FG_RUN_CODE_ID]];
#if defined(VGA_amd64)
    enum { RUNS_WORTH_COMPILING = 200 };
    if (code->compiled)
        return fg_pipelines_run(running_core, run, codes.items);
    if (++code->interpreted_runs == RUNS_WORTH_COMPILING && fg_codegen_is_own())
        fg_pipelines_compile(code, fg_charges_find);
#endif
    fg_charges_of(code, (fg_node *)run[FG_RUN_CONTEXT]);
    return fg_timed_code_interpret(running_core, code, run);
}

void fg_replay_run(void)
{
    log_end[FG_RUN_CODE_ID] = 0;
    for (const uintptr_t *run = log_words; run != log_end;)
        run = replay_from(run);
    log_end = log_words;
}

static void store_word(IRSB *ir, IRExpr *run, size_t word, IRExpr *value)
{
    fg_ir_store(ir, run, (Word)word * VG_WORDSIZE, value);
}

// run = log_end; run[CODE_ID] = code->id; ...; log_end = run + ADDRESSES + count;
// if (log_end >= &log_words[LOG_LIMIT]) fg_replay_run();
void fg_replay_log(IRSB *ir, fg_timed_code *code, IRExpr *outcome, IRExpr *const *addresses,
                   size_t count)
{
    FG_ASSERT(count <= FG_CORE_LONGEST_RUN);
    if (code->id >= codes.count)
        FG_RESIZE(&codes, (size_t)code->id + 1);
    codes.items[code->id] = code;
    IRExpr *run = fg_ir_load(ir, FG_WORD, fg_ir_address(&log_end), 0);
    for (size_t i = 0; i < count; i++)
        store_word(ir, run, FG_RUN_ADDRESSES + i, addresses[i]);
    if (outcome)
        store_word(ir, run, FG_RUN_OUTCOME, outcome);
    store_word(ir, run, FG_RUN_CODE_ID, fg_ir_word(code->id));
    store_word(ir, run, FG_RUN_CONTEXT, fg_ir_get(ir, FG_WORD, FG_CURSOR_OFFSET(context)));
    IRExpr *end = fg_ir_offset(ir, run, (Word)(FG_RUN_ADDRESSES + count) * VG_WORDSIZE);
    fg_ir_store(ir, fg_ir_address(&log_end), 0, end);
    fg_ir_call(ir, fg_ir_at_least(ir, end, fg_ir_address(&log_words[LOG_LIMIT])), "fg_replay_run",
               (void *)fg_replay_run, (IRExpr *[]){NULL});
}

static fg_core_charge *catch_up_with(fg_timed_code *code)
{
    fg_replay_run();
    return fg_charges_of(code, fg_state_cursor()->context);
}

void fg_replay_start_string(fg_timed_code *code)
{
    fg_core_start_string(running_core, catch_up_with(code));
}

void fg_replay_step_string(fg_timed_code *code, Addr address, UWord size)
{
    fg_core_step_string(running_core, address, (unsigned)size, catch_up_with(code));
}

void fg_replay_switch_to(ThreadId tid)
{
    if (tid >= cores.count)
        FG_RESIZE(&cores, (size_t)tid + 1);
    if (!cores.items[tid])
        cores.items[tid] = fg_core_create(&shared);
    if (running_core != cores.items[tid])
        fg_replay_run();
    running_core = cores.items[tid];
}
