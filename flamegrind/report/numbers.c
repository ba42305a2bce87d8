#include "report/numbers.h"

#include "base/text.h"

#include <stdio.h>

static fg_numeral numeral(const char *format, ...) FG_PRINTF(1);

static fg_numeral numeral(const char *format, ...)
{
    fg_numeral result;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

static double percent(uint64_t part, uint64_t whole)
{
    return 100 * (double)part / (double)whole;
}

static uint64_t distance(fg_cell cell)
{
    return cell.value > cell.base ? cell.value - cell.base : cell.base - cell.value;
}

fg_numeral fg_numbers_amount(const fg_metric *metric, uint64_t value)
{
    fg_numeral result;
    fg_text_grouped_number(result.text, value, metric ? metric->decimals : 0);
    return result;
}

fg_numeral fg_numbers_bytes(uint64_t bytes)
{
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    double size = (double)bytes;
    size_t unit = 0;
    for (; size >= 1023.95; unit++)
        size /= 1024;
    return numeral("%.*f %s", unit ? 1 : 0, size, units[unit]);
}

static fg_numeral rounded(fg_cell cell)
{
    static const char prefixes[] = " kMGTPE";
    if (cell.value < 1000 || (cell.metric && cell.metric->decimals))
        return fg_numbers_amount(cell.metric, cell.value);
    double size = (double)cell.value;
    size_t prefix = 0;
    for (; size >= 999.5; prefix++)
        size /= 1000;
    return numeral("%.*f%c", size < 9.95 ? 1 : 0, size, prefixes[prefix]);
}

fg_numeral fg_numbers_for_people(fg_cell cell)
{
    const char *sign = cell.value > cell.base ? "+" : cell.value < cell.base ? "-" : "";
    if (cell.hides_zero && !cell.value)
        return (fg_numeral){""};
    if (cell.is_unknown)
        return numeral("-");
    switch (cell.type) {
    case FG_CELL_SHARE:
        return numeral("%s", fg_percent_share(cell.value, cell.base).text);
    case FG_CELL_CHANGE:
        return numeral("%s%s", sign, fg_numbers_amount(cell.metric, distance(cell)).text);
    case FG_CELL_RELATIVE:
        if (cell.text && cell.value != cell.base && (!cell.base || !cell.value))
            return numeral("%s", cell.text);
        return numeral("%s", fg_percent_change(cell.base, cell.value).text);
    case FG_CELL_TRUTH:
        return numeral(cell.value ? "yes" : "no");
    default:
        return cell.is_rounded ? rounded(cell) : fg_numbers_amount(cell.metric, cell.value);
    }
}

fg_numeral fg_numbers_for_programs(fg_cell cell)
{
    const char *sign = cell.value < cell.base ? "-" : "";
    char digits[FG_NUMBER_SIZE];
    if (cell.is_unknown || (cell.type == FG_CELL_RELATIVE && cell.value && !cell.base))
        return (fg_numeral){""};
    switch (cell.type) {
    case FG_CELL_SHARE:
        return numeral("%.4f", percent(cell.value, cell.base));
    case FG_CELL_RELATIVE:
        return numeral("%s%.4f", sign, cell.base ? percent(distance(cell), cell.base) : 0);
    case FG_CELL_TRUTH:
        return numeral(cell.value ? "true" : "false");
    default: // an amount is a change from 0
        fg_text_number(digits, distance(cell), cell.metric ? cell.metric->decimals : 0);
        return numeral("%s%s", sign, digits);
    }
}
