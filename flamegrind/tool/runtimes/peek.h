// Checked reads of the program's memory, symbols and environment.
#ifndef FG_TOOL_RUNTIMES_PEEK_H
#define FG_TOOL_RUNTIMES_PEEK_H

#include "tool/code/objects.h"

enum { FG_PEEK_PAGES = 256 };

// The pages that have proved readable since generated code was last left, which every system call
// does. Each row is a page's number plus 1.
extern Addr fg_peek_pages[FG_PEEK_PAGES];

bool fg_peek_check(Addr address, SizeT size);
void fg_peek_forget(void);

static inline bool fg_peek_can(Addr address, SizeT size)
{
    Addr page = address / VKI_PAGE_SIZE;
    return address && ((fg_peek_pages[page % FG_PEEK_PAGES] == page + 1 &&
                        size <= VKI_PAGE_SIZE - address % VKI_PAGE_SIZE) ||
                       fg_peek_check(address, size));
}

// Each gives 0 for memory that cannot be read.
static inline Addr fg_peek_word(Addr address)
{
    return address && fg_peek_can(address, sizeof(Addr)) ? *(const Addr *)address : 0;
}

static inline uint32_t fg_peek_u32(Addr address)
{
    return address && fg_peek_can(address, sizeof(uint32_t)) ? *(const uint32_t *)address : 0;
}

static inline uint8_t fg_peek_byte(Addr address)
{
    return address && fg_peek_can(address, 1) ? *(const uint8_t *)address : 0;
}

// Whether a word is known to be readable, and has that value.
static inline bool fg_peek_is(Addr address, Addr value)
{
    Addr page = address / VKI_PAGE_SIZE;
    return fg_peek_pages[page % FG_PEEK_PAGES] == page + 1 && !(address % sizeof(Addr)) &&
           *(const Addr *)address == value;
}

// Appends the text at an address, up to a NUL, `most` bytes, or memory that cannot be read.
void fg_peek_text(Addr address, size_t most, fg_chars *out);

// The address of a function or variable, or 0.
Addr fg_peek_symbol(const fg_mapped_object *object, const char *name);

// A variable of the environment that the program started with, or "".
const char *fg_peek_variable(const char *name);

#endif
