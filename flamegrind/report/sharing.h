// The table of falsely shared cache lines.
#ifndef FG_REPORT_SHARING_H
#define FG_REPORT_SHARING_H

#include "report/document.h"

// The `top` busiest lines, if the profile was recorded with --sharing=yes.
void fg_sharing_write(fg_document *document, size_t top);

#endif
