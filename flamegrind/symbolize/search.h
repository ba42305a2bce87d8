// Finds the files that hold an object's symbols and debug info. A file is only taken if it has the
// object's build id or, for an object with none, the checksum or the time that was recorded.
#ifndef FG_SYMBOLIZE_SEARCH_H
#define FG_SYMBOLIZE_SEARCH_H

#include "base/strings.h"
#include "symbolize/elf_file.h"

// All zeros looks in the system's folders and on the servers of DEBUGINFOD_URLS.
typedef struct {
    FG_ARRAY(const char *) folders; // to look in first, at any depth
    bool is_listed;
    fg_strings texts;
    fg_ids listing; // the ELF files in those folders, as pairs of build id and path
} fg_debug_search;

void fg_search_release(fg_debug_search *search);

// The object itself, if it is still as it was. Otherwise `problem` may say why not.
fg_elf_file fg_search_object(const char *path, const char *build_id, uint64_t modified,
                             fg_chars *problem);

// A separate file of debug info, or failing that of symbols. `object` is the object, if it is
// there. `likely` is a path to try, or NULL. `problem` may say why what was found was not taken.
fg_elf_file fg_search_debug_file(fg_debug_search *search, const char *build_id,
                                 const fg_elf_file *object, const char *likely, fg_chars *problem);

#endif
