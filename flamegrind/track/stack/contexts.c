#include "track/stack/contexts.h"

#include "base/array.h"
#include "profile/match.h"

enum { INHERITED = FG_NODE_MUTED | FG_NODE_SELECTED | FG_NODE_INCLUDED };

static size_t chunk_size(const fg_contexts *contexts)
{
    return (size_t)FG_EVENTS_OFFSET * (contexts->has_events ? 2 : 1);
}

static void add_chunk(fg_contexts *contexts)
{
    FG_PUSH(&contexts->chunks, fg_host_allocate(chunk_size(contexts)));
}

void fg_contexts_init(fg_contexts *contexts, fg_symbols *symbols, uint32_t max_depth,
                      uint32_t max_contexts)
{
    *contexts =
        (fg_contexts){.symbols = symbols, .max_depth = max_depth, .max_contexts = max_contexts};
    fg_tree_init(&contexts->tree);
    add_chunk(contexts);
    contexts->truncated = fg_symbols_named(symbols, "[truncated]", FG_KIND_SYNTHETIC);
    contexts->overflow_label = fg_symbols_named(symbols, "[more pushed frames]", FG_KIND_LABEL);
}

void fg_contexts_add_events(fg_contexts *contexts)
{
    fg_host_release(contexts->chunks.items[--contexts->chunks.count]);
    contexts->has_events = true;
    add_chunk(contexts);
}

void fg_contexts_release(fg_contexts *contexts)
{
    for (size_t i = 0; i < contexts->chunks.count; i++)
        fg_host_give_back(contexts->chunks.items[i], chunk_size(contexts));
    FG_RELEASE(&contexts->chunks);
    FG_RELEASE(&contexts->call_sites);
    FG_RELEASE(&contexts->path);
    FG_RELEASE(&contexts->topmost);
    FG_RELEASE(&contexts->topmost_lines);
    FG_RELEASE(&contexts->climbed);
    FG_RELEASE(&contexts->selections);
    FG_RELEASE(&contexts->is_selected);
    fg_tree_release(&contexts->tree);
}

static bool is_selected(fg_contexts *contexts, fg_function_id function)
{
    if (function >= contexts->is_selected.count)
        FG_RESIZE(&contexts->is_selected, (size_t)function + 1);
    uint8_t *answer = &contexts->is_selected.items[function];
    if (*answer)
        return *answer == 2;
    *answer = 1;
    for (size_t i = 0; i < contexts->selections.count; i++) {
        fg_selection *selection = &contexts->selections.items[i];
        if (fg_match_function(selection->glob, contexts->symbols, function)) {
            selection->has_matched = true;
            *answer = 2;
        }
    }
    return *answer == 2;
}

void fg_contexts_describe_site(fg_contexts *contexts, fg_location_id location, fg_call_site site)
{
    FG_ASSERT(location < UINT32_C(1) << (32 - FG_EDGE_BITS));
    if (location >= contexts->call_sites.count)
        FG_RESIZE(&contexts->call_sites, (size_t)location + 1);
    contexts->call_sites.items[location] = site;
}

static fg_context row_of(const fg_node *parent, fg_edge edge)
{
    return (fg_context){parent->id, edge.function, edge.call_site << FG_EDGE_BITS | edge.bits};
}

static fg_node *intern(fg_contexts *contexts, const fg_node *parent, fg_edge edge, unsigned flags)
{
    size_t count = contexts->tree.contexts.count;
    fg_context_id id = fg_tree_intern(&contexts->tree, row_of(parent, edge));
    if (id < count)
        return fg_contexts_node(contexts, id);
    if (id % FG_CHUNK_NODES == 0)
        add_chunk(contexts);
    fg_node *node = fg_contexts_node(contexts, id);
    FG_ASSERT(parent->depth < (1 << 24) - 1);
    node->id = id;
    node->depth = parent->depth + !(edge.bits & FG_EDGE_HIDDEN);
    node->flags = (parent->flags & INHERITED) | flags;
    contexts->deepest = FG_MAX(contexts->deepest, (uint32_t)node->depth);
    return node;
}

// Where a context is noted as the topmost. Hidden ones share the row of function 0, unless they are
// a script's line.
static fg_context_id *topmost_of(fg_contexts *contexts, fg_context_id id)
{
    const fg_context *row = &contexts->tree.contexts.items[id];
    if (!(row->call_site & FG_EDGE_HIDDEN))
        return &contexts->topmost.items[row->function];
    if (contexts->symbols->functions.items[row->function].kind != FG_KIND_SCRIPT)
        return &contexts->topmost.items[0];
    size_t line = row->call_site >> FG_EDGE_BITS;
    if (line >= contexts->topmost_lines.count)
        FG_RESIZE(&contexts->topmost_lines, line + 1);
    return &contexts->topmost_lines.items[line];
}

