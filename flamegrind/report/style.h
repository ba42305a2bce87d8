// How a report looks: its format and, for text, the terminal's width, colours and characters.
#ifndef FG_REPORT_STYLE_H
#define FG_REPORT_STYLE_H

#include "base/output.h"
#include "report/table.h"

typedef enum { FG_AS_TEXT, FG_AS_JSON, FG_AS_CSV, FG_AS_MARKDOWN } fg_report_format;

typedef struct {
    fg_report_format format;
    size_t width;
    bool has_color, has_unicode;
    bool full_names; // nothing is shortened, whatever the width
} fg_style;

enum { FG_NARROWEST = 40, FG_WIDEST = 10000 };

// Text for that file descriptor, or for a file if it is negative. It heeds COLUMNS, NO_COLOR, TERM
// and the locale's character set.
fg_style fg_style_for(int descriptor);

void fg_style_write(const fg_style *style, fg_tone tone, const char *text, fg_output *output);
void fg_style_write_spaces(size_t count, fg_output *output);

// Breaks the text at spaces, into lines that are indented by `indent` and then by `hanging`.
void fg_style_write_wrapped(const fg_style *style, fg_tone tone, const char *text, size_t indent,
                            size_t hanging, fg_output *output);

// Appends the text, or as much of its start or its end as fits with an ellipsis.
void fg_style_append_start(const fg_style *style, const char *text, size_t columns, fg_chars *out);
void fg_style_append_end(const fg_style *style, const char *text, size_t columns, fg_chars *out);

// A block that is 0 to 8 eighths high.
const char *fg_style_block(const fg_style *style, unsigned eighths);

// A value as 0 to `steps` steps. Only zero has none.
unsigned fg_style_steps(uint64_t value, uint64_t highest, unsigned steps);

static inline const char *fg_style_ellipsis(const fg_style *style)
{
    return style->has_unicode ? "…" : "...";
}

#endif
