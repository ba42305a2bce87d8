// Cuts each block into pieces of code that end at a branch, and has their runs logged.
#include "tool/simulate/time_model.h"

#include "tool/arch.h"
#include "tool/ir/ir.h"
#include "tool/ir/memory_access.h"
#include "tool/ir/statements.h"
#include "tool/simulate/branches.h"
#include "tool/simulate/dataflow.h"
#include "tool/simulate/replay.h"

enum { MOST_INSTRUCTIONS = FG_CORE_LONGEST_RUN };

static bool is_on;
static fg_strings code_keys;
static FG_ARRAY(fg_timed_code *) codes; // by key

// The block that is being translated.
static struct {
    bool has_begun;
    bool is_open; // the latest instruction is taking statements
    bool is_at_last_instruction;
    bool is_string; // it has a `rep` prefix
    unsigned string_accesses, string_exits;
    Addr address, next_address;
    size_t count, access_count; // of those that are still to be logged
    fg_core_instruction instructions[MOST_INSTRUCTIONS];
    fg_place places[MOST_INSTRUCTIONS];
    IRExpr *accesses[MOST_INSTRUCTIONS]; // their addresses
} block;

static const fg_option options[] = {{"--time-model", "no|yes", "no",
                                     "estimate nanoseconds on a reference core",
                                     fg_options_parse_bool, &is_on, FG_OPTION_COUNTS},
                                    {0}};

// The first `count` instructions that are waiting. The same code is made only once, however often
// it is translated.
static fg_timed_code *intern_code(size_t count, fg_timed_ending ending)
{
    size_t size = count * sizeof *block.instructions, places_size = count * sizeof *block.places;
    fg_chars key = {0};
    fg_chars_append(&key, (const char *)block.instructions, size);
    fg_chars_append(&key, (const char *)block.places, places_size);
    fg_chars_append(&key, (const char *)&block.address, sizeof block.address);
    fg_chars_append(&key, (const char *)&ending, sizeof ending);
    uint32_t id = fg_strings_intern(&code_keys, key.items, key.count);
    FG_RELEASE(&key);
    if (id >= codes.count) {
        FG_RESIZE(&codes, (size_t)id + 1);
        fg_timed_code *code = codes.items[id] = fg_host_allocate(sizeof *code + size);
        *code = (fg_timed_code){.last_address = block.address,
                                .id = id,
                                .count = (uint16_t)count,
                                .predictor_row = fg_history_row(block.address),
                                .ending = (uint16_t)ending,
                                .places = fg_host_allocate(places_size)};
        fg_copy(code->instructions, block.instructions, size);
        fg_copy(code->places, block.places, places_size);
    }
    return codes.items[id];
}

static void close_instruction(void)
{
    if (block.is_open)
        block.instructions[block.count++] = fg_dataflow_end_instruction();
    block.is_open = false;
}

static void log_code(IRSB *out, fg_timed_ending ending, IRExpr *outcome)
{
    close_instruction();
    if (block.is_at_last_instruction)
        fg_dataflow_drop_unread_results(block.instructions, block.count);
    fg_replay_log(out, intern_code(block.count, ending), outcome, block.accesses,
                  block.access_count);
    block.count = block.access_count = 0;
}

void fg_time_model_catch_up(IRSB *out)
{
    if (block.count || block.is_open)
        log_code(out, FG_ENDS_PLAINLY, NULL);
}

static void begin_instruction(IRSB *out, const IRSB *in, Int index, fg_place place)
{
    const IRStmt *mark = in->stmts[index];
    close_instruction();
    block.is_string = fg_arch_is_repeated(mark->Ist.IMark.addr, mark->Ist.IMark.len);
    if (block.is_string || block.count == MOST_INSTRUCTIONS)
        fg_time_model_catch_up(out);
    block.is_at_last_instruction = fg_statements_is_last_instruction(in, index);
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
    IRExpr *code = fg_ir_address(intern_code(1, FG_ENDS_PLAINLY));
    if (access.size)
        FG_IR_CALL(out, NULL, fg_replay_step_string, code, access.address,
                   fg_ir_word(block.string_accesses++ ? 0 : access.size));
    else if (statement->tag == Ist_Exit && !block.string_exits++)
        FG_IR_CALL(out, statement->Ist.Exit.guard, fg_replay_start_string, code);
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
        block.accesses[block.access_count++] = address;
    if (is_branch(in, index))
        log_code(out, FG_ENDS_WITH_BRANCH, fg_branches_outcome(out, statement, block.next_address));
}

static void end_block(IRSB *out, const IRSB *in)
{
    IRJumpKind kind = in->jumpkind;
    bool is_system_call =
        kind == Ijk_Sys_syscall || kind == Ijk_Sys_int128 || kind == Ijk_Sys_sysenter;
    if (block.is_open && in->next->tag != Iex_Const && (kind == Ijk_Boring || kind == Ijk_Call)) {
        fg_dataflow_use(in->next);
        log_code(out, FG_ENDS_WITH_INDIRECT_JUMP, in->next);
    } else if (block.is_open && is_system_call) {
        log_code(out, FG_ENDS_WITH_SYSTEM_CALL, NULL);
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
        begin_instruction(out, in, index, place);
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
        fg_replay_init();
}

static void begin_timeslice(ThreadId tid)
{
    if (is_on)
        fg_replay_switch_to(tid);
}

static void flush(void)
{
    fg_replay_run();
    fg_charges_flush();
}

static void complete(fg_profile *profile)
{
    if (is_on)
        fg_profile_set_fact(profile, "time-model", fg_core_description);
}

const fg_hooks fg_time_model_hooks = {.options = options,
                                      .metrics = metrics,
                                      .start = start,
                                      .flush = flush,
                                      .begin_timeslice = begin_timeslice,
                                      .complete = complete};
