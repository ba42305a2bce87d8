#include "profile/tree.h"

#include "base/hash.h"

void fg_tree_init(fg_tree *tree)
{
    *tree = (fg_tree){0};
    FG_RESIZE(&tree->contexts, 1);
}

void fg_tree_release(fg_tree *tree)
{
    FG_RELEASE(&tree->contexts);
    FG_RELEASE(&tree->links);
}

fg_context_id fg_tree_append(fg_tree *tree, fg_context context)
{
    if (tree->contexts.count == UINT32_MAX)
        fg_host_out_of_memory();
    FG_PUSH(&tree->contexts, context);
    return (fg_context_id)(tree->contexts.count - 1);
}

// The link that leads to the context, or the empty one where it belongs.
static inline fg_context_id *link_to(fg_tree *tree, fg_context context)
{
    fg_context_id *link = &tree->links.items[context.parent].first_child;
    uint32_t bits = fg_hash_number(fg_map_pair(context.call_site, context.function));
    for (; *link; bits >>= 1) {
        const fg_context *known = &tree->contexts.items[*link];
        if (known->function == context.function && known->call_site == context.call_site)
            break;
        link = &tree->links.items[*link].sibling[bits & 1];
    }
    return link;
}

static void link_appended_rows(fg_tree *tree)
{
    size_t first = FG_MAX(tree->links.count, 1);
    FG_RESIZE(&tree->links, tree->contexts.count);
    for (size_t id = first; id < tree->contexts.count; id++) {
        fg_context_id *link = link_to(tree, tree->contexts.items[id]);
        if (!*link)
            *link = (fg_context_id)id;
    }
}

fg_context_id fg_tree_find(fg_tree *tree, fg_context context)
{
    if (tree->links.count < tree->contexts.count)
        link_appended_rows(tree);
    return *link_to(tree, context);
}

fg_context_id fg_tree_intern(fg_tree *tree, fg_context context)
{
    if (tree->links.count < tree->contexts.count)
        link_appended_rows(tree);
    fg_context_id *link = link_to(tree, context);
    if (*link)
        return *link;
    fg_context_id id = *link = fg_tree_append(tree, context);
    FG_PUSH(&tree->links, (fg_tree_links){0});
    return id;
}
