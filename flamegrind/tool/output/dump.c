#include "tool/output/dump.h"

#include "profile/deliver.h"
#include "profile/review.h"
#include "profile/suppress.h"
#include "tool/companion/companion.h"
#include "tool/leak_errors.h"
#include "tool/options.h"
#include "tool/output/files.h"
#include "tool/output/lineage.h"
#include "tool/output/status.h"
#include "tool/output/summary.h"
#include "tool/state.h"
#include "tool/warnings.h"

static unsigned snapshots;
static bool has_reported_final; // after a failed exec, the same profile is written again

static void make_profile(fg_profile *profile, const fg_export_extras *extras, const char *trigger,
                         const char *name)
{
    fg_profile_init(profile, fg_state.tracker->symbols);
    fg_export_profile(fg_state.tracker, fg_hooks_metrics(), extras, profile);
    fg_profile_set_fact(profile, "trigger", trigger);
    FG_HOOKS_CALL(complete, profile);
    if (name)
        fg_profile_set_fact(profile, "snapshot", name);
}

// A name such as /dev/stdout means something else to the companion.
static bool hand_over(const fg_profile *profile, fg_delivery delivery, fg_occasion occasion)
{
    if (fg_companion_absence())
        return false;
    fg_question question = {
        FG_ASK_FINISH, .finish = {delivery.folded, delivery.folded_limit, occasion, snapshots}};
    if (!fg_lineage_image()->is_special)
        return fg_companion_hand_over(profile, question, -1);
    Int output = VG_(fd_open)(delivery.path, VKI_O_WRONLY | VKI_O_APPEND, 0);
    bool is_taken = fg_companion_hand_over(profile, question, output);
    if (output >= 0)
        VG_(close)(output);
    return is_taken;
}

static fg_output *open_file(void *writer, const char *path)
{
    fg_files_open(writer, path);
    return &((fg_file_writer *)writer)->output;
}

static const char *close_file(void *writer)
{
    int error = fg_files_close(writer);
    return error ? fg_files_error_text(error) : NULL;
}

static void deliver_unnamed(fg_profile *profile, fg_delivery delivery, fg_occasion occasion,
                            fg_chars *notes)
{
    if (fg_companion_absence())
        fg_warnings_add(
            profile,
            FG_NAMES_FROM_SYMBOLS ", with no lines or inlined frames, because %s. "
                                  "'flamegrind symbolize' completes the profile%s.",
            fg_companion_absence(),
            fg_options.collect_in.count ? ", but --collect-in may have missed inlined calls" : "");
    fg_review_profile(profile);
    fg_suppress_pending(profile);
    fg_file_writer writer;
    notes->count = 0;
    fg_deliver_files(profile, delivery, (fg_file_host){open_file, close_file, &writer}, notes);
    fg_chars lines = {0};
    fg_run_files_events(&lines, notes, delivery.path, occasion, fg_lineage_image()->pid,
                        &has_reported_final);
    fg_status_append(&lines);
}

// While the companion works, only one of the tracker's stacks and the profile is kept, to write the
// files from if it fails. At the exit that is the profile, which is smaller.
// Returns the profile's path, which is valid until the next call, or NULL if it was not written.
static const char *dump(fg_occasion occasion, const char *name)
{
    static const char *const triggers[] = {[FG_AT_EXIT] = "exit",
                                           [FG_AT_EXEC] = "exec",
                                           [FG_AT_SNAPSHOT] = "snapshot",
                                           [FG_AT_INTERVAL] = "snapshot"};
    static fg_chars path;
    const char *trigger = triggers[occasion];
    bool is_special = fg_lineage_image()->is_special, is_silent = occasion == FG_AT_INTERVAL;
    FG_RELEASE(&path);
    path = fg_run_files_path(fg_lineage_path(), is_special, occasion, snapshots);
    fg_delivery delivery = {path.items, is_special || is_silent ? 0 : fg_options.folded,
                            fg_options.folded_limit};
    fg_export_extras extras = {0};
    FG_HOOKS_CALL(flush, );
    FG_HOOKS_CALL(measure, &extras);
    bool is_last = occasion == FG_AT_EXIT;
    if (is_last)
        FG_RELEASE(&fg_state.tracker->contexts.tree.links);
    fg_profile profile;
    make_profile(&profile, &extras, trigger, name);
    if (!is_silent)
        fg_summary_print_totals(&profile);
    if (is_last)
        fg_tracker_release_counts(fg_state.tracker);
    bool is_taken = hand_over(&profile, delivery, occasion);
    if (!is_last)
        fg_profile_release(&profile);
    fg_chars notes = {0};
    if (!is_taken || !fg_companion_await(&notes)) {
        if (!is_last)
            make_profile(&profile, &extras, trigger, name);
        deliver_unnamed(&profile, delivery, occasion, &notes);
    }
    fg_profile_release(&profile);
    for (size_t metric = 0; metric < FG_KNOWN_METRICS; metric++)
        FG_RELEASE(&extras.by_site[metric]);
    if (!is_silent)
        fg_leak_errors_hear(&notes, is_last);
    FG_RELEASE(&extras.details);
    FG_RELEASE(&extras.runs);
    bool is_written = fg_deliver_has_written(&notes, path.items);
    if (!is_silent || !is_written)
        fg_summary_print_notes(&notes, is_written ? path.items : NULL);
    FG_RELEASE(&notes);
    has_reported_final |= is_written && occasion <= FG_AT_EXEC;
    return is_written ? path.items : NULL;
}

void fg_dump_final(fg_occasion occasion)
{
    dump(occasion, NULL);
}

const char *fg_dump_snapshot(const char *name)
{
    snapshots++;
    return dump(FG_AT_SNAPSHOT, name);
}

void fg_dump_latest(void)
{
    dump(FG_AT_INTERVAL, NULL);
}

void fg_dump_reset(void)
{
    FG_HOOKS_CALL(flush, );
    FG_HOOKS_CALL(reset, );
    fg_tracker_zero(fg_state.tracker);
}

static void begin(void)
{
    const char *path = fg_companion_begin(fg_lineage_image()->pattern);
    if (path)
        fg_lineage_rename(path);
}

static void start(void)
{
    fg_companion_start(fg_lineage_image());
    begin();
}

static void in_child(ThreadId tid)
{
    (void)tid;
    snapshots = 0;
    has_reported_final = false;
    begin();
}

const fg_hooks fg_dump_hooks = {.start = start, .in_child = in_child};
