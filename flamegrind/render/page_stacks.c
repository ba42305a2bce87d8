#include "render/page_stacks.h"

#include "profile/sameness.h"
#include "profile/walk.h"
#include "render/page_chart.h"
#include "render/page_frames.h"
#include "render/page_types.h"

typedef struct {
    const fg_drawing *drawing;
    const fg_symbols *symbols;
    const fg_page_content *content;
    const fg_graph *whole;
    fg_pruned pruned;
    fg_page_frames frames;
    bool *is_outermost; // by node of `whole`; NULL if no stack was merged
    fg_script_data data;
} writer;

static uint32_t frame_of(const writer *page, fg_function_id function)
{
    return page->frames.captions.row_of[function];
}

// Those in the graph, and for the table of functions the dearest of those merged away.
static fg_page_frames choose_frames(const writer *page, size_t budget)
{
    size_t count = page->symbols->functions.count;
    fg_function_id *same = fg_sameness_find(page->symbols);
    float *sums = fg_host_allocate(count * sizeof *sums);
    for (size_t node = 1; node < fg_graph_size(page->whole); node++)
        sums[same[page->whole->tree.contexts.items[node].function]] += page->content->ranks[node];
    bool *is_used = fg_prune_select(sums, count, budget / 4);
    for (size_t node = 1; node < fg_graph_size(&page->pruned.graph); node++)
        is_used[page->pruned.graph.tree.contexts.items[node].function] = true;
    for (size_t i = 0; i < page->content->spots->count; i++) {
        fg_group spot = page->content->spots->items[i].spot;
        is_used[spot.function] = is_used[spot.other] = true;
    }
    fg_page_frames frames = fg_page_frames_create(page->drawing, same, is_used);
    fg_host_release(is_used);
    fg_host_release(sums);
    return frames;
}

static bool *find_outermost(const writer *page)
{
    const fg_graph *graph = page->whole;
    uint32_t *keys = fg_host_allocate(fg_graph_size(graph) * sizeof *keys);
    for (size_t node = 0; node < fg_graph_size(graph); node++)
        keys[node] = page->frames.same[graph->tree.contexts.items[node].function];
    fg_walk walk = fg_walk_create(&graph->tree);
    bool *is_outermost = fg_walk_outermost(&walk, keys, page->symbols->functions.count);
    FG_RELEASE(&walk);
    fg_host_release(keys);
    return is_outermost;
}

static void write_nodes(writer *page)
{
    const fg_context *nodes = page->pruned.graph.tree.contexts.items;
    size_t count = fg_graph_size(&page->pruned.graph);
    uint64_t *values = fg_host_allocate(count * sizeof *values);
    fg_data_number(&page->data, "nodeCount", count);
    for (size_t node = 1; node < count; node++)
        values[node] = node - nodes[node].parent;
    fg_data_series(&page->data, "parentDistances", values, count);
    for (size_t node = 1; node < count; node++)
        values[node] = frame_of(page, nodes[node].function);
    fg_data_series(&page->data, "nodeFrames", values, count);
    for (size_t node = 1; node < count; node++)
        values[node] = fg_page_frames_site(&page->frames, nodes[node].call_site);
    fg_data_series(&page->data, "nodeSites", values, count);
    fg_host_release(values);
}

static void write_spots(writer *page)
{
    fg_script_data *data = &page->data;
    fg_data_open(data, "hotSpots", '[');
    for (size_t i = 0; i < page->content->spots->count; i++) {
        fg_page_spot found = page->content->spots->items[i];
        fg_data_open(data, NULL, '{');
        fg_data_number(data, "metric", found.metric);
        fg_data_number(data, "frame", frame_of(page, found.spot.function));
        fg_data_number(data, "site", fg_page_frames_site(&page->frames, found.spot.location));
        fg_data_number(data, "callee", frame_of(page, found.spot.other));
        fg_data_number(data, "amount", found.amount);
        fg_data_number(data, "before", found.before);
        fg_data_close(data, '}');
    }
    fg_data_close(data, ']');
}

// With these and the call sites, the page can find the hot spots under any filters.
static void write_lines(writer *page)
{
    const fg_profile *profile = page->drawing->profile;
    fg_script_data *data = &page->data;
    fg_data_open(data, "lines", '{');
    fg_data_open(data, "rows", '[');
    for (size_t row = 0; row < profile->lines.count; row++) {
        fg_line line = profile->lines.items[row];
        fg_data_number(data, NULL, frame_of(page, page->whole->drawn_as[line.function]));
        fg_data_number(data, NULL, fg_page_frames_site(&page->frames, line.location));
    }
    fg_data_close(data, ']');
    fg_data_open(data, "costs", '[');
    for (size_t i = 0; i < profile->metrics.count; i++) {
        const fg_column *costs = &profile->metrics.items[i].by_line;
        fg_data_series(data, NULL, costs->items, costs->count);
    }
    fg_data_close(data, ']');
    fg_data_close(data, '}');
}

