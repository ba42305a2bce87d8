#include "tool/output/dump.h"

#include "base/text.h"
#include "profile/folded.h"
#include "profile/write.h"
#include "tool/heap/heap_hooks.h"
#include "tool/ir/segments.h"
#include "tool/ir/transfers.h"
#include "tool/output/facts.h"
#include "tool/output/files.h"
#include "tool/output/lineage.h"
#include "tool/output/status.h"
#include "tool/output/summary.h"
#include "tool/output/warnings.h"
#include "tool/simulate/simulate.h"
#include "tool/simulate/waits.h"
#include "tool/state.h"
#include "tool/threads.h"

static unsigned snapshots;
static bool has_reported_final; // after a failed exec, the same profile is written again

static void make_profile(fg_profile *profile)
{
    fg_tracker *tracker = fg_state.tracker;
    fg_profile_init(profile, tracker->symbols);
    fg_threads_update_names();
    fg_transfers_flush();
    fg_segments_flush();
    fg_simulate_flush();
    fg_waits_flush();
    fg_export_extras extras = {0};
    fg_heap_hooks_finish(profile, &extras);
    fg_export_profile(tracker, fg_options_metrics(), &extras, profile);
    for (size_t metric = 0; metric < FG_KNOWN_METRICS; metric++)
        FG_RELEASE(&extras.by_site[metric]);
    fg_facts_add(profile);
    fg_simulate_finish(profile);
    fg_warnings_review(profile);
}

static bool close_file(fg_file_writer *writer, const char *path, fg_strings *written)
{
    int error = fg_files_close(writer);
    if (error) {
        fg_summary_print_failure(path, fg_files_error_text(error));
        fg_status_report("failed", path);
    } else {
        fg_strings_intern_text(written, path);
    }
    return !error;
}

static void write_folded(fg_profile *profile, const char *profile_path, const char *metric,
                         fg_strings *written)
{
    fg_chars path = fg_lineage_folded_path(profile_path, metric);
    fg_file_writer writer;
    fg_files_open(&writer, path.items);
    size_t merged = fg_folded_write(profile, fg_profile_metric(profile, metric),
                                    fg_options.folded_limit, &writer.output);
    char count[FG_NUMBER_SIZE];
    if (close_file(&writer, path.items, written) && merged)
        fg_warnings_add(profile,
                        "To keep the folded file of %s within --folded-limit, %s of its stacks "
                        "were merged into [narrow] frames. Its total is exact, and the profile "
                        "has them all.",
                        metric, fg_text_grouped_number(count, merged, 0));
    FG_RELEASE(&path);
}

// The profile is written last, since it holds the warnings about the others.
static bool dump(const char *path, const char *trigger, const char *name)
{
    fg_profile profile;
    make_profile(&profile);
    fg_profile_set_fact(&profile, "trigger", trigger);
    if (name)
        fg_profile_set_fact(&profile, "snapshot", name);

    fg_strings written = {0};
    for (size_t metric = 0; metric < FG_KNOWN_METRICS; metric++)
        if (fg_options.folded & FG_METRIC_BIT(metric) && !fg_files_is_special(path))
            write_folded(&profile, path, fg_metric_definitions[metric].name, &written);
    fg_file_writer writer;
    fg_files_open(&writer, path);
    fg_write_profile(&profile, &writer.output);
    bool is_written = close_file(&writer, path, &written);

    fg_summary_print(&profile, &written, is_written ? path : NULL);
    fg_strings_release(&written);
    fg_profile_release(&profile);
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
    fg_transfers_flush();
    fg_segments_discard();
    fg_simulate_discard();
    fg_tracker_zero(fg_state.tracker);
}

void fg_dump_fork(void)
{
    fg_dump_reset();
    fg_lineage_fork();
    snapshots = 0;
    has_reported_final = false;
}
