// Keys for the direct-mapped tables that generated code consults. A key is a context's address,
// xor a tag for the call site or segment, and its low bits pick the slot.
#ifndef FG_TOOL_KEYS_H
#define FG_TOOL_KEYS_H

#include "base/hash.h"
#include "tool/ir/ir.h"
#include "track/stack/contexts.h"

// Valgrind keeps its own memory far below 2^40, which leaves the bits above for an id.
enum { FG_KEY_ID_SHIFT = 40, FG_KEY_MAX_ID = (1 << 24) - 1 };

static inline uint64_t fg_key_tag(uint32_t id)
{
    return (uint64_t)id << FG_KEY_ID_SHIFT | fg_hash_number(id) >> 8;
}

static inline uint64_t fg_key(const fg_node *context, uint32_t id)
{
    FG_ASSERT(!((uint64_t)(Addr)context >> FG_KEY_ID_SHIFT));
    return (Addr)context ^ fg_key_tag(id);
}

static inline uint32_t fg_key_id(uint64_t key)
{
    return (uint32_t)(key >> FG_KEY_ID_SHIFT);
}

static inline fg_node *fg_key_context(uint64_t key)
{
    return (fg_node *)(Addr)(key ^ fg_key_tag(fg_key_id(key)));
}

static inline IRExpr *fg_key_ir(IRSB *ir, IRExpr *context, uint32_t id)
{
    tl_assert(id <= FG_KEY_MAX_ID);
    return fg_ir_apply(ir, Iop_Xor8, fg_ir_to_u64(ir, context), fg_ir_u64(fg_key_tag(id)));
}

// A table's size and its slots' are powers of two, so masking gives a slot's offset in bytes.
#define FG_CHECK_SLOTS(table)                                                                      \
    _Static_assert(!(sizeof(table) & (sizeof(table) - 1)), "not a power of two")
#define FG_SLOT_MASK(table) (sizeof(table) - sizeof((table)[0]))
#define FG_SLOT(table, bits) (&(table)[((bits)&FG_SLOT_MASK(table)) / sizeof((table)[0])])
#define FG_SLOT_OFFSET_IR(ir, table, bits)                                                         \
    fg_ir_apply(ir, Iop_And8, bits, fg_ir_word(FG_SLOT_MASK(table)))

#endif
