#include "query/chart.h"

#include <stdlib.h>

size_t fg_chart_lane_end(const fg_profile *profile, size_t first)
{
    size_t end = first + 1;
    while (end < profile->chart.count && !profile->chart.items[end].thread)
        end++;
    return end;
}

uint64_t fg_chart_shortest(const fg_profile *profile)
{
    const char *text = fg_profile_fact(profile, FG_FACT_CHART_SHORTEST);
    return text ? strtoull(text, NULL, 10) : 0;
}

fg_chart_events fg_chart_lane_events(const fg_profile *profile, size_t first)
{
    const fg_context *contexts = profile->tree.contexts.items;
    fg_chart_events events = {0};
    fg_ids entered = {0};
    fg_context_id current = 0;
    uint64_t own = 0;
    for (size_t i = first, end = fg_chart_lane_end(profile, first); i < end; i++) {
        fg_chart_step step = profile->chart.items[i];
        fg_context_id next = i + 1 < end ? step.context : 0;
        for (fg_context_id target = next; target != current;) {
            if (current > target) {
                FG_PUSH(&events, (fg_chart_event){step.start, own, current, false});
                current = contexts[current].parent;
            } else {
                FG_PUSH(&entered, target);
                target = contexts[target].parent;
            }
        }
        for (; entered.count; entered.count--)
            FG_PUSH(&events, (fg_chart_event){step.start, own, FG_LAST(&entered), true});
        current = next;
        own += step.instructions;
    }
    FG_RELEASE(&entered);
    return events;
}

static void hold_lane(fg_profile *profile, size_t first, fg_context_id root, fg_metric *metric)
{
    fg_chart_events events = fg_chart_lane_events(profile, first);
    fg_context_id row = root;
    for (size_t i = 0; i < events.count; i++) {
        fg_chart_event event = events.items[i];
        uint64_t amount = i ? event.own - events.items[i - 1].own : 0;
        if (amount && row != root) {
            FG_PUSH(&profile->holdings, (fg_holding){row, amount});
            fg_column_add(&metric->self, row, amount);
        }
        const fg_context *contexts = profile->tree.contexts.items;
        row = event.is_start
                  ? fg_tree_intern(&profile->tree,
                                   (fg_context){row, contexts[event.context].function, 0})
                  : contexts[row].parent;
    }
    FG_RELEASE(&events);
}

void fg_chart_put_in_timeline(fg_profile *profile, fg_metric *metric)
{
    profile->timeline.count = profile->holdings.count = 0;
    FG_RELEASE(&metric->self);
    bool needs_roots = fg_chart_lane_end(profile, 0) < profile->chart.count;
    for (size_t id = 1; id < profile->symbols->functions.count; id++)
        needs_roots &= profile->symbols->functions.items[id].kind != FG_KIND_THREAD;
    for (size_t first = 0; first < profile->chart.count;
         first = fg_chart_lane_end(profile, first)) {
        fg_context_id root = 0;
        if (needs_roots) {
            fg_function thread = {.name = profile->chart.items[first].thread,
                                  .kind = FG_KIND_THREAD};
            root = fg_tree_append(
                &profile->tree, (fg_context){0, fg_symbols_function(profile->symbols, thread), 0});
        }
        hold_lane(profile, first, root, metric);
    }
}
