#include "query/verdict.h"

#include "base/text.h"
#include "profile/known_metrics.h"
#include "profile/names.h"
#include "transform/pattern.h"

#include <string.h>

static bool refuse_unknown_function(const fg_limit *limit, const fg_symbols *symbols,
                                    fg_messages *messages)
{
    fg_chars own = {0};
    fg_names_append(&own, limit->function.items, FG_NAME_OWN);
    bool *is_named = fg_host_allocate(symbols->functions.count * sizeof *is_named);
    if (fg_pattern_mark_named(limit->function.items, symbols, is_named))
        fg_messages_fail(messages,
                         "--limit=%s: that function is not among those compared. A filter left it "
                         "out, or one file knows it only as %s, together with its namesakes",
                         limit->text, own.items);
    else if (fg_text_equal(own.items, limit->function.items) || strpbrk(own.items, "*?") ||
             !fg_pattern_mark_named(own.items, symbols, is_named))
        fg_messages_fail(messages,
                         "--limit=%s: no function of that name is in either file. Give a whole "
                         "name, or use * for any text",
                         limit->text);
    else
        fg_messages_fail(messages,
                         "--limit=%s: no function of that name is in either file; did you mean "
                         "%s?",
                         limit->text, own.items);
    fg_host_release(is_named);
    FG_RELEASE(&own);
    return false;
}

bool fg_verdict_judge(const fg_diff *diff, const fg_limit *limit, const fg_metric *metric,
                      fg_verdict *verdict, fg_messages *messages)
{
    const fg_profile *profile = &diff->profile;
    const char *unit = fg_symbols_text(profile->symbols, metric->unit);
    bool is_bytes = fg_text_equal(unit, "bytes");
    *verdict = (fg_verdict){.limit = limit, .metric = metric};
    if (limit->counts_bytes && !is_bytes)
        return fg_messages_fail(messages, "--limit=%s: the metric counts %s, not bytes",
                                limit->text, unit);
    verdict->scope = fg_limit_scope(limit, profile);
    if (!verdict->scope)
        return refuse_unknown_function(limit, profile->symbols, messages);
    fg_metric before = fg_diff_before(diff, metric);
    for (size_t id = 1; id < profile->tree.contexts.count; id++) {
        if (!verdict->scope[id])
            continue;
        verdict->before += fg_column_get(&before.self, id);
        verdict->after += fg_column_get(&metric->self, id);
        verdict->sides |= diff->sides[id];
    }
    // Without instructions, a file leaves out the functions that ran at no cost in its metric.
    if (verdict->sides == FG_IN_BEFORE && fg_known_metrics_find(profile, FG_CPU))
        return fg_messages_fail(messages,
                                "--limit=%s: the function is only in the baseline, so the limit "
                                "guards nothing. Was it renamed, removed or stripped, or inlined "
                                "without -g?",
                                limit->text);
    verdict->allowance = fg_limit_allowance(limit, verdict->before, metric->decimals, is_bytes);
    verdict->is_exceeded =
        verdict->after > verdict->before && verdict->after - verdict->before > verdict->allowance;
    return true;
}

size_t fg_verdict_count_exceeded(const fg_verdict *verdicts, size_t count)
{
    size_t exceeded = 0;
    for (size_t i = 0; i < count; i++)
        exceeded += verdicts[i].is_exceeded;
    return exceeded;
}
