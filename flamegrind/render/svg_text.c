#include "render/svg_text.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/hosted/messages.h"
#include "base/hosted/text_width.h"
#include "base/percent.h"
#include "base/text.h"
#include "query/chart.h"

static void append_value(const fg_svg_image *svg, uint64_t value, fg_chars *out)
{
    char number[FG_NUMBER_SIZE];
    if (svg->multiplier != 1)
        value = (uint64_t)round((double)value * svg->multiplier);
    fg_chars_append_text(out, fg_text_grouped_number(number, value, svg->decimals));
}

static void append_amount(const fg_svg_image *svg, fg_amounts amounts, fg_chars *out)
{
    if (svg->drawing->diff) {
        append_value(svg, amounts.before, out);
        fg_chars_append_text(out, " → ");
    }
    append_value(svg, amounts.after, out);
    fg_chars_format(out, " %s", fg_drawing_unit(svg->drawing, svg->drawing->metric));
}

static void append_change(const fg_svg_image *svg, fg_amounts amounts, fg_chars *out)
{
    uint64_t change = FG_MAX(amounts.before, amounts.after) - FG_MIN(amounts.before, amounts.after);
    const char *sign = amounts.after < amounts.before ? "-" : "+";
    if (!change) {
        fg_chars_append_text(out, "no change");
        return;
    }
    fg_chars_append_text(out, sign);
    append_value(svg, change, out);
    if (amounts.sides != (FG_IN_BEFORE | FG_IN_AFTER))
        fg_chars_append_text(out, amounts.after ? ", new" : ", removed");
    else if (amounts.before)
        fg_chars_format(out, ", %s", fg_percent_change(amounts.before, amounts.after).text);
}

static void append_figures(const fg_svg_image *svg, const fg_box *box, fg_chars *out)
{
    fg_amounts total = box->total;
    if (svg->drawing->diff) {
        append_amount(svg, total, out);
        fg_chars_append_text(out, ", ");
        append_change(svg, total, out);
    } else {
        bool is_widened = !box->depth && svg->layout.whole > (double)total.width;
        total.after = is_widened ? (uint64_t)round(svg->layout.whole) : total.after;
        append_amount(svg, total, out);
        uint64_t whole = svg->layout.whole > (double)svg->layout.boxes.items[0].total.width
                             ? (uint64_t)round(svg->layout.whole)
                             : svg->layout.boxes.items[0].total.after;
        fg_chars_format(out, ", %s", fg_percent_share(total.after, whole).text);
    }
    if (svg->drawing->diff && !svg->drawing->options->reverse &&
        (box->self.before || box->self.after)) {
        fg_chars_append_text(out, "; self ");
        append_amount(svg, box->self, out);
        fg_chars_append_text(out, ", ");
        append_change(svg, box->self, out);
    }
}

void fg_svg_text_tooltip(const fg_svg_image *svg, const fg_box *box, fg_chars *out)
{
    const fg_captions *frames = &svg->layout.frames;
    size_t row = frames->row_of[box->function];
    fg_chars_format(out, "%s%s (", fg_captions_name(frames, row, FG_NAME_FULL),
                    frames->rows.items[row].is_inlined ? " [inlined]" : "");
    append_figures(svg, box, out);
    if (box->undivided) {
        fg_chars_append_text(out, "; with the other box of this stack, ");
        append_value(svg, box->undivided, out);
    }
    fg_chars_append_text(out, ")");
}

static void add_wrapped(fg_svg_lines *lines, const char *raw, bool is_warning, size_t columns)
{
    fg_chars printable = {0};
    fg_text_append_printable(&printable, raw, strlen(raw));
    for (const char *text = printable.items; *text; text += *text == ' ') {
        size_t fitting = fg_text_width_prefix_length(text, FG_MAX(columns, 2U)), length = fitting;
        while (text[fitting] && length && text[length] != ' ')
            length--;
        fg_svg_line line = {.is_warning = is_warning, .continues = text > printable.items};
        fg_chars_append(&line.text, text, length ? length : fitting);
        text += line.text.count;
        FG_PUSH(lines, line);
    }
    FG_RELEASE(&printable);
}

