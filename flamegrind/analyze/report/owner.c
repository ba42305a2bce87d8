#include "analyze/report/owner.h"

#include "analyze/category.h"
#include "base/text.h"

#include <string.h>

static const fg_standing usual_standings[FG_CATEGORY_COUNT] = {
    [FG_CATEGORY_USER] = FG_STANDING_USER,       [FG_CATEGORY_JITTED] = FG_STANDING_USER,
    [FG_CATEGORY_LIBRARY] = FG_STANDING_LIBRARY, [FG_CATEGORY_STANDARD] = FG_STANDING_RUNTIME,
    [FG_CATEGORY_LIBC] = FG_STANDING_RUNTIME,    [FG_CATEGORY_KERNEL] = FG_STANDING_RUNTIME,
    [FG_CATEGORY_UNNAMED] = FG_STANDING_RUNTIME};

static fg_category category_of_object(const fg_symbols *symbols, fg_object_id object)
{
    fg_function only[] = {{0}, {.object = object}};
    fg_symbols view = *symbols;
    view.functions.items = only;
    return fg_category_of(&view, 1);
}

static bool is_installed(const char *path)
{
    static const char *const folders[] = {"/usr/bin/", "/usr/sbin/", "/usr/lib", "/bin/", "/sbin/"};
    for (size_t i = 0; i < FG_COUNT_OF(folders); i++)
        if (fg_text_starts_with(path, folders[i]))
            return true;
    return false;
}

// In folded text an inlined frame is a bare name such as push_back. Where there is C++ or Rust,
// most such frames are the standard library's.
static fg_standing standing_of(const fg_symbols *symbols, const fg_function *function,
                               fg_category category, bool has_templates)
{
    const char *object = fg_symbols_text(symbols, symbols->objects.items[function->object].path);
    if (category == FG_CATEGORY_UNNAMED && function->object)
        category = category_of_object(symbols, function->object);
    if (category != FG_CATEGORY_USER || function->file)
        return usual_standings[category];
    if (is_installed(object))
        return FG_STANDING_LIBRARY;
    const char *name = fg_symbols_text(symbols, function->name);
    bool is_bare = !function->object && function->kind == FG_KIND_INLINED &&
                   strcspn(name, ":") >= strcspn(name, "<(");
    bool is_reserved = !function->object && fg_text_starts_with(name, "__");
    return is_reserved || (is_bare && has_templates) ? FG_STANDING_RUNTIME : FG_STANDING_USER;
}

fg_standing *fg_owner_standings(const fg_symbols *symbols)
{
    fg_category *categories = fg_category_of_all(symbols);
    fg_standing *standings = fg_host_allocate(symbols->functions.count * sizeof *standings);
    bool has_templates = false;
    for (size_t id = 1; id < symbols->functions.count; id++)
        has_templates = has_templates || categories[id] == FG_CATEGORY_STANDARD;
    for (size_t id = 1; id < symbols->functions.count; id++)
        standings[id] =
            standing_of(symbols, &symbols->functions.items[id], categories[id], has_templates);
    fg_host_release(categories);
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
