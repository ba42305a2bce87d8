// What report, annotate, diff and check share: the options for their output, and opening it.
#ifndef FG_CLI_REPORT_OUTPUT_H
#define FG_CLI_REPORT_OUTPUT_H

#include "base/hosted/output_file.h"
#include "cli/input.h"
#include "query/diff.h"
#include "report/document.h"

// The values of --format that follow those of fg_report_format. Each command has its own.
enum { FG_OUTPUT_PAGE = FG_AS_MARKDOWN + 1, FG_OUTPUT_SVG, FG_OUTPUT_BY_NAME };
enum { FG_OUTPUT_SUPPRESSIONS = FG_OUTPUT_PAGE, FG_OUTPUT_JUNIT = FG_OUTPUT_PAGE };

// The first member of each command's settings.
typedef struct {
    const char *path;
    unsigned format;
    uint64_t width, top;
    bool full_names;
} fg_report_settings;

#define FG_REPORT_DEFAULTS                                                                         \
    {                                                                                              \
        .format = FG_OUTPUT_BY_NAME, .top = UINT64_MAX                                             \
    }

// clang-format off
#define FG_REPORT_OPTIONS(top_help, more_formats, output_help)                                     \
    {"top", 'n', FG_OPTION_NUMBER, offsetof(fg_report_settings, top), "N", top_help},              \
    {"format", 0, FG_OPTION_CHOICE, offsetof(fg_report_settings, format),                          \
     "text|json|csv|markdown" more_formats,                                                        \
     "The default is text, or what the name given to -o ends in: .json, .csv or .md. JSON and CSV" \
     " have full names and exact numbers. With CSV, warnings go to standard error."},              \
    {"output", 'o', FG_OPTION_OUTPUT, offsetof(fg_report_settings, path), "OUT",                   \
     "Write to this file instead of standard output." output_help},                                \
    {"width", 0, FG_OPTION_NUMBER, offsetof(fg_report_settings, width), "COLUMNS",                 \
     "Fit text to this width, of at least 40. The default is $COLUMNS, or the terminal's, or 132." \
     " Narrow text leaves out the lesser columns. Only a terminal gets colour, and NO_COLOR turns" \
     " it off."},                                                                                  \
    {"full-names", 0, FG_OPTION_FLAG, offsetof(fg_report_settings, full_names), NULL,              \
     "Shorten no name, stack or source line, whatever the width."}

#define FG_SOURCE_DIR_OPTION(offset)                                                               \
    {"source-dir", 0, FG_OPTION_LIST, offset, "DIR",                                               \
     "Look here first for source files that have moved, by every tail of their recorded paths."}
// clang-format on

// It must not move while it is open.
typedef struct {
    fg_output_file file;
    fg_document document;
} fg_report_output;

fg_report_format fg_report_output_format(const fg_report_settings *settings);
size_t fg_report_output_top(const fg_report_settings *settings);

// What to call the two sides of one or two files.
void fg_report_output_name_pair(const fg_texts *paths, const char *names[2]);

// These print their own errors.
bool fg_report_output_open(fg_report_output *report, const fg_report_settings *settings,
                           const fg_profile *profile);
bool fg_report_output_commit(fg_report_output *report);
void fg_report_output_discard(fg_report_output *report);
bool fg_report_output_find_sources(const fg_texts *folders);
bool fg_report_output_align(const fg_input *pair, bool normalize, fg_diff *diff);

#endif
