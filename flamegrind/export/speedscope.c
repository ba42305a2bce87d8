// speedscope's JSON: for each metric an "evented" profile, whose size follows the tree's.
#include "config.h"

#include "base/hosted/json.h"
#include "base/text.h"
#include "export/export.h"
#include "profile/sameness.h"
#include "profile/walk.h"
#include "query/chart.h"

typedef struct {
    const fg_profile *profile;
    fg_output *output;
    fg_chars text;
    fg_walk walk;
    fg_function_id *same;
    bool has_events;
} speedscope_writer;

// Writes `before`, and then the string.
static void write_string(speedscope_writer *writer, const char *before, const char *raw)
{
    fg_output_text(writer->output, before);
    fg_json_write_string(writer->output, fg_export_printable(&writer->text, raw));
}

static void write_number(speedscope_writer *writer, const char *before, uint64_t value,
                         unsigned decimals)
{
    char text[FG_NUMBER_SIZE];
    fg_output_text(writer->output, before);
    fg_output_bytes(writer->output, text, fg_text_number(text, value, decimals));
}

static void write_frames(speedscope_writer *writer)
{
    const fg_symbols *symbols = writer->profile->symbols;
    for (fg_function_id id = 1; id < symbols->functions.count; id++) {
        const fg_function *function = &symbols->functions.items[id];
        write_string(writer,
                     id > 1 ? ",\n{\"name\":" : "\n{\"name\":", fg_symbols_name(symbols, id));
        if (function->file) {
            write_string(writer, ",\"file\":",
                         fg_symbols_text(symbols, symbols->files.items[function->file].path));
            write_number(writer, ",\"line\":", function->line, 0);
        }
        fg_output_char(writer->output, '}');
    }
}

static void write_event(speedscope_writer *writer, const char *type, fg_context_id context,
                        uint64_t position, unsigned decimals)
{
    write_string(writer, writer->has_events ? ",\n{\"type\":" : "\n{\"type\":", type);
    write_number(writer, ",\"frame\":",
                 writer->same[writer->profile->tree.contexts.items[context].function] - 1, 0);
    write_number(writer, ",\"at\":", position, decimals);
    fg_output_char(writer->output, '}');
    writer->has_events = true;
}

static void write_events(speedscope_writer *writer, const fg_metric *metric, const uint64_t *totals)
{
    FG_ARRAY(fg_step) open = {0};
    uint64_t position = 0;
    writer->has_events = false;
    for (size_t i = 1; i < writer->walk.count || open.count;) {
        if (open.count && FG_LAST(&open).end <= i) {
            fg_context_id context = open.items[--open.count].context;
            position += fg_column_get(&metric->self, context);
            write_event(writer, "C", context, position, metric->decimals);
        } else if (totals[writer->walk.items[i].context]) {
            write_event(writer, "O", writer->walk.items[i].context, position, metric->decimals);
            FG_PUSH(&open, writer->walk.items[i]);
            i++;
        } else {
            i = writer->walk.items[i].end;
        }
    }
    FG_RELEASE(&open);
}

static void write_metric(speedscope_writer *writer, const fg_metric *metric)
{
    const fg_symbols *symbols = writer->profile->symbols;
    const char *unit = fg_symbols_text(symbols, metric->unit);
    bool is_known = fg_text_equal(unit, "bytes") || fg_text_equal(unit, "nanoseconds");
    uint64_t *totals = fg_profile_totals(writer->profile, metric);
    write_string(writer,
                 "\n{\"type\":\"evented\",\"name\":", fg_symbols_text(symbols, metric->name));
    write_string(writer, ",\"unit\":", is_known ? unit : "none");
    write_number(writer, ",\"startValue\":0,\"endValue\":", totals[0], metric->decimals);
    fg_output_text(writer->output, ",\"events\":[");
    write_events(writer, metric, totals);
    fg_output_text(writer->output, "]}");
    fg_host_release(totals);
}

// Its clock counts the thread's own instructions, so that speedscope's totals are true.
static void write_lane(speedscope_writer *writer, size_t first)
{
    const fg_profile *profile = writer->profile;
    fg_chart_events events = fg_chart_lane_events(profile, first);
    write_string(writer, ",\n{\"type\":\"evented\",\"unit\":\"none\",\"name\":",
                 fg_symbols_text(profile->symbols, profile->chart.items[first].thread));
    write_number(writer, ",\"startValue\":0,\"endValue\":", events.count ? FG_LAST(&events).own : 0,
                 0);
    fg_output_text(writer->output, ",\"events\":[");
    writer->has_events = false;
    for (size_t i = 0; i < events.count; i++)
        write_event(writer, events.items[i].is_start ? "O" : "C", events.items[i].context,
                    events.items[i].own, 0);
    fg_output_text(writer->output, "]}");
    FG_RELEASE(&events);
}

bool fg_export_speedscope(const fg_profile *profile, fg_output *output, fg_messages *messages)
{
    enum { DOUBLE_BITS = 53 };
    speedscope_writer writer = {profile, output, .walk = fg_walk_create(&profile->tree)};
    writer.same = fg_sameness_find(profile->symbols);
    const char *command = fg_profile_fact(profile, "command");
    write_string(&writer, "{\"$schema\":", "https://www.speedscope.app/file-format-schema.json");
    write_string(&writer, ",\"exporter\":", "flamegrind@" PACKAGE_VERSION);
    write_string(&writer, ",\"name\":", command ? command : "flamegrind");
    fg_output_text(output, ",\"activeProfileIndex\":0,\"shared\":{\"frames\":[");
    write_frames(&writer);
    fg_output_text(output, "]},\"profiles\":[");
    for (size_t i = 0; i < profile->metrics.count; i++) {
        const fg_metric *metric = &profile->metrics.items[i];
        uint64_t total = fg_column_sum(&metric->self);
        if (i && (!total || metric->flags & FG_METRIC_DETAIL))
            continue;
        if (total >> DOUBLE_BITS)
            fg_messages_warn(messages, "speedscope will round %s, whose total is over 2^%d",
                             fg_symbols_text(profile->symbols, metric->name), DOUBLE_BITS);
        fg_output_text(output, i ? "," : "");
        write_metric(&writer, metric);
    }
    for (size_t first = 0; first < profile->chart.count; first = fg_chart_lane_end(profile, first))
        write_lane(&writer, first);
    fg_output_text(output, "]}\n");
    fg_host_release(writer.same);
    FG_RELEASE(&writer.walk);
    FG_RELEASE(&writer.text);
    return true;
}
