#include "tool/runtimes/peek.h"

#include "base/text.h"

Addr fg_peek_pages[FG_PEEK_PAGES];
static bool has_pages;

bool fg_peek_check(Addr address, SizeT size)
{
    if (address + size < address || !fg_client_can_read(address, FG_MAX(size, (SizeT)1)))
        return false;
    Addr page = address / VKI_PAGE_SIZE;
    fg_peek_pages[page % FG_PEEK_PAGES] = page + 1;
    has_pages = true;
    return true;
}

void fg_peek_forget(void)
{
    if (has_pages)
        fg_fill(fg_peek_pages, 0, sizeof fg_peek_pages);
    has_pages = false;
}

void fg_peek_text(Addr address, size_t most, fg_chars *out)
{
    size_t length = 0;
    while (length < most && fg_peek_byte(address + length))
        length++;
    fg_chars_append(out, length ? (const char *)address : "", length);
}

static bool is_symbol(const char *symbol, const char *name)
{
    while (*name && *symbol == *name)
        symbol++, name++;
    return !*name && (!*symbol || *symbol == '@');
}

Addr fg_peek_symbol(const fg_mapped_object *object, const char *name)
{
    Int count = object->info ? VG_(DebugInfo_syms_howmany)(object->info) : 0;
    for (Int i = 0; i < count; i++) {
        Addr address;
        const HChar *first, **others;
        VG_(DebugInfo_syms_getidx)
        (object->info, i, &address, NULL, &first, &others, NULL, NULL, NULL);
        if (is_symbol(first, name))
            return address;
        for (; others && *others; others++)
            if (is_symbol(*others, name))
                return address;
    }
    return 0;
}

const char *fg_peek_variable(const char *name)
{
    const char *value = VG_(getenv)(name);
    return value ? value : "";
}
