// The two wire types of Protocol Buffers that pprof's format uses.
#ifndef FG_EXPORT_PROTOBUF_H
#define FG_EXPORT_PROTOBUF_H

#include "base/array.h"

// A bare number, as in a packed repeated field.
void fg_protobuf_varint(fg_chars *out, uint64_t value);

// Zero is a field's default, and is left out.
void fg_protobuf_number(fg_chars *out, unsigned field, uint64_t value);

// Appends `content` as a string, a message or a packed field, and empties it.
void fg_protobuf_move(fg_chars *out, unsigned field, fg_chars *content);

#endif
