#include "profile/suppress.h"

#include "profile/known_metrics.h"
#include "profile/leak_stack.h"

enum { UNTRIED, DIFFERS, MATCHES };

typedef struct {
    const fg_suppressions *set;
    const fg_symbols *symbols;
    fg_leak_stack stack;
    FG_ARRAY(bool) reached;
    fg_map answers; // by rule and function, where the line does not matter
} matcher;

static bool matches_frame(matcher *state, size_t rule_id, fg_leak_frame frame)
{
    fg_frame_rule rule = state->set->rules.items[rule_id];
    if (rule.kind == FG_RULE_SOURCE || frame.is_inner_allocator)
        return fg_leak_stack_matches(state->symbols, frame, rule);
    uint64_t key = fg_map_pair((uint32_t)rule_id, frame.function);
    uint32_t answer = fg_map_get(&state->answers, key);
    if (answer == UNTRIED) {
        answer = fg_leak_stack_matches(state->symbols, frame, rule) ? MATCHES : DIFFERS;
        fg_map_set(&state->answers, key, answer);
    }
    return answer == MATCHES;
}

// An entry has to match the start of the stack. reached[i] says that the rules so far can use up
// exactly i frames. With the frames malloc, grow, main, the rule fun:malloc reaches {1}, a ...
// then reaches {1, 2, 3}, and fun:main {3}. An optional frame can be passed without a rule.
static bool matches_stack(matcher *state, const fg_suppression *entry)
{
    const fg_leak_frame *frames = state->stack.items;
    size_t count = state->stack.count;
    state->reached.count = 0;
    FG_RESIZE(&state->reached, count + 1);
    bool *reached = state->reached.items, is_alive = true;
    reached[0] = true;
    for (size_t id = entry->first_rule; is_alive && id < entry->first_rule + entry->rule_count;
         id++) {
        bool skips_any = state->set->rules.items[id].kind == FG_RULE_ANY_FRAMES;
        for (size_t i = 0; i < count; i++)
            reached[i + 1] |= reached[i] && (skips_any || frames[i].is_optional);
        if (skips_any)
            continue;
        is_alive = false;
        for (size_t i = count; i; i--) {
            reached[i] = reached[i - 1] && matches_frame(state, id, frames[i - 1]);
            is_alive |= reached[i];
        }
        reached[0] = false;
    }
    return is_alive;
}

static void take(fg_metric *metric, fg_context_id id, uint64_t bytes)
{
    if (metric && bytes && id < metric->self.count)
        metric->self.items[id] -= FG_MIN(bytes, metric->self.items[id]);
}

bool fg_suppress_apply(const fg_suppressions *set, fg_profile *profile, bool *is_used)
{
    for (unsigned kind = 0; kind < FG_LEAK_KINDS; kind++)
        if (!fg_known_metrics_find(profile, FG_DEFINITELY_LOST + kind))
            return false;
    if (!fg_known_metrics_find(profile, FG_SUPPRESSED))
        fg_profile_add_metric(profile, &fg_metric_definitions[FG_SUPPRESSED]);
    fg_metric *suppressed = fg_known_metrics_find(profile, FG_SUPPRESSED);
    fg_metric *leaked = fg_known_metrics_find(profile, FG_LEAKED), *classes[FG_LEAK_KINDS];
    for (unsigned kind = 0; kind < FG_LEAK_KINDS; kind++)
        classes[kind] = fg_known_metrics_find(profile, FG_DEFINITELY_LOST + kind);

    matcher state = {.set = set, .symbols = profile->symbols};
    for (fg_context_id id = 1; id < profile->tree.contexts.count; id++) {
        unsigned present = fg_column_get(&suppressed->self, id) ? FG_ALL_LEAK_KINDS : 0,
                 matched = 0;
        for (unsigned kind = 0; kind < FG_LEAK_KINDS; kind++)
            present |= fg_column_get(&classes[kind]->self, id) ? 1U << kind : 0;
        if (!present)
            continue;
        fg_leak_stack_find(profile, id, &state.stack);
        for (size_t i = 0; i < set->entries.count; i++) {
            const fg_suppression *entry = &set->entries.items[i];
            if (!(entry->kinds & present) || !matches_stack(&state, entry))
                continue;
            matched |= entry->kinds;
            if (is_used)
                is_used[i] = true;
        }
        for (unsigned kind = 0; kind < FG_LEAK_KINDS; kind++) {
            uint64_t bytes = matched >> kind & 1 ? fg_column_get(&classes[kind]->self, id) : 0;
            fg_column_add(&suppressed->self, id, bytes);
            take(classes[kind], id, bytes);
            take(FG_DEFINITELY_LOST + kind <= FG_INDIRECTLY_LOST ? leaked : NULL, id, bytes);
        }
    }
    FG_RELEASE(&state.stack);
    FG_RELEASE(&state.reached);
    fg_map_release(&state.answers);
    return true;
}

void fg_suppress_pending(fg_profile *profile)
{
    const char *text = fg_profile_fact(profile, FG_FACT_SUPPRESSIONS);
    if (!text)
        return;
    fg_suppressions set = {0};
    fg_chars problem = {0};
    if (fg_suppressions_parse(&set, "", text, fg_length(text), &problem))
        fg_suppress_apply(&set, profile, NULL);
    FG_RELEASE(&problem);
    fg_suppressions_release(&set);
    size_t kept = 0;
    for (size_t i = 0; i < profile->facts.count; i++)
        if (!fg_text_equal(fg_symbols_text(profile->symbols, profile->facts.items[i].key),
                           FG_FACT_SUPPRESSIONS))
            profile->facts.items[kept++] = profile->facts.items[i];
    profile->facts.count = kept;
}
