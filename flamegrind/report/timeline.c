#include "report/timeline.h"

#include "profile/known_metrics.h"
#include "report/numbers.h"
#include "report/overview.h"
#include "report/places.h"

#include <string.h>

enum { CHART_HEIGHT = 6, WIDEST_CHART = 66, AXIS_WIDTH = 12, SPARK_WIDTH = 16 };

typedef struct {
    const fg_document *document;
    const fg_groups *spots;
    uint64_t *most, *at_peak, *at_end; // by hot spot
} holders;

// The bytes of one hot spot, or of all if `spot` is 0.
static uint64_t held_at(const fg_groups *spots, const fg_heap_point *point, uint32_t spot)
{
    uint64_t bytes = spot ? 0 : point->live;
    for (size_t i = 0; spot && i < point->holding_count; i++) {
        fg_holding holding = spots->profile->holdings.items[point->first_holding + i];
        bytes += spots->of_context[holding.context] == spot ? holding.bytes : 0;
    }
    return bytes;
}

// A column has the most that was held in its time, so no spike is lost. Returns the highest.
static uint64_t sample(const fg_groups *spots, uint32_t spot, uint64_t *columns, size_t width)
{
    const fg_profile *profile = spots->profile;
    double duration = (double)FG_LAST(&profile->timeline).instructions;
    uint64_t held = 0, highest = 0;
    for (size_t column = 0, next = 0; column < width; column++) {
        double end = duration * (double)(column + 1) / (double)width;
        columns[column] = held;
        for (; next < profile->timeline.count; next++) {
            const fg_heap_point *point = &profile->timeline.items[next];
            if (column + 1 < width && (double)point->instructions >= end)
                break;
            held = held_at(spots, point, spot);
            columns[column] = FG_MAX(columns[column], held);
        }
        highest = FG_MAX(highest, columns[column]);
    }
    return highest;
}

static void append_axis(const fg_style *style, uint64_t duration, size_t width, fg_chars *out)
{
    fg_chars_format(out, "%*s %s", AXIS_WIDTH, "0", style->has_unicode ? "└" : "+");
    for (size_t column = 0; column < width; column++)
        fg_chars_append_text(out, style->has_unicode ? "─" : "-");
    fg_chars_format(out, "\n%*s instructions\n", (int)(AXIS_WIDTH + 2 + width - 13),
                    fg_numbers_amount(NULL, duration).text);
}

static void write_chart(fg_document *document, const fg_groups *spots)
{
    const fg_style *style = &document->style;
    size_t width = FG_MIN(style->width - AXIS_WIDTH - 2, (size_t)WIDEST_CHART);
    uint64_t columns[WIDEST_CHART], highest = sample(spots, 0, columns, width);
    fg_chars chart = {0};
    for (unsigned level = CHART_HEIGHT; level--;) {
        fg_chars_format(&chart, "%*s %s", AXIS_WIDTH,
                        level == CHART_HEIGHT - 1 ? fg_numbers_bytes(highest).text : "",
                        style->has_unicode ? "│" : "|");
        for (size_t column = 0; column < width; column++) {
            unsigned height = fg_style_steps(columns[column], highest, CHART_HEIGHT * 8);
            fg_chars_append_text(&chart, fg_style_block(style, height - FG_MIN(height, level * 8)));
        }
        while (FG_LAST(&chart) == ' ')
            chart.count--;
        fg_chars_append_text(&chart, "\n");
    }
    append_axis(style, FG_LAST(&document->profile->timeline).instructions, width, &chart);
    fg_document_say(document, FG_PROSE_HEADING, "Live heap over time%s",
                    fg_profile_fact(document->profile, "filters") ? ", before the filters" : "");
    fg_document_say(document, FG_PROSE_PICTURE, "%s", chart.items);
    FG_RELEASE(&chart);
}

static fg_cell spark_line(const holders *from, uint32_t spot, fg_row *row)
{
    size_t width = FG_MIN(from->document->style.width / 6, (size_t)SPARK_WIDTH);
    uint64_t columns[SPARK_WIDTH], highest = sample(from->spots, spot, columns, width);
    fg_chars line = {0};
    for (size_t column = 0; column < width; column++)
        fg_chars_append_text(&line, fg_style_block(&from->document->style,
                                                   fg_style_steps(columns[column], highest, 8)));
    fg_cell cell = fg_cell_text(FG_CELL_CHART, FG_PLAIN, fg_row_format(row, "%s", line.items));
    FG_RELEASE(&line);
    return cell;
}

