#include "render/page_chart.h"

#include "query/chart.h"

static void write_lane(const fg_drawing *drawing, size_t first, const fg_graph *graph,
                       fg_script_data *data)
{
    const fg_chart_step *steps = drawing->profile->chart.items;
    fg_data_open(data, NULL, '{');
    fg_data_text(data, "name", fg_drawing_text(drawing, steps[first].thread));
    fg_data_open(data, "steps", '[');
    for (size_t i = first, end = fg_chart_lane_end(drawing->profile, first); i < end; i++) {
        fg_data_number(data, NULL, steps[i].start - (i > first ? steps[i - 1].start : 0));
        fg_data_number(data, NULL, i + 1 < end ? graph->node_of[steps[i].context] : 0);
        fg_data_number(data, NULL, steps[i].instructions);
    }
    fg_data_close(data, ']');
    fg_data_close(data, '}');
}

void fg_page_chart_write(const fg_drawing *drawing, const fg_graph *graph, fg_script_data *data)
{
    const fg_profile *profile = drawing->profile;
    if (drawing->diff || !profile->chart.count)
        return;
    fg_data_open(data, "chart", '{');
    fg_data_number(data, "shortest", fg_chart_shortest(profile));
    fg_data_open(data, "lanes", '[');
    for (size_t first = 0; first < profile->chart.count; first = fg_chart_lane_end(profile, first))
        write_lane(drawing, first, graph, data);
    fg_data_close(data, ']');
    fg_data_close(data, '}');
}
