#include "profile/write.h"

#include "base/hash.h"
#include "base/text.h"

// Sits between the writer and the real output, and sums what passes.
typedef struct {
    fg_output *output;
    uint32_t checksum;
} summing_sink;

static int sum_and_forward(void *target, const char *bytes, size_t length)
{
    summing_sink *sink = target;
    sink->checksum = fg_hash_adler32(sink->checksum, bytes, length);
    fg_output_bytes(sink->output, bytes, length);
    return sink->output->error;
}

static void text_field(fg_output *out, const fg_symbols *symbols, fg_string_id id, char end)
{
    fg_string string = fg_strings_get(&symbols->strings, id);
    for (size_t i = 0, printable_until = 0; i < string.length; i++) {
        char byte = string.text[i];
        if (i >= printable_until)
            printable_until = i + fg_text_printable_length(string.text + i, string.length - i);
        if (i < printable_until && byte != '\\' && (byte != '@' || i)) {
            fg_output_char(out, byte);
        } else {
            fg_output_text(out, "\\x");
            fg_output_hex(out, (unsigned char)byte, 2);
        }
    }
    fg_output_char(out, end);
}

static void number_field(fg_output *out, uint64_t value, char end)
{
    fg_output_number(out, value);
    fg_output_char(out, end);
}

static void write_run(const fg_profile *profile, fg_output *out)
{
    fg_output_text(out, "@facts\n");
    for (size_t i = 0; i < profile->facts.count; i++) {
        text_field(out, profile->symbols, profile->facts.items[i].key, '\t');
        text_field(out, profile->symbols, profile->facts.items[i].value, '\n');
    }
    fg_output_text(out, "@warnings\n");
    for (size_t i = 0; i < profile->warnings.count; i++)
        text_field(out, profile->symbols, profile->warnings.items[i], '\n');
}

static void write_metrics(const fg_profile *profile, fg_output *out)
{
    fg_output_text(out, "@metrics\n");
    for (size_t i = 0; i < profile->metrics.count; i++) {
        const fg_metric *metric = &profile->metrics.items[i];
        text_field(out, profile->symbols, metric->name, '\t');
        text_field(out, profile->symbols, metric->unit, '\t');
        number_field(out, fg_column_sum(&metric->self), '\t');
        number_field(out, metric->decimals, '\t');
        const char *separator = "";
        for (unsigned bit = 0; bit < FG_METRIC_FLAG_COUNT; bit++) {
            if (metric->flags >> bit & 1) {
                fg_output_text(out, separator);
                fg_output_text(out, fg_metric_flag_names[bit]);
                separator = ",";
            }
        }
        fg_output_char(out, '\t');
        text_field(out, profile->symbols, metric->description, '\n');
    }
}

static void write_symbols(const fg_symbols *symbols, fg_output *out)
{
    fg_output_text(out, "@objects\n");
    for (size_t id = 1; id < symbols->objects.count; id++) {
        text_field(out, symbols, symbols->objects.items[id].path, '\t');
        text_field(out, symbols, symbols->objects.items[id].build_id, '\t');
        const fg_object *object = &symbols->objects.items[id];
        number_field(out, object->modified, object->code.size ? '\t' : '\n');
        if (object->code.size) {
            number_field(out, object->code.offset, '\t');
            number_field(out, object->code.size, '\t');
            number_field(out, object->code.file_offset, '\t');
            number_field(out, object->code.bias, '\n');
        }
    }
    fg_output_text(out, "@files\n");
    for (size_t id = 1; id < symbols->files.count; id++) {
        text_field(out, symbols, symbols->files.items[id].path, '\t');
        number_field(out, symbols->files.items[id].size, '\t');
        number_field(out, symbols->files.items[id].checksum, '\n');
    }
    fg_output_text(out, "@locations\n");
    for (size_t id = 1; id < symbols->locations.count; id++) {
        number_field(out, symbols->locations.items[id].file, '\t');
        fg_address address = fg_symbols_address(symbols, (fg_location_id)id);
        number_field(out, symbols->locations.items[id].line, address.object ? '\t' : '\n');
        if (address.object) {
            number_field(out, address.object, '\t');
            number_field(out, address.offset, '\t');
            number_field(out, address.is_stand_in, '\n');
        }
    }
    fg_output_text(out, "@functions\n");
    for (size_t id = 1; id < symbols->functions.count; id++) {
        const fg_function *function = &symbols->functions.items[id];
        text_field(out, symbols, function->name, '\t');
        fg_output_text(out, fg_kind_spellings[function->kind].name);
        fg_output_char(out, '\t');
        number_field(out, function->object, '\t');
        number_field(out, function->offset, '\t');
        number_field(out, function->file, '\t');
        bool has_more = function->symbol || function->called_name;
        number_field(out, function->line, has_more ? '\t' : '\n');
        if (has_more)
            text_field(out, symbols, function->symbol, function->called_name ? '\t' : '\n');
        if (function->called_name)
            text_field(out, symbols, function->called_name, '\n');
    }
}

static const fg_column *column_of(const fg_metric *metric, bool by_line)
{
    return by_line ? &metric->by_line : &metric->self;
}

