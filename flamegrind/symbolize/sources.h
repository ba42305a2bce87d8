// Records the size and checksum of source files, so that a later reader can tell if they change.
#ifndef FG_SYMBOLIZE_SOURCES_H
#define FG_SYMBOLIZE_SOURCES_H

#include "profile/symbols.h"

// Measures the files that have not been measured, unless they were changed after `latest`, in
// seconds since 1970.
void fg_sources_measure(fg_symbols *symbols, uint64_t latest);

#endif
