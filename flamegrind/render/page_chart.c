#include "render/page_chart.h"

#include "query/chart.h"
#include "render/script_data.h"

// A new array, by context, of the nodes' numbers; 0 for those that the chart does not use.
static uint32_t *number_nodes(const fg_profile *profile, bool *is_used)
{
    const fg_context *contexts = profile->tree.contexts.items;
    uint32_t *nodes = fg_host_allocate(profile->tree.contexts.count * sizeof *nodes), last = 0;
    for (size_t i = 0; i < profile->chart.count; i++)
        for (fg_context_id id = profile->chart.items[i].context; id && !nodes[id];
             id = contexts[id].parent)
            nodes[id] = is_used[contexts[id].function] = true;
    for (size_t id = 1; id < profile->tree.contexts.count; id++)
        nodes[id] = nodes[id] ? ++last : 0;
    return nodes;
}

static void write_frames(const fg_drawing *drawing, const fg_captions *frames, fg_script_data *data)
{
    const fg_palette *palette = fg_colors_palette(drawing->options->colors);
    fg_data_open(data, "frames", '[');
    for (size_t row = 0; row < frames->rows.count; row++) {
        fg_data_open(data, NULL, '{');
        fg_data_names(data, "names", frames, row);
        fg_data_colors(data, "colors", fg_colors_of_frame(frames, row, palette, FG_THEME_LIGHT),
                       fg_colors_of_frame(frames, row, palette, FG_THEME_DARK));
        fg_data_close(data, '}');
    }
    fg_data_close(data, ']');
}

static void write_lane(const fg_drawing *drawing, size_t first, const uint32_t *nodes,
                       fg_script_data *data)
{
    const fg_chart_step *steps = drawing->profile->chart.items;
    fg_data_open(data, NULL, '{');
    fg_data_text(data, "name", fg_drawing_text(drawing, steps[first].thread));
    fg_data_open(data, "steps", '[');
    for (size_t i = first, end = fg_chart_lane_end(drawing->profile, first); i < end; i++) {
        fg_data_number(data, NULL, steps[i].start - (i > first ? steps[i - 1].start : 0));
        fg_data_number(data, NULL, i + 1 < end ? nodes[steps[i].context] : 0);
        fg_data_number(data, NULL, steps[i].instructions);
    }
    fg_data_close(data, ']');
    fg_data_close(data, '}');
}

void fg_page_chart_write(const fg_drawing *drawing, fg_output *output)
{
    const fg_profile *profile = drawing->profile;
    if (drawing->diff || !profile->chart.count) {
        fg_output_text(output, "null");
        return;
    }
    bool *is_used = fg_host_allocate(profile->symbols->functions.count);
    uint32_t *nodes = number_nodes(profile, is_used);
    fg_captions frames = fg_captions_create(profile->symbols, is_used);
    fg_script_data data = {.output = output};
    fg_data_open(&data, NULL, '{');
    fg_data_number(&data, "shortest", fg_chart_shortest(profile));
    write_frames(drawing, &frames, &data);
    fg_data_open(&data, "nodes", '[');
    for (size_t id = 0; id < profile->tree.contexts.count; id++) {
        if (id && !nodes[id])
            continue;
        fg_data_number(&data, NULL, nodes[profile->tree.contexts.items[id].parent]);
        fg_data_number(&data, NULL, frames.row_of[profile->tree.contexts.items[id].function]);
    }
    fg_data_close(&data, ']');
    fg_data_open(&data, "lanes", '[');
    for (size_t first = 0; first < profile->chart.count; first = fg_chart_lane_end(profile, first))
        write_lane(drawing, first, nodes, &data);
    fg_data_close(&data, ']');
    fg_data_open(&data, "heap", '[');
    for (size_t i = 0; i < profile->timeline.count; i++) {
        fg_data_number(&data, NULL, profile->timeline.items[i].instructions);
        fg_data_number(&data, NULL, profile->timeline.items[i].live);
    }
    fg_data_close(&data, ']');
    fg_data_close(&data, '}');
    fg_captions_release(&frames);
    fg_host_release(nodes);
    fg_host_release(is_used);
}
