#include "config.h"

#include "symbolize/demangle.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

#define HAVE_DECL_BASENAME 1 // or libiberty's header declares it again
#ifdef HAVE_LIBIBERTY_DEMANGLE_H
#include <libiberty/demangle.h>
#else
#include <demangle.h>
#endif

bool fg_demangle_append(fg_chars *out, const char *symbol, bool with_parameters)
{
    int options = DMGL_ANSI | (with_parameters ? DMGL_PARAMS : 0);
    int language = fg_text_starts_with(symbol, "_D") ? DMGL_DLANG : DMGL_AUTO;
    char *name = *symbol == '_' ? cplus_demangle(symbol, options | language) : NULL;
    if (name)
        fg_chars_append_text(out, name);
    free(name);
    return name;
}
