// Reads a command's files with the shared options and filters. Every function prints its own
// errors.
#ifndef FG_CLI_INPUT_H
#define FG_CLI_INPUT_H

#include "cli/command.h"

// Their offsets are in fg_input_options.
extern const fg_command_option fg_input_option_table[];

typedef struct {
    fg_symbols *symbols; // shared by both profiles
    fg_profile profile;  // of a pair, the later one
    fg_profile before;   // only if `is_pair`
    bool is_pair;
    bool is_folded, has_blank_frames; // as in fg_loaded
    const fg_metric *metric; // of `profile`: the one that --metric names, or else its first
} fg_input;

// Release the input after each of these three, whether or not it succeeds.

// One profile. Of a two-column diff it takes the second column, and says so.
bool fg_input_read(const fg_input_options *options, const char *path, fg_input *input);

// One profile, or a pair if the file is a two-column diff. Several folded files are read as one.
bool fg_input_read_any(const fg_input_options *options, const fg_texts *paths, fg_input *input);

// A pair, from two files or from one two-column diff. Both profiles have `metric`.
bool fg_input_read_pair(const fg_input_options *options, const fg_texts *paths, fg_input *input);

void fg_input_release(fg_input *input);

// One of many files that are filtered together. Release the profile whether or not it succeeds.
bool fg_input_read_unfiltered(const fg_input_options *options, const char *path,
                              fg_symbols *symbols, fg_profile *profile);

// Makes one of the profile's metrics its first, which is the default of every view.
void fg_input_put_first(fg_profile *profile, const fg_metric *metric);

// The metric of that name. If there is none, it prints which ones `path` has and returns NULL.
const fg_metric *fg_input_metric(const fg_profile *profile, const char *name, const char *path);

// Prints the warnings recorded in a profile, for commands whose output does not show them.
void fg_input_print_warnings(const fg_profile *profile);

#endif
