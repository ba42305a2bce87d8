#include "cli/junit.h"

#include "base/text.h"
#include "render/escape.h"

static void write_attribute(fg_output *output, const char *name, const char *bytes)
{
    fg_chars text = {0};
    fg_text_append_printable(&text, bytes, fg_length(bytes));
    fg_output_char(output, ' ');
    fg_output_text(output, name);
    fg_output_text(output, "=\"");
    fg_escape_markup(output, text.count ? text.items : "");
    fg_output_char(output, '"');
    FG_RELEASE(&text);
}

static void describe(const fg_profile *profile, const fg_verdict *verdict, fg_chars *out)
{
    const char *unit = fg_symbols_text(profile->symbols, verdict->metric->unit);
    char before[FG_NUMBER_SIZE], after[FG_NUMBER_SIZE], allowed[FG_NUMBER_SIZE];
    fg_text_grouped_number(before, verdict->before, verdict->metric->decimals);
    fg_text_grouped_number(after, verdict->after, verdict->metric->decimals);
    fg_text_grouped_number(allowed, verdict->allowance, verdict->metric->decimals);
    if (verdict->limit->kind == FG_LIMIT_GROWTH)
        fg_chars_format(out, "from %s to %s %s, and %s more are allowed", before, after, unit,
                        allowed);
    else if (verdict->limit->kind == FG_LIMIT_MOST)
        fg_chars_format(out, "%s %s, and %s are allowed", after, unit, allowed);
    else
        fg_chars_format(out, "%s %s on stacks that have none in the baseline", after, unit);
}

static void write_case(const fg_profile *profile, const fg_verdict *verdict, fg_output *output)
{
    const char *label = verdict->limit->label.items;
    fg_chars text = {0};
    fg_output_text(output, "    <testcase");
    write_attribute(output, "classname", verdict->row ? label : "flamegrind");
    write_attribute(output, "name",
                    verdict->row ? fg_each_name(verdict->rows, verdict->row) : label);
    fg_output_char(output, '>');
    describe(profile, verdict, &text);
    if (verdict->is_exceeded || verdict->is_skipped) {
        fg_output_text(output, verdict->is_exceeded ? "<failure" : "<skipped");
        write_attribute(output, "message",
                        verdict->is_exceeded             ? text.items
                        : verdict->sides == FG_IN_BEFORE ? "removed: only in the baseline"
                                                         : "new: not in the baseline");
        fg_output_text(output, "/>");
    }
    fg_output_text(output, "</testcase>\n");
    FG_RELEASE(&text);
}

void fg_junit_write(const fg_profile *profile, const fg_gate_results *results, fg_output *output)
{
    size_t skipped = 0;
    for (size_t i = 0; i < results->count; i++)
        skipped += results->verdicts[i].is_skipped;
    fg_chars head = {0};
    fg_chars_format(&head,
                    "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  <testsuite "
                    "name=\"flamegrind\" tests=\"%zu\" failures=\"%zu\" errors=\"0\" "
                    "skipped=\"%zu\">\n",
                    results->count, fg_verdict_count_exceeded(results->verdicts, results->count),
                    skipped);
    fg_output_text(output, head.items);
    FG_RELEASE(&head);
    for (size_t i = 0; i < results->count; i++)
        write_case(profile, &results->verdicts[i], output);
    fg_output_text(output, "  </testsuite>\n</testsuites>\n");
}
