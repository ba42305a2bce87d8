#include "render/page_stacks.h"

#include "profile/walk.h"
#include "query/owner.h"
#include "render/script_data.h"

// Gives the rows of a symbol table that the page uses small numbers, from 1. Row 0 stays 0.
typedef struct {
    fg_map numbers;
    fg_ids rows; // by number - 1
} numbering;

typedef struct {
    const fg_drawing *drawing;
    const fg_symbols *symbols;
    const fg_graph *whole;
    fg_pruned pruned;
    fg_captions frames;
    bool *is_outermost; // by node of `whole`; NULL if no stack was merged
    numbering files, objects, sites;
    fg_script_data data;
} writer;

static uint32_t number_of(numbering *table, uint32_t row)
{
    if (row && !fg_map_get(&table->numbers, row)) {
        FG_PUSH(&table->rows, row);
        fg_map_set(&table->numbers, row, (uint32_t)table->rows.count);
    }
    return fg_map_get(&table->numbers, row);
}

static void release_numbering(numbering *table)
{
    fg_map_release(&table->numbers);
    FG_RELEASE(&table->rows);
}

// Those in the graph, and for the table of functions the dearest of those merged away.
static fg_captions choose_frames(const writer *page, const float *ranks, size_t budget)
{
    size_t count = page->symbols->functions.count;
    float *sums = fg_host_allocate(count * sizeof *sums);
    for (size_t node = 1; node < fg_graph_size(page->whole); node++)
        sums[page->whole->tree.contexts.items[node].function] += ranks[node];
    bool *is_used = fg_prune_select(sums, count, budget / 4);
    for (size_t node = 1; node < fg_graph_size(&page->pruned.graph); node++)
        is_used[page->pruned.graph.tree.contexts.items[node].function] = true;
    fg_captions frames = fg_captions_create(page->symbols, is_used);
    fg_host_release(is_used);
    fg_host_release(sums);
    return frames;
}

static bool *find_outermost(const fg_graph *graph, size_t function_count)
{
    uint32_t *keys = fg_host_allocate(fg_graph_size(graph) * sizeof *keys);
    for (size_t node = 0; node < fg_graph_size(graph); node++)
        keys[node] = graph->tree.contexts.items[node].function;
    fg_walk walk = fg_walk_create(&graph->tree);
    bool *is_outermost = fg_walk_outermost(&walk, keys, function_count);
    FG_RELEASE(&walk);
    fg_host_release(keys);
    return is_outermost;
}

static void write_frames(writer *page)
{
    const fg_palette *palette = fg_colors_palette(page->drawing->options->colors);
    fg_script_data *data = &page->data;
    fg_closeness *closeness = fg_owner_closeness(page->symbols);
    fg_data_open(data, "frames", '[');
    for (size_t row = 0; row < page->frames.rows.count; row++) {
        const fg_caption *frame = &page->frames.rows.items[row];
        const fg_function *function = &page->symbols->functions.items[frame->function];
        fg_data_open(data, NULL, '[');
        fg_data_names(data, NULL, &page->frames, row);
        fg_data_text(data, NULL, fg_kind_spellings[function->kind].name);
        fg_data_number(data, NULL, frame->category);
        fg_data_number(data, NULL, closeness[frame->function]);
        fg_data_number(data, NULL, number_of(&page->objects, function->object));
        fg_data_number(data, NULL, number_of(&page->files, function->file));
        fg_data_number(data, NULL, function->line);
        fg_data_colors(data, NULL, fg_colors_of_frame(&page->frames, row, palette, FG_THEME_LIGHT),
                       fg_colors_of_frame(&page->frames, row, palette, FG_THEME_DARK));
        fg_data_close(data, ']');
    }
    fg_data_close(data, ']');
    fg_host_release(closeness);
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
        values[node] = page->frames.row_of[nodes[node].function];
    fg_data_series(&page->data, "nodeFrames", values, count);
    for (size_t node = 1; node < count; node++)
        values[node] = number_of(&page->sites, nodes[node].call_site);
    fg_data_series(&page->data, "nodeSites", values, count);
    fg_host_release(values);
}

// Last, since the frames and the nodes decide which rows are used.
static void write_tables(writer *page)
{
    const fg_symbols *symbols = page->symbols;
    fg_script_data *data = &page->data;
    fg_data_open(data, "sites", '[');
    for (size_t i = 0; i < page->sites.rows.count; i++) {
        fg_location location = symbols->locations.items[page->sites.rows.items[i]];
        fg_data_number(data, NULL, number_of(&page->files, location.file));
        fg_data_number(data, NULL, location.line);
    }
    fg_data_close(data, ']');
    fg_data_open(data, "files", '[');
    for (size_t i = 0; i < page->files.rows.count; i++) {
        fg_string_id path = symbols->files.items[page->files.rows.items[i]].path;
        fg_data_text(data, NULL, fg_symbols_text(symbols, path));
    }
    fg_data_close(data, ']');
    fg_data_open(data, "objects", '[');
    for (size_t i = 0; i < page->objects.rows.count; i++) {
        fg_string_id path = symbols->objects.items[page->objects.rows.items[i]].path;
        fg_data_text(data, NULL, fg_symbols_text(symbols, path));
    }
    fg_data_close(data, ']');
}

// A new array, by frame, of the sums of the nodes that `is_counted` marks, or else of all.
static uint64_t *sum_by_frame(const writer *page, const uint64_t *values, const bool *is_counted)
{
    uint64_t *sums = fg_host_allocate(page->frames.rows.count * sizeof *sums);
    for (size_t node = 1; node < fg_graph_size(page->whole); node++) {
        if (!values[node] || (is_counted && !is_counted[node]))
            continue;
        fg_function_id function = page->whole->tree.contexts.items[node].function;
        sums[page->frames.row_of[function]] += values[node];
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
    fg_data_series(&page->data, "frameSelf", self, page->frames.rows.count);
    fg_data_series(&page->data, "frameTotal", totals, page->frames.rows.count);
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

void fg_page_stacks_write(const fg_drawing *drawing, const fg_graph *graph, const float *ranks,
                          size_t budget, fg_output *output)
{
    fg_symbols *symbols = drawing->profile->symbols;
    fg_function_id narrow = fg_symbols_named(symbols, "[narrow]", FG_KIND_SYNTHETIC);
    writer page = {.drawing = drawing, .symbols = symbols, .whole = graph, .data.output = output};
    page.pruned = fg_prune(graph, ranks, budget, narrow);
    page.frames = choose_frames(&page, ranks, budget);
    if (page.pruned.merged_stacks)
        page.is_outermost = find_outermost(graph, symbols->functions.count);

    fg_data_open(&page.data, NULL, '{');
    fg_data_number(&page.data, "mergedStacks", page.pruned.merged_stacks);
    fg_data_number(&page.data, "narrowFrame", page.frames.row_of[narrow]);
    write_frames(&page);
    write_nodes(&page);
    write_tables(&page);
    write_columns(&page);
    write_timeline(&page);
    fg_data_close(&page.data, '}');

    release_numbering(&page.files);
    release_numbering(&page.objects);
    release_numbering(&page.sites);
    fg_host_release(page.is_outermost);
    fg_captions_release(&page.frames);
    fg_graph_release(&page.pruned.graph);
}
