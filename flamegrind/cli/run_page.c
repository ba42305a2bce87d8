#include "config.h"

#include "cli/run_page.h"

#include "analyze/merge.h"
#include "analyze/report/summary.h"
#include "base/text.h"
#include "cli/input.h"
#include "cli/output_file.h"
#include "cli/print.h"
#include "render/render.h"

#include <limits.h>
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

static bool read_profile(const char *path, fg_symbols *symbols, fg_profile *profile)
{
    return fg_input_read_unfiltered(&(fg_input_options){0}, path, symbols, profile);
}

// Processes that run the same program share a root, so that a build's compilers add up.
static bool add_process(fg_merge *merge, const char *path)
{
    fg_profile part;
    fg_messages messages = {0};
    bool succeeded = read_profile(path, merge->profile.symbols, &part);
    if (succeeded) {
        const char *program = fg_profile_fact(&part, "executable");
        fg_chars root = {0};
        fg_chars_format(&root, "process %s", fg_text_base_name(program ? program : path));
        fg_merge_add(merge, &part, path, root.items, &messages);
        FG_RELEASE(&root);
    }
    fg_profile_release(&part);
    return fg_print_messages(&messages) && succeeded;
}

static bool read_run(const fg_run_status *status, const char *main_path, fg_merge *merge)
{
    if (status->profiles.count == 1) {
        fg_symbols *symbols = merge->profile.symbols;
        fg_profile_release(&merge->profile);
        return read_profile(main_path, symbols, &merge->profile);
    }
    bool succeeded = add_process(merge, main_path);
    for (size_t i = 0; succeeded && i < status->profiles.count; i++)
        if (status->profiles.items[i] != main_path)
            succeeded = add_process(merge, status->profiles.items[i]);
    fg_merge_finish(merge);
    return succeeded;
}

static bool write_page(const fg_profile *profile, const fg_run_page *page, const char *path,
                       size_t *source_files)
{
    fg_output_file file;
    if (!fg_output_file_open(&file, path))
        return false;
    fg_render_options options = {
        .format = fg_render_format_of(path),
        .source = page->without_source ? FG_RENDER_NO_SOURCE : FG_RENDER_OWN_SOURCE,
    };
    *source_files = fg_render_profile(profile, &options, &file.output);
    return fg_output_file_commit(&file);
}

static void name_profiles(const fg_run_status *status, const char *main_path)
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

bool fg_run_page_write(const fg_run_status *status, const fg_run_page *page)
{
    const char *main_path = FG_LAST(&status->profiles);
    struct stat file;
    if (!stat(main_path, &file) && !S_ISREG(file.st_mode)) {
        fg_print_note("no page: the profile went to %s, which cannot be read back", main_path);
        return !page->path;
    }
    fg_chars path = {0};
    fg_chars_format(&path, "%s%s", page->path ? page->path : main_path, page->path ? "" : ".html");
    fg_symbols *symbols = fg_symbols_create();
    fg_merge merge;
    fg_merge_init(&merge, symbols);
    size_t source_files = 0;
    bool is_read = read_run(status, main_path, &merge);
    if (is_read && merge.parts)
        fg_profile_set_fact(&merge.profile, "command", page->command);
    // The page comes first, since printing ends this process if nobody reads any more.
    bool is_written = is_read && write_page(&merge.profile, page, path.items, &source_files);
    if (is_read && !page->is_quiet)
        fg_summary_print(&merge.profile, stderr);
    if (!page->is_quiet || !is_written)
        name_profiles(status, main_path);
    if (is_written && (!page->is_quiet || source_files))
        name_page(path.items, source_files);
    fg_merge_release(&merge);
    fg_symbols_destroy(symbols);
    FG_RELEASE(&path);
    return is_written;
}
