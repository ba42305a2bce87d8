// Divides the program's code into routines: a function, a part of one, a PLT, or a stretch of code
// about which nothing is known.
#ifndef FG_TOOL_ROUTINES_H
#define FG_TOOL_ROUTINES_H

#include "tool/code/allocators.h"
#include "tool/code/objects.h"
#include "tool/hooks.h"
#include "track/flow.h"

typedef struct {
    fg_range range;
    fg_code code;             // at its start
    fg_mapped_object *object; // NULL for generated code
    const fg_allocator *allocator;
    bool is_cold;
    bool is_exit;             // the C library's exit
    bool is_gap;              // it has no symbol and no unwind entry, so it may be many functions
    bool is_entered_anywhere; // generated code whose entry is not at the start of its range
} fg_routine;

static inline bool fg_routine_holds(const fg_routine *routine, Addr address)
{
    return address >= routine->range.start && address < routine->range.end;
}

// What only a language's runtime can tell.
typedef struct {
    void (*find_generated)(Addr address, fg_routine *routine); // may narrow and name it
    unsigned (*stub_traits)(const fg_mapped_object *object, const char *symbol); // 0: it is none
} fg_routine_advice;

void fg_routines_take_advice(const fg_routine_advice *advice);

fg_routine fg_routines_find(Addr address);
fg_code fg_routines_code(Addr address);

// What every stub is.
fg_code fg_routines_stub(void);

// Whether it is an interpreter's loop, or a part of that.
bool fg_routines_is_interpreter(const fg_routine *routine);

// Whether any loaded object has a symbol for an allocator.
bool fg_routines_has_allocator(void);

extern const fg_hooks fg_routines_hooks;

#endif
