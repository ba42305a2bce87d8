#include "tool/bytes/bytes.h"

#include "tool/bytes/access_log.h"
#include "tool/bytes/kernel_use.h"
#include "tool/bytes/phases.h"
#include "tool/bytes/shadow.h"
#include "tool/bytes/sharing.h"
#include "tool/bytes/use.h"
#include "tool/ir/ir.h"
#include "tool/ir/memory_access.h"
#include "tool/state.h"
#include "tool/warnings.h"

// VEX has fixed room for translating a block. Past this length, accesses get the shortest code.
enum { MOST_STATEMENTS = 800 };
_Static_assert(MOST_STATEMENTS / 2 <= FG_MOST_LOGGED_IN_A_BLOCK, "each takes more than two");

static bool counts_use, finds_sharing, has_missed_blocks;
static fg_block latest_ended; // a resize ends one block, and then begins another

static const fg_option options[] = {
    {"--heap-use", "no|yes", "no", "count the heap bytes that are read, written\nand never touched",
     fg_options_parse_bool, &counts_use, FG_OPTION_COUNTS},
    {"--sharing", "no|yes", "no", "find candidates for false sharing", fg_options_parse_bool,
     &finds_sharing, FG_OPTION_COUNTS},
    {0}};

static const fg_block *block_of(fg_block_id id)
{
    return fg_heap_block(&fg_state.tracker->heap, id);
}

static bool is_followed(fg_block_id id)
{
    return fg_shadow_owner(fg_shadow_at(block_of(id)->address), block_of(id)->address) == id;
}

// Also for a block whose memory goes to another first, as when a thread is stopped in realloc.
static void stop_following(fg_block_id id)
{
    const fg_block *block = block_of(id);
    if (counts_use)
        fg_use_end(block);
    fg_sharing_forget(block->address, block->size);
    fg_shadow_assign(block->address, block->size, 0, NULL);
}

static void end_block(fg_block_id id)
{
    fg_access_log_drain();
    const fg_block *block = block_of(id);
    latest_ended = is_followed(id) ? *block : (fg_block){0};
    if (latest_ended.address)
        stop_following(id);
    else if (block->layer == FG_LAYER_CUSTOM)
        fg_sharing_forget(block->address, block->size);
}

static void begin_block(fg_block_id id, bool is_resize)
{
    fg_access_log_drain();
    const fg_block *block = block_of(id);
    if (block->layer == FG_LAYER_CUSTOM || block->address % FG_GRANULE) {
        has_missed_blocks = true;
        return;
    }
    fg_shadow_assign(block->address, block->size, id, stop_following);
    if (counts_use)
        fg_use_begin(block, is_resize && latest_ended.address ? &latest_ended : NULL);
}

void fg_bytes_unmap(Addr start, SizeT size)
{
    fg_sharing_forget(start, size);
}

// fg_phases_current != 0
static IRExpr *has_company(IRSB *ir)
{
    return fg_ir_apply(ir, Iop_CmpNE8,
                       fg_ir_load(ir, FG_WORD, fg_ir_address(&fg_phases_current), 0),
                       fg_ir_word(0));
}

static void watch(IRSB *ir, fg_memory_access access, fg_place place, bool is_write)
{
    bool tests = !access.guard && ir->stmts_used < MOST_STATEMENTS;
    if (counts_use && tests)
        fg_access_log_emit(ir, access.address, access.size, is_write);
    else if (counts_use)
        FG_IR_CALL(ir, access.guard, fg_use_access, access.address, fg_ir_word(access.size),
                   fg_ir_word(is_write));
    if (finds_sharing)
        FG_IR_CALL(ir, tests ? has_company(ir) : access.guard, fg_sharing_access, access.address,
                   fg_ir_word(access.size), fg_ir_word(fg_sharing_site(place, is_write)));
}

void fg_bytes_statement(IRSB *ir, const IRStmt *statement, fg_place place)
{
    // VEX makes a locked instruction a load and then a compare-and-swap. It reads only once.
    static bool has_read;
    if (!counts_use && !finds_sharing)
        return;
    has_read &= statement->tag != Ist_IMark;
    fg_memory_access access = fg_memory_access_of(ir, statement);
    if (!access.size)
        return;
    if (access.metric == FG_READS && !(has_read && statement->tag == Ist_CAS))
        watch(ir, access, place, false);
    if (access.metric == FG_WRITES || fg_memory_access_modifies(statement))
        watch(ir, access, place, true);
    has_read |= access.metric == FG_READS;
}

static void start(void)
{
    static const fg_heap_observer observer = {begin_block, end_block, fg_access_log_drain};
    if (counts_use && fg_options.pages_as_heap)
        fg_options_refuse("--heap-use", "yes",
                          "it follows the allocator's blocks, so it cannot go with "
                          "--pages-as-heap");
    if (counts_use || finds_sharing) {
        fg_state.tracker->heap.observer = &observer;
        // A block of gathers or of saved registers, with a call for each, must fit in VEX's room.
        VG_(clo_vex_control).guest_max_insns = FG_MIN(VG_(clo_vex_control).guest_max_insns, 24);
    }
    fg_phases_at_reuse(fg_sharing_forget);
    if (counts_use)
        fg_kernel_use_start();
}

static fg_metric_set metrics(void)
{
    return (counts_use ? fg_metrics_recorded_with(FG_WITH_HEAP_USE) : 0) |
           (finds_sharing ? fg_metrics_recorded_with(FG_WITH_SHARING) : 0);
}

static void measure(fg_export_extras *extras)
{
    if (counts_use)
        fg_use_measure(extras, is_followed);
    if (finds_sharing)
        fg_sharing_measure(extras);
}

static void reset(void)
{
    fg_use_reset();
    fg_sharing_reset();
}

static void complete(fg_profile *profile)
{
    if (counts_use && has_missed_blocks)
        fg_warnings_add(profile, "--heap-use does not follow the blocks of custom allocators. "
                                 "Their use counts for the memory that they were cut from, if "
                                 "that came from malloc.");
    if (counts_use && fg_state.tracker->heap.has_endless)
        fg_warnings_add(profile,
                        "--heap-use does not follow the objects of a garbage collector, so "
                        "they are not in heap-read, heap-written or untouched.");
}

const fg_hooks fg_bytes_hooks = {.options = options,
                                 .metrics = metrics,
                                 .start = start,
                                 .flush = fg_access_log_drain,
                                 .stop_running = fg_access_log_drain,
                                 .system_call = fg_kernel_use_begin,
                                 .reset = reset,
                                 .measure = measure,
                                 .complete = complete};