// Ends a row with its values, less the trailing zeros. `*reach` is how many metrics can still have
// values: rows come in order, so a column that has ended is not looked at again.
static void write_values(const fg_profile *profile, bool by_line, size_t row, size_t *reach,
                         fg_output *out)
{
    const fg_metric *metrics = profile->metrics.items;
    while (*reach && column_of(&metrics[*reach - 1], by_line)->count <= row)
        --*reach;
    size_t count = *reach;
    while (count && !fg_column_get(column_of(&metrics[count - 1], by_line), row))
        count--;
    for (size_t i = 0; i < count; i++) {
        fg_output_char(out, '\t');
        fg_output_number(out, fg_column_get(column_of(&metrics[i], by_line), row));
    }
    fg_output_char(out, '\n');
}

static void write_costs(const fg_profile *profile, fg_output *out)
{
    fg_output_text(out, "@contexts\n");
    for (size_t id = 1, reach = profile->metrics.count; id < profile->tree.contexts.count; id++) {
        fg_context context = profile->tree.contexts.items[id];
        number_field(out, context.parent, '\t');
        number_field(out, context.function, '\t');
        fg_output_number(out, context.call_site);
        write_values(profile, false, id, &reach, out);
    }
    fg_output_text(out, "@lines\n");
    for (size_t row = 0, reach = profile->metrics.count; row < profile->lines.count; row++) {
        number_field(out, profile->lines.items[row].function, '\t');
        fg_output_number(out, profile->lines.items[row].location);
        write_values(profile, true, row, &reach, out);
    }
}

static void write_timeline(const fg_profile *profile, fg_output *out)
{
    fg_output_text(out, "@timeline\n");
    for (size_t i = 0; i < profile->timeline.count; i++) {
        const fg_heap_point *point = &profile->timeline.items[i];
        number_field(out, point->instructions, '\t');
        number_field(out, point->live, '\t');
        fg_output_number(out, point->is_peak);
        for (size_t k = 0; k < point->holding_count; k++) {
            fg_holding holding = profile->holdings.items[point->first_holding + k];
            fg_output_char(out, '\t');
            number_field(out, holding.context, '\t');
            fg_output_number(out, holding.bytes);
        }
        fg_output_char(out, '\n');
    }
}

static void write_details(const fg_profile *profile, fg_output *out)
{
    fg_output_text(out, profile->details.count ? "@details\n" : "");
    for (size_t i = 0; i < profile->details.count; i++) {
        const fg_detail *detail = &profile->details.items[i];
        const uint64_t numbers[] = {detail->offset, detail->size,   detail->reads,
                                    detail->writes, detail->thread, detail->line};
        size_t count = FG_COUNT_OF(numbers);
        while (count && !numbers[count - 1])
            count--;
        number_field(out, detail->context, '\t');
        fg_output_text(out, fg_detail_kind_names[detail->kind]);
        fg_output_char(out, '\t');
        text_field(out, profile->symbols, detail->name, count ? '\t' : '\n');
        for (size_t k = 0; k < count; k++)
            number_field(out, numbers[k], k + 1 < count ? '\t' : '\n');
    }
}

static void write_chart(const fg_profile *profile, fg_output *out)
{
    fg_output_text(out, profile->chart.count ? "@chart\n" : "");
    for (size_t i = 0; i < profile->chart.count; i++) {
        fg_chart_step step = profile->chart.items[i];
        number_field(out, step.start, '\t');
        number_field(out, step.context, '\t');
        number_field(out, step.instructions, step.thread ? '\t' : '\n');
        if (step.thread)
            text_field(out, profile->symbols, step.thread, '\n');
    }
}

static void write_stretches(const fg_profile *profile, fg_output *out)
{
    if (!profile->stretch_costs.count)
        return;
    fg_output_text(out, "@stretches\n");
    for (size_t i = 0; i < profile->stretches.count; i++) {
        const fg_stretch *stretch = &profile->stretches.items[i];
        number_field(out, stretch->function, '\t');
        fg_output_number(out, stretch->offset);
        for (size_t k = 0; k < FG_STRETCH_INSTRUCTIONS && stretch->lengths[k]; k++) {
            fg_output_char(out, '\t');
            fg_output_number(out, stretch->lengths[k]);
        }
        fg_output_char(out, '\n');
    }
    fg_output_text(out, "@stretch-costs\n");
    for (size_t i = 0; i < profile->stretch_costs.count; i++) {
        const fg_stretch_cost *cost = &profile->stretch_costs.items[i];
        size_t metric = 0;
        while (profile->metrics.items[metric].name != cost->metric)
            metric++;
        number_field(out, cost->stretch + 1, '\t');
        number_field(out, cost->context, '\t');
        number_field(out, metric + 1, '\t');
        number_field(out, cost->amount, '\n');
    }
    fg_output_text(out, "@jumps\n");
    for (size_t i = 0; i < profile->jumps.count; i++) {
        number_field(out, profile->jumps.items[i].function, '\t');
        number_field(out, profile->jumps.items[i].offset, '\t');
        number_field(out, profile->jumps.items[i].falls, '\n');
    }
}

void fg_write_profile(const fg_profile *profile, fg_output *output)
{
    summing_sink sink = {output, 1};
    fg_output body = fg_output_open(sum_and_forward, &sink);
    fg_output_text(&body, FG_PROFILE_MAGIC);
    number_field(&body, FG_PROFILE_VERSION, '\n');
    write_run(profile, &body);
    write_metrics(profile, &body);
    write_symbols(profile->symbols, &body);
    write_costs(profile, &body);
    write_timeline(profile, &body);
    write_details(profile, &body);
    write_chart(profile, &body);
    write_stretches(profile, &body);
    fg_output_close(&body); // any error is already in `output`

    fg_output_text(output, "@end\t");
    number_field(output, sink.checksum, '\n');
}
