// Shrinks a page's JSON, if it is large enough for that to matter.
#ifndef FG_RENDER_PACK_H
#define FG_RENDER_PACK_H

#include "base/array.h"

// Leaves small JSON as it is. Anything else becomes a JSON string: the base64 of its zlib stream.
void fg_pack(fg_chars *json);

#endif