// The topmost visible frame of `function` in the stack `id`, or 0.
static fg_context_id nearest_frame(fg_contexts *contexts, fg_context_id id, fg_function_id function)
{
    if (contexts->topmost.count < contexts->symbols->functions.count)
        FG_RESIZE(&contexts->topmost, contexts->symbols->functions.count);
    // A parent has a lower id than its child, so stepping down from the higher finds the fork.
    for (;;) {
        fg_path_step last = contexts->path.count ? FG_LAST(&contexts->path) : (fg_path_step){0};
        if (last.id == id)
            break;
        if (last.id > id) {
            *topmost_of(contexts, last.id) = last.shadowed;
            contexts->path.count--;
        } else {
            FG_PUSH(&contexts->climbed, id);
            id = contexts->tree.contexts.items[id].parent;
        }
    }
    while (contexts->climbed.count) {
        id = contexts->climbed.items[--contexts->climbed.count];
        fg_context_id *topmost = topmost_of(contexts, id);
        bool is_new = !*topmost && topmost != contexts->topmost.items;
        fg_context_id newcomer = contexts->path.count ? FG_LAST(&contexts->path).newcomer : 0;
        FG_PUSH(&contexts->path, (fg_path_step){id, *topmost, is_new ? id : newcomer});
        *topmost = id;
    }
    return contexts->topmost.items[function];
}

static fg_node *truncated_leaf(fg_contexts *contexts, fg_node *parent, unsigned flags)
{
    contexts->has_truncated = true;
    if (parent->flags & FG_NODE_TRUNCATED && (parent->flags & flags) == flags)
        return parent;
    fg_edge edge = {contexts->truncated, 0, flags ? FG_EDGE_TAIL : 0};
    if (parent->flags & FG_NODE_TRUNCATED)
        edge.bits |= FG_EDGE_HIDDEN;
    return intern(contexts, parent, edge, flags | FG_NODE_TRUNCATED);
}

// The edge as it is stored, for a call that has no context yet under its own call site.
static fg_edge choose_call_site(fg_contexts *contexts, const fg_node *parent, fg_edge edge,
                                bool is_recursive)
{
    fg_call_site site = edge.call_site < contexts->call_sites.count
                            ? contexts->call_sites.items[edge.call_site]
                            : (fg_call_site){0};
    if (is_recursive)
        edge = (fg_edge){edge.function, site.when_recursive, edge.bits | FG_EDGE_RECURSIVE};
    if (!site.is_spare || !edge.call_site ||
        (is_recursive && fg_tree_find(&contexts->tree, row_of(parent, edge))))
        return edge;
    uint32_t *room = is_recursive ? &contexts->recursion_room : &contexts->spare_room;
    if (*room)
        --*room;
    else
        edge.call_site = 0;
    return edge;
}

fg_node *fg_contexts_child(fg_contexts *contexts, fg_node *parent, fg_edge edge)
{
    fg_context_id id = fg_tree_find(&contexts->tree, row_of(parent, edge));
    if (id)
        return fg_contexts_node(contexts, id);

    bool is_visible = !(edge.bits & FG_EDGE_HIDDEN);
    id = is_visible ? nearest_frame(contexts, parent->id, edge.function) : 0;
    // Folding must take no function off the stack, or that would lose the cost of its callees. So
    // a;b;b calls b as a;b;b, but calls a as a;b;b;a.
    if (id && parent->depth >= contexts->max_depth && id >= FG_LAST(&contexts->path).newcomer) {
        contexts->has_folded = true;
        return fg_contexts_node(contexts, id);
    }
    edge = choose_call_site(contexts, parent, edge, id != 0);
    bool selects = is_visible && contexts->selections.count && is_selected(contexts, edge.function);
    unsigned flags = selects ? FG_NODE_SELECTED : 0;
    if (contexts->tree.contexts.count > contexts->max_contexts &&
        !fg_tree_find(&contexts->tree, row_of(parent, edge)))
        return truncated_leaf(contexts, parent, flags);
    return intern(contexts, parent, edge, flags);
}

fg_node *fg_contexts_marker(fg_contexts *contexts, fg_node *parent, unsigned flags)
{
    fg_edge edge = {0, flags, FG_EDGE_HIDDEN | FG_EDGE_TAIL};
    return intern(contexts, parent, edge, flags | (parent->flags & FG_NODE_TRUNCATED));
}

fg_node *fg_contexts_graft(fg_contexts *contexts, fg_node *node, const fg_node *from, fg_node *to)
{
    fg_ids path = {0};
    for (; node->id > from->id; node = fg_contexts_parent(contexts, node))
        FG_PUSH(&path, node->id);
    if (node != from)
        to = NULL;
    while (to && path.count) {
        fg_edge edge = fg_contexts_edge(contexts, fg_contexts_node(contexts, FG_LAST(&path)));
        path.count--;
        edge.bits &= ~FG_EDGE_RECURSIVE;
        to = edge.function ? fg_contexts_child(contexts, to, edge)
                           : fg_contexts_marker(contexts, to, edge.call_site);
    }
    FG_RELEASE(&path);
    return to;
}

void fg_contexts_zero(fg_contexts *contexts)
{
    for (fg_context_id id = 0; id < contexts->tree.contexts.count; id++) {
        fg_node *node = fg_contexts_node(contexts, id);
        node->cpu = node->calls = 0;
        if (contexts->has_events)
            fg_fill((char *)node + FG_EVENTS_OFFSET, 0, sizeof(fg_node_events));
    }
    contexts->has_folded = contexts->has_truncated = false;
}
