// A context's stack as text.
#ifndef FG_REPORT_STACK_H
#define FG_REPORT_STACK_H

#include "report/document.h"

// The functions of the stack, from its top down to its root.
fg_ids fg_stack_functions(const fg_profile *profile, fg_context_id context);

// Appends the callers, nearest first, as "← a ← b", in at most `line_count` lines of `columns`.
// Unless names are to be full, repeats and long runs of library frames are counted, not listed,
// and the library frames at the root are left out.
void fg_stack_append_callers(const fg_document *document, fg_context_id context, size_t columns,
                             size_t line_count, fg_chars *out);

// Appends a function's name in at most `columns`, without its signature and template arguments
// unless it `is_ambiguous` without them.
void fg_stack_append_name(const fg_style *style, const char *name, bool is_ambiguous,
                          size_t columns, fg_chars *out);

// The same for a function that is not ambiguous. A verbatim name is only cut.
void fg_stack_append_function(const fg_document *document, fg_function_id function, size_t columns,
                              fg_chars *out);

#endif
