#include "render/layout.h"

#include <math.h>

#include "base/sort.h"
#include "render/folded_order.h"
#include "render/graph.h"

// A stack on its way into the bottom-up graph: `box` has its frames from the leaf to `cursor`.
typedef struct {
    fg_context_id leaf, cursor;
    uint32_t box;
} climber;

typedef struct {
    fg_graph graph;
    uint64_t *before, *after; // self, by node
    uint8_t *sides;           // by node, in a diff
    const fg_render_options *options;
    fg_layout layout;
} builder;

static fg_amounts self_of(const builder *build, size_t node)
{
    uint64_t before = build->before ? build->before[node] : 0, after = build->after[node];
    uint64_t second_column = build->options->negate && build->before ? before : after;
    return (fg_amounts){before, after,
                        build->options->image.is_of_folded_text ? second_column
                                                                : FG_MAX(before, after),
                        build->sides ? build->sides[node] : 0};
}

// Only a diff's widths can pass 64 bits.
static void add(fg_amounts *sum, fg_amounts part)
{
    sum->before += part.before;
    sum->after += part.after;
    sum->sides |= part.sides;
    sum->width += FG_MIN(part.width, UINT64_MAX - sum->width);
}

// Returns the new box, or 0 if it is too narrow to draw. In a graph of folded text such a box still
// takes up its room, so it is kept until the others are placed.
static uint32_t add_box(builder *build, fg_box box)
{
    fg_layout *layout = &build->layout;
    if (!box.total.before && !box.total.after)
        return 0;
    bool is_drawn = fg_boxes_is_drawn(layout, &box);
    layout->has_omitted |= !is_drawn;
    box.depth = layout->boxes.items[box.parent].depth + 1;
    if (is_drawn || build->options->image.is_of_folded_text)
        FG_PUSH(&layout->boxes, box);
    return is_drawn ? (uint32_t)layout->boxes.count - 1 : 0;
}

static void build_top_down(builder *build)
{
    const fg_context *nodes = build->graph.tree.contexts.items;
    size_t count = fg_graph_size(&build->graph);
    fg_amounts *totals = fg_host_allocate(count * sizeof *totals);
    uint32_t *box_of = fg_host_allocate(count * sizeof *box_of);
    for (size_t node = count; node-- > 1;) {
        add(&totals[node], self_of(build, node));
        add(&totals[nodes[node].parent], totals[node]);
    }
    for (size_t node = 1; node < count; node++)
        if (!nodes[node].parent || box_of[nodes[node].parent])
            box_of[node] = add_box(build, (fg_box){.parent = box_of[nodes[node].parent],
                                                   .function = nodes[node].function,
                                                   .total = totals[node],
                                                   .self = self_of(build, node)});
    fg_host_release(box_of);
    fg_host_release(totals);
}

// Adds one row of boxes, and returns how many climbers go on to the next.
static size_t climb(builder *build, climber *climbers, size_t count)
{
    const fg_context *nodes = build->graph.tree.contexts.items;
    FG_ARRAY(fg_box) row = {0};
    fg_map places = {0};
    FG_RESERVE(&row, 1);
    for (size_t i = 0; i < count; i++) {
        fg_context node = nodes[climbers[i].cursor];
        uint64_t key = fg_map_pair(climbers[i].box, node.function);
        uint32_t place = fg_map_get(&places, key);
        if (!place) {
            FG_PUSH(&row, (fg_box){.parent = climbers[i].box, .function = node.function});
            fg_map_set(&places, key, place = (uint32_t)row.count);
        }
        add(&row.items[place - 1].total, self_of(build, climbers[i].leaf));
        if (!node.parent)
            add(&row.items[place - 1].self, self_of(build, climbers[i].leaf));
        climbers[i] = (climber){climbers[i].leaf, node.parent, place - 1};
    }
    uint32_t *box_of = fg_host_allocate(row.count * sizeof *box_of);
    for (size_t i = 0; i < row.count; i++)
        box_of[i] = add_box(build, row.items[i]);
    size_t going_on = 0;
    for (size_t i = 0; i < count; i++) {
        climbers[i].box = box_of[climbers[i].box];
        if (climbers[i].box && climbers[i].cursor)
            climbers[going_on++] = climbers[i];
    }
    fg_host_release(box_of);
    fg_map_release(&places);
    FG_RELEASE(&row);
    return going_on;
}

static void build_bottom_up(builder *build)
{
    climber *climbers = fg_host_allocate(fg_graph_size(&build->graph) * sizeof *climbers);
    size_t count = 0;
    for (fg_context_id node = 1; node < fg_graph_size(&build->graph); node++)
        if (self_of(build, node).before || self_of(build, node).after)
            climbers[count++] = (climber){node, node, 0};
    while (count)
        count = climb(build, climbers, count);
    fg_host_release(climbers);
}

