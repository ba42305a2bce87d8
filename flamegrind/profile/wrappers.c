#include "profile/wrappers.h"

#include "base/text.h"
#include "profile/match.h"

static void warn(fg_profile *profile, const char *before, const char *pattern, const char *after)
{
    fg_chars text = {0};
    FG_APPEND(&text, "--alloc-fn: ", before, pattern, after);
    fg_profile_warn(profile, text.items);
    FG_RELEASE(&text);
}

// Takes the next pattern off a list. False at its end.
static bool next_pattern(const char **list, fg_chars *pattern)
{
    size_t length = 0;
    while (*list && (*list)[length] && (*list)[length] != '\n')
        length++;
    if (!length)
        return false;
    pattern->count = 0;
    fg_chars_append(pattern, *list, length);
    *list += length + ((*list)[length] == '\n');
    return true;
}

// Sets `matches`, by function, for those that the pattern names.
static void mark(fg_profile *profile, const char *pattern, bool *matches)
{
    bool is_found = false;
    for (fg_function_id id = 1; id < profile->symbols->functions.count; id++) {
        if (fg_match_function(pattern, profile->symbols, id))
            matches[id] = is_found = true;
    }
    if (!is_found)
        warn(profile, "", pattern, " matched no function that ran.");
}

// Whether a marked function ran as anything but an allocator, or a part of one.
static bool has_run_unseen(const fg_profile *profile, const bool *matches)
{
    const fg_context *contexts = profile->tree.contexts.items;
    bool *is_in_allocator = fg_host_allocate(profile->tree.contexts.count), is_found = false;
    for (size_t id = 1; id < profile->tree.contexts.count; id++) {
        fg_function_kind kind = profile->symbols->functions.items[contexts[id].function].kind;
        is_in_allocator[id] = is_in_allocator[contexts[id].parent] || kind == FG_KIND_ALLOCATOR;
        is_found |= matches[contexts[id].function] && !is_in_allocator[id];
    }
    fg_host_release(is_in_allocator);
    return is_found;
}

static void review_allocators(fg_profile *profile)
{
    fg_chars pattern = {0};
    for (const char *list = fg_profile_fact(profile, FG_FACT_ALLOCATORS);
         next_pattern(&list, &pattern);) {
        bool *matches = fg_host_allocate(profile->symbols->functions.count);
        mark(profile, pattern.items, matches);
        if (has_run_unseen(profile, matches))
            warn(profile, "the compiler inlined or cloned ", pattern.items,
                 ", and those calls were not counted. Give it __attribute__((noipa)) or "
                 "__attribute__((noinline)).");
        fg_host_release(matches);
    }
    FG_RELEASE(&pattern);
}

// A new array, by context: the one that gets its heap figures, or 0 if it keeps them.
static fg_context_id *find_leaves(fg_profile *profile, const bool *is_wrapper)
{
    size_t count = profile->tree.contexts.count;
    fg_context_id *leaves = fg_host_allocate(count * sizeof *leaves);
    for (fg_context_id id = 1; id < count; id++) {
        fg_context context = profile->tree.contexts.items[id];
        fg_context_id outer = leaves[context.parent];
        const char *name = fg_symbols_name(profile->symbols, context.function);
        if (profile->symbols->functions.items[context.function].kind != FG_KIND_SYNTHETIC)
            leaves[id] = outer || !is_wrapper[context.function] ? outer : id;
        else if (fg_text_starts_with(name, "[signal ")) // a handler's allocations are its own
            leaves[id] = 0;
        else if (outer) // a size class stays on top
            leaves[id] = fg_tree_intern(&profile->tree, (fg_context){outer, context.function, 0});
    }
    return leaves;
}

static void move_values(fg_column *column, const fg_context_id *leaves)
{
    fg_column moved = {0};
    for (size_t id = 1; id < column->count; id++)
        fg_column_add(&moved, leaves[id] ? leaves[id] : id, column->items[id]);
    FG_RELEASE(column);
    *column = moved;
}

static void move_heap_figures(fg_profile *profile, const bool *is_wrapper)
{
    fg_context_id *leaves = find_leaves(profile, is_wrapper);
    for (size_t i = 0; i < profile->metrics.count; i++)
        if (profile->metrics.items[i].flags & FG_METRIC_HEAP)
            move_values(&profile->metrics.items[i].self, leaves);
    for (size_t i = 0; i < profile->holdings.count; i++) {
        fg_context_id *context = &profile->holdings.items[i].context;
        *context = leaves[*context] ? leaves[*context] : *context;
    }
    for (size_t i = 0; i < profile->details.count; i++) {
        fg_context_id *context = &profile->details.items[i].context;
        *context = leaves[*context] ? leaves[*context] : *context;
    }
    fg_host_release(leaves);
}

void fg_wrappers_apply(fg_profile *profile)
{
    bool *is_wrapper = fg_host_allocate(profile->symbols->functions.count);
    fg_chars pattern = {0};
    for (const char *list = fg_profile_fact(profile, FG_FACT_WRAPPERS);
         next_pattern(&list, &pattern);)
        mark(profile, pattern.items, is_wrapper);
    if (pattern.count)
        move_heap_figures(profile, is_wrapper);
    FG_RELEASE(&pattern);
    fg_host_release(is_wrapper);
    review_allocators(profile);
}
