#include "query/owner.h"

#include "base/text.h"
#include "query/category.h"

static const fg_closeness usual_standings[FG_CATEGORY_COUNT] = {
    [FG_CATEGORY_USER] = FG_CLOSENESS_USER,       [FG_CATEGORY_JITTED] = FG_CLOSENESS_USER,
    [FG_CATEGORY_LIBRARY] = FG_CLOSENESS_LIBRARY, [FG_CATEGORY_STANDARD] = FG_CLOSENESS_RUNTIME,
    [FG_CATEGORY_LIBC] = FG_CLOSENESS_RUNTIME,    [FG_CATEGORY_KERNEL] = FG_CLOSENESS_RUNTIME,
    [FG_CATEGORY_UNNAMED] = FG_CLOSENESS_RUNTIME};

static bool is_installed(const char *path)
{
    static const char *const folders[] = {"/usr/bin/", "/usr/sbin/", "/usr/lib", "/bin/", "/sbin/"};
    for (size_t i = 0; i < FG_COUNT_OF(folders); i++)
        if (fg_text_starts_with(path, folders[i]))
            return true;
    return false;
}

static fg_closeness standing_of(const fg_symbols *symbols, const fg_function *function,
                                fg_category category)
{
    const char *object = fg_symbols_text(symbols, symbols->objects.items[function->object].path);
    if (category == FG_CATEGORY_UNNAMED && function->object)
        category = fg_category_of_object(object);
    if (category != FG_CATEGORY_USER || function->file)
        return usual_standings[category];
    if (!function->object && fg_text_starts_with(fg_symbols_text(symbols, function->name), "__"))
        return FG_CLOSENESS_RUNTIME; // such names are reserved for it
    return is_installed(object) ? FG_CLOSENESS_LIBRARY : FG_CLOSENESS_USER;
}

fg_closeness *fg_owner_closeness(const fg_symbols *symbols)
{
    fg_category *categories = fg_category_of_all(symbols);
    fg_closeness *closeness = fg_host_allocate(symbols->functions.count * sizeof *closeness);
    for (size_t id = 1; id < symbols->functions.count; id++)
        closeness[id] = standing_of(symbols, &symbols->functions.items[id], categories[id]);
    fg_host_release(categories);
    return closeness;
}

fg_context_id *fg_owner_of_contexts(const fg_profile *profile, const fg_closeness *closeness)
{
    const fg_context *contexts = profile->tree.contexts.items;
    fg_context_id *owners = fg_host_allocate(profile->tree.contexts.count * sizeof *owners);
    for (size_t id = 1; id < profile->tree.contexts.count; id++) {
        fg_context_id above = owners[contexts[id].parent];
        bool takes_over = closeness[contexts[id].function] >= closeness[contexts[above].function];
        owners[id] = takes_over ? (fg_context_id)id : above;
    }
    return owners;
}
