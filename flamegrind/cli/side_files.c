#include "cli/side_files.h"

#include "base/hosted/print.h"
#include "base/text.h"

#include <string.h>

typedef struct {
    fg_strings paths;
    size_t count; // ids above it were added by searches
} path_set;

static path_set make_set(const fg_texts *paths)
{
    path_set set = {0};
    for (size_t i = 0; i < paths->count; i++)
        fg_strings_intern_text(&set.paths, paths->items[i]);
    set.count = set.paths.rows.count;
    return set;
}

// Whether the path is one in the set, followed by what the glob matches.
static bool extends_member(path_set *set, const char *path, const char *glob)
{
    for (const char *dot = strchr(fg_text_base_name(path), '.'); dot; dot = strchr(dot + 1, '.'))
        if (dot > path && fg_text_matches_glob(glob, dot) &&
            fg_strings_intern(&set->paths, path, (size_t)(dot - path)) <= set->count)
            return true;
    return false;
}

void fg_side_files_leave_out(fg_texts *paths)
{
    static const char *const endings[] = {".*.folded", ".*.folded.gz", ".html", ".svg"};
    path_set set = make_set(paths);
    size_t kept = 0;
    for (size_t i = 0; i < paths->count; i++) {
        bool is_side_file = false;
        for (size_t ending = 0; ending < FG_COUNT_OF(endings); ending++)
            is_side_file |= extends_member(&set, paths->items[i], endings[ending]);
        if (!is_side_file)
            paths->items[kept++] = paths->items[i];
    }
    if (kept < paths->count)
        fg_print_note("left out %zu folded files or pages of profiles that are also given",
                      paths->count - kept);
    paths->count = kept;
    fg_strings_release(&set.paths);
}

void fg_side_files_warn_of_snapshots(const fg_texts *paths)
{
    path_set set = make_set(paths);
    for (size_t i = 0; i < paths->count; i++)
        if (extends_member(&set, paths->items[i], ".snapshot-*"))
            fg_print_warning("%s is a snapshot of a run that is also given: unless it was reset"
                             " then, that part counts twice",
                             paths->items[i]);
    fg_strings_release(&set.paths);
}
