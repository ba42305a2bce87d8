// Writes a file whole or not at all. VG_(fprintf) will not do, since it drops write errors.
#ifndef FG_TOOL_FILES_H
#define FG_TOOL_FILES_H

#include "base/output.h"
#include "tool/compat.h"

typedef struct {
    fg_output output;
    Int fd;
    fg_chars path;      // with links followed
    fg_chars temporary; // empty if the target is written in place
} fg_file_writer;

// Whether a path is a device, a pipe or the like, which is written to and never replaced.
bool fg_files_is_special(const char *path);

// 0 if the path could be written now, or else an errno value. Nothing is changed.
int fg_files_probe(const char *path);

// Any error is kept for fg_files_close. The writer must not move until then.
void fg_files_open(fg_file_writer *writer, const char *path);

// Returns 0, or an errno value; an earlier file of that name is then as it was.
int fg_files_close(fg_file_writer *writer);

const char *fg_files_error_text(int error);

#endif
