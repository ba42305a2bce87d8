// Output that appears whole or not at all. Every function prints its own errors.
#ifndef FG_BASE_OUTPUT_FILE_H
#define FG_BASE_OUTPUT_FILE_H

#include "base/output.h"

// A regular file is written under another name and renamed. Anything else, such as a pipe or
// /dev/null, is written to and never replaced. It must not move while it is open.
typedef struct {
    fg_output output; // write here
    bool is_compressed;
    struct gzFile_s *gzip;    // NULL until the first bytes are written
    int descriptor, flags;    // the flags that it came with: while it is open, it blocks
    const char *name;         // for messages
    char *target, *temporary; // NULL unless it is to be renamed
    int error;                // the errno value, once opening or committing has failed
} fg_output_file;

// A path of NULL or "-" is standard output. One file can be open at a time. The first compresses
// if the name ends in .gz, the second always, and the third never. The third is for a name that
// another user can foresee: it replaces a link or a pipe of theirs, and does not follow it.
bool fg_output_file_open(fg_output_file *file, const char *path);
bool fg_output_file_open_gzip(fg_output_file *file, const char *path);
bool fg_output_file_open_own(fg_output_file *file, const char *path);

// The same for what is no graph. It refuses a name that promises one, since a browser would take
// the text for markup.
bool fg_output_file_open_text(fg_output_file *file, const char *path);

// Whether the path, which may be NULL, has this ending in either case, apart from a last .gz.
bool fg_output_file_has_ending(const char *path, const char *ending);
bool fg_output_file_names_graph(const char *path);

// One of these two ends an open file.
bool fg_output_file_commit(fg_output_file *file);
void fg_output_file_discard(fg_output_file *file);

// Opens, writes and commits.
bool fg_output_file_write(const char *path, const fg_chars *text);

// Whether both paths lead to one regular file.
bool fg_output_file_would_replace(const char *path, const char *other);

// Whether the path could be written now. It leaves nothing behind.
bool fg_output_file_check(const char *path);

#endif
