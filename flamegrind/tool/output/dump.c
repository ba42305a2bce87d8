#include "tool/output/dump.h"

#include "base/text.h"
#include "profile/review.h"
#include "tool/companion/companion.h"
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
    FG_HOOKS_CALL(complete, profile);
    fg_profile_set_fact(profile, "trigger", trigger);
    if (name)
        fg_profile_set_fact(profile, "snapshot", name);
}

// A name such as /dev/stdout means something else to the companion.
static bool hand_over(const fg_profile *profile, fg_delivery delivery)
{
    if (fg_companion_absence())
        return false;
    if (!fg_files_is_special(delivery.path))
        return fg_companion_hand_over(profile, delivery, -1);
    Int output = VG_(fd_open)(delivery.path, VKI_O_WRONLY | VKI_O_APPEND, 0);
    if (output < 0)
        return false;
    bool is_taken = fg_companion_hand_over(profile, delivery, output);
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

static void deliver_unnamed(fg_profile *profile, fg_delivery delivery, fg_chars *notes)
{
    if (fg_companion_absence())
        fg_warnings_add(
            profile,
            FG_NAMES_FROM_SYMBOLS ", with no lines or inlined frames, because %s. "
                                  "'flamegrind symbolize' completes the profile%s.",
            fg_companion_absence(),
            fg_options.collect_in.count ? ", but --collect-in may have missed inlined calls" : "");
    fg_review_profile(profile);
    fg_file_writer writer;
    notes->count = 0;
    fg_deliver_files(profile, delivery, (fg_file_host){open_file, close_file, &writer}, notes);
}

// Returns whether the profile itself was written.
static bool report(const fg_chars *notes, const char *path)
{
    bool is_written = false;
    for (const char *note = notes->items; note < notes->items + notes->count;
         note = fg_deliver_next_note(note)) {
        is_written |= *note == FG_NOTE_WRITTEN && fg_text_equal(note + 1, path);
        if (*note == FG_NOTE_FAILED)
            fg_status_report("failed", note + 1);
    }
    fg_summary_print_notes(notes, is_written ? path : NULL);
    return is_written;
}

// While the companion works, only one of the tracker's stacks and the profile is kept, to write the
// files from if it fails. At the exit that is the profile, which is smaller.
static bool dump(const char *path, const char *trigger, const char *name)
{
    fg_delivery delivery = {path, fg_files_is_special(path) ? 0 : fg_options.folded,
                            fg_options.folded_limit};
    fg_export_extras extras = {0};
    FG_HOOKS_CALL(flush, );
    FG_HOOKS_CALL(measure, &extras);
    bool is_last = fg_text_equal(trigger, "exit");
    if (is_last)
        FG_RELEASE(&fg_state.tracker->contexts.tree.links);
    fg_profile profile;
    make_profile(&profile, &extras, trigger, name);
    fg_summary_print_totals(&profile);
    if (is_last)
        fg_tracker_release_counts(fg_state.tracker);
    bool is_taken = hand_over(&profile, delivery);
    if (!is_last)
        fg_profile_release(&profile);
    fg_chars notes = {0};
    if (!is_taken || !fg_companion_await(&notes)) {
        if (!is_last)
            make_profile(&profile, &extras, trigger, name);
        deliver_unnamed(&profile, delivery, &notes);
    }
    fg_profile_release(&profile);
    for (size_t metric = 0; metric < FG_KNOWN_METRICS; metric++)
        FG_RELEASE(&extras.by_site[metric]);
    bool is_written = report(&notes, path);
    FG_RELEASE(&notes);
    return is_written;
}

void fg_dump_final(const char *trigger)
{
    if (dump(fg_lineage_path(), trigger, NULL) && !has_reported_final) {
        fg_status_report("profile", fg_lineage_path());
        has_reported_final = true;
    }
}

const char *fg_dump_snapshot(const char *name)
{
    static fg_chars path;
    char suffix[FG_NUMBER_SIZE];
    VG_(sprintf)(suffix, ".snapshot-%u", ++snapshots);
    path.count = 0;
    fg_chars_append_text(&path, fg_lineage_path());
    fg_chars_append_text(&path, fg_files_is_special(path.items) ? "" : suffix);
    if (!dump(path.items, "snapshot", name))
        return NULL;
    fg_status_report("snapshot", path.items);
    return path.items;
}

void fg_dump_reset(void)
{
    FG_HOOKS_CALL(flush, );
    FG_HOOKS_CALL(reset, );
    fg_tracker_zero(fg_state.tracker);
}

static void in_child(ThreadId tid)
{
    (void)tid;
    snapshots = 0;
    has_reported_final = false;
}

const fg_hooks fg_dump_hooks = {.in_child = in_child};
