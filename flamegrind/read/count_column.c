#include "read/count_column.h"

bool fg_count_column_add(fg_count_column *column, size_t row, fg_count count)
{
    if (!fg_count_add(&column->total, count))
        return false;
    if (!count.fraction) {
        fg_column_add(&column->whole, row, count.whole);
        return true;
    }
    fg_count sum = fg_count_column_get(column, row);
    fg_count_add(&sum, count);
    FG_RESIZE(&column->whole, FG_MAX(column->whole.count, row + 1));
    FG_RESIZE(&column->fraction, FG_MAX(column->fraction.count, row + 1));
    column->whole.items[row] = sum.whole;
    column->fraction.items[row] = sum.fraction;
    return true;
}

static bool fits(const fg_count_column *column, unsigned decimals)
{
    uint64_t total = 0, value = 0;
    for (size_t row = 0; row < column->whole.count; row++)
        if (!fg_count_scale(fg_count_column_get(column, row), decimals, &value) ||
            __builtin_add_overflow(total, value, &total))
            return false;
    return true;
}

void fg_count_column_finish(fg_count_column *column, fg_metric *metric)
{
    unsigned decimals = 0;
    for (size_t row = 0; row < column->fraction.count; row++)
        decimals = FG_MAX(decimals, fg_count_decimals(fg_count_column_get(column, row)));
    while (column->fraction.count && !fits(column, decimals)) {
        column->is_rounded = true;
        if (decimals)
            decimals--;
        else
            column->fraction.count = 0; // rounding up would pass 64 bits
    }
    for (size_t row = 0; column->fraction.count && row < column->whole.count; row++)
        fg_count_scale(fg_count_column_get(column, row), decimals, &column->whole.items[row]);
    metric->decimals = decimals;
    metric->self = column->whole;
    column->whole = (fg_column){0};
}

void fg_count_column_release(fg_count_column *column)
{
    FG_RELEASE(&column->whole);
    FG_RELEASE(&column->fraction);
}
