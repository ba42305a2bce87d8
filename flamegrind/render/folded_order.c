// Sorting whole lines puts a function's own cost left of its callees, since a space sorts before a
// semicolon. It can also put another name between the two, and the function then has two boxes:
//
//     step 100              step's own part
//     step.cold 200
//     step;load 300         step's callees' part
//
// So it is not the lines that are sorted here but, under each parent, these parts of its children.
#include "render/folded_order.h"

#include <inttypes.h>
#include <string.h>

#include "base/hosted/messages.h"
#include "base/sort.h"

typedef struct {
    uint32_t stack; // a box of the layout as it came
    bool is_own;
    size_t key; // where in `keys` its lines' text is, from its own frame on
    fg_amounts amounts;
} part;

typedef struct {
    const fg_box *stacks;
    const char *blank_name;
    FG_ARRAY(part) parts;
    fg_chars keys;
} sorter;

static void add_part(sorter *state, const fg_symbols *symbols, part added)
{
    if (!added.amounts.before && !added.amounts.after)
        return;
    added.key = state->keys.count;
    fg_boxes_spell(symbols, state->stacks[added.stack].function, &state->keys);
    if (state->blank_name && !strcmp(state->keys.items + added.key, state->blank_name)) {
        state->keys.count = added.key;
        fg_chars_append_text(&state->keys, " ");
    }
    if (added.is_own)
        fg_chars_format(&state->keys, " %" PRIu64, added.amounts.width);
    else
        fg_chars_append_text(&state->keys, ";");
    FG_PUSH(&state->keys, '\0');
    FG_PUSH(&state->parts, added);
}

// A parent comes before its children in `stacks`, so its parts come before theirs.
static int by_parent_and_key(const void *data, uint32_t a, uint32_t b)
{
    const sorter *state = data;
    const part *first = &state->parts.items[a], *second = &state->parts.items[b];
    int order = FG_ORDER(state->stacks[first->stack].parent, state->stacks[second->stack].parent);
    return order ? order : strcmp(state->keys.items + first->key, state->keys.items + second->key);
}

static void add_if_drawn(fg_layout *layout, fg_box box)
{
    if (fg_boxes_is_drawn(layout, &box))
        FG_PUSH(&layout->boxes, box);
    else
        layout->has_omitted |= box.total.before || box.total.after;
}

static void place_parts(const sorter *state, const uint32_t *order, size_t stack_count,
                        fg_layout *layout)
{
    uint64_t *next_left = fg_host_allocate(stack_count * sizeof *next_left); // for its children
    for (size_t i = 0; i < state->parts.count; i++) {
        part first = state->parts.items[order[i]];
        fg_box box = state->stacks[first.stack];
        if (i + 1 < state->parts.count && state->parts.items[order[i + 1]].stack == first.stack) {
            i++;
        } else {
            box.undivided = first.amounts.width < box.total.width ? box.total.width : 0;
            box.total = first.amounts;
            box.self = first.is_own ? box.self : (fg_amounts){0};
        }
        box.left = next_left[box.parent];
        next_left[box.parent] += box.total.width;
        next_left[first.stack] = box.left + box.self.width;
        add_if_drawn(layout, box);
    }
    fg_host_release(next_left);
}

void fg_folded_order_sort(fg_layout *layout, const fg_symbols *symbols, const char *blank_name)
{
    fg_layout unplaced = *layout;
    sorter state = {.stacks = unplaced.boxes.items, .blank_name = blank_name};
    for (uint32_t id = 1; id < unplaced.boxes.count; id++) {
        fg_amounts own = state.stacks[id].self, rest = state.stacks[id].total;
        own.sides = rest.sides;
        rest.before -= own.before;
        rest.after -= own.after;
        rest.width -= own.width;
        add_part(&state, symbols, (part){.stack = id, .is_own = true, .amounts = own});
        add_part(&state, symbols, (part){.stack = id, .amounts = rest});
    }
    uint32_t *order = fg_host_allocate(state.parts.count * sizeof *order);
    for (uint32_t i = 0; i < state.parts.count; i++)
        order[i] = i;
    fg_sort_ids(order, state.parts.count, by_parent_and_key, &state);
    layout->boxes = (fg_box_list){0};
    FG_PUSH(&layout->boxes, state.stacks[0]);
    place_parts(&state, order, unplaced.boxes.count, layout);
    fg_host_release(order);
    FG_RELEASE(&unplaced.boxes);
    FG_RELEASE(&state.parts);
    FG_RELEASE(&state.keys);
}

// Ends the open boxes but for the first `kept`.
static void close_boxes(fg_layout *layout, fg_box_list *open, size_t kept, uint64_t right)
{
    while (open->count > kept) {
        fg_box box = open->items[--open->count];
        box.total.after = box.total.width = right - box.left;
        add_if_drawn(layout, box);
    }
}

void fg_folded_order_chart(fg_layout *layout, const fg_profile *profile, bool is_reversed)
{
    const fg_context *contexts = profile->tree.contexts.items;
    fg_box_list open = {0}; // those of the last line, from the root
    fg_ids frames = {0};    // of this line, from the leaf
    uint64_t right = 0;
    for (size_t i = 0; i < profile->holdings.count; i++) {
        frames.count = 0;
        for (fg_context_id id = profile->holdings.items[i].context; id; id = contexts[id].parent)
            FG_PUSH(&frames, contexts[id].function);
        for (uint32_t depth = 0; depth < frames.count; depth++) {
            fg_function_id function = frames.items[is_reversed ? depth : frames.count - 1 - depth];
            if (depth < open.count && open.items[depth].function == function)
                continue;
            close_boxes(layout, &open, depth, right);
            FG_PUSH(&open, (fg_box){.depth = depth + 1, .function = function, .left = right});
        }
        close_boxes(layout, &open, frames.count, right);
        right += profile->holdings.items[i].bytes;
    }
    close_boxes(layout, &open, 0, right);
    FG_RELEASE(&open);
    FG_RELEASE(&frames);
}
