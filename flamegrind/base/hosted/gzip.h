// Compresses what is written, on its way to another output.
#ifndef FG_BASE_GZIP_H
#define FG_BASE_GZIP_H

#include "base/output.h"

fg_output fg_gzip_open(fg_output *destination);

// Any error is in the destination.
void fg_gzip_close(fg_output *output);

#endif
