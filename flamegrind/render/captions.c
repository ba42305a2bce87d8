#include "render/captions.h"

#include <string.h>

#include "base/sort.h"

static void add_frame(fg_captions *frames, const fg_symbols *symbols, fg_function_id function,
                      fg_category category)
{
    const char *name = function ? fg_symbols_name(symbols, function) : "all";
    if (symbols->functions.items[function].kind == FG_KIND_SCRIPT && category == FG_CATEGORY_USER)
        category = FG_CATEGORY_SCRIPT;
    fg_caption frame = {.function = function,
                        .category = category,
                        .is_inlined = symbols->functions.items[function].kind == FG_KIND_INLINED};
    bool is_verbatim = fg_function_is_verbatim(&symbols->functions.items[function]);
    fg_chars text = {0};
    for (fg_name_form form = FG_NAME_FULL; form < FG_NAME_FORMS; form++) {
        text.count = 0;
        fg_names_append(&text, name, is_verbatim ? FG_NAME_FULL : form);
        frame.forms[form] = fg_strings_intern(&frames->names, text.items, text.count);
    }
    FG_RELEASE(&text);
    FG_PUSH(&frames->rows, frame);
}

// Return types are left out first, because boxes rarely show them.
static int by_name(const void *data, uint32_t a, uint32_t b)
{
    const fg_captions *frames = data;
    int order = strcmp(fg_captions_name(frames, a, FG_NAME_NO_SIGNATURE),
                       fg_captions_name(frames, b, FG_NAME_NO_SIGNATURE));
    if (!order)
        order = strcmp(fg_captions_name(frames, a, FG_NAME_FULL),
                       fg_captions_name(frames, b, FG_NAME_FULL));
    return order ? order
                 : FG_ORDER(frames->rows.items[a].is_inlined, frames->rows.items[b].is_inlined);
}

// Only such a frame's category depends on the other functions, of which there may be millions.
static bool has_bare_inlined(const fg_symbols *symbols, const bool *is_used)
{
    for (size_t id = 1; id < symbols->functions.count; id++) {
        const fg_function *function = &symbols->functions.items[id];
        if (is_used[id] && function->kind == FG_KIND_INLINED && !function->file)
            return true;
    }
    return false;
}

fg_captions fg_captions_create(const fg_symbols *symbols, const bool *is_used)
{
    fg_captions frames = {0};
    frames.row_of = fg_host_allocate(symbols->functions.count * sizeof *frames.row_of);
    fg_category *categories =
        has_bare_inlined(symbols, is_used) ? fg_category_of_all(symbols) : NULL;
    for (fg_function_id id = 0; id < symbols->functions.count; id++)
        if (!id || is_used[id])
            add_frame(&frames, symbols, id,
                      categories ? categories[id] : fg_category_of(symbols, id));
    fg_host_release(categories);

    size_t count = frames.rows.count;
    uint32_t *order = fg_host_allocate(count * sizeof *order);
    fg_caption *sorted = fg_host_allocate(frames.rows.capacity * sizeof *sorted);
    for (uint32_t row = 0; row < count; row++)
        order[row] = row;
    fg_sort_ids(order + 1, count - 1, by_name, &frames);
    for (uint32_t row = 0; row < count; row++) {
        sorted[row] = frames.rows.items[order[row]];
        frames.row_of[sorted[row].function] = row;
    }
    fg_host_release(frames.rows.items);
    fg_host_release(order);
    frames.rows.items = sorted;
    return frames;
}

void fg_captions_release(fg_captions *frames)
{
    FG_RELEASE(&frames->rows);
    fg_host_release(frames->row_of);
    fg_strings_release(&frames->names);
}
