// Chrome's trace JSON, for Perfetto: the chart's calls as slices, and the heap as a counter.
// One instruction is written as a microsecond, which is the format's unit. With fractions, a reader
// that adds a length to a start can find that two calls overlap, and drop one.
#include "base/hosted/json.h"
#include "base/text.h"
#include "export/export.h"
#include "query/chart.h"

#include <inttypes.h>

typedef struct {
    const fg_profile *profile;
    fg_output *output;
    fg_chars text;
} trace_writer;

static void write_format(trace_writer *writer, const char *format, ...) FG_PRINTF(2);

static void write_format(trace_writer *writer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    writer->text.count = 0;
    fg_chars_format_list(&writer->text, format, arguments);
    va_end(arguments);
    fg_output_text(writer->output, writer->text.items);
}

static void write_name(trace_writer *writer, const char *raw)
{
    fg_output_text(writer->output, "\"name\":");
    fg_json_write_string(writer->output, fg_export_printable(&writer->text, raw));
}

static void open_event(trace_writer *writer, char phase, size_t thread, uint64_t clock)
{
    write_format(writer, ",\n{\"ph\":\"%c\",\"pid\":1,\"tid\":%zu,\"ts\":%" PRIu64 ",", phase,
                 thread, clock);
}

static void write_lane(trace_writer *writer, size_t first, size_t thread)
{
    const fg_profile *profile = writer->profile;
    open_event(writer, 'M', thread, 0);
    fg_output_text(writer->output, "\"name\":\"thread_name\",\"args\":{");
    write_name(writer, fg_symbols_text(profile->symbols, profile->chart.items[first].thread));
    fg_output_text(writer->output, "}}");
    fg_chart_events events = fg_chart_lane_events(profile, first);
    fg_column starts = {0};
    for (size_t i = 0; i < events.count; i++) {
        fg_chart_event event = events.items[i];
        open_event(writer, event.is_start ? 'B' : 'E', thread, event.clock);
        write_name(writer, fg_symbols_name(profile->symbols,
                                           profile->tree.contexts.items[event.context].function));
        if (event.is_start)
            FG_PUSH(&starts, event.own);
        else if (starts.count)
            write_format(writer, ",\"args\":{\"instructions\":%" PRIu64 "}",
                         event.own - starts.items[--starts.count]);
        fg_output_char(writer->output, '}');
    }
    FG_RELEASE(&starts);
    FG_RELEASE(&events);
}

bool fg_export_trace(const fg_profile *profile, fg_output *output, fg_messages *messages)
{
    if (!profile->chart.count)
        return fg_messages_fail(messages, "the input has no chart, so " FG_NO_CHART);
    trace_writer writer = {.profile = profile, .output = output};
    const char *command = fg_profile_fact(profile, "command");
    write_format(&writer,
                 "{\"otherData\":{\"clock\":\"1 microsecond is 1 instruction\","
                 "\"shortestCall\":%" PRIu64 "},\"traceEvents\":[\n"
                 "{\"ph\":\"M\",\"pid\":1,\"name\":\"process_name\",\"args\":{",
                 fg_chart_shortest(profile));
    write_name(&writer, command ? command : "flamegrind");
    fg_output_text(output, "}}");
    for (size_t first = 0, thread = 1; first < profile->chart.count;
         first = fg_chart_lane_end(profile, first))
        write_lane(&writer, first, thread++);
    for (size_t i = 0; i < profile->timeline.count; i++) {
        open_event(&writer, 'C', 1, profile->timeline.items[i].instructions);
        write_format(&writer, "\"name\":\"heap\",\"args\":{\"bytes\":%" PRIu64 "}}",
                     profile->timeline.items[i].live);
    }
    fg_output_text(output, "\n]}\n");
    FG_RELEASE(&writer.text);
    return true;
}
