// Sums counts by row, and then makes a metric's whole numbers of them.
#ifndef FG_READ_COUNT_COLUMN_H
#define FG_READ_COUNT_COLUMN_H

#include "profile/profile.h"
#include "read/count.h"

// All zeros is an empty column.
typedef struct {
    fg_column whole, fraction;
    fg_count total;
    bool is_rounded; // some value is not exact
} fg_count_column;

static inline fg_count fg_count_column_get(const fg_count_column *column, size_t row)
{
    return (fg_count){fg_column_get(&column->whole, row), fg_column_get(&column->fraction, row)};
}

// Returns false if the total no longer fits.
bool fg_count_column_add(fg_count_column *column, size_t row, fg_count count);

// Moves the values into the metric, with as many of their decimals as leave its total in 64 bits.
void fg_count_column_finish(fg_count_column *column, fg_metric *metric);

void fg_count_column_release(fg_count_column *column);

#endif
