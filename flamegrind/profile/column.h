// One metric's values, by row. Rows past the end are zero, so rare metrics stay short.
#ifndef FG_PROFILE_COLUMN_H
#define FG_PROFILE_COLUMN_H

#include "base/array.h"

typedef FG_ARRAY(uint64_t) fg_column;

static inline uint64_t fg_column_get(const fg_column *column, size_t row)
{
    return row < column->count ? column->items[row] : 0;
}

static inline void fg_column_add(fg_column *column, size_t row, uint64_t value)
{
    if (!value)
        return;
    if (row == column->count) {
        FG_PUSH(column, value);
        return;
    }
    if (row > column->count)
        FG_RESIZE(column, row + 1);
    column->items[row] += value;
}

static inline uint64_t fg_column_sum(const fg_column *column)
{
    uint64_t sum = 0;
    for (size_t row = 0; row < column->count; row++)
        sum += column->items[row];
    return sum;
}

#endif
