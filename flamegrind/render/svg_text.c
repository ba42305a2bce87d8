#include "render/svg_text.h"

#include <stdlib.h>
#include <string.h>

#include "base/hosted/messages.h"
#include "base/hosted/text_width.h"
#include "base/text.h"

static void append_value(const fg_drawing *drawing, uint64_t value, fg_chars *out)
{
    char number[FG_NUMBER_SIZE];
    fg_chars_append_text(out, fg_text_grouped_number(number, value, drawing->metric->decimals));
}

static void append_amount(const fg_drawing *drawing, fg_amounts amounts, fg_chars *out)
{
    if (drawing->diff) {
        append_value(drawing, amounts.before, out);
        fg_chars_append_text(out, " → ");
    }
    append_value(drawing, amounts.after, out);
    fg_chars_format(out, " %s", fg_drawing_unit(drawing, drawing->metric));
}

static void append_change(const fg_drawing *drawing, fg_amounts amounts, fg_chars *out)
{
    uint64_t change = FG_MAX(amounts.before, amounts.after) - FG_MIN(amounts.before, amounts.after);
    const char *sign = amounts.after < amounts.before ? "-" : "+";
    if (!change) {
        fg_chars_append_text(out, "no change");
        return;
    }
    fg_chars_append_text(out, sign);
    append_value(drawing, change, out);
    if (amounts.sides != (FG_IN_BEFORE | FG_IN_AFTER))
        fg_chars_append_text(out, amounts.after ? ", new" : ", removed");
    else if (amounts.before)
        fg_chars_format(out, ", %s%.2f%%", sign, 100 * (double)change / (double)amounts.before);
}

void fg_svg_text_tooltip(const fg_drawing *drawing, const fg_layout *layout, const fg_box *box,
                         fg_chars *out)
{
    uint64_t whole = layout->boxes.items[0].total.after;
    fg_chars_append_text(out, " (");
    append_amount(drawing, box->total, out);
    if (!drawing->diff) {
        fg_chars_format(out, ", %.2f%%)", 100 * (double)box->total.after / (double)whole);
        return;
    }
    fg_chars_append_text(out, ", ");
    append_change(drawing, box->total, out);
    if (box->self.width) {
        fg_chars_append_text(out, "; self ");
        append_amount(drawing, box->self, out);
        fg_chars_append_text(out, ", ");
        append_change(drawing, box->self, out);
    }
    fg_chars_append_text(out, ")");
}

static void add_wrapped(fg_svg_lines *lines, const char *raw, bool is_warning, size_t columns)
{
    fg_chars printable = {0};
    fg_text_append_printable(&printable, raw, strlen(raw));
    for (const char *text = printable.items; *text; text += *text == ' ') {
        size_t fitting = fg_text_width_prefix_length(text, columns), length = fitting;
        while (text[fitting] && length && text[length] != ' ')
            length--;
        fg_svg_line line = {.is_warning = is_warning};
        fg_chars_append(&line.text, text, length ? length : fitting);
        text += line.text.count;
        FG_PUSH(lines, line);
    }
    FG_RELEASE(&printable);
}

static void append_collected(const fg_profile *profile, fg_chars *out)
{
    const char *fact = fg_profile_fact(profile, "instructions-run");
    const fg_metric *cpu = fg_profile_metric(profile, "cpu");
    if (!fact || !cpu || fg_profile_fact(profile, "filters"))
        return;
    uint64_t run = strtoull(fact, NULL, 10), collected = fg_column_sum(&cpu->self);
    if (collected < run)
        fg_chars_format(out, " · %.1f%% of the run's instructions were collected",
                        100 * (double)collected / (double)run);
}

static void append_summary(const fg_drawing *drawing, const fg_layout *layout, fg_chars *out)
{
    const char *name = fg_drawing_text(drawing, drawing->metric->name);
    const char *filters = fg_profile_fact(drawing->profile, "filters");
    if (!fg_text_equal(name, fg_drawing_text(drawing, drawing->metric->unit)))
        fg_chars_format(out, "%s: ", name);
    append_amount(drawing, layout->boxes.items[0].total, out);
    if (drawing->diff) {
        fg_chars_append_text(out, ", ");
        append_change(drawing, layout->boxes.items[0].total, out);
        fg_chars_append_text(out, drawing->diff->is_normalized ? " · normalized" : "");
        fg_chars_append_text(out, " · each stack is as wide as its larger side");
    } else {
        append_collected(drawing->profile, out);
    }
    if (drawing->options->reverse)
        fg_chars_append_text(out, " · bottom-up");
    if (filters)
        fg_chars_format(out, " · %s", filters);
}

fg_svg_lines fg_svg_text_heading(const fg_drawing *drawing, const fg_layout *layout, size_t columns)
{
    fg_svg_lines lines = {0};
    fg_chars text = {0};
    if (drawing->options->subtitle)
        add_wrapped(&lines, drawing->options->subtitle, false, columns);
    append_summary(drawing, layout, &text);
    add_wrapped(&lines, text.items, false, columns);
    if (drawing->metric->flags & (FG_METRIC_ESTIMATE | FG_METRIC_UNREPEATABLE))
        add_wrapped(&lines, fg_drawing_text(drawing, drawing->metric->description), false, columns);
    for (size_t i = 0; i < drawing->profile->warnings.count; i++) {
        text.count = 0;
        fg_chars_format(&text, "Warning: %s",
                        fg_drawing_text(drawing, drawing->profile->warnings.items[i]));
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
