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
                         "--%s=%s: that function is not among those compared. A filter left it "
                         "out, or one file knows it only as %s, together with its namesakes",
                         limit->option, limit->text, own.items);
    else if (fg_text_equal(own.items, limit->function.items) || strpbrk(own.items, "*?") ||
             !fg_pattern_mark_named(own.items, symbols, is_named))
        fg_messages_fail(messages,
                         "--%s=%s: no function of that name is in either file. Give a whole "
                         "name, or use * for any text",
                         limit->option, limit->text);
    else
        fg_messages_fail(messages,
                         "--%s=%s: no function of that name is in either file; did you mean "
                         "%s?",
                         limit->option, limit->text, own.items);
    fg_host_release(is_named);
    FG_RELEASE(&own);
    return false;
}

// The values of one context that count against a limit.
static void find_values(const fg_diff *diff, const fg_verdict *verdict, size_t id,
                        uint64_t values[FG_SIDES])
{
    fg_metric before = fg_diff_before(diff, verdict->metric);
    uint64_t old = fg_column_get(&before.self, id);
    fg_limit_kind kind = verdict->limit->kind;
    values[FG_BEFORE] = kind == FG_LIMIT_GROWTH ? old : 0;
    values[FG_AFTER] =
        kind == FG_LIMIT_NO_NEW && old ? 0 : fg_column_get(&verdict->metric->self, id);
}

static bool can_apply(const fg_diff *diff, const fg_verdict *whole, bool is_bytes,
                      fg_messages *messages)
{
    const fg_limit *limit = whole->limit;
    if (limit->counts_bytes && !is_bytes)
        return fg_messages_fail(messages, "--%s=%s: the metric counts %s, not bytes", limit->option,
                                limit->text,
                                fg_symbols_text(diff->profile.symbols, whole->metric->unit));
    if (whole->rows && whole->metric == fg_known_metrics_find(&diff->profile, FG_PEAK))
        return fg_messages_fail(messages,
                                "--%s=%s: peak is what each row held at the peak of the whole "
                                "process, so it cannot guard a row by itself; limit alloc",
                                limit->option, limit->text);
    // Without instructions, a file leaves out the functions that ran at no cost in its metric.
    if (whole->sides == FG_IN_BEFORE && fg_known_metrics_find(&diff->profile, FG_CPU))
        return fg_messages_fail(messages,
                                "--%s=%s: the function is only in the baseline, so the limit "
                                "guards nothing. Was it renamed, removed or stripped, or inlined "
                                "without -g?",
                                limit->option, limit->text);
    return true;
}

static fg_verdict decide(fg_verdict verdict, bool is_bytes)
{
    verdict.allowance =
        fg_limit_allowance(verdict.limit, verdict.before, verdict.metric->decimals, is_bytes);
    verdict.is_skipped =
        verdict.row && (verdict.sides == FG_IN_BEFORE ||
                        (verdict.sides == FG_IN_AFTER && verdict.limit->kind == FG_LIMIT_GROWTH));
    verdict.is_exceeded = !verdict.is_skipped && verdict.after > verdict.before &&
                          verdict.after - verdict.before > verdict.allowance;
    return verdict;
}

static void judge_rows(const fg_diff *diff, fg_verdict verdict, fg_pairs sums, bool is_bytes,
                       fg_verdicts *verdicts)
{
    fg_ids order = fg_each_sorted(verdict.rows);
    uint8_t *sides = fg_each_sides(verdict.rows, diff);
    for (size_t i = 0; i < order.count; i++) {
        verdict.row = order.items[i];
        verdict.before = sums.on[FG_BEFORE][verdict.row];
        verdict.after = sums.on[FG_AFTER][verdict.row];
        verdict.sides = sides[verdict.row];
        FG_PUSH(verdicts, decide(verdict, is_bytes));
    }
    fg_host_release(sides);
    FG_RELEASE(&order);
}

bool fg_verdict_judge(const fg_diff *diff, const fg_limit *limit, const fg_metric *metric,
                      const fg_groups *rows, fg_verdicts *verdicts, fg_messages *messages)
{
    const fg_profile *profile = &diff->profile;
    bool *scope = fg_limit_scope(limit, profile);
    if (!scope)
        return refuse_unknown_function(limit, profile->symbols, messages);
    fg_verdict whole = {.limit = limit, .metric = metric, .rows = rows};
    size_t size = (rows ? rows->rows.count : 1) * sizeof(uint64_t);
    fg_pairs sums = {{fg_host_allocate(size), fg_host_allocate(size)}};
    for (size_t id = 1; id < profile->tree.contexts.count; id++) {
        if (!scope[id])
            continue;
        uint64_t values[FG_SIDES];
        find_values(diff, &whole, id, values);
        for (size_t side = 0; side < FG_SIDES; side++)
            sums.on[side][rows ? rows->of_context[id] : 0] += values[side];
        whole.sides |= diff->sides[id];
    }
    whole.before = sums.on[FG_BEFORE][0];
    whole.after = sums.on[FG_AFTER][0];
    bool is_bytes = fg_text_equal(fg_symbols_text(profile->symbols, metric->unit), "bytes");
    bool applies = can_apply(diff, &whole, is_bytes, messages);
    if (applies && rows)
        judge_rows(diff, whole, sums, is_bytes, verdicts);
    else if (applies)
        FG_PUSH(verdicts, decide(whole, is_bytes));
    fg_pairs_release(&sums);
    fg_host_release(scope);
    return applies;
}

fg_causes fg_verdict_causes(const fg_changes *changes, const fg_verdict *verdict)
{
    const fg_profile *profile = &changes->diff->profile;
    bool *scope = fg_limit_scope(verdict->limit, profile);
    fg_column columns[FG_SIDES] = {0};
    for (size_t id = 1; id < profile->tree.contexts.count; id++) {
        uint64_t values[FG_SIDES];
        scope[id] &= !verdict->row || verdict->rows->of_context[id] == verdict->row;
        find_values(changes->diff, verdict, id, values);
        for (size_t side = 0; scope[id] && side < FG_SIDES; side++)
            fg_column_add(&columns[side], id, values[side]);
    }
    fg_causes causes = fg_causes_between(changes, columns, scope, true);
    FG_RELEASE(&columns[FG_BEFORE]);
    FG_RELEASE(&columns[FG_AFTER]);
    fg_host_release(scope);
    return causes;
}

size_t fg_verdict_count_exceeded(const fg_verdict *verdicts, size_t count)
{
    size_t exceeded = 0;
    for (size_t i = 0; i < count; i++)
        exceeded += verdicts[i].is_exceeded;
    return exceeded;
}