static void fill_holder(void *data, uint32_t id, fg_row *row)
{
    const holders *from = data;
    const fg_profile *profile = from->document->profile;
    fg_group spot = from->spots->rows.items[id];
    fg_row_add(row, "peak", "at peak", FG_ESSENTIAL,
               fg_cell_known_if(fg_known_metrics_find(profile, FG_PEAK),
                                fg_cell_amount(NULL, from->at_peak[id])));
    fg_row_add(row, "live", "at end", FG_USEFUL,
               fg_cell_known_if(fg_known_metrics_find(profile, FG_LIVE),
                                fg_cell_amount(NULL, from->at_end[id])));
    fg_row_add(row, NULL, "over time", FG_ESSENTIAL, spark_line(from, id, row));
    fg_places_add_spot(from->document, row, spot);
    fg_places_add_hint(from->document, row, spot);
}

// By hot spot: the most that it is known to have held at one time. Small amounts that are held
// only in passing, which the chart cannot show, do not count.
static uint64_t *most_held(const holders *from)
{
    const fg_groups *spots = from->spots;
    const fg_profile *profile = spots->profile;
    uint64_t *most = fg_host_allocate(spots->rows.count * sizeof *most);
    uint64_t *held = fg_host_allocate(spots->rows.count * sizeof *held);
    uint64_t noticeable = fg_overview_total(profile, FG_PEAK) / CHART_HEIGHT / 8;
    for (size_t id = 0; id < spots->rows.count; id++)
        most[id] = FG_MAX(from->at_peak[id], from->at_end[id]);
    for (size_t i = 0; i < profile->timeline.count; i++) {
        size_t first = profile->timeline.items[i].first_holding;
        size_t end = first + profile->timeline.items[i].holding_count;
        for (size_t j = first; j < end; j++) {
            uint32_t spot = spots->of_context[profile->holdings.items[j].context];
            held[spot] += profile->holdings.items[j].bytes;
            if (held[spot] > noticeable)
                most[spot] = FG_MAX(most[spot], held[spot]);
        }
        for (size_t j = first; j < end; j++)
            held[spots->of_context[profile->holdings.items[j].context]] = 0;
    }
    fg_host_release(held);
    return most;
}

static void fill_point(void *data, uint32_t id, fg_row *row)
{
    const fg_heap_point *point = &((const fg_heap_point *)data)[id];
    fg_row_add(row, "instructions", NULL, FG_ESSENTIAL, fg_cell_amount(NULL, point->instructions));
    fg_row_add(row, "live", NULL, FG_ESSENTIAL, fg_cell_amount(NULL, point->live));
    fg_row_add(row, "is_peak", NULL, FG_ESSENTIAL, fg_cell_truth(point->is_peak));
}

static void write_points(fg_document *document)
{
    fg_table table = {
        .key = "timeline", .fill = fill_point, .data = document->profile->timeline.items};
    for (uint32_t id = 0; id < document->profile->timeline.count; id++)
        FG_PUSH(&table.ids, id);
    fg_document_table(document, &table);
}

void fg_timeline_write(fg_document *document, const fg_groups *spots, size_t top)
{
    const fg_profile *profile = document->profile;
    if (!profile->timeline.count)
        return;
    if (fg_document_is_for_people(document))
        write_chart(document, spots);
    else
        write_points(document);
    holders from = {.document = document,
                    .spots = spots,
                    .at_peak = fg_groups_self(spots, fg_known_metrics_find(profile, FG_PEAK)),
                    .at_end = fg_groups_self(spots, fg_known_metrics_find(profile, FG_LIVE))};
    from.most = most_held(&from);
    fg_table table = {.key = "holders", .fill = fill_holder, .data = &from};
    fg_table_rank(&table, from.most, spots->rows.count, top);
    if (table.ids.count || !fg_document_is_for_people(document))
        fg_document_table(document, &table);
    fg_host_release(from.most);
    fg_host_release(from.at_peak);
    fg_host_release(from.at_end);
}