static void append_collected(const fg_profile *profile, fg_chars *out)
{
    const fg_metric *cpu = fg_profile_metric(profile, "cpu");
    if (!cpu || fg_profile_fact(profile, "filters"))
        return;
    uint64_t run = fg_profile_number_fact(profile, "instructions-run", 0);
    uint64_t collected = fg_column_sum(&cpu->self);
    if (collected < run)
        fg_chars_format(out, " · %s of the run's instructions were collected",
                        fg_percent_share(collected, run).text);
}

static void append_shortest_call(uint64_t instructions, fg_chars *out)
{
    char number[FG_NUMBER_SIZE];
    fg_chars_format(out, " · in order of time, without calls of under %s instructions",
                    fg_text_grouped_number(number, instructions, 0));
}

static void append_summary(const fg_svg_image *svg, fg_chars *out)
{
    const char *name = fg_drawing_text(svg->drawing, svg->drawing->metric->name);
    const char *filters = fg_profile_fact(svg->drawing->profile, "filters");
    if (!fg_text_equal(name, fg_drawing_text(svg->drawing, svg->drawing->metric->unit)))
        fg_chars_format(out, "%s: ", name);
    append_amount(svg, svg->layout.boxes.items[0].total, out);
    if (svg->drawing->diff) {
        fg_chars_append_text(out, ", ");
        append_change(svg, svg->layout.boxes.items[0].total, out);
        fg_chars_append_text(out, svg->drawing->diff->is_normalized ? " · normalized" : "");
        fg_chars_append_text(
            out,
            svg->options->is_of_folded_text
                ? " · widths are the second column's; 'flamegrind diff' also draws what that lacks"
                : " · each stack is as wide as its larger side");
    } else {
        append_collected(svg->drawing->profile, out);
    }
    if (svg->layout.whole > (double)svg->layout.boxes.items[0].total.width) {
        fg_chars_append_text(out, " · the whole width is ");
        append_value(svg, (uint64_t)round(svg->layout.whole), out);
    }
    if (svg->options->is_chart && svg->options->is_of_folded_text)
        fg_chars_append_text(out, " · in the order of the input");
    else if (svg->options->is_chart)
        append_shortest_call(fg_chart_shortest(svg->drawing->profile), out);
    if (svg->drawing->options->reverse)
        fg_chars_append_text(out, " · bottom-up");
    if (filters)
        fg_chars_format(out, " · %s", filters);
}

fg_svg_lines fg_svg_text_heading(const fg_svg_image *svg, size_t columns)
{
    fg_svg_lines lines = {0};
    fg_chars text = {0};
    if (svg->drawing->options->subtitle)
        add_wrapped(&lines, svg->drawing->options->subtitle, false, columns);
    append_summary(svg, &text);
    add_wrapped(&lines, text.items, false, columns);
    if (svg->drawing->metric->flags & (FG_METRIC_ESTIMATE | FG_METRIC_UNREPEATABLE))
        add_wrapped(&lines, fg_drawing_text(svg->drawing, svg->drawing->metric->description), false,
                    columns);
    for (size_t i = 0; i < svg->drawing->profile->warnings.count; i++) {
        text.count = 0;
        fg_chars_format(&text, "Warning: %s",
                        fg_drawing_text(svg->drawing, svg->drawing->profile->warnings.items[i]));
        add_wrapped(&lines, text.items, true, columns);
    }
    FG_RELEASE(&text);
    return lines;
}

void fg_svg_text_release(fg_svg_lines *lines)
{
    for (size_t i = 0; i < lines->count; i++)
        FG_RELEASE(&lines->items[i].text);
    FG_RELEASE(lines);
}
