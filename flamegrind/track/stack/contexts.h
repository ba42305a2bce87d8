// The calling-context tree while it is being recorded: finds the context for each call, within
// the limits on depth and size.
#ifndef FG_TRACK_CONTEXTS_H
#define FG_TRACK_CONTEXTS_H

#include "profile/metrics.h"
#include "profile/tree.h"

// How a context was reached. These bits are part of its identity.
enum {
    FG_EDGE_TAIL = 1 << 0,      // it shares its parent's activation: a tail call, or a label
    FG_EDGE_HIDDEN = 1 << 1,    // no frame of its own: the profile gives its costs to its parent
    FG_EDGE_RELAY = 1 << 2,     // what it jumps to takes its place: a PLT stub, the lazy resolver
    FG_EDGE_RECURSIVE = 1 << 3, // its function was on the stack already: see fg_call_site
    FG_EDGE_BITS = 4
};

enum {
    FG_NODE_MUTED = 1 << 0,     // inherited: recorded while collection was stopped
    FG_NODE_SELECTED = 1 << 1,  // inherited: under a function that --collect-in names
    FG_NODE_TRUNCATED = 1 << 2, // stands for all the stacks that there was no room for
    FG_NODE_SWITCHING = 1 << 3, // the stack pointer was replaced, and the reason is not yet known
    FG_NODE_INCLUDED = 1 << 4,  // inherited: counts as if selected, for a region on another stack
};

// A context's counters. Generated code holds its address, so it never moves.
typedef struct {
    uint64_t cpu, calls;
    fg_context_id id;
    uint32_t depth : 24; // in visible frames
    uint32_t flags : 8;
} fg_node;

// More counters for generated code, which a context only has while something is simulated.
typedef struct {
    uint64_t reads, writes, branches;
} fg_node_events;

typedef struct {
    fg_function_id function;
    fg_location_id call_site;
    unsigned bits;
} fg_edge;

// What is known about the location of a call, besides its address.
typedef struct {
    // What a recursive call has in its place: 0, or a stand-in for the inlined functions around it.
    // With its own address, a function that calls itself in two places makes a context for each
    // call. So only a spare site has that here, and only while there is room.
    fg_location_id when_recursive;
    // Its object has no debug info, so the address only helps if the profile is named later.
    bool is_spare;
} fg_call_site;

typedef struct {
    const char *glob;
    bool has_matched;
} fg_selection;

typedef struct {
    fg_context_id id;
    fg_context_id shadowed; // the next frame down of the same function, or 0
    fg_context_id newcomer; // the topmost frame, up to this, that shadows none
} fg_path_step;

typedef struct {
    fg_symbols *symbols;
    fg_tree tree;               // call sites are stored shifted, above their FG_EDGE bits
    FG_ARRAY(fg_node *) chunks; // the nodes, by id
    uint32_t max_depth, max_contexts;
    uint32_t spare_room;               // how many more contexts may have a spare call site
    uint32_t recursion_room;           // the same, for recursive calls
    FG_ARRAY(fg_call_site) call_sites; // by location
    uint32_t deepest;
    bool has_folded, has_truncated, has_label_overflow, has_events;
    fg_function_id truncated, overflow_label;
    // The stack that was last asked about. The next is nearly the same, so moving this along is
    // much cheaper than searching each stack for a function.
    FG_ARRAY(fg_path_step) path;
    fg_ids topmost;                    // by function: its topmost visible frame in `path`, or 0
    fg_ids topmost_lines;              // the same for the lines of scripts, by location
    fg_ids climbed;                    // scratch
    FG_ARRAY(fg_selection) selections; // to be filled before the first call
    FG_ARRAY(uint8_t) is_selected;     // by function: 0 if not yet known, or 1 + the answer
} fg_contexts;

// A chunk's events follow its nodes, so each lies at the same distance from its node.
enum { FG_CHUNK_NODES = 1 << 13, FG_EVENTS_OFFSET = FG_CHUNK_NODES * sizeof(fg_node) };
_Static_assert(sizeof(fg_node_events) == sizeof(fg_node), "events are indexed like nodes");

void fg_contexts_init(fg_contexts *contexts, fg_symbols *symbols, uint32_t max_depth,
                      uint32_t max_contexts);
void fg_contexts_release(fg_contexts *contexts);

// Gives every context its fg_node_events. Only while there is none but the root.
void fg_contexts_add_events(fg_contexts *contexts);

// Where a node counts a metric that is FG_STORED_IN_NODE, from its own address.
static inline ptrdiff_t fg_node_counter_offset(fg_known_metric metric)
{
    switch (metric) {
    case FG_CPU:
        return offsetof(fg_node, cpu);
    case FG_CALLS:
        return offsetof(fg_node, calls);
    case FG_READS:
        return FG_EVENTS_OFFSET + offsetof(fg_node_events, reads);
    case FG_WRITES:
        return FG_EVENTS_OFFSET + offsetof(fg_node_events, writes);
    default:
        FG_ASSERT(metric == FG_BRANCHES);
        return FG_EVENTS_OFFSET + offsetof(fg_node_events, branches);
    }
}

static inline uint64_t *fg_node_counter(fg_node *node, fg_known_metric metric)
{
    return (uint64_t *)((char *)node + fg_node_counter_offset(metric));
}

// Node 0 is the root.
static inline fg_node *fg_contexts_node(const fg_contexts *contexts, fg_context_id id)
{
    return &contexts->chunks.items[id / FG_CHUNK_NODES][id % FG_CHUNK_NODES];
}

static inline fg_node *fg_contexts_parent(const fg_contexts *contexts, const fg_node *node)
{
    return fg_contexts_node(contexts, contexts->tree.contexts.items[node->id].parent);
}

static inline fg_edge fg_contexts_edge(const fg_contexts *contexts, const fg_node *node)
{
    const fg_context *row = &contexts->tree.contexts.items[node->id];
    return (fg_edge){row->function, row->call_site >> FG_EDGE_BITS,
                     row->call_site & ((1 << FG_EDGE_BITS) - 1)};
}

static inline bool fg_contexts_is_collected(const fg_contexts *contexts, const fg_node *node)
{
    return !(node->flags & FG_NODE_MUTED) &&
           (!contexts->selections.count || node->flags & (FG_NODE_SELECTED | FG_NODE_INCLUDED));
}

void fg_contexts_describe_site(fg_contexts *contexts, fg_location_id location, fg_call_site site);

// The context for `edge` on top of `parent`. At a limit it is an ancestor or a [truncated] leaf.
fg_node *fg_contexts_child(fg_contexts *contexts, fg_node *parent, fg_edge edge);

// A hidden child that adds `flags`. No limit applies, since a context has few of them.
fg_node *fg_contexts_marker(fg_contexts *contexts, fg_node *parent, unsigned flags);

// The path from `from` to `node`, repeated from `to`. NULL if `node` is not under `from`.
fg_node *fg_contexts_graft(fg_contexts *contexts, fg_node *node, const fg_node *from, fg_node *to);

void fg_contexts_zero(fg_contexts *contexts);

#endif
