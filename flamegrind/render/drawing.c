#include "render/drawing.h"

fg_drawing fg_drawing_create(const fg_profile *profile, const fg_diff *diff,
                             const fg_render_options *options)
{
    const fg_metric *named = options->metric ? fg_profile_metric(profile, options->metric) : NULL;
    return (fg_drawing){profile, diff, options, named ? named : profile->metrics.items};
}

const char *fg_drawing_title(const fg_drawing *drawing)
{
    const char *command = fg_profile_fact(drawing->profile, "command");
    if (drawing->options->title)
        return drawing->options->title;
    if (command)
        return command;
    if (drawing->options->image.is_chart)
        return "Flame Chart";
    if (drawing->diff)
        return "Differential Flame Graph";
    return drawing->options->inverted ? "Icicle Graph" : "Flame Graph";
}

const char *fg_drawing_unit(const fg_drawing *drawing, const fg_metric *metric)
{
    const char *given = drawing->options->count_name;
    return given && metric == drawing->metric ? given : fg_drawing_text(drawing, metric->unit);
}

size_t fg_drawing_column_count(const fg_drawing *drawing)
{
    return drawing->profile->metrics.count * (drawing->diff ? 2 : 1);
}

const fg_column *fg_drawing_column(const fg_drawing *drawing, size_t index)
{
    size_t count = drawing->profile->metrics.count;
    return index < count ? &drawing->profile->metrics.items[index].self
                         : &drawing->diff->before.items[index - count];
}

const fg_column *fg_drawing_before(const fg_drawing *drawing, const fg_metric *metric)
{
    const fg_diff *diff = drawing->diff;
    return diff ? &diff->before.items[metric - drawing->profile->metrics.items] : NULL;
}
