// Writes users' text into markup and scripts so that it stays text. Any bytes are allowed.
#ifndef FG_RENDER_ESCAPE_H
#define FG_RENDER_ESCAPE_H

#include "base/output.h"

// For the content or an attribute of an HTML or XML element.
void fg_escape_markup(fg_output *output, const char *text);

// For the inside of an XML comment, which two hyphens would end.
void fg_escape_comment(fg_output *output, const char *text);

// A JSON string, with its quotes. It holds no < > or &, so it can end no script or CDATA section.
void fg_escape_script_string(fg_output *output, const char *text);

#endif
