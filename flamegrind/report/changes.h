// The columns and the title that `diff` and `check` share.
#ifndef FG_REPORT_CHANGES_H
#define FG_REPORT_CHANGES_H

#include "query/causes.h"
#include "report/document.h"

// The columns before, after, change and percentage. Their keys start with `prefix`.
void fg_changes_add_amounts(fg_row *row, const char *prefix, bool for_people,
                            const fg_metric *metric, uint64_t before, uint64_t after);

// Says which sides have the row. People see "new" or "removed" in place of its percentages so far.
void fg_changes_add_status(fg_row *row, uint8_t sides);

// The columns that name a function, with its calls and whether it is new or removed.
void fg_changes_add_function(const fg_document *document, const fg_changes *changes,
                             uint32_t function, fg_row *row);
void fg_changes_add_stack(const fg_document *document, const fg_changes *changes,
                          fg_context_id context, fg_row *row);

// The title, the names of both files, and the warnings.
void fg_changes_write_title(fg_document *document, const char *title, const char *const *names);

#endif
