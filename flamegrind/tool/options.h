// The tool's command-line options. Each part of the tool can have a table of its own.
#ifndef FG_TOOL_OPTIONS_H
#define FG_TOOL_OPTIONS_H

#include "tool/hooks.h"

// Stores a value and returns NULL, or returns what is wrong with it.
typedef const char *fg_option_parser(const char *value, void *target);

enum { FG_OPTION_COUNTS = 1 }; // it changes what is counted, so the profile records it

// A table ends with a row of zeros.
typedef struct fg_option {
    const char *name;
    const char *syntax;
    const char *initial; // parsed like a given value, or NULL
    const char *help;    // in lines of up to 44 columns; NULL if it is not for users
    fg_option_parser *parse;
    void *target;
    unsigned flags;
} fg_option;

fg_option_parser fg_options_parse_bool; // to a bool
fg_option_parser fg_options_parse_text; // to a const char *

typedef struct {
    const char *out_file, *status_file, *lineage;
    fg_metric_set folded;
    uint64_t folded_limit;
    uint32_t max_depth, max_contexts;
    uint32_t snapshot_interval; // in milliseconds, or 0
    bool separate_threads, pages_as_heap, keeps_all_addresses;
    FG_ARRAY(const char *) collect_in;
    fg_chars counted; // the options with FG_OPTION_COUNTS that were given
} fg_option_values;

extern fg_option_values fg_options;

extern const fg_hooks fg_options_hooks;

// Sets the initial values, and tells Valgrind of the options.
void fg_options_init(void);

// Ends the process with a message about an option, before the program has started.
_Noreturn void fg_options_refuse(const char *name, const char *value, const char *format, ...)
    PRINTF_CHECK(3, 4);

// Gives an option to the tool that a traced exec starts. The text is read then, and must last.
void fg_options_pass_on(const char *argument);

// Refuses options that do not go together.
void fg_options_check(void);

#endif
