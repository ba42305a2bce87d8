#include "query/thin_wrappers.h"

#include "profile/known_metrics.h"
#include "profile/names.h"
#include "profile/sameness.h"
#include "query/hot_spots.h"
#include "query/rank.h"

#include <string.h>

enum { TOP_ROWS = 3, SMALLEST_PART = 10, MOST_LAYERS = 5, MOST_INSTRUCTIONS = 100 };

// The arrays are by function.
typedef struct {
    uint64_t *bytes, *blocks; // of the stacks that it owns
    uint64_t *instructions;   // its own
    bool *has_caller;         // that is as close to the user
} usage;

static usage measure(const fg_profile *profile, const fg_function_id *same,
                     const fg_closeness *closeness)
{
    const fg_metric *alloc = fg_known_metrics_find(profile, FG_ALLOC);
    const fg_metric *allocs = fg_known_metrics_find(profile, FG_ALLOCS);
    const fg_metric *cpu = fg_known_metrics_find(profile, FG_CPU);
    const fg_context *contexts = profile->tree.contexts.items;
    size_t count = profile->symbols->functions.count, size = count * sizeof(uint64_t);
    usage found = {fg_host_allocate(size), fg_host_allocate(size), fg_host_allocate(size),
                   fg_host_allocate(count)};
    fg_context_id *owners = fg_owner_of_contexts(profile, closeness);
    for (size_t id = 1; alloc && allocs && cpu && id < profile->tree.contexts.count; id++) {
        fg_function_id function = same[contexts[id].function];
        fg_function_id owner = same[contexts[owners[id]].function];
        found.bytes[owner] += fg_column_get(&alloc->self, id);
        found.blocks[owner] += fg_column_get(&allocs->self, id);
        found.instructions[function] += fg_column_get(&cpu->self, id);
        found.has_caller[function] |=
            closeness[contexts[owners[contexts[id].parent]].function] >= closeness[function];
    }
    fg_host_release(owners);
    return found;
}

// It is named like an allocator, and does next to nothing for each block.
static bool is_thin(const fg_symbols *symbols, const usage *used, fg_function_id id)
{
    static const char *const words[] = {"alloc", "Alloc", "strdup", "strndup", "memdup"};
    if (!used->blocks[id] || !used->has_caller[id] ||
        used->instructions[id] / used->blocks[id] > MOST_INSTRUCTIONS)
        return false;
    fg_chars own = {0};
    fg_names_append(&own, fg_symbols_name(symbols, id), FG_NAME_OWN);
    bool is_named = false;
    for (size_t i = 0; own.count && i < FG_COUNT_OF(words); i++)
        is_named |= strstr(own.items, words[i]) != NULL;
    FG_RELEASE(&own);
    return is_named;
}

// Returns whether it passed any.
static bool pass_layer(const fg_profile *profile, const fg_function_id *same,
                       fg_closeness *closeness)
{
    const fg_symbols *symbols = profile->symbols;
    usage used = measure(profile, same, closeness);
    fg_ids top = {0};
    fg_rank_highest(used.bytes, symbols->functions.count, TOP_ROWS, &top);
    bool are_thin = top.count;
    for (size_t i = 0; i < top.count; i++)
        if (used.bytes[top.items[i]] >= used.bytes[top.items[0]] / SMALLEST_PART)
            are_thin &= is_thin(symbols, &used, top.items[i]);
    for (fg_function_id id = 1; are_thin && id < symbols->functions.count; id++)
        if (is_thin(symbols, &used, same[id]))
            closeness[id] = FG_CLOSENESS_NONE;
    FG_RELEASE(&top);
    fg_host_release(used.bytes);
    fg_host_release(used.blocks);
    fg_host_release(used.instructions);
    fg_host_release(used.has_caller);
    return are_thin;
}

fg_groups fg_thin_wrappers_find_spots(const fg_profile *profile, const fg_closeness *closeness)
{
    size_t size = profile->symbols->functions.count * sizeof *closeness;
    fg_closeness *lowered = memcpy(fg_host_allocate(size), closeness, size);
    fg_function_id *same = fg_sameness_find(profile->symbols);
    for (size_t layer = 0; layer < MOST_LAYERS && pass_layer(profile, same, lowered);)
        layer++;
    fg_groups spots = fg_hot_spots_find(profile, lowered);
    fg_host_release(same);
    fg_host_release(lowered);
    return spots;
}
