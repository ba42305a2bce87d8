#include "read/count.h"

#include <string.h>
#include <strings.h>

enum { MOST_DIGITS = 20 };

uint64_t fg_count_power_of_ten(unsigned exponent)
{
    uint64_t power = 1;
    while (exponent--)
        power *= 10;
    return power;
}

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

static const char *skip_digits(const char *next, const char *end)
{
    while (next < end && is_digit(*next))
        next++;
    return next;
}

static const char *skip_sign(const char *next, const char *end)
{
    return next < end && (*next == '+' || *next == '-') ? next + 1 : next;
}

// Why text that does not follow the grammar of a number is not one. It has no sign.
static fg_count_status classify(const char *text, const char *end)
{
    static const char *const not_finite[] = {"nan", "inf", "infinity"};
    size_t length = (size_t)(end - text);
    for (size_t i = 0; i < FG_COUNT_OF(not_finite); i++)
        if (length == strlen(not_finite[i]) && !strncasecmp(text, not_finite[i], length))
            return FG_COUNT_NOT_FINITE;
    if (!length || !is_digit(*text) || !is_digit(end[-1]))
        return FG_COUNT_ABSENT;
    for (; text < end; text++)
        if (!is_digit(*text) && *text != ',' && *text != '.' && *text != '_' && *text != '\'')
            return FG_COUNT_ABSENT;
    return FG_COUNT_PUNCTUATED;
}

// Reads "e+06", which must be all of the text, or nothing.
static bool parse_exponent(const char *next, const char *end, int64_t *exponent)
{
    *exponent = 0;
    if (next == end)
        return true;
    const char *digits = skip_sign(next + 1, end);
    if ((*next != 'e' && *next != 'E') || digits == end || skip_digits(digits, end) != end)
        return false;
    for (; digits < end && *exponent < INT32_MAX; digits++)
        *exponent = *exponent * 10 + (*digits - '0');
    if (next[1] == '-')
        *exponent = -*exponent;
    return true;
}

// Adds up digits, among which may be a point. The first stands for 10^place.
static fg_count_status sum_digits(const char *next, const char *end, int64_t place, fg_count *count)
{
    fg_count_status status = FG_COUNT_EXACT;
    for (; next < end; next++) {
        if (*next == '.')
            continue;
        uint64_t digit = (uint64_t)(*next - '0');
        fg_count part = {0};
        if (digit && place < -FG_COUNT_DECIMALS) {
            part.fraction = place == -FG_COUNT_DECIMALS - 1 && digit >= 5;
            status = FG_COUNT_ROUNDED;
        } else if (digit && place < 0) {
            part.fraction = digit * fg_count_power_of_ten((unsigned)(FG_COUNT_DECIMALS + place));
        } else if (digit && (place >= MOST_DIGITS ||
                             __builtin_mul_overflow(digit, fg_count_power_of_ten((unsigned)place),
                                                    &part.whole))) {
            return FG_COUNT_TOO_LARGE;
        }
        if (!fg_count_add(count, part))
            return FG_COUNT_TOO_LARGE;
        place--;
    }
    return status;
}

fg_count_status fg_count_parse(fg_string text, fg_count *count)
{
    const char *end = text.text + text.length, *digits = skip_sign(text.text, end);
    const char *point = skip_digits(digits, end);
    *count = (fg_count){0};
    if (digits == text.text && point == end && text.length && text.length < MOST_DIGITS) {
        for (; digits < end; digits++)
            count->whole = count->whole * 10 + (uint64_t)(*digits - '0');
        return FG_COUNT_EXACT;
    }
    const char *after = point < end && *point == '.' ? skip_digits(point + 1, end) : point;
    int64_t exponent = 0;
    bool has_digits = point > digits || after > point + 1;
    if (!has_digits || !parse_exponent(after, end, &exponent))
        return classify(digits, end);
    fg_count_status status = sum_digits(digits, after, exponent + (point - digits) - 1, count);
    bool is_zero = status == FG_COUNT_EXACT && !count->whole && !count->fraction;
    return *text.text == '-' && !is_zero ? FG_COUNT_NEGATIVE : status;
}

bool fg_count_add(fg_count *sum, fg_count count)
{
    const uint64_t one = UINT64_C(1000000000000000000);
    sum->fraction += count.fraction;
    bool carry = sum->fraction >= one;
    if (carry)
        sum->fraction -= one;
    return !__builtin_add_overflow(sum->whole, count.whole, &sum->whole) &&
           !__builtin_add_overflow(sum->whole, (uint64_t)carry, &sum->whole);
}

bool fg_count_scale(fg_count count, unsigned decimals, uint64_t *scaled)
{
    uint64_t part = 0;
    if (count.fraction) {
        uint64_t unit = fg_count_power_of_ten(FG_COUNT_DECIMALS - decimals);
        part = (count.fraction + unit / 2) / unit;
    }
    return !__builtin_mul_overflow(count.whole, fg_count_power_of_ten(decimals), scaled) &&
           !__builtin_add_overflow(*scaled, part, scaled);
}

unsigned fg_count_decimals(fg_count count)
{
    unsigned decimals = count.fraction ? FG_COUNT_DECIMALS : 0;
    for (; decimals && count.fraction % 10 == 0; decimals--)
        count.fraction /= 10;
    return decimals;
}
