// Strings in JSON.
#ifndef FG_BASE_JSON_H
#define FG_BASE_JSON_H

#include "base/output.h"

// The text must be printable, as base/text.h makes it.
void fg_json_write_string(fg_output *output, const char *text);

#endif
