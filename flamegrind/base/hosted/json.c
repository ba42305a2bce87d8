#include "base/hosted/json.h"

// Printable text has no control characters and is valid UTF-8, which leaves two to escape.
void fg_json_write_string(fg_output *output, const char *text)
{
    fg_output_char(output, '"');
    for (; *text; text++) {
        if (*text == '"' || *text == '\\')
            fg_output_char(output, '\\');
        fg_output_char(output, *text);
    }
    fg_output_char(output, '"');
}
