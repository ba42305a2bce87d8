#include "analyze/report/owner.h"

#include "analyze/category.h"

static fg_standing standing_of(const fg_symbols *symbols, fg_function_id id)
{
    static const fg_standing standings[FG_CATEGORY_COUNT] = {
        [FG_CATEGORY_USER] = FG_STANDING_USER,       [FG_CATEGORY_JITTED] = FG_STANDING_USER,
        [FG_CATEGORY_LIBRARY] = FG_STANDING_LIBRARY, [FG_CATEGORY_STANDARD] = FG_STANDING_RUNTIME,
        [FG_CATEGORY_LIBC] = FG_STANDING_RUNTIME,    [FG_CATEGORY_KERNEL] = FG_STANDING_RUNTIME,
        [FG_CATEGORY_UNNAMED] = FG_STANDING_RUNTIME};
    fg_category category = fg_category_of(symbols, id);
    fg_object_id object = symbols->functions.items[id].object;
    if (category == FG_CATEGORY_UNNAMED && object)
        category =
            fg_category_of_path(fg_symbols_text(symbols, symbols->objects.items[object].path));
    return standings[category];
}

fg_standing *fg_owner_standings(const fg_symbols *symbols)
{
    fg_standing *standings = fg_host_allocate(symbols->functions.count * sizeof *standings);
    for (size_t id = 1; id < symbols->functions.count; id++)
        standings[id] = standing_of(symbols, (fg_function_id)id);
    return standings;
}

fg_context_id *fg_owner_of_contexts(const fg_profile *profile, const fg_standing *standings)
{
    const fg_context *contexts = profile->tree.contexts.items;
    fg_context_id *owners = fg_host_allocate(profile->tree.contexts.count * sizeof *owners);
    for (size_t id = 1; id < profile->tree.contexts.count; id++) {
        fg_context_id above = owners[contexts[id].parent];
        bool takes_over = standings[contexts[id].function] >= standings[contexts[above].function];
        owners[id] = takes_over ? (fg_context_id)id : above;
    }
    return owners;
}
