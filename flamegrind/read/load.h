// Reads a profile or any tool's folded file, gzipped or not, into an fg_profile.
#ifndef FG_READ_LOAD_H
#define FG_READ_LOAD_H

#include "base/hosted/messages.h"
#include "profile/profile.h"
#include "read/line_reader.h"

typedef enum { FG_FORMAT_AUTO, FG_FORMAT_PROFILE, FG_FORMAT_FOLDED, FG_FORMAT_DIFF } fg_format;

typedef struct {
    fg_format format;
    bool strict; // refuse a folded line that has no count, instead of skipping it

    // Folded text gets a timeline: for each line, a point whose one holding is its stack and count.
    // Filters carry that along. A two-column diff is refused.
    bool keeps_order;

    bool keeps_addresses;    // of calls, and all that `keeps_instructions` keeps
    bool keeps_instructions; // the costs by stretch, and the jumps
} fg_load_options;

// A folded file has one metric. It is the tool's if the file is named as the tool names them
// (FILE.alloc.folded), and otherwise has this name and unit.
#define FG_UNNAMED_METRIC "samples"

#define FG_BLANK_FRAME "[unknown]"

typedef struct {
    fg_format format;      // what the file turned out to be
    fg_profile profile;    // has at least one metric; of a two-column diff, the second column
    fg_profile before;     // of a two-column diff, the first column; otherwise it has no metric
    bool has_blank_frames; // in folded text; they are named FG_BLANK_FRAME
} fg_loaded;

// The path "-" is standard input. Release `loaded` whether or not this succeeds.
bool fg_load(const char *path, const fg_load_options *options, fg_symbols *symbols,
             fg_loaded *loaded, fg_messages *messages);

// The same for folded files that are read as one, in their order. A profile can only come alone.
bool fg_load_joined(const char *const *paths, size_t count, const fg_load_options *options,
                    fg_symbols *symbols, fg_loaded *loaded, fg_messages *messages);

void fg_load_release(fg_loaded *loaded);

// Says which of the tool's metrics a folded file's unnamed counts are. With any other profile or
// metric it does nothing and returns false.
bool fg_load_name_counts(fg_profile *profile, const char *metric);

// Opens any file of lines, has it read, and closes it. Returns whether all of that succeeded.
typedef bool fg_load_reading(void *data, fg_line_reader *lines);
bool fg_load_lines(const char *path, fg_load_reading *read, void *data, fg_messages *messages);

// What messages call the file.
const char *fg_load_display_name(const char *path);

#endif
