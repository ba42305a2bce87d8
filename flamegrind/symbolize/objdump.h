// Disassembles by running objdump, or the program that OBJDUMP names.
#ifndef FG_SYMBOLIZE_OBJDUMP_H
#define FG_SYMBOLIZE_OBJDUMP_H

#include "base/hosted/messages.h"
#include "profile/listing.h"

// Appends the instructions from `start` up to `end`, without their sources.
bool fg_objdump_list(const char *path, uint64_t start, uint64_t end, fg_symbols *symbols,
                     fg_listing *listing, fg_messages *messages);

#endif
