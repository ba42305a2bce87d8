#include "tool/runtimes/loops.h"

#include "base/text.h"
#include "tool/arch.h"
#include "tool/state.h"

enum { SMALLEST_LOOP = 5000 }; // in bytes; Lua's takes 15,000, and Ruby's more

static Addr confirmed;

bool fg_loops_may_be(const fg_routine *routine, const char *name)
{
    if (!routine->object || routine->is_cold || routine->is_gap ||
        !fg_text_equal(FG_PLATFORM, "amd64-linux"))
        return false;
    if (routine->object->interpreter_loop)
        return fg_routines_is_interpreter(routine);
    if (routine->code.traits & FG_CODE_UNNAMED)
        return routine->range.end - routine->range.start >= SMALLEST_LOOP;
    const char *own = fg_symbols_name(fg_state.tracker->symbols, routine->code.function);
    return fg_text_starts_with(own, name) && (!own[fg_length(name)] || own[fg_length(name)] == '(');
}

bool fg_loops_confirm(Addr start)
{
    if (start == confirmed)
        return true;
    fg_routine routine = fg_routines_find(start);
    if (!routine.object->interpreter_loop)
        routine.object->interpreter_loop = routine.code.function;
    if (fg_routines_is_interpreter(&routine))
        confirmed = start;
    return start == confirmed;
}

void fg_loops_forget(void)
{
    confirmed = 0;
}
