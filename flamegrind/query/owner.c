#include "query/owner.h"

#include "base/text.h"
#include "profile/interpreters.h"
#include "profile/sameness.h"
#include "query/category.h"
#include "query/go_packages.h"

static const fg_closeness usual_closeness[FG_CATEGORY_COUNT] = {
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

static fg_closeness closeness_of(const fg_symbols *symbols, const fg_function *function,
                                 fg_category category)
{
    const char *object = fg_symbols_text(symbols, symbols->objects.items[function->object].path);
    if (category == FG_CATEGORY_UNNAMED && function->object)
        category = fg_category_of_object(symbols, function->object);
    if (category != FG_CATEGORY_USER || function->file)
        return usual_closeness[category];
    if (!function->object && fg_text_starts_with(fg_symbols_text(symbols, function->name), "__"))
        return FG_CLOSENESS_RUNTIME; // such names are reserved for it
    bool is_others = is_installed(object) && !fg_category_is_claimed(symbols, object);
    return is_others ? FG_CLOSENESS_LIBRARY : FG_CLOSENESS_USER;
}

fg_closeness *fg_owner_closeness(const fg_symbols *symbols)
{
    fg_category *categories = fg_category_of_all(symbols);
    fg_closeness *closeness = fg_host_allocate(symbols->functions.count * sizeof *closeness);
    fg_function_id *same = fg_sameness_find(symbols);
    for (size_t id = 1; id < symbols->functions.count; id++)
        closeness[id] =
            closeness_of(symbols, &symbols->functions.items[same[id]], categories[same[id]]);
    fg_host_release(same);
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

fg_context_id fg_owner_find_callee(const fg_profile *profile, const fg_closeness *closeness,
                                   fg_context_id id)
{
    const fg_context *contexts = profile->tree.contexts.items;
    fg_context_id owner = id, callee = 0;
    for (; contexts[id].parent; id = contexts[id].parent) {
        if (closeness[contexts[contexts[id].parent].function] >
            closeness[contexts[owner].function]) {
            owner = contexts[id].parent;
            callee = id;
        }
    }
    return callee;
}

// A library's own files have no telling path, so a file must also hold a function of the user's.
bool *fg_owner_files(const fg_profile *profile, const fg_closeness *closeness)
{
    const fg_symbols *symbols = profile->symbols;
    const fg_context *contexts = profile->tree.contexts.items;
    const fg_location *locations = symbols->locations.items;
    bool *is_own = fg_host_allocate(symbols->files.count * sizeof *is_own);
    for (fg_function_id id = 1; id < symbols->functions.count; id++)
        is_own[symbols->functions.items[id].file] |= closeness[id] == FG_CLOSENESS_USER;
    for (size_t row = 0; row < profile->lines.count; row++) {
        fg_line line = profile->lines.items[row];
        is_own[locations[line.location].file] |= closeness[line.function] == FG_CLOSENESS_USER;
    }
    for (size_t id = 1; id < profile->tree.contexts.count; id++)
        is_own[locations[contexts[id].call_site].file] |=
            closeness[contexts[contexts[id].parent].function] == FG_CLOSENESS_USER;
    for (fg_file_id file = 0; file < symbols->files.count; file++)
        is_own[file] =
            file && is_own[file] && fg_category_of_file(symbols, file) == FG_CATEGORY_USER;
    return is_own;
}

const char *fg_owner_build_for_lines(const fg_symbols *symbols)
{
    if (fg_interpreters_has_jit(symbols))
        return NULL;
    return fg_go_packages_are_present(symbols) ? "without -s and -w" : "with -g";
}

bool fg_owner_lacks_lines(const fg_symbols *symbols, const fg_closeness *closeness)
{
    bool has_symbols = false;
    for (size_t id = 1; id < symbols->functions.count; id++) {
        const fg_function *function = &symbols->functions.items[id];
        if (closeness[id] != FG_CLOSENESS_USER)
            continue;
        if (function->file)
            return false;
        has_symbols = has_symbols || (function->object && function->kind == FG_KIND_FUNCTION);
    }
    return has_symbols && fg_owner_build_for_lines(symbols);
}
