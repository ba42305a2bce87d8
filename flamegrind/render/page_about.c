#include "render/page_about.h"

#include "profile/known_metrics.h"
#include "query/hot_spots.h"
#include "query/rates.h"
#include "query/repeats.h"
#include "render/script_data.h"

static void write_advice(const fg_drawing *drawing, fg_script_data *data)
{
    if (drawing->diff || !fg_known_metrics_find(drawing->profile, FG_REP))
        return;
    fg_closeness *closeness = fg_owner_closeness(drawing->profile->symbols);
    fg_groups spots = fg_hot_spots_find(drawing->profile, closeness);
    fg_chars advice = {0};
    if (fg_repeats_advise(&spots, &advice))
        fg_data_text(data, NULL, advice.items);
    FG_RELEASE(&advice);
    fg_groups_release(&spots);
    fg_host_release(closeness);
}

static void write_facts(const fg_drawing *drawing, fg_script_data *data)
{
    const fg_profile *profile = drawing->profile;
    fg_data_open(data, "facts", '[');
    for (size_t i = 0; i < profile->facts.count; i++) {
        fg_data_open(data, NULL, '[');
        fg_data_text(data, NULL, fg_drawing_text(drawing, profile->facts.items[i].key));
        fg_data_text(data, NULL, fg_drawing_text(drawing, profile->facts.items[i].value));
        fg_data_close(data, ']');
    }
    fg_data_close(data, ']');
    fg_data_open(data, "warnings", '[');
    for (size_t i = 0; i < profile->warnings.count; i++)
        fg_data_text(data, NULL, fg_drawing_text(drawing, profile->warnings.items[i]));
    write_advice(drawing, data);
    fg_data_close(data, ']');
}

static void write_metric(const fg_drawing *drawing, const fg_metric *metric, fg_script_data *data)
{
    fg_data_open(data, NULL, '{');
    fg_data_text(data, "name", fg_drawing_text(drawing, metric->name));
    fg_data_text(data, "unit", fg_drawing_unit(drawing, metric));
    fg_data_text(data, "description", fg_drawing_text(drawing, metric->description));
    fg_data_number(data, "decimals", metric->decimals);
    fg_data_open(data, "flags", '[');
    for (unsigned flag = 0; flag < FG_METRIC_FLAG_COUNT; flag++)
        if (metric->flags >> flag & 1)
            fg_data_text(data, NULL, fg_metric_flag_names[flag]);
    fg_data_close(data, ']');
    fg_rate rate = fg_rates_find(drawing->profile, metric);
    fg_data_text(data, "rateWords", rate.words);
    fg_data_open(data, "rateOf", '[');
    for (size_t term = 0; term < FG_RATE_TERMS; term++)
        if (rate.whole[term])
            fg_data_number(data, NULL,
                           (uint64_t)(rate.whole[term] - drawing->profile->metrics.items));
    fg_data_close(data, ']');
    fg_data_close(data, '}');
}

static void write_colors(fg_script_data *data)
{
    fg_data_open(data, "categories", '[');
    for (fg_category category = 0; category < FG_CATEGORY_COUNT; category++) {
        fg_data_open(data, NULL, '{');
        fg_data_text(data, "name", fg_category_spellings[category].name);
        fg_data_text(data, "title", fg_category_spellings[category].title);
        fg_data_colors(data, "colors", fg_colors_of_category(category, FG_THEME_LIGHT),
                       fg_colors_of_category(category, FG_THEME_DARK));
        fg_data_close(data, '}');
    }
    fg_data_close(data, ']');
    fg_data_open(data, "changeColors", '[');
    for (int step = -FG_CHANGE_STEPS; step <= FG_CHANGE_STEPS; step++)
        fg_data_colors(data, NULL, fg_colors_of_change(step, FG_THEME_LIGHT),
                       fg_colors_of_change(step, FG_THEME_DARK));
    fg_data_close(data, ']');
}

void fg_page_about_write(const fg_drawing *drawing, fg_output *output)
{
    const fg_render_options *options = drawing->options;
    fg_script_data data = {.output = output};
    fg_data_open(&data, NULL, '{');
    fg_data_text(&data, "title", fg_drawing_title(drawing));
    fg_data_text(&data, "subtitle", options->subtitle);
    fg_data_text(&data, "firstMetric", fg_drawing_text(drawing, drawing->metric->name));
    fg_data_flag(&data, "reverse", options->reverse);
    fg_data_flag(&data, "inverted", options->inverted);
    fg_data_flag(&data, "isDiff", drawing->diff);
    fg_data_flag(&data, "isNormalized", drawing->diff && drawing->diff->is_normalized);
    fg_data_flag(&data, "hasPalette", fg_colors_palette(options->colors));
    write_facts(drawing, &data);
    fg_data_open(&data, "metrics", '[');
    for (size_t i = 0; i < drawing->profile->metrics.count; i++)
        write_metric(drawing, &drawing->profile->metrics.items[i], &data);
    fg_data_close(&data, ']');
    write_colors(&data);
    fg_data_close(&data, '}');
}
