#include "config.h"

#include "run/results.h"

#include "base/hosted/output_file.h"
#include "base/hosted/print.h"
#include "base/text.h"
#include "profile/known_metrics.h"
#include "profile/run_files.h"
#include "query/category.h"
#include "read/load.h"
#include "render/render.h"
#include "report/summary.h"
#include "run/listings.h"
#include "transform/filter.h"
#include "transform/merge.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// The tool's paths are absolute.
static const char *shortened(const char *path)
{
    char folder[PATH_MAX];
    size_t length = getcwd(folder, sizeof folder) ? strlen(folder) : 0;
    bool is_inside = length && !strncmp(path, folder, length) && path[length] == '/';
    return is_inside ? path + length + 1 : path;
}

// The first process's first program: the tool's other names are longer, or have another pid.
static const char *first_profile(const fg_status *status)
{
    char pid[FG_NUMBER_SIZE];
    fg_text_number(pid, (uint64_t)status->first_pid, 0);
    const char *best = NULL;
    size_t best_rank = SIZE_MAX;
    for (size_t i = 0; i < status->profiles.count; i++) {
        const char *path = status->profiles.items[i];
        size_t rank = strlen(path) -
                      (fg_text_ends_with(path, FG_LATEST_SUFFIX) ? strlen(FG_LATEST_SUFFIX) : 0) +
                      (strstr(path, pid) ? 0 : PATH_MAX);
        if (rank < best_rank) {
            best = path;
            best_rank = rank;
        }
    }
    return best;
}

typedef struct {
    fg_merge merge;
    fg_map endings; // by pid
    size_t unfollowed_execs;
} run_reader;

// A process none of whose profiles was written at its exit went on as a program that we do not see.
static void note_ending(run_reader *reader, const fg_profile *profile)
{
    enum { EXEC = 1, EXIT };
    const char *pid = fg_profile_fact(profile, "pid"),
               *trigger = fg_profile_fact(profile, "trigger");
    if (!pid || !trigger)
        return;
    uint64_t key = strtoull(pid, NULL, 10);
    uint32_t known = fg_map_get(&reader->endings, key);
    uint32_t ending = FG_MAX(known, fg_text_equal(trigger, "exec") ? EXEC : EXIT);
    fg_map_set(&reader->endings, key, ending);
    reader->unfollowed_execs += (size_t)(ending == EXEC) - (known == EXEC);
}

// Release the profile whether or not this succeeds.
static bool read_profile(const char *path, fg_symbols *symbols, fg_profile *profile)
{
    fg_messages messages = {0};
    fg_loaded loaded;
    fg_load_options reading = {.format = FG_FORMAT_PROFILE, .keeps_instructions = true};
    fg_load(path, &reading, symbols, &loaded, &messages);
    *profile = loaded.profile;
    fg_profile_release(&loaded.before);
    return fg_print_messages(&messages);
}

// Processes that run the same program share a root, so that a build's compilers add up.
static bool add_process(run_reader *reader, const char *path, bool is_alone)
{
    fg_profile part, *sum = &reader->merge.profile;
    if (!read_profile(path, sum->symbols, &part)) {
        fg_profile_release(&part);
        return false;
    }
    note_ending(reader, &part);
    if (is_alone) {
        fg_profile_release(sum);
        *sum = part;
        return true;
    }
    const char *program = fg_profile_fact(&part, "executable");
    fg_chars root = {0};
    fg_chars_format(&root, "process %s", fg_text_base_name(program ? program : path));
    fg_messages messages = {0};
    fg_merge_add(&reader->merge, &part, path, root.items, &messages);
    FG_RELEASE(&root);
    fg_profile_release(&part);
    return fg_print_messages(&messages);
}

static void warn_of_missing(fg_profile *profile, size_t count, const char *why)
{
    if (!count)
        return;
    fg_chars warning = {0};
    fg_chars_format(&warning, "%zu process%s %s", count, count == 1 ? "" : "es", why);
    fg_profile_warn(profile, warning.items);
    fg_print_warning("%s", warning.items);
    FG_RELEASE(&warning);
}

// Names the programs that wrote no last profile, and either still run or do not.
static void warn_of_unfinished(fg_profile *profile, const fg_status *status, bool still_runs,
                               bool has_latest, const char *why)
{
    enum { MOST_NAMED = 10 };
    fg_chars text = {0};
    size_t count = 0;
    for (size_t i = 0; i < status->images.count; i++) {
        const fg_status_image *image = &status->images.items[i];
        if (image->is_finished || image->still_runs != still_runs || !!image->latest != has_latest)
            continue;
        if (count++ < MOST_NAMED)
            fg_chars_format(&text, "%s%s, pid %d", count > 1 ? "; " : "", image->name, image->pid);
    }
    fg_chars warning = {0};
    if (count)
        fg_chars_format(&warning, "%s (%s%s)", why, text.items, count > MOST_NAMED ? "; ..." : "");
    warn_of_missing(profile, count, warning.items);
    FG_RELEASE(&text);
    FG_RELEASE(&warning);
}

static void warn_of_processes(fg_profile *profile, const fg_status *status, size_t unfollowed_execs)
{
    warn_of_missing(profile, unfollowed_execs,
                    status->follows_exec
                        ? "went on to run a program that is not in the profile: a"
                          " --trace-children-skip option matched it, or Valgrind could not start it"
                        : "went on to run a program that is not in the profile;"
                          " --trace-children=yes includes it");
    warn_of_unfinished(profile, status, true, false,
                       "still ran when the page was made without them; each writes its own profile"
                       " when it ends");
    warn_of_unfinished(profile, status, true, true,
                       "still ran when the page was made, which has each up to its last snapshot");
    warn_of_unfinished(profile, status, false, false,
                       "got killed before writing a profile, so work is missing;"
                       " --snapshot-every=SECONDS keeps a recent one");
    warn_of_unfinished(profile, status, false, true,
                       "got killed, so work after the last snapshot is missing");
    warn_of_missing(profile, status->forks - FG_MIN(status->forks, status->forks_begun),
                    "got killed just after a fork, and left no profile");
    for (size_t i = 0; i < status->failed.count; i++) {
        fg_chars warning = {0};
        fg_chars_format(&warning, "%s could not be written", shortened(status->failed.items[i]));
        fg_profile_warn(profile, warning.items);
        FG_RELEASE(&warning);
    }
}

