// Reads folded text. Several files are read as if they were one.
#ifndef FG_READ_READ_FOLDED_H
#define FG_READ_READ_FOLDED_H

#include "read/line_reader.h"
#include "read/load.h"

typedef struct fg_folded_reader fg_folded_reader;

fg_folded_reader *fg_read_folded_start(const fg_load_options *options);
bool fg_read_folded_add(fg_folded_reader *reader, fg_line_reader *lines);

// Messages call the whole input `name`.
bool fg_read_folded_finish(fg_folded_reader *reader, const char *name,
                           const fg_metric_definition *metric, fg_loaded *loaded,
                           fg_messages *messages);
void fg_read_folded_release(fg_folded_reader *reader);

#endif
