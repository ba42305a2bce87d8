// A report as a series of parts, written as text, JSON, CSV or Markdown. Prose is for people and
// fields are for programs; each format leaves out what it has no place for.
#ifndef FG_REPORT_DOCUMENT_H
#define FG_REPORT_DOCUMENT_H

#include "query/owner.h"
#include "report/style.h"

typedef enum {
    FG_PROSE_TITLE,
    FG_PROSE_HEADING,
    FG_PROSE_NOTE,
    FG_PROSE_LEGEND,
    FG_PROSE_WARNING,
    FG_PROSE_PICTURE // lines that are already laid out
} fg_prose;

typedef struct {
    fg_style style;
    fg_output *output;
    const fg_profile *profile;
    fg_closeness *closeness; // by function
    size_t part_count;
    bool is_compact;      // text has no blank lines and no column headings
    bool follows_heading; // the last part introduces the next
    FG_ARRAY(char *)
    warnings; // all so far: JSON lists them together, and CSV has no place for them
} fg_document;

// What a format does with each part. Any may be NULL. Texts are printable.
typedef struct {
    void (*prose)(fg_document *document, fg_prose kind, const char *text);
    void (*field)(fg_document *document, const char *key, fg_cell cell);
    void (*table)(fg_document *document, const fg_table *table);
    void (*finish)(fg_document *document);
} fg_writer;

extern const fg_writer fg_text_writer, fg_json_writer, fg_csv_writer, fg_markdown_writer;

fg_document fg_document_open(const fg_profile *profile, fg_style style, fg_output *output);
void fg_document_close(fg_document *document); // finishes it and releases it
void fg_document_release(fg_document *document);

// The arguments can be raw bytes, except in a picture.
void fg_document_say(fg_document *document, fg_prose kind, const char *format, ...) FG_PRINTF(3);
void fg_document_field(fg_document *document, const char *key, fg_cell cell);
void fg_document_text_field(fg_document *document, const char *key, const char *bytes);

// One of the profile's strings, made printable.
fg_cell fg_document_cell(const fg_document *document, fg_row *row, fg_string_id text);

// Writes the table and releases its ids. JSON and CSV leave out a table without a key, and CSV
// takes only the first.
void fg_document_table(fg_document *document, fg_table *table);

// The profile's warnings, and the filters that were applied to it.
void fg_document_warnings(fg_document *document);

// Names the metric of the whole document for programs.
void fg_document_metric(fg_document *document, const fg_metric *metric);

// The metric's description, if it is an estimate or not repeatable.
void fg_document_caveat(fg_document *document, const fg_metric *metric);

// Appends a table's title, with its metric and unit.
void fg_document_append_title(const fg_document *document, const fg_table *table, fg_chars *out);

static inline bool fg_document_is_for_people(const fg_document *document)
{
    return document->style.format == FG_AS_TEXT || document->style.format == FG_AS_MARKDOWN;
}

static inline const char *fg_document_string(const fg_document *document, fg_string_id id)
{
    return fg_symbols_text(document->profile->symbols, id);
}

#endif
