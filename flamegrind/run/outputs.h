// The companion's files: the only ones that it writes, whatever it is sent, are named here.
#ifndef FG_RUN_OUTPUTS_H
#define FG_RUN_OUTPUTS_H

#include "profile/deliver.h"
#include "profile/run_files.h"
#include "transform/filter.h"

typedef struct {
    fg_image image;
    fg_chars path; // of the image's profile; empty until it has begun
    int status_file;
    bool has_announced, has_latest;
    uint64_t *shown; // hashes of the warnings that the run has shown, in memory that forks share
} fg_outputs;

// `status_file` is a path, or "".
void fg_outputs_open(fg_outputs *outputs, fg_image first, const char *status_file);

// Names the profile of a process's next image. `variables` are its NAME=VALUE texts.
void fg_outputs_begin(fg_outputs *outputs, uint64_t pid, fg_texts variables);

// Adds a line to the status file: the event, this process's id, the numbers and the text or NULL.
void fg_outputs_report(const fg_outputs *outputs, const char *event, const uint64_t *numbers,
                       size_t count, const char *text);

// Writes a profile to `delivery.path`, or to standard output if the tool opened that for it.
void fg_outputs_write(fg_outputs *outputs, fg_profile *profile, fg_delivery delivery,
                      fg_occasion occasion, fg_chars *notes);

#endif
