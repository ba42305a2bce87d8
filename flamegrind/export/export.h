// Writes a profile in other tools' formats. The first metric is the one that they show first.
#ifndef FG_EXPORT_EXPORT_H
#define FG_EXPORT_EXPORT_H

#include "base/hosted/messages.h"
#include "base/output.h"
#include "profile/listing.h"

// It fails before it writes anything, if the format cannot hold the profile.
typedef bool fg_exporter(const fg_profile *profile, fg_output *output, fg_messages *messages);

fg_exporter fg_export_pprof, fg_export_callgrind, fg_export_speedscope, fg_export_trace;

// The same with own costs by instruction, and the jumps of the listings. `sources` is as in
// symbolize/disassembly.h.
bool fg_export_callgrind_by_instruction(const fg_profile *profile,
                                        const fg_instruction_source *sources,
                                        const fg_listings *listings, fg_output *output,
                                        fg_messages *messages);

// For formats that have only whole numbers: says which metrics are written as multiples.
void fg_export_warn_of_decimals(const fg_profile *profile, fg_messages *messages);

// Replaces the contents of `text` by raw bytes made printable, and returns them.
const char *fg_export_printable(fg_chars *text, const char *raw);

#endif