// A new array, by frame, of the sums of the nodes that `is_counted` marks, or else of all.
static uint64_t *sum_by_frame(const writer *page, const uint64_t *values, const bool *is_counted)
{
    uint64_t *sums = fg_host_allocate(page->frames.captions.rows.count * sizeof *sums);
    for (size_t node = 1; node < fg_graph_size(page->whole); node++) {
        if (!values[node] || (is_counted && !is_counted[node]))
            continue;
        fg_function_id function = page->whole->tree.contexts.items[node].function;
        sums[frame_of(page, page->frames.same[function])] += values[node];
    }
    sums[0] = 0;
    return sums;
}

// Merging stacks loses what they held of each function, so that goes into the page as well.
static void write_values(writer *page, const fg_column *column)
{
    uint64_t *values = fg_graph_self(&page->pruned.graph, column);
    fg_data_series(&page->data, "self", values, fg_graph_size(&page->pruned.graph));
    fg_host_release(values);
    if (!page->is_outermost)
        return;
    values = fg_graph_self(page->whole, column);
    uint64_t *self = sum_by_frame(page, values, NULL);
    fg_graph_accumulate(page->whole, values);
    uint64_t *totals = sum_by_frame(page, values, page->is_outermost);
    fg_data_series(&page->data, "frameSelf", self, page->frames.captions.rows.count);
    fg_data_series(&page->data, "frameTotal", totals, page->frames.captions.rows.count);
    fg_host_release(totals);
    fg_host_release(self);
    fg_host_release(values);
}

static void write_half(writer *page, const char *key, const fg_column *column, unsigned shift)
{
    fg_column half = {0};
    for (size_t row = 0; row < column->count; row++)
        fg_column_add(&half, row, column->items[row] >> shift & UINT32_MAX);
    fg_data_open(&page->data, key, '{');
    write_values(page, &half);
    fg_data_close(&page->data, '}');
    FG_RELEASE(&half);
}

// JavaScript's numbers are exact to 53 bits. A larger column also goes in halves that sum exactly.
static void write_columns(writer *page)
{
    fg_data_open(&page->data, "columns", '[');
    for (size_t i = 0; i < fg_drawing_column_count(page->drawing); i++) {
        const fg_column *column = fg_drawing_column(page->drawing, i);
        fg_data_open(&page->data, NULL, '{');
        write_values(page, column);
        if (fg_column_sum(column) >> 53) {
            write_half(page, "high", column, 32);
            write_half(page, "low", column, 0);
        }
        fg_data_close(&page->data, '}');
    }
    fg_data_close(&page->data, ']');
}

static void write_timeline(writer *page)
{
    const fg_profile *profile = page->drawing->profile;
    fg_script_data *data = &page->data;
    fg_data_open(data, "timeline", '[');
    for (size_t i = 0; i < profile->timeline.count; i++) {
        const fg_heap_point *point = &profile->timeline.items[i];
        fg_data_open(data, NULL, '{');
        fg_data_number(data, "instructions", point->instructions);
        fg_data_number(data, "live", point->live);
        fg_data_flag(data, "isPeak", point->is_peak);
        fg_data_open(data, "holdings", '[');
        for (size_t held = 0; held < point->holding_count; held++) {
            fg_holding holding = profile->holdings.items[point->first_holding + held];
            fg_data_number(data, NULL, page->pruned.graph.node_of[holding.context]);
            fg_data_number(data, NULL, holding.bytes);
        }
        fg_data_close(data, ']');
        fg_data_close(data, '}');
    }
    fg_data_close(data, ']');
}

void fg_page_stacks_write(const fg_drawing *drawing, const fg_page_content *content, size_t budget,
                          fg_output *output)
{
    fg_symbols *symbols = drawing->profile->symbols;
    fg_function_id narrow = fg_symbols_named(symbols, "[narrow]", FG_KIND_SYNTHETIC);
    writer page = {.drawing = drawing,
                   .symbols = symbols,
                   .content = content,
                   .whole = content->graph,
                   .data.output = output};
    page.pruned = fg_prune(content->graph, content->ranks, budget, narrow);
    page.frames = choose_frames(&page, budget);
    if (page.pruned.merged_stacks)
        page.is_outermost = find_outermost(&page);

    fg_data_open(&page.data, NULL, '{');
    fg_data_number(&page.data, "mergedStacks", page.pruned.merged_stacks);
    fg_data_number(&page.data, "narrowFrame", frame_of(&page, narrow));
    write_nodes(&page);
    fg_page_types_write(drawing->profile, &page.pruned.graph, &page.data);
    write_spots(&page);
    if (content->has_call_sites)
        write_lines(&page);
    fg_page_frames_write(&page.frames, &page.data);
    write_columns(&page);
    write_timeline(&page);
    fg_page_chart_write(drawing, &page.pruned.graph, &page.data);
    fg_data_close(&page.data, '}');

    fg_host_release(page.is_outermost);
    fg_page_frames_release(&page.frames);
    fg_graph_release(&page.pruned.graph);
}
