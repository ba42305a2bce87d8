#include "query/limit.h"

#include "base/text.h"
#include "transform/pattern.h"

#include <ctype.h>
#include <string.h>

enum { MOST_DECIMALS = 6 };

static const char *parse_number(fg_limit *limit, const char *text)
{
    bool has_point = false, has_digit = false;
    for (text += *text == '+'; isdigit((unsigned char)*text) || (*text == '.' && !has_point);
         text++) {
        if (*text == '.') {
            has_point = true;
            continue;
        }
        has_digit = true;
        limit->decimals += has_point;
        if (__builtin_mul_overflow(limit->digits, 10, &limit->digits) ||
            __builtin_add_overflow(limit->digits, *text - '0', &limit->digits))
            return NULL;
    }
    return has_digit && limit->decimals <= MOST_DECIMALS ? text : NULL;
}

static bool parse_amount(fg_limit *limit, const char *text)
{
    static const char prefixes[] = "KMGT";
    const char *suffix = parse_number(limit, text);
    if (!suffix)
        return false;
    const char *prefix = *suffix ? strchr(prefixes, toupper((unsigned char)*suffix)) : NULL;
    limit->is_relative = fg_text_equal(suffix, "%");
    limit->power = prefix ? (unsigned)(prefix - prefixes) + 1 : 0;
    suffix += prefix != NULL;
    limit->counts_bytes = fg_text_equal(suffix, "B") || (prefix && fg_text_equal(suffix, "iB"));
    return limit->is_relative || limit->counts_bytes || !*suffix;
}

static bool parse_no_new(fg_limit *limit, const char *text, fg_messages *messages)
{
    const char *at = strchr(text, '@');
    fg_chars_append(&limit->metric, text, strcspn(text, "@"));
    if (at)
        fg_chars_append_text(&limit->function, at + 1);
    return (limit->metric.count && !strchr(limit->metric.items, '=') && (!at || at[1])) ||
           fg_messages_fail(
               messages, "--no-new=%s: expected METRIC or METRIC@FUNCTION, such as leaked", text);
}

// A function's name can hold both @ and =, but a metric's and an amount cannot.
bool fg_limit_parse(fg_limit *limit, fg_limit_kind kind, const char *text, fg_messages *messages)
{
    static const char *const options[FG_LIMIT_KINDS] = {"limit", "max", "no-new"};
    *limit = (fg_limit){.kind = kind, .option = options[kind], .text = text};
    if (kind != FG_LIMIT_GROWTH)
        FG_APPEND(&limit->label, limit->option, " ");
    fg_chars_append_text(&limit->label, text);
    if (kind == FG_LIMIT_NO_NEW)
        return parse_no_new(limit, text, messages);
    const char *equals = strrchr(text, '='), *at = strchr(text, '@');
    at = equals && at && at < equals ? at : NULL;
    if (equals)
        fg_chars_append(&limit->metric, text, (size_t)((at ? at : equals) - text));
    if (at)
        fg_chars_append(&limit->function, at + 1, (size_t)(equals - at - 1));
    bool is_named = !equals || (limit->metric.count && !strpbrk(limit->metric.items, ":="));
    bool is_valid = is_named && (!at || limit->function.count) &&
                    parse_amount(limit, equals ? equals + 1 : text);
    if (is_valid && !(kind == FG_LIMIT_MOST && limit->is_relative))
        return true;
    if (kind == FG_LIMIT_MOST)
        return fg_messages_fail(
            messages,
            "--max=%s: expected METRIC=AMOUNT or METRIC@FUNCTION=AMOUNT, such as "
            "leaked=0 or alloc@parse=1.5M; only --limit takes a percentage",
            text);
    return fg_messages_fail(messages,
                            "--limit=%s: expected METRIC=AMOUNT or METRIC@FUNCTION=AMOUNT, such as "
                            "cpu=2%%, leaked=0 or alloc@parse=1.5M, with one --limit for each",
                            text);
}

void fg_limit_release(fg_limit *limit)
{
    FG_RELEASE(&limit->label);
    FG_RELEASE(&limit->metric);
    FG_RELEASE(&limit->function);
}

static uint64_t times(uint64_t a, uint64_t b)
{
    uint64_t product = 0;
    return __builtin_mul_overflow(a, b, &product) ? UINT64_MAX : product;
}

static uint64_t plus(uint64_t a, uint64_t b)
{
    return a > UINT64_MAX - b ? UINT64_MAX : a + b;
}

static uint64_t power_of(uint64_t base, unsigned exponent)
{
    uint64_t result = 1;
    while (exponent--)
        result = times(result, base);
    return result;
}

// a * b / divisor with no rounding on the way, for a divisor below 2^32.
static uint64_t scale(uint64_t a, uint64_t b, uint64_t divisor)
{
    uint64_t rest = a % divisor;
    return plus(plus(times(a / divisor, b), times(rest, b / divisor)),
                rest * (b % divisor) / divisor);
}

uint64_t fg_limit_allowance(const fg_limit *limit, uint64_t before, unsigned decimals,
                            bool is_bytes)
{
    uint64_t divisor = power_of(10, limit->decimals);
    if (limit->is_relative)
        return scale(before, limit->digits, divisor * 100);
    uint64_t unit = times(power_of(is_bytes ? 1024 : 1000, limit->power), power_of(10, decimals));
    return scale(unit, limit->digits, divisor);
}

bool *fg_limit_scope(const fg_limit *limit, const fg_profile *profile)
{
    const fg_symbols *symbols = profile->symbols;
    bool *is_named = fg_host_allocate(symbols->functions.count * sizeof *is_named);
    bool *scope = fg_host_allocate(profile->tree.contexts.count * sizeof *scope), any = false;
    scope[0] = !limit->function.items;
    if (limit->function.items)
        fg_pattern_mark_named(limit->function.items, symbols, is_named);
    for (size_t id = 1; id < profile->tree.contexts.count; id++) {
        fg_context context = profile->tree.contexts.items[id];
        scope[id] = scope[context.parent] || is_named[context.function];
        any = any || scope[id];
    }
    fg_host_release(is_named);
    scope[0] = false;
    if (any || !limit->function.items)
        return scope;
    fg_host_release(scope);
    return NULL;
}

bool fg_limit_drop_allocator(fg_profile *profile)
{
    bool *is_inside = fg_host_allocate(profile->tree.contexts.count + 1), any = false;
    for (size_t id = 1; id < profile->tree.contexts.count; id++) {
        fg_context context = profile->tree.contexts.items[id];
        is_inside[id] =
            is_inside[context.parent] ||
            profile->symbols->functions.items[context.function].kind == FG_KIND_ALLOCATOR;
        any |= is_inside[id];
        for (size_t i = 0; is_inside[id] && i < profile->metrics.count; i++) {
            fg_metric *metric = &profile->metrics.items[i];
            if (!(metric->flags & FG_METRIC_HEAP) && id < metric->self.count)
                metric->self.items[id] = 0;
        }
    }
    fg_host_release(is_inside);
    return any;
}
