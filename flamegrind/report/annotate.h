// `flamegrind annotate`: source lines with their costs beside them.
#ifndef FG_REPORT_ANNOTATE_H
#define FG_REPORT_ANNOTATE_H

#include "query/lines.h"
#include "query/source.h"
#include "report/document.h"
#include "transform/filter.h"

typedef struct {
    const char *name; // of the profile's file
    const fg_metric *metric;
    fg_source_search search;
    fg_texts files; // globs of the source files to show; none for the user's own
    size_t context; // lines to show around those with a cost
    size_t top;     // files; 0 for all, or FG_USUAL_TOP
} fg_annotate_options;

// Writes nothing, and fails, if there is no line to show.
bool fg_annotate_write(fg_document *document, const fg_annotate_options *options,
                       fg_messages *messages);

#endif
