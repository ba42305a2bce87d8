#include "tool/code/extra_symbols.h"

#include "base/sort.h"

void fg_extra_symbols_add(fg_extra_symbols *extras, Addr address, SizeT size, const char *name)
{
    fg_string_id text = fg_strings_intern_text(&extras->names, name);
    FG_PUSH(&extras->rows, (fg_extra_symbol){address, size, text});
}

static int by_address(const void *data, uint32_t a, uint32_t b)
{
    const fg_extra_symbol *rows = data;
    int order = FG_ORDER(rows[a].address, rows[b].address);
    return order ? order : FG_ORDER(rows[a].size, rows[b].size);
}

static const fg_extra_symbol *extra_at(const fg_extra_symbols *extras, size_t position)
{
    return &extras->rows.items[extras->order.items[position]];
}

// How many extras are at or below `address`.
static size_t count_up_to(fg_extra_symbols *extras, Addr address)
{
    if (extras->order.count < extras->rows.count) {
        for (size_t id = extras->order.count; id < extras->rows.count; id++)
            FG_PUSH(&extras->order, (uint32_t)id);
        fg_sort_ids(extras->order.items, extras->order.count, by_address, extras->rows.items);
    }
    size_t low = 0, high = extras->order.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (extra_at(extras, middle)->address <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const char **fg_extra_symbols_find(fg_extra_symbols *extras, Addr address, fg_range *range)
{
    static FG_ARRAY(const char *) names;
    size_t count = count_up_to(extras, address);
    if (count < extras->order.count)
        range->end = FG_MIN(range->end, extra_at(extras, count)->address);
    const fg_extra_symbol *extra = count ? extra_at(extras, count - 1) : NULL;
    if (!extra || extra->address < range->start)
        return NULL;
    Addr end = extra->size ? FG_MIN(range->end, extra->address + extra->size) : range->end;
    if (address >= end) {
        range->start = end;
        return NULL;
    }
    *range = (fg_range){extra->address, end};
    names.count = 0;
    for (; count && extra_at(extras, count - 1)->address == extra->address; count--)
        FG_PUSH(&names, fg_strings_get(&extras->names, extra_at(extras, count - 1)->name).text);
    FG_PUSH(&names, NULL);
    return names.items;
}

void fg_extra_symbols_release(fg_extra_symbols *extras)
{
    FG_RELEASE(&extras->rows);
    FG_RELEASE(&extras->order);
    fg_strings_release(&extras->names);
}
