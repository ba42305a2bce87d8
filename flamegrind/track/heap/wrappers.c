#include "track/heap/wrappers.h"

#include "base/text.h"

// Where the parameters of "f(int) const" start, or 0. In "f(int)::g" they are not g's.
static size_t find_parameters(const char *name)
{
    size_t depth = 0;
    for (size_t at = fg_length(name); at--;) {
        if (!depth && name[at] == ':')
            break;
        depth += name[at] == ')';
        if (name[at] == '(' && depth && !--depth)
            return at;
    }
    return 0;
}

bool fg_wrappers_matches(const char *glob, const char *name)
{
    if (fg_text_matches_glob(glob, name))
        return true;
    size_t length = find_parameters(name);
    if (!length)
        return false;
    fg_chars bare = {0};
    fg_chars_append(&bare, name, length);
    bool matches = fg_text_matches_glob(glob, bare.items);
    FG_RELEASE(&bare);
    return matches;
}

// `outer` is the wrapper that the context's parent is in, or 0.
static fg_context_id wrapper_of(fg_wrappers *wrappers, const fg_contexts *contexts,
                                fg_context_id id, fg_context_id outer)
{
    fg_edge edge = fg_contexts_edge(contexts, fg_contexts_node(contexts, id));
    if (edge.bits & FG_EDGE_HIDDEN)
        return outer;
    const fg_function *function = &contexts->symbols->functions.items[edge.function];
    const char *name = fg_symbols_text(contexts->symbols, function->name);
    // A handler's allocations are its own, whatever it interrupted.
    if (function->kind == FG_KIND_SYNTHETIC)
        return fg_text_starts_with(name, "[signal ") ? 0 : outer;
    for (size_t i = 0; i < wrappers->patterns.count; i++) {
        fg_selection *pattern = &wrappers->patterns.items[i];
        if (fg_wrappers_matches(pattern->glob, name)) {
            pattern->has_matched = true;
            outer = outer ? outer : id;
        }
    }
    return outer;
}

fg_node *fg_wrappers_leaf(fg_wrappers *wrappers, const fg_contexts *contexts, fg_node *node)
{
    if (node->id >= wrappers->leaves.count)
        FG_RESIZE(&wrappers->leaves, (size_t)node->id + 1);
    uint32_t *leaves = wrappers->leaves.items;
    fg_context_id id = node->id;
    for (; id && !leaves[id]; id = contexts->tree.contexts.items[id].parent)
        FG_PUSH(&wrappers->path, id);
    fg_context_id leaf = id ? leaves[id] - 1 : 0;
    for (; wrappers->path.count; wrappers->path.count--) {
        leaf = wrapper_of(wrappers, contexts, FG_LAST(&wrappers->path), leaf);
        leaves[FG_LAST(&wrappers->path)] = leaf + 1;
    }
    // A wrapper outside the function that --collect-in names would take the bytes out with it.
    fg_node *found = fg_contexts_node(contexts, leaf);
    return leaf && fg_contexts_is_collected(contexts, found) ? found : node;
}

void fg_wrappers_release(fg_wrappers *wrappers)
{
    FG_RELEASE(&wrappers->patterns);
    FG_RELEASE(&wrappers->leaves);
    FG_RELEASE(&wrappers->path);
}
