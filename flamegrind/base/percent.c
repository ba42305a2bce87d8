#include "base/percent.h"

#include "base/text.h"

enum { STEPS = 10000 }; // in the whole

static void append(fg_percent *percent, const char *text)
{
    fg_copy(percent->text + fg_length(percent->text), text, fg_length(text) + 1);
}

// Rounds half up, for a part that is less than the whole.
static unsigned steps_of(uint64_t part, uint64_t whole)
{
    for (; whole > UINT64_MAX / (2 * STEPS + 1); whole /= 2)
        part /= 2;
    return (unsigned)((part * 2 * STEPS + whole) / (2 * whole));
}

static void append_share(fg_percent *percent, uint64_t part, uint64_t whole, const char *nearly_all)
{
    unsigned steps = whole ? steps_of(part % whole, whole) : 0;
    uint64_t wholes = (whole ? part / whole : 0) + steps / STEPS;
    if (part && part < whole && steps % STEPS == 0) {
        append(percent, steps ? nearly_all : "<0.01%");
        return;
    }
    char number[FG_NUMBER_SIZE], digits[FG_NUMBER_SIZE];
    fg_text_number(number, wholes, 0);
    fg_text_number(digits, STEPS + steps % STEPS, 0); // a 1, and then four digits
    const char rest[] = {digits[1], digits[2], '.', digits[3], digits[4], '%', '\0'};
    append(percent, wholes ? number : "");
    append(percent, rest + (!wholes && *rest == '0'));
}

fg_percent fg_percent_share(uint64_t part, uint64_t whole)
{
    fg_percent percent = {""};
    append_share(&percent, part, whole, ">99.99%");
    return percent;
}

fg_percent fg_percent_change(uint64_t before, uint64_t after)
{
    if (before == after || !before)
        return before == after ? (fg_percent){"no change"} : (fg_percent){"from 0"};
    fg_percent percent = {{after > before ? '+' : '-'}};
    append_share(&percent, FG_MAX(before, after) - FG_MIN(before, after), before, "99.99%");
    return percent;
}
