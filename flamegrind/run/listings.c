#include "run/listings.h"

#include "base/hosted/print.h"
#include "profile/known_metrics.h"
#include "profile/match.h"
#include "query/instructions.h"
#include "query/owner.h"
#include "query/rank.h"
#include "symbolize/disassembly.h"

bool fg_listings_are_possible(const fg_profile *profile, fg_messages *messages)
{
    if (profile->stretch_costs.count && fg_known_metrics_find(profile, FG_CPU))
        return true;
    if (fg_profile_fact(profile, "filters"))
        return fg_messages_fail(messages,
                                "instructions are not counted by stack, so --asm takes no filters");
    return fg_messages_fail(messages,
                            "--asm needs a profile with counts by instruction, which folded"
                            " text and the profiles of version 1.0 do not have");
}

// Only inlined copies can have run, if it matches a frame and no code of its own.
static void explain_absence(const fg_profile *profile, const char *pattern, fg_messages *messages)
{
    const fg_symbols *symbols = profile->symbols;
    const fg_context *contexts = profile->tree.contexts.items;
    bool *matches = fg_host_allocate(symbols->functions.count);
    for (fg_function_id id = 1; id < symbols->functions.count; id++)
        matches[id] = symbols->functions.items[id].kind == FG_KIND_INLINED &&
                      fg_match_function(pattern, symbols, id);
    size_t id = profile->tree.contexts.count - 1;
    while (id && !matches[contexts[id].function])
        id--;
    fg_host_release(matches);
    while (id && symbols->functions.items[contexts[id].function].kind == FG_KIND_INLINED)
        id = contexts[id].parent;
    if (id)
        fg_messages_fail(messages, "%s only ran inlined: give a function that holds it, such as %s",
                         pattern, fg_symbols_name(symbols, contexts[id].function));
    else if (fg_profile_fact(profile, "runtimes"))
        fg_messages_fail(messages,
                         "--asm=%s matches no machine code that ran. A script has none, and an"
                         " interpreter's loop is only kept by instruction with --language=none",
                         pattern);
    else
        fg_messages_fail(messages, "--asm=%s matches no function that ran from a file", pattern);
}

size_t fg_listings_make(fg_profile *profile, const char *pattern, size_t top, fg_listings *listings,
                        fg_messages *messages)
{
    if (!fg_listings_are_possible(profile, messages))
        return 0;
    size_t count = profile->symbols->functions.count;
    uint64_t *costs = fg_instructions_by_function(profile, fg_known_metrics_find(profile, FG_CPU));
    for (fg_function_id id = 1; id < count; id++)
        if (costs[id] && !fg_match_function(pattern, profile->symbols, id))
            costs[id] = 0;
    fg_ids ids = {0};
    size_t omitted = fg_rank_highest(costs, count, top, &ids);
    if (!ids.count)
        explain_absence(profile, pattern, messages);
    fg_debug_library library = {0};
    for (size_t i = 0; i < ids.count && !messages->error; i++)
        fg_disassembly_list(&library, profile, ids.items[i], listings, messages);
    fg_debug_info_release_all(&library);
    FG_RELEASE(&ids);
    fg_host_release(costs);
    return omitted;
}

static void keep_worthwhile(const fg_symbols *symbols, uint64_t *costs)
{
    enum { FEWEST_INSTRUCTIONS = 100000, LEAST_PERCENT = 1 };
    fg_closeness *closeness = fg_owner_closeness(symbols);
    bool *is_own = fg_host_allocate(symbols->objects.count);
    uint64_t total = 0;
    for (fg_function_id id = 1; id < symbols->functions.count; id++) {
        total += costs[id];
        is_own[symbols->functions.items[id].object] |= closeness[id] == FG_CLOSENESS_USER;
    }
    uint64_t least = FG_MAX(total / 100 * LEAST_PERCENT, (uint64_t)FEWEST_INSTRUCTIONS);
    for (fg_function_id id = 1; id < symbols->functions.count; id++)
        if (costs[id] < least || !is_own[symbols->functions.items[id].object])
            costs[id] = 0;
    fg_host_release(is_own);
    fg_host_release(closeness);
}

fg_listings fg_listings_of_hottest(fg_profile *profile, bool only_worthwhile)
{
    enum { FUNCTIONS = 10 };
    fg_listings listings = {0};
    const fg_metric *cpu = fg_known_metrics_find(profile, FG_CPU);
    if (!cpu || !profile->stretch_costs.count)
        return listings;
    uint64_t *costs = fg_instructions_by_function(profile, cpu);
    if (only_worthwhile)
        keep_worthwhile(profile->symbols, costs);
    fg_ids ids = {0};
    fg_rank_highest(costs, profile->symbols->functions.count, FUNCTIONS, &ids);
    fg_debug_library library = {0};
    bool has_told = false;
    for (size_t i = 0; i < ids.count; i++) {
        fg_messages messages = {0};
        if (!fg_disassembly_list(&library, profile, ids.items[i], &listings, &messages) &&
            !has_told) {
            fg_print_note("some machine code is left out: %s", messages.error);
            has_told = true;
        }
        fg_messages_release(&messages);
    }
    fg_debug_info_release_all(&library);
    FG_RELEASE(&ids);
    fg_host_release(costs);
    return listings;
}
