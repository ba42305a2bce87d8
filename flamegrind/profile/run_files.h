// The names of a run's profiles, and the lines of its status file. The companion works them out, so
// that it takes no path from the program. The tool does so only to go on without a companion.
#ifndef FG_PROFILE_RUN_FILES_H
#define FG_PROFILE_RUN_FILES_H

#include "base/array.h"

// One program that a process runs, between a fork or an exec and the next exec or its end.
typedef struct {
    const char *pattern; // --flamegrind-out-file, which has been checked
    bool is_special;     // it names a device or a pipe, which all processes share
    uint64_t pid, first_pid;
    uint64_t number;     // how many programs the process has been, from 1
    uint64_t start_time; // of the run, in microseconds since 1970
} fg_image;

typedef struct {
    const char *(*variable)(const char *name); // its value, or NULL
    uint64_t (*modified)(const char *path);    // in microseconds since 1970; 0 if it is not there
} fg_image_host;

// Sets `path` to a name that no other image of the run has, which can advance the image's number.
void fg_run_files_name(fg_image *image, fg_image_host host, fg_chars *path);

// Why a profile is written.
typedef enum { FG_AT_EXIT, FG_AT_EXEC, FG_AT_SNAPSHOT, FG_AT_INTERVAL } fg_occasion;

#define FG_LATEST_SUFFIX ".latest"

// The path for an occasion, given the image's. `snapshot` is the number of one.
fg_chars fg_run_files_path(const char *own, bool is_special, fg_occasion occasion,
                           uint64_t snapshot);

// Appends a line: the event, the numbers and the text, which may be NULL, with tabs between them.
// In the text, a line feed is \n and a backslash is doubled.
void fg_run_files_event(fg_chars *lines, const char *event, const uint64_t *numbers, size_t count,
                        const char *text);

// Appends the lines that tell of the notes of profile/deliver.h. Only an image's first final
// profile is announced: after a failed exec, the same file is written again.
void fg_run_files_events(fg_chars *lines, const fg_chars *notes, const char *path,
                         fg_occasion occasion, uint64_t pid, bool *has_announced);

#endif
