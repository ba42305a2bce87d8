// Finds and reads the source files that a profile names, and checks that they are unchanged.
#ifndef FG_QUERY_SOURCE_H
#define FG_QUERY_SOURCE_H

#include "profile/symbols.h"

// The folders given with --source-dir.
typedef struct {
    const char *const *folders;
    size_t count;
} fg_source_search;

// From worst to best.
typedef enum {
    FG_SOURCE_MISSING,
    FG_SOURCE_WITHHELD,  // a file is there, but may not be shown
    FG_SOURCE_CHANGED,   // it has text, but not the text that was profiled
    FG_SOURCE_UNCHECKED, // the profile has no checksum for it
    FG_SOURCE_UNCHANGED
} fg_source_state;

typedef struct {
    fg_source_state state;
    fg_chars path;           // where it was found
    fg_chars text;           // raw bytes
    FG_ARRAY(size_t) starts; // the offset of each line, so `count` is the number of lines
} fg_source;

// Tries each folder with every tail of the recorded path, longest first, then the path itself, and
// takes the first file in the best state. Only regular files are read. A profile can be
// someone else's and name any file, so one that does not match its checksum is only shown if it
// really lies under one of the folders or the working folder.
fg_source fg_source_load(const fg_symbols *symbols, fg_file_id file, fg_source_search search);
void fg_source_release(fg_source *source);

// Appends a line, counted from 1, as printable UTF-8 with tabs as spaces and no line end.
// A line that the file does not have is empty.
void fg_source_append_line(const fg_source *source, size_t line, fg_chars *out);

// What to tell the user about a missing, withheld or changed file, after its name. NULL if all is
// well.
const char *fg_source_problem(fg_source_state state);

#endif
