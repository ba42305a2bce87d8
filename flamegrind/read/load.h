// Reads a profile or any tool's folded file, gzipped or not, into an fg_profile.
#ifndef FG_READ_LOAD_H
#define FG_READ_LOAD_H

#include "base/hosted/messages.h"
#include "profile/profile.h"

typedef enum { FG_FORMAT_AUTO, FG_FORMAT_PROFILE, FG_FORMAT_FOLDED, FG_FORMAT_DIFF } fg_format;

typedef struct {
    fg_format format;
    bool strict; // refuse a folded line that has no count, instead of skipping it
} fg_load_options;

// A folded file has one metric. It is the tool's if the file is named as the tool names them
// (FILE.alloc.folded), and otherwise has this name and unit.
#define FG_UNNAMED_METRIC "samples"

typedef struct {
    fg_format format;   // what the file turned out to be
    fg_profile profile; // has at least one metric; of a two-column diff, the second column
    fg_profile before;  // of a two-column diff, the first column; otherwise it has no metric
} fg_loaded;

// The path "-" is standard input. Release `loaded` whether or not this succeeds.
bool fg_load(const char *path, const fg_load_options *options, fg_symbols *symbols,
             fg_loaded *loaded, fg_messages *messages);
void fg_load_release(fg_loaded *loaded);

// Says which of the tool's metrics a folded file's unnamed counts are. With any other profile or
// metric it does nothing and returns false.
bool fg_load_name_counts(fg_profile *profile, const char *metric);

// What messages call the file.
const char *fg_load_display_name(const char *path);

#endif
