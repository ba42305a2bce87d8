// Writes an XML document in another encoding than UTF-8.
#ifndef FG_RENDER_XML_ENCODING_H
#define FG_RENDER_XML_ENCODING_H

#include "base/output.h"

// Whether XML allows the name, and iconv knows it.
bool fg_xml_encoding_is_known(const char *name);

// The document is valid UTF-8. Characters that the encoding lacks become references.
void fg_xml_encoding_write(fg_output *output, fg_chars document, const char *name);

#endif