static bool read_run(const fg_status *status, const char *main_path, run_reader *reader)
{
    bool succeeded = add_process(reader, main_path, status->profiles.count == 1);
    for (size_t i = 0; succeeded && i < status->profiles.count; i++)
        if (status->profiles.items[i] != main_path)
            succeeded = add_process(reader, status->profiles.items[i], false);
    fg_merge_finish(&reader->merge);
    warn_of_processes(&reader->merge.profile, status, reader->unfollowed_execs);
    return succeeded;
}

static bool write_page(fg_profile *profile, const fg_results_options *page, const char *path,
                       size_t *source_files, fg_chars *held)
{
    fg_output_file file;
    if (!fg_output_file_open(&file, path))
        return false;
    fg_render_options options = {
        .format = fg_render_format_of(path),
        .source = page->without_source ? FG_RENDER_NO_SOURCE : FG_RENDER_OWN_SOURCE,
        .held_sources = held,
    };
    if (fg_known_metrics_find(profile, FG_TIME))
        options.metric = fg_metric_definitions[FG_TIME].name; // as the summary has it
    if (options.format == FG_RENDER_PAGE && !page->without_source)
        options.listings = fg_listings_of_hottest(profile, true);
    *source_files = fg_render_profile(profile, &options, &file.output);
    fg_listings_release(&options.listings);
    return fg_output_file_commit(&file);
}

static void name_profiles(const fg_status *status, const char *main_path)
{
    if (status->profiles.count == 1)
        fg_print_note("profile: %s", shortened(main_path));
    else
        fg_print_note("profiles: %s and %zu more; the page has them all, and 'flamegrind merge'"
                      " sums them",
                      shortened(main_path), status->profiles.count - 1);
    if (status->snapshots)
        fg_print_note("snapshots: %zu, which the page does not include", status->snapshots);
}

static void name_page(const char *path, size_t source_files)
{
    if (source_files)
        fg_print_note("page: %s (contains source code from %zu file%s; --no-source leaves it out)",
                      shortened(path), source_files, source_files == 1 ? "" : "s");
    else
        fg_print_note("page: %s", shortened(path));
}

// They are the user's own, and a large program has hundreds.
static void name_sources(const fg_chars *held)
{
    enum { MOST_NAMED = 5 };
    fg_chars list = {0};
    size_t count = 0;
    for (size_t at = 0; at < held->count; at += strlen(held->items + at) + 1)
        if (count++ < MOST_NAMED)
            FG_APPEND(&list, at ? ", " : "", shortened(held->items + at));
    if (count)
        fg_print_note("source: %s%s", list.items,
                      count > MOST_NAMED ? " and more; 'flamegrind render --source' lists all"
                                         : "");
    FG_RELEASE(&list);
}

bool fg_results_present(const fg_status *status, const fg_results_options *page)
{
    const char *main_path = first_profile(status);
    struct stat file;
    if (!stat(main_path, &file) && !S_ISREG(file.st_mode)) {
        fg_print_note("no page: the profile went to %s, which cannot be read back", main_path);
        return !page->path;
    }
    if (fg_output_file_would_replace(page->path, main_path)) {
        fg_print_error("no page: it would overwrite the profile %s; give -o another name",
                       shortened(main_path));
        return false;
    }
    fg_chars path = {0};
    fg_chars_format(&path, "%s%s", page->path ? page->path : main_path, page->path ? "" : ".html");
    fg_symbols *symbols = fg_symbols_create();
    run_reader reader = {0};
    fg_merge_init(&reader.merge, symbols);
    fg_profile *profile = &reader.merge.profile;
    size_t source_files = 0;
    fg_chars held = {0};
    bool is_read = read_run(status, main_path, &reader);
    fg_messages messages = {0};
    fg_category_claim(symbols, page->own.items, is_read ? page->own.count : 0, &messages);
    fg_print_messages(&messages);
    // The page has a button to fold an interpreter away.
    const fg_filter folding = {.frames = FG_FRAMES_MIXED};
    if (is_read && fg_render_format_of(path.items) == FG_RENDER_SVG)
        fg_filter_apply(&folding, &profile, 1, &messages);
    // The page comes first, since printing ends this process if nobody reads any more.
    bool is_written = is_read && write_page(profile, page, path.items, &source_files, &held);
    bool has_suggested = is_read && !page->is_quiet &&
                         fg_filter_apply(&folding, &profile, 1, &messages) &&
                         fg_summary_print(profile, stderr);
    if (!page->is_quiet || !is_written)
        name_profiles(status, main_path);
    if (is_written && (!page->is_quiet || source_files))
        name_page(path.items, source_files);
    if (is_written && !page->is_quiet)
        name_sources(&held);
    FG_RELEASE(&held);
    if (is_read && !page->is_quiet && !has_suggested && status->profiles.count == 1)
        fg_print_note("for more: flamegrind report %s", shortened(main_path));
    fg_map_release(&reader.endings);
    fg_merge_release(&reader.merge);
    fg_symbols_destroy(symbols);
    FG_RELEASE(&path);
    return is_written;
}
