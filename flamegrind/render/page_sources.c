#include "render/page_sources.h"

#include "base/hosted/text_width.h"
#include "base/sort.h"
#include "query/lines.h"
#include "query/owner.h"
#include "query/source.h"
#include "render/script_data.h"

enum { LINES_AROUND = 25, LONGEST_LINE = 500, TEXT_BUDGET = 6 << 20 };

// The locations of one file, as a range of `writer.locations`.
typedef struct {
    fg_file_id id;
    size_t first, end;
    bool is_own;
    double share; // of its dearest line, in any metric
} costed_file;

typedef struct {
    const fg_drawing *drawing;
    const fg_symbols *symbols;
    fg_line_costs *costs; // by metric; empty for details
    fg_ids locations;
    FG_ARRAY(costed_file) files;
    size_t text_size;
    fg_script_data data;
} writer;

static double greatest_share(const writer *page, fg_location_id location)
{
    double share = 0;
    for (size_t i = 0; i < page->drawing->profile->metrics.count; i++) {
        const fg_line_costs *costs = &page->costs[i];
        if (costs->total)
            share = FG_MAX(share, (double)costs->inclusive[location] / (double)costs->total);
    }
    return share;
}

static void group_by_file(writer *page)
{
    fg_closeness *closeness = fg_owner_closeness(page->symbols);
    bool *is_own = fg_owner_files(page->drawing->profile, closeness);
    fg_host_release(closeness);
    for (size_t i = 0; i < page->locations.count; i++) {
        fg_file_id id = page->symbols->locations.items[page->locations.items[i]].file;
        if (!is_own[id] && page->drawing->options->source == FG_RENDER_OWN_SOURCE)
            continue;
        if (!page->files.count || FG_LAST(&page->files).id != id)
            FG_PUSH(&page->files, (costed_file){.id = id, .first = i, .is_own = is_own[id]});
        costed_file *file = &FG_LAST(&page->files);
        file->end = i + 1;
        file->share = FG_MAX(file->share, greatest_share(page, page->locations.items[i]));
    }
    fg_host_release(is_own);
}

static int by_importance(const void *data, uint32_t a, uint32_t b)
{
    const costed_file *files = data;
    int order = FG_ORDER(files[b].is_own, files[a].is_own);
    return order ? order : FG_ORDER(files[b].share, files[a].share);
}

static uint32_t line_at(const writer *page, size_t position)
{
    return page->symbols->locations.items[page->locations.items[position]].line;
}

static void write_text(writer *page, const costed_file *file, const fg_source *source)
{
    fg_chars text = {0};
    size_t next = 1;
    for (size_t i = file->first; i < file->end; i++) {
        size_t line = line_at(page, i), last = FG_MIN(line + LINES_AROUND, source->starts.count);
        if (!line)
            continue;
        if (line > next + LINES_AROUND)
            next = line - LINES_AROUND;
        for (; next <= last; next++) {
            text.count = 0;
            fg_chars_append_text(&text, "");
            fg_source_append_line(source, next, &text);
            size_t kept = fg_text_width_prefix_length(text.items, LONGEST_LINE);
            if (kept < text.count) {
                text.count = kept;
                fg_chars_append_text(&text, "…");
            }
            page->text_size += text.count;
            fg_data_open(&page->data, NULL, '[');
            fg_data_number(&page->data, NULL, next);
            fg_data_text(&page->data, NULL, text.items);
            fg_data_close(&page->data, ']');
        }
    }
    FG_RELEASE(&text);
}

// For each metric, triples of line, self and inclusive.
static void write_costs(writer *page, const costed_file *file)
{
    for (size_t metric = 0; metric < page->drawing->profile->metrics.count; metric++) {
        const fg_line_costs *costs = &page->costs[metric];
        fg_data_open(&page->data, NULL, '[');
        for (size_t i = file->first; costs->total && i < file->end; i++) {
            fg_location_id location = page->locations.items[i];
            if (!costs->inclusive[location] && !costs->self[location])
                continue;
            fg_data_number(&page->data, NULL, line_at(page, i));
            fg_data_number(&page->data, NULL, costs->self[location]);
            fg_data_number(&page->data, NULL, costs->inclusive[location]);
        }
        fg_data_close(&page->data, ']');
    }
}

static bool write_file(writer *page, const costed_file *file)
{
    const fg_render_options *options = page->drawing->options;
    fg_source_search search = {options->source_dirs, options->source_dir_count};
    fg_source source = {0};
    const char *problem = "was left out to keep the page small";
    if (page->text_size < TEXT_BUDGET) {
        source = fg_source_load(page->symbols, file->id, search);
        problem = fg_source_problem(source.state);
    }
    bool has_text = source.starts.count;
    if (has_text && options->held_sources)
        fg_chars_append(options->held_sources, source.path.items, source.path.count + 1);
    fg_script_data *data = &page->data;
    fg_data_open(data, NULL, '{');
    fg_data_text(data, "path",
                 fg_symbols_text(page->symbols, page->symbols->files.items[file->id].path));
    fg_data_text(data, "problem", problem);
    fg_data_open(data, "lines", '[');
    write_text(page, file, &source);
    fg_data_close(data, ']');
    fg_data_open(data, "costs", '[');
    if (has_text)
        write_costs(page, file);
    fg_data_close(data, ']');
    fg_data_close(data, '}');
    fg_source_release(&source);
    return has_text;
}

static void measure(writer *page)
{
    const fg_profile *profile = page->drawing->profile;
    size_t count = profile->metrics.count;
    FG_ARRAY(const fg_metric *) metrics = {0};
    for (const fg_metric *metric = profile->metrics.items; metrics.count < count; metric++)
        FG_PUSH(&metrics, metric->flags & FG_METRIC_DETAIL ? NULL : metric);
    fg_lines_measure(profile, metrics.items, count, page->costs);
    page->locations = fg_lines_in_order(page->symbols, page->costs, count);
    FG_RELEASE(&metrics);
    group_by_file(page);
}

size_t fg_page_sources_write(const fg_drawing *drawing, fg_output *output)
{
    const fg_profile *profile = drawing->profile;
    writer page = {.drawing = drawing, .symbols = profile->symbols, .data.output = output};
    page.costs = fg_host_allocate(profile->metrics.count * sizeof *page.costs);
    if (drawing->options->source != FG_RENDER_NO_SOURCE && !drawing->diff)
        measure(&page);

    fg_ids order = {0};
    for (uint32_t i = 0; i < page.files.count; i++)
        FG_PUSH(&order, i);
    fg_sort_ids(order.items, order.count, by_importance, page.files.items);
    size_t written = 0;
    fg_data_open(&page.data, NULL, '[');
    for (size_t i = 0; i < order.count; i++)
        written += write_file(&page, &page.files.items[order.items[i]]);
    fg_data_close(&page.data, ']');

    for (size_t i = 0; i < profile->metrics.count; i++)
        fg_lines_release(&page.costs[i]);
    fg_host_release(page.costs);
    FG_RELEASE(&order);
    FG_RELEASE(&page.files);
    FG_RELEASE(&page.locations);
    return written;
}
