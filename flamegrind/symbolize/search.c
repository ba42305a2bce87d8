#include "config.h"

#include "symbolize/search.h"

#include "base/hosted/messages.h"
#include "base/text.h"
#include "symbolize/debuginfod.h"

#include <elfutils/libdwelf.h>
#include <fts.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

static const char system_folder[] = "/usr/lib/debug";

void fg_search_release(fg_debug_search *search)
{
    FG_RELEASE(&search->folders);
    FG_RELEASE(&search->listing);
    fg_strings_release(&search->texts);
}

fg_elf_file fg_search_object(const char *path, const char *build_id, uint64_t modified,
                             fg_chars *problem)
{
    fg_elf_file file;
    if (!fg_elf_file_open(&file, path)) {
        fg_chars_append_text(problem, "the file is no longer there to read");
    } else if (!fg_text_equal(file.build_id.items, build_id) ||
               (!*build_id && file.modified != modified)) {
        fg_chars_append_text(problem, "the file is not the build that ran");
        fg_elf_file_close(&file);
    }
    return file;
}

typedef struct {
    const char *build_id;
    const char *link; // the name that the object gives its debug file, or NULL
    GElf_Word link_checksum;
    fg_elf_file best;
    bool is_done; // the best has debug info
    fg_chars *problem;
} wanted_file;

static bool has_checksum(const fg_elf_file *file, GElf_Word checksum)
{
    unsigned char buffer[1 << 16];
    uLong sum = 0;
    ssize_t length;
    for (off_t at = 0; (length = pread(file->descriptor, buffer, sizeof buffer, at)) > 0;
         at += length)
        sum = crc32(sum, buffer, (uInt)length);
    return sum == checksum;
}

static void try_path(wanted_file *wanted, const char *path)
{
    fg_elf_file file;
    if (wanted->is_done || !fg_elf_file_open(&file, path))
        return;
    bool is_right = *wanted->build_id ? fg_text_equal(file.build_id.items, wanted->build_id)
                                      : wanted->link && has_checksum(&file, wanted->link_checksum);
    if (!is_right) {
        wanted->problem->count = 0;
        fg_chars_format(wanted->problem, "%s is from another build", path);
    }
    // dwz's shared file can have strings alone.
    wanted->is_done = is_right && (fg_elf_file_section(&file, ".debug_info") ||
                                   fg_elf_file_section(&file, ".debug_str"));
    if (wanted->is_done ||
        (is_right && !wanted->best.elf && fg_elf_file_section(&file, ".symtab"))) {
        fg_elf_file_close(&wanted->best);
        wanted->best = file;
    } else {
        fg_elf_file_close(&file);
    }
}

#define TRY_JOINED(wanted, ...) try_joined(wanted, (const char *const[]){__VA_ARGS__, NULL})

static void try_joined(wanted_file *wanted, const char *const *parts)
{
    fg_chars path = {0};
    fg_chars_append_texts(&path, parts);
    try_path(wanted, path.items);
    FG_RELEASE(&path);
}

// The places that debuggers agree on. `home` is the object's folder, with its last slash.
static void try_folder(wanted_file *wanted, const char *folder, const char *home)
{
    const char *id = wanted->build_id;
    if (strlen(id) > 2 && !id[strspn(id, "0123456789abcdef")])
        TRY_JOINED(wanted, folder, "/.build-id/", (char[]){id[0], id[1], '/', 0}, id + 2, ".debug");
    if (wanted->link) {
        TRY_JOINED(wanted, folder, home, wanted->link);
        TRY_JOINED(wanted, folder, "/", wanted->link);
    }
}

static void list_folders(fg_debug_search *search)
{
    search->is_listed = true;
    FG_PUSH(&search->folders, NULL);
    FTS *walk = fts_open((char *const *)search->folders.items, FTS_LOGICAL | FTS_NOCHDIR, NULL);
    search->folders.count--;
    for (const FTSENT *entry; walk && (entry = fts_read(walk));) {
        fg_elf_file file;
        if (entry->fts_info != FTS_F || !fg_elf_file_open(&file, entry->fts_path))
            continue;
        FG_PUSH(&search->listing, fg_strings_intern_text(&search->texts, file.build_id.items));
        FG_PUSH(&search->listing, fg_strings_intern_text(&search->texts, file.path));
        fg_elf_file_close(&file);
    }
    if (walk)
        fts_close(walk);
}

static void try_listing(wanted_file *wanted, fg_debug_search *search)
{
    if (wanted->is_done || !*wanted->build_id || !search->folders.count)
        return;
    if (!search->is_listed)
        list_folders(search);
    fg_string_id id = fg_strings_intern_text(&search->texts, wanted->build_id);
    for (size_t i = 0; i < search->listing.count; i += 2)
        if (search->listing.items[i] == id)
            try_path(wanted, fg_strings_get(&search->texts, search->listing.items[i + 1]).text);
}

fg_elf_file fg_search_debug_file(fg_debug_search *search, const char *build_id,
                                 const fg_elf_file *object, const char *likely, fg_chars *problem)
{
    wanted_file wanted = {.build_id = build_id, .problem = problem};
    fg_chars home = {0}, fetched = {0};
    fg_chars_append_text(&home, "");
    if (object && object->elf) {
        wanted.link = dwelf_elf_gnu_debuglink(object->elf, &wanted.link_checksum);
        fg_chars_append(&home, object->path,
                        (size_t)(fg_text_base_name(object->path) - object->path));
    }
    for (size_t i = 0; i < search->folders.count; i++)
        try_folder(&wanted, search->folders.items[i], home.items);
    if (likely)
        try_path(&wanted, likely);
    if (wanted.link) {
        TRY_JOINED(&wanted, home.items, wanted.link);
        TRY_JOINED(&wanted, home.items, ".debug/", wanted.link);
    }
    try_folder(&wanted, system_folder, home.items);
    try_listing(&wanted, search);
    if (!wanted.is_done && *build_id && fg_debuginfod_fetch(build_id, &fetched, problem))
        try_path(&wanted, fetched.items);
    FG_RELEASE(&home);
    FG_RELEASE(&fetched);
    return wanted.best;
}
