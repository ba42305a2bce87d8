// Reads folded text, as docs/folded-format.md describes it, in memory that follows its stacks.
#ifndef FG_READ_READ_FOLDED_H
#define FG_READ_READ_FOLDED_H

#include "read/line_reader.h"
#include "read/load.h"

// The profiles in `loaded` start empty. The counts become `metric`.
bool fg_read_folded(fg_line_reader *lines, const fg_load_options *options,
                    const fg_metric_definition *metric, fg_loaded *loaded);

#endif
