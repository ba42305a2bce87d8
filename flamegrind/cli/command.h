// How a command describes itself: one table gives its parsing, its --help and its suggestions.
#ifndef FG_CLI_COMMAND_H
#define FG_CLI_COMMAND_H

#include "base/hosted/print.h"
#include "read/load.h"
#include "transform/filter.h"

// The comments give the type of the field that receives the value.
typedef enum {
    FG_OPTION_FLAG,   // bool
    FG_OPTION_TEXT,   // const char *
    FG_OPTION_OUTPUT, // const char *: a file to write, which must not be one of the operands
    FG_OPTION_LIST,   // fg_texts: the option can be repeated
    FG_OPTION_NUMBER, // uint64_t
    FG_OPTION_CHOICE, // an enum: the value's position in a `value` such as "text|json|csv"
} fg_option_type;

typedef struct {
    const char *name; // without the dashes
    char letter;      // or 0
    fg_option_type type;
    size_t offset;     // of the field, in the command's settings
    const char *value; // what --help calls the value; NULL for a flag
    const char *help;  // --help wraps it
} fg_command_option;

// A heading in --help, and the name of the first option under it.
typedef struct {
    const char *question, *first;
} fg_option_group;

// The options shared by all commands that read profiles.
typedef struct {
    const char *metric; // or NULL
    fg_load_options load;
    fg_filter filter;
    fg_texts own;
    fg_texts suppressions; // files
    bool lists_unused;
} fg_input_options;

#define FG_OWN_HELP                                                                                \
    "Count a library as your own code, for hot spots, colours and source. GLOB is the end of a "   \
    "file's, a folder's or a shared library's path, or a function's name."

typedef struct {
    const void *settings; // the command's own: its defaults, changed by the options given
    fg_input_options input;
    fg_texts operands;
    fg_texts passed_on; // options that `passes_on` accepted
} fg_invocation;

typedef struct {
    const char *name;
    const char *usage;                // what follows the name: "[OPTION...] FILE"
    const char *summary;              // one line, for the list of commands
    const char *description;          // for --help, which wraps it; \n ends a line
    const fg_command_option *options; // ends with {0}; may be NULL
    size_t settings_size;
    const void *defaults;    // NULL for all zeros
    bool reads_profiles;     // takes the shared input options and filters
    bool folds_interpreters; // to it, --frames=auto is mixed
    size_t least_operands, most_operands;

    // For a command that starts a program: options that are collected as typed, as are unknown
    // ones that resemble none. The first operand then ends the options.
    const fg_command_option *passes_on;
    const fg_option_group *groups; // of those; ends with {0}

    // Names, ending with NULL, that may also be written as Perl's Getopt::Long allows: after one
    // dash, in either case, and shortened to what no other of them starts with. May be NULL.
    const char *const *loose_names;

    int (*run)(const fg_invocation *invocation); // returns the exit status
} fg_command;

// Each is defined in the file of its name.
extern const fg_command fg_run_command, fg_render_command, fg_fold_command, fg_report_command,
    fg_annotate_command, fg_diff_command, fg_check_command, fg_merge_command, fg_export_command,
    fg_snapshot_command, fg_start_command, fg_stop_command, fg_symbolize_command;

#endif
