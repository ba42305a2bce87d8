// A table as data, which each output format then writes in its own way. Rows are made on demand,
// so a table of millions of stacks takes no memory.
#ifndef FG_REPORT_TABLE_H
#define FG_REPORT_TABLE_H

#include "base/hosted/messages.h"
#include "profile/profile.h"

typedef enum {
    FG_CELL_AMOUNT,   // value, with the metric's decimals if there is a metric
    FG_CELL_SHARE,    // value as a percentage of base
    FG_CELL_CHANGE,   // value - base
    FG_CELL_RELATIVE, // that change as a percentage of base; from or to 0, `text` if it is given
    FG_CELL_TRUTH,    // whether value is not 0
    FG_CELL_DIGITS,   // digits that count nothing, as text
    FG_CELL_WORDS,    // text of our own
    FG_CELL_CODE,     // text of the user's, which can be cut to fit
    FG_CELL_SOURCE,   // the same, but it is what the table is about
    FG_CELL_PLACE,    // the same, but its end matters most
    FG_CELL_NAME,     // a function's name, which can be shortened
    FG_CELL_CHART,    // a line of blocks, which is never cut
    FG_CELL_STACK,    // the stack of the context `value`; in text, below its row
    FG_CELL_REMARK,   // a sentence of our own; likewise
} fg_cell_type;

typedef enum { FG_PLAIN, FG_STRONG, FG_FAINT, FG_WORSE, FG_BETTER, FG_CAUTION } fg_tone;

typedef struct {
    fg_cell_type type;
    bool is_unknown;
    bool is_verbatim;            // a name that can be cut, but has no shorter forms
    bool hides_zero, is_rounded; // for people: 0 is blank, and 1,234,567 is 1.2M
    fg_tone tone;
    uint64_t value, base;
    const fg_metric *metric;
    const char *text;
} fg_cell;

// The order in which columns get room on a narrow terminal.
typedef enum { FG_ESSENTIAL, FG_IMPORTANT, FG_USEFUL, FG_OPTIONAL, FG_SPARE } fg_need;

typedef struct {
    const char *key;     // in JSON and CSV, which leave the column out if it is NULL
    const char *heading; // likewise in text and Markdown
    fg_need need;
    fg_cell cell;
} fg_field;

typedef struct {
    FG_ARRAY(fg_field) fields;
    FG_ARRAY(char *) texts;
} fg_row;

// Adds the same columns for any id, even 0, which stands in when there are no rows.
typedef void fg_row_filler(void *data, uint32_t id, fg_row *row);

typedef struct {
    const char *key;         // in JSON
    const char *title;       // may be NULL
    const fg_metric *metric; // that the title speaks of, or NULL
    fg_row_filler *fill;
    void *data;
    fg_ids ids;          // of the rows
    size_t omitted;      // how many more there are
    bool omits_wrappers; // some of those rank higher, but only pass their cost on
} fg_table;

#define FG_USUAL_TOP SIZE_MAX // as a number of rows: as many as suit the table

void fg_row_add(fg_row *row, const char *key, const char *heading, fg_need need, fg_cell cell);

// Printable text that lasts as long as the row's fields.
const char *fg_row_format(fg_row *row, const char *format, ...) FG_PRINTF(2);
void fg_row_release(fg_row *row);

// Replaces the row's fields with those of the table's row at that position.
void fg_table_fill(const fg_table *table, size_t position, fg_row *row);

// Chooses its rows as fg_rank_highest does.
void fg_table_rank(fg_table *table, const uint64_t *values, size_t count, size_t top);

static inline fg_cell fg_cell_amount(const fg_metric *metric, uint64_t value)
{
    return (fg_cell){.type = FG_CELL_AMOUNT, .metric = metric, .value = value};
}

static inline fg_cell fg_cell_share(uint64_t part, uint64_t whole)
{
    return (fg_cell){.type = FG_CELL_SHARE, .value = part, .base = whole, .is_unknown = !whole};
}

// `type` is FG_CELL_CHANGE or FG_CELL_RELATIVE.
static inline fg_cell fg_cell_change(fg_cell_type type, const fg_metric *metric, uint64_t before,
                                     uint64_t after)
{
    fg_tone tone = after > before ? FG_WORSE : after < before ? FG_BETTER : FG_PLAIN;
    return (fg_cell){.type = type, .tone = tone, .metric = metric, .value = after, .base = before};
}

static inline fg_cell fg_cell_truth(bool value)
{
    return (fg_cell){.type = FG_CELL_TRUTH, .value = value};
}

// The text must be printable. It is unknown if it is NULL or empty.
static inline fg_cell fg_cell_text(fg_cell_type type, fg_tone tone, const char *text)
{
    return (fg_cell){
        .type = type, .tone = tone, .text = text ? text : "", .is_unknown = !text || !*text};
}

static inline fg_cell fg_cell_stack(fg_context_id context)
{
    return (fg_cell){.type = FG_CELL_STACK, .value = context};
}

static inline fg_cell fg_cell_known_if(bool is_known, fg_cell cell)
{
    cell.is_unknown = cell.is_unknown || !is_known;
    return cell;
}

static inline bool fg_cell_is_number(fg_cell cell)
{
    return cell.type <= FG_CELL_RELATIVE || cell.type == FG_CELL_DIGITS;
}

#endif
