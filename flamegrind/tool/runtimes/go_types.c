#include "tool/runtimes/go_types.h"

#include "base/text.h"
#include "tool/code/objects.h"
#include "tool/runtimes/peek.h"
#include "tool/state.h"

// The fields of a type's description, from Go 1.18 on. Its name lies in the same range: a byte of
// flags, the length in groups of seven bits, and the text.
enum { TYPE_FLAGS = 20, TYPE_NAME = 40, HAS_EXTRA_STAR = 1 << 1, MORE_LENGTH = 0x80 };

typedef struct {
    Addr type; // 0 if there have been several, or one that the allocator was not told
    bool is_seen, is_slice;
    bool is_growth; // it allocates nothing itself, and has the type for its call of the allocator
} allocated;

static FG_ARRAY(allocated) by_context;
static FG_ARRAY(fg_range) modules; // where the types of each lie

// A module starts with the address of its table of functions, whose first word tells the layouts
// apart.
void fg_go_types_note_module(Addr module)
{
    enum { TYPES_BEFORE_1_20 = 280, TYPES = 296 };
    bool is_old = fg_peek_u32(fg_peek_word(module)) == 0xfffffff0;
    Addr bounds = module + (is_old ? TYPES_BEFORE_1_20 : TYPES);
    FG_PUSH(&modules, (fg_range){fg_peek_word(bounds), fg_peek_word(bounds + sizeof(Addr))});
}

// Empty for a type that reflection made, which is named from elsewhere.
static fg_range module_of(Addr type)
{
    for (size_t i = 0; i < modules.count; i++)
        if (type >= modules.items[i].start && type < modules.items[i].end)
            return modules.items[i];
    return (fg_range){0};
}

static allocated *note_type(fg_context_id context, Addr type)
{
    if (context >= by_context.count)
        FG_RESIZE(&by_context, (size_t)context + 1);
    allocated *known = &by_context.items[context];
    known->type = known->is_seen && known->type != type ? 0 : type;
    known->is_seen = true;
    return known;
}

void fg_go_types_note(fg_context_id context, Addr type, size_t size)
{
    note_type(context, type)->is_slice |= size != fg_peek_word(type);
}

void fg_go_types_note_growth(fg_context_id context, Addr type)
{
    note_type(context, type)->is_growth = true;
}

static bool append_name(Addr type, fg_chars *name)
{
    fg_range module = module_of(type);
    if (!module.start)
        return false;
    Addr text = module.start + fg_peek_u32(type + TYPE_NAME) + 1;
    size_t length = fg_peek_byte(text++);
    if (length & MORE_LENGTH)
        length = (length & ~MORE_LENGTH) + ((size_t)fg_peek_byte(text++) << 7);
    if (!length || text + length > module.end || !fg_peek_can(text, length))
        return false;
    bool has_star = fg_peek_byte(type + TYPE_FLAGS) & HAS_EXTRA_STAR;
    fg_chars_append(name, (const char *)text + has_star, length - has_star);
    return !has_star || *(const char *)text == '*';
}

static fg_context_id caller_of_allocator(fg_context_id id)
{
    const fg_tracker *tracker = fg_state.tracker;
    const fg_context *contexts = tracker->contexts.tree.contexts.items;
    const fg_function *functions = tracker->symbols->functions.items;
    bool is_size_class = functions[contexts[id].function].kind == FG_KIND_SYNTHETIC;
    return contexts[is_size_class ? contexts[id].parent : id].parent;
}

// What the allocator is told does not show a slice of one element, nor a string. When a slice
// without pointers grows, it is told nothing.
static bool name_type(fg_context_id id, fg_chars *name)
{
    static const char *const whole_names[][2] = {{"runtime.rawstring", "string"},
                                                 {"runtime.rawstringtmp", "string"},
                                                 {"runtime.slicebytetostring", "string"},
                                                 {"runtime.rawbyteslice", "[]uint8"},
                                                 {"runtime.rawruneslice", "[]int32"}};
    const fg_tracker *tracker = fg_state.tracker;
    const fg_context *contexts = tracker->contexts.tree.contexts.items;
    fg_context_id caller_id = caller_of_allocator(id);
    const char *caller = fg_symbols_name(tracker->symbols, contexts[caller_id].function);
    name->count = 0;
    for (size_t i = 0; i < FG_COUNT_OF(whole_names); i++)
        if (fg_text_equal(caller, whole_names[i][0]))
            fg_chars_append_text(name, whole_names[i][1]);
    if (name->count)
        return true;
    const allocated *own = &by_context.items[id], *outer = &by_context.items[caller_id];
    if (own->is_slice || outer->is_growth || fg_text_starts_with(caller, "runtime.makeslice"))
        fg_chars_append_text(name, "[]");
    return append_name(outer->is_growth && !own->type ? outer->type : own->type, name);
}

void fg_go_types_add(fg_export_extras *extras)
{
    const fg_ids *sites = &fg_state.tracker->heap.site_ids;
    fg_chars name = {0};
    for (fg_context_id id = 1; id < FG_MIN(by_context.count, sites->count); id++) {
        if (!sites->items[id] || !by_context.items[id].is_seen || !name_type(id, &name))
            continue;
        fg_string_id text =
            fg_symbols_frame_name(fg_state.tracker->symbols, name.items, name.count);
        FG_PUSH(&extras->details, (fg_detail){id, FG_DETAIL_TYPE, .name = text});
    }
    FG_RELEASE(&name);
}
