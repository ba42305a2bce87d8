#include "report/document.h"

#include "base/text.h"

#include <string.h>

static const fg_writer *writer_of(const fg_document *document)
{
    static const fg_writer *const writers[] = {[FG_AS_TEXT] = &fg_text_writer,
                                               [FG_AS_JSON] = &fg_json_writer,
                                               [FG_AS_CSV] = &fg_csv_writer,
                                               [FG_AS_MARKDOWN] = &fg_markdown_writer};
    return writers[document->style.format];
}

fg_document fg_document_open(const fg_profile *profile, fg_style style, fg_output *output)
{
    return (fg_document){.style = style,
                         .output = output,
                         .profile = profile,
                         .closeness = fg_owner_closeness(profile->symbols)};
}

void fg_document_close(fg_document *document)
{
    if (writer_of(document)->finish)
        writer_of(document)->finish(document);
    fg_document_release(document);
}

void fg_document_release(fg_document *document)
{
    for (size_t i = 0; i < document->warnings.count; i++)
        fg_host_release(document->warnings.items[i]);
    FG_RELEASE(&document->warnings);
    fg_host_release(document->closeness);
}

void fg_document_say(fg_document *document, fg_prose kind, const char *format, ...)
{
    fg_chars raw = {0}, printable = {0};
    va_list arguments;
    va_start(arguments, format);
    fg_chars_append_text(&raw, "");
    fg_chars_format_list(&raw, format, arguments);
    va_end(arguments);
    fg_text_append_printable(&printable, raw.items, raw.count);
    if (writer_of(document)->prose)
        writer_of(document)->prose(document, kind,
                                   kind == FG_PROSE_PICTURE ? raw.items : printable.items);
    FG_RELEASE(&raw);
    if (kind == FG_PROSE_WARNING)
        FG_PUSH(&document->warnings, printable.items);
    else
        FG_RELEASE(&printable);
}

void fg_document_field(fg_document *document, const char *key, fg_cell cell)
{
    if (writer_of(document)->field)
        writer_of(document)->field(document, key, cell);
}

void fg_document_text_field(fg_document *document, const char *key, const char *bytes)
{
    fg_chars text = {0};
    if (bytes)
        fg_text_append_printable(&text, bytes, strlen(bytes));
    fg_document_field(document, key, fg_cell_text(FG_CELL_CODE, FG_PLAIN, text.items));
    FG_RELEASE(&text);
}

fg_cell fg_document_cell(const fg_document *document, fg_row *row, fg_string_id text)
{
    return fg_cell_text(FG_CELL_CODE, FG_PLAIN,
                        fg_row_format(row, "%s", fg_document_string(document, text)));
}

void fg_document_table(fg_document *document, fg_table *table)
{
    writer_of(document)->table(document, table);
    FG_RELEASE(&table->ids);
}

void fg_document_warnings(fg_document *document)
{
    const fg_profile *profile = document->profile;
    const char *filters = fg_profile_fact(profile, "filters");
    for (size_t i = 0; i < profile->warnings.count; i++)
        fg_document_say(document, FG_PROSE_WARNING, "%s",
                        fg_document_string(document, profile->warnings.items[i]));
    fg_document_text_field(document, "filters", filters);
    if (filters)
        fg_document_say(document, FG_PROSE_NOTE, "Filtered by %s", filters);
}

void fg_document_caveat(fg_document *document, const fg_metric *metric)
{
    if (metric->flags & (FG_METRIC_ESTIMATE | FG_METRIC_UNREPEATABLE))
        fg_document_say(document, FG_PROSE_NOTE, "%s: %s.",
                        fg_document_string(document, metric->name),
                        fg_document_string(document, metric->description));
}

void fg_document_metric(fg_document *document, const fg_metric *metric)
{
    fg_document_text_field(document, "metric", fg_document_string(document, metric->name));
    fg_document_text_field(document, "unit", fg_document_string(document, metric->unit));
    fg_document_text_field(document, "description",
                           fg_document_string(document, metric->description));
    fg_document_field(document, "estimate", fg_cell_truth(metric->flags & FG_METRIC_ESTIMATE));
}

void fg_document_append_title(const fg_document *document, const fg_table *table, fg_chars *out)
{
    fg_chars raw = {0};
    fg_chars_append_text(&raw, table->title);
    if (table->metric) {
        const char *name = fg_document_string(document, table->metric->name);
        const char *unit = fg_document_string(document, table->metric->unit);
        bool needs_remark =
            (table->metric->flags & FG_METRIC_ESTIMATE) && !strstr(unit, "estimate");
        if (strstr(unit, name) || strstr(name, unit))
            fg_chars_format(&raw, " (%s", strstr(unit, name) ? unit : name);
        else
            fg_chars_format(&raw, " (%s, %s", name, unit);
        fg_chars_append_text(&raw, needs_remark ? ", estimated)" : ")");
    }
    fg_text_append_printable(out, raw.items, raw.count);
    FG_RELEASE(&raw);
}
