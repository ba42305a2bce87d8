#include "tool/runtimes/go_types.h"

#include "tool/runtimes/peek.h"
#include "tool/state.h"

// The fields of a type's description, from Go 1.18 on. Its name lies among the constants: a byte of
// flags, the length in groups of seven bits, and the text.
enum { TYPE_FLAGS = 20, TYPE_NAME = 40, HAS_EXTRA_STAR = 1 << 1, MORE_LENGTH = 0x80 };

typedef struct {
    Addr type; // 0 if there have been several, or one that the allocator was not told
    bool is_seen, is_slice;
} allocated;

static FG_ARRAY(allocated) by_context;

void fg_go_types_note(fg_context_id context, Addr type, size_t size)
{
    if (context >= by_context.count)
        FG_RESIZE(&by_context, (size_t)context + 1);
    allocated *known = &by_context.items[context];
    known->type = known->is_seen && known->type != type ? 0 : type;
    known->is_slice |= size != fg_peek_word(type);
    known->is_seen = true;
}

static bool append_name(fg_range constants, Addr type, fg_chars *name)
{
    // A type that reflection made, or that had to be relocated, is named from elsewhere.
    if (type < constants.start || type >= constants.end)
        return false;
    Addr text = constants.start + fg_peek_u32(type + TYPE_NAME) + 1;
    size_t length = fg_peek_byte(text++);
    if (length & MORE_LENGTH)
        length = (length & ~MORE_LENGTH) + ((size_t)fg_peek_byte(text++) << 7);
    if (!length || text + length > constants.end || !fg_peek_can(text, length))
        return false;
    bool has_star = fg_peek_byte(type + TYPE_FLAGS) & HAS_EXTRA_STAR;
    fg_chars_append(name, (const char *)text + has_star, length - has_star);
    return !has_star || *(const char *)text == '*';
}

void fg_go_types_add(fg_range constants, fg_export_extras *extras)
{
    const fg_ids *sites = &fg_state.tracker->heap.site_ids;
    fg_chars name = {0};
    for (fg_context_id id = 1; id < FG_MIN(by_context.count, sites->count); id++) {
        name.count = 0;
        fg_chars_append_text(&name, by_context.items[id].is_slice ? "[]" : "");
        if (!sites->items[id] || !append_name(constants, by_context.items[id].type, &name))
            continue;
        fg_string_id text =
            fg_symbols_frame_name(fg_state.tracker->symbols, name.items, name.count);
        FG_PUSH(&extras->details, (fg_detail){id, FG_DETAIL_TYPE, .name = text});
    }
    FG_RELEASE(&name);
}
