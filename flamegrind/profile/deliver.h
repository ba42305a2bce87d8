// Writes a run's profile and its folded files, and keeps notes of what the user is to be told. The
// companion does this, or else the tool.
#ifndef FG_PROFILE_DELIVER_H
#define FG_PROFILE_DELIVER_H

#include "base/output.h"
#include "profile/profile.h"

typedef struct {
    const char *path;
    fg_metric_set folded; // the metrics that get a folded file
    uint64_t folded_limit;
} fg_delivery;

// How files are written, one at a time and whole or not at all.
typedef struct {
    fg_output *(*open)(void *file, const char *path);
    const char *(*close)(void *file); // NULL, or why the file could not be written
    void *file;
} fg_file_host;

// Notes follow one another. Each is one of these letters, a text and a NUL.
enum {
    FG_NOTE_WARNING = 'w',
    FG_NOTE_LEAK_TOTAL = 'l', // a number of bytes, a space and a metric
    FG_NOTE_WRITTEN = 'o',    // a path
    FG_NOTE_FAILED = 'f',     // a path; the next note is the reason
    FG_NOTE_REASON = 'r'
};

static inline const char *fg_deliver_next_note(const char *note)
{
    return note + fg_length(note) + 1;
}

// The profile is only fit to be released afterwards.
void fg_deliver_files(fg_profile *profile, fg_delivery delivery, fg_file_host host,
                      fg_chars *notes);

bool fg_deliver_has_written(const fg_chars *notes, const char *path);

// The path of a folded file that goes with a profile.
fg_chars fg_deliver_folded_path(const char *profile, const char *metric);

#endif
