#include "export/protobuf.h"

enum { VARINT = 0, LENGTH_DELIMITED = 2, WIRE_TYPE_BITS = 3, MORE = 0x80 };

void fg_protobuf_varint(fg_chars *out, uint64_t value)
{
    for (; value >= MORE; value >>= 7)
        FG_PUSH(out, (char)(value | MORE));
    FG_PUSH(out, (char)value);
}

void fg_protobuf_number(fg_chars *out, unsigned field, uint64_t value)
{
    if (!value)
        return;
    fg_protobuf_varint(out, field << WIRE_TYPE_BITS | VARINT);
    fg_protobuf_varint(out, value);
}

void fg_protobuf_move(fg_chars *out, unsigned field, fg_chars *content)
{
    fg_protobuf_varint(out, field << WIRE_TYPE_BITS | LENGTH_DELIMITED);
    fg_protobuf_varint(out, content->count);
    fg_chars_append(out, content->items, content->count);
    content->count = 0;
}