static int by_parent_and_name(const void *data, uint32_t a, uint32_t b)
{
    const fg_layout *layout = data;
    const fg_box *first = &layout->boxes.items[a], *second = &layout->boxes.items[b];
    const uint32_t *rows = layout->frames.row_of;
    int order = FG_ORDER(first->depth, second->depth);
    if (!order)
        order = FG_ORDER(first->parent, second->parent);
    return order ? order : FG_ORDER(rows[first->function], rows[second->function]);
}

static void list_boxes(fg_layout *layout, const fg_symbols *symbols)
{
    bool *is_used = fg_host_allocate(symbols->functions.count * sizeof *is_used);
    fg_box *boxes = layout->boxes.items;
    for (uint32_t id = 0; id < layout->boxes.count; id++) {
        is_used[boxes[id].function] = true;
        layout->depth = FG_MAX(layout->depth, boxes[id].depth);
        FG_PUSH(&layout->order, id);
    }
    layout->frames = fg_captions_create(symbols, is_used);
    fg_host_release(is_used);
}

// As in the page: by name, with a function's own cost on the right.
static void place_by_name(fg_layout *layout)
{
    fg_box *boxes = layout->boxes.items;
    fg_sort_ids(layout->order.items, layout->order.count, by_parent_and_name, layout);
    for (size_t i = 1; i < layout->order.count; i++) {
        fg_box *box = &boxes[layout->order.items[i]], *last = &boxes[layout->order.items[i - 1]];
        bool has_sibling = i > 1 && last->parent == box->parent;
        box->left = has_sibling ? last->left + last->total.width : boxes[box->parent].left;
    }
}

// One thin tower would otherwise leave most of the image blank.
static void cut_thin_rows(fg_layout *layout, double least_width)
{
    enum { ROWS_ALWAYS_KEPT = 40 };
    uint32_t depth = FG_MIN(layout->depth, (uint32_t)ROWS_ALWAYS_KEPT);
    for (size_t id = 0; id < layout->boxes.count; id++)
        if ((double)layout->boxes.items[id].total.width >= least_width)
            depth = FG_MAX(depth, layout->boxes.items[id].depth);
    while (layout->boxes.items[FG_LAST(&layout->order)].depth > depth)
        layout->order.count--;
    layout->rows_cut = layout->depth - depth;
    layout->has_omitted |= layout->rows_cut > 0;
    layout->depth = depth;
}

static uint8_t *sides_by_node(const fg_diff *diff, const fg_graph *graph)
{
    uint8_t *sides = fg_host_allocate(fg_graph_size(graph));
    for (size_t id = 0; id < graph->context_count; id++)
        sides[graph->node_of[id]] |= diff->sides[id];
    return sides;
}

static void make_boxes(builder *build, const fg_profile *profile)
{
    const fg_render_options *options = build->options;
    if (options->image.is_chart)
        fg_folded_order_chart(&build->layout, profile, options->reverse);
    else if (options->reverse)
        build_bottom_up(build);
    else
        build_top_down(build);
    if (options->image.is_of_folded_text && !options->image.is_chart)
        fg_folded_order_sort(&build->layout, profile->symbols, options->image.blank_name);
    list_boxes(&build->layout, profile->symbols);
    if (!options->image.is_of_folded_text && !options->image.is_chart)
        place_by_name(&build->layout);
}

fg_layout fg_layout_create(const fg_drawing *drawing, fg_layout_limits limits)
{
    const fg_column *before = fg_drawing_before(drawing, drawing->metric);
    const fg_render_options *options = drawing->options;
    builder build = {.graph = fg_graph_merge(drawing->profile, false), .options = options};
    build.after = fg_graph_self(&build.graph, &drawing->metric->self);
    build.before = before ? fg_graph_self(&build.graph, before) : NULL;
    build.sides = before ? sides_by_node(drawing->diff, &build.graph) : NULL;
    fg_box root = {0};
    for (size_t node = 0; node < fg_graph_size(&build.graph); node++)
        add(&root.total, self_of(&build, node));
    FG_PUSH(&build.layout.boxes, root);
    double whole =
        FG_MAX((double)root.total.width, options->image.total * pow(10, drawing->metric->decimals));
    build.layout.whole = whole;
    build.layout.least_width = options->min_width_is_percent
                                   ? whole * limits.min_width / 100
                                   : limits.min_width / (limits.room / whole);
    make_boxes(&build, drawing->profile);
    if (limits.thin_row)
        cut_thin_rows(&build.layout, limits.thin_row / limits.room * whole);
    fg_host_release(build.sides);
    fg_host_release(build.before);
    fg_host_release(build.after);
    fg_graph_release(&build.graph);
    return build.layout;
}

void fg_layout_release(fg_layout *layout)
{
    FG_RELEASE(&layout->boxes);
    FG_RELEASE(&layout->order);
    fg_captions_release(&layout->frames);
}
