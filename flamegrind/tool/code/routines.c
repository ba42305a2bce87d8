#include "tool/code/routines.h"

#include "base/text.h"
#include "profile/aliases.h"
#include "tool/arch.h"
#include "tool/code/specs.h"
#include "tool/state.h"

typedef struct {
    fg_range range;
    const HChar *name, **aliases;
    Bool is_text;
} symbol;

enum { CODE_CACHE_SIZE = 1 << 12 };

// Each object finds its own through `routines`. Those of an unmapped object are not reused.
static FG_ARRAY(fg_routine) known;

static struct {
    Addr address;
    fg_code code;
} code_cache[CODE_CACHE_SIZE];

static const fg_routine_advice *advisor;

void fg_routines_take_advice(const fg_routine_advice *advice)
{
    advisor = advice;
}

static symbol symbol_at(const DebugInfo *info, Int index)
{
    symbol found;
    Addr start;
    UInt size;
    VG_(DebugInfo_syms_getidx)
    (info, index, &start, &size, &found.name, &found.aliases, &found.is_text, NULL, NULL);
    found.range = (fg_range){start, start + size};
    return found;
}

// Finds the symbol that holds `address`, or else narrows `gap` to the space between symbols.
// Valgrind keeps them sorted, and without overlaps.
static bool find_symbol(const DebugInfo *info, Addr address, symbol *found, fg_range *gap)
{
    Int low = 0, high = info ? VG_(DebugInfo_syms_howmany)(info) : 0;
    while (low < high) {
        Int middle = low + (high - low) / 2;
        *found = symbol_at(info, middle);
        if (address < found->range.start) {
            high = middle;
            gap->end = FG_MIN(gap->end, found->range.start);
        } else if (address >= found->range.end) {
            low = middle + 1;
            gap->start = FG_MAX(gap->start, found->range.end);
        } else {
            return true;
        }
    }
    return false;
}

static const char *alias_at(const symbol *found, size_t index)
{
    if (!index)
        return found->name;
    return found->aliases ? found->aliases[index - 1] : NULL;
}

static bool has_symbol_with(const DebugInfo *info, const char *part)
{
    for (Int i = 0; i < VG_(DebugInfo_syms_howmany)(info); i++) {
        symbol found = symbol_at(info, i);
        for (size_t alias = 0; alias_at(&found, alias); alias++)
            if (VG_(strstr)(alias_at(&found, alias), part))
                return true;
    }
    return false;
}

// `info` is that of the symbol's object, or NULL.
static const fg_allocator *find_allocator(const DebugInfo *info, const char *name)
{
    const fg_allocator *allocator = fg_allocators_find(name);
    const char *telltale = allocator && info ? fg_allocators_telltale(name) : NULL;
    return telltale && !has_symbol_with(info, telltale) ? fg_specs_find(name) : allocator;
}

static const fg_allocator *find_in_redis(const DebugInfo *info, const char *alias)
{
    const fg_allocator *allocator = info ? fg_allocators_find_in_redis(alias) : NULL;
    return allocator && has_symbol_with(info, FG_REDIS_SYMBOL) ? allocator : NULL;
}

// Sets `best` to the alias to show and `routine`'s allocator. Returns the alias's clone traits.
static unsigned choose_alias(const symbol *found, fg_chars *best, fg_routine *routine)
{
    static fg_chars plain;
    const DebugInfo *info = routine->object ? routine->object->info : NULL;
    unsigned best_traits = 0;
    for (size_t i = 0; alias_at(found, i); i++) {
        unsigned traits = fg_aliases_strip(&plain, alias_at(found, i));
        const fg_allocator *allocator = traits ? NULL : find_allocator(info, plain.items);
        if (!allocator)
            allocator = find_in_redis(info, alias_at(found, i));
        bool is_better;
        if (allocator)
            is_better =
                !routine->allocator || fg_allocators_is_better(allocator, routine->allocator);
        else
            is_better =
                !i || (!routine->allocator && fg_aliases_is_better(plain.items, best->items));
        if (!is_better)
            continue;
        best->count = 0;
        fg_chars_append(best, plain.items, plain.count);
        best_traits = traits;
        routine->allocator = allocator;
    }
    return best_traits;
}

fg_code fg_routines_stub(void)
{
    return (fg_code){fg_symbols_named(fg_state.tracker->symbols, "[stub]", FG_KIND_SYNTHETIC),
                     FG_CODE_STUB};
}

static fg_function_id add_function(const fg_mapped_object *object, Addr address, const char *name,
                                   const char *symbol, fg_function_kind kind)
{
    fg_symbols *symbols = fg_state.tracker->symbols;
    fg_function function = {.name = fg_symbols_frame_name(symbols, name, fg_length(name)),
                            .kind = kind,
                            .object = object->id,
                            .offset = address - object->elf.bias};
    if (!fg_text_equal(symbol, name))
        function.symbol = fg_strings_intern_text(&symbols->strings, symbol);
    return fg_symbols_function(symbols, function);
}

static fg_code unnamed_code(fg_mapped_object *object, Addr address)
{
    if (fg_arch_is_thunk(address))
        return fg_routines_stub();
    const fg_symbols *symbols = fg_state.tracker->symbols;
    char offset[FG_NUMBER_SIZE];
    VG_(sprintf)(offset, "+0x%lx", address - object->elf.bias);
    const char *path = fg_symbols_text(symbols, symbols->objects.items[object->id].path);
    fg_chars name = {0};
    fg_chars_append_text(&name, fg_text_base_name(path));
    fg_chars_append_text(&name, offset);
    fg_code code = {add_function(object, address, name.items, name.items, FG_KIND_UNNAMED),
                    FG_CODE_UNNAMED};
    FG_RELEASE(&name);
    return code;
}

static void name_routine(fg_routine *routine, const symbol *found)
{
    static fg_chars name;
    unsigned traits = choose_alias(found, &name, routine);
    bool may_be_thunk = VG_(strstr)(name.items, "thunk") || VG_(strstr)(name.items, "retpoline");
    if (may_be_thunk && fg_arch_is_thunk(routine->range.start)) {
        routine->code = fg_routines_stub();
        return;
    }
    unsigned stub_traits = advisor ? advisor->stub_traits(routine->object, name.items) : 0;
    if (stub_traits) {
        routine->code = (fg_code){fg_routines_stub().function, stub_traits};
        return;
    }
    routine->is_cold = traits & FG_CLONE_COLD;
    routine->is_exit = !traits && fg_text_equal(name.items, "exit");
    routine->code.function =
        add_function(routine->object, routine->range.start, fg_demangle(name.items), name.items,
                     routine->allocator ? FG_KIND_ALLOCATOR : FG_KIND_FUNCTION);
    routine->code.traits =
        (routine->is_cold ? 0 : FG_CODE_ENTRY) | (traits & FG_CLONE_PART ? FG_CODE_PART : 0);
}

static fg_routine generated_routine(Addr address)
{
    static fg_function_id jit;
    if (!jit)
        jit = fg_symbols_named(fg_state.tracker->symbols, "[jit]", FG_KIND_UNNAMED);
    const NSegment *segment = VG_(am_find_nsegment)(address);
    fg_range range = {address, address + 1};
    if (segment)
        range = (fg_range){segment->start, segment->end + 1};
    fg_routine routine = {.range = range, .code = {jit, FG_CODE_UNNAMED}};
    if (advisor)
        advisor->find_generated(address, &routine);
    return routine;
}

// Narrows `range` to the PLT section that holds `address`, or else to exclude them all.
static bool find_stubs(const fg_elf *elf, Addr address, fg_range *range)
{
    for (size_t i = 0; i < elf->stubs.count; i++) {
        fg_range stubs = elf->stubs.items[i];
        if (address < stubs.start) {
            range->end = FG_MIN(range->end, stubs.start);
        } else if (address >= stubs.end) {
            range->start = FG_MAX(range->start, stubs.end);
        } else {
            *range = stubs;
            return true;
        }
    }
    return false;
}

// For code that Valgrind has no symbol for: narrows the routine's range, and may find it a name.
static bool find_extra_symbol(fg_routine *routine, Addr address, symbol *found)
{
    bool has_bounds = fg_elf_find_function(&routine->object->elf, address, &routine->range);
    const char **names = fg_extra_symbols_find(&routine->object->extras, address, &routine->range);
    routine->is_gap = !has_bounds && !names;
    if (names)
        *found = (symbol){routine->range, names[0], names + 1, True};
    return names;
}

fg_routine fg_routines_find(Addr address)
{
    fg_mapped_object *object = fg_objects_find(address);
    if (!object)
        return generated_routine(address);

    fg_routine routine = {.range = object->elf.code, .object = object};
    symbol found;
    bool is_stub = find_stubs(&object->elf, address, &routine.range);
    bool is_named = !is_stub && find_symbol(object->info, address, &found, &routine.range);
    if (is_named)
        routine.range = found.range;
    else if (!is_stub)
        is_named = find_extra_symbol(&routine, address, &found);

    uint32_t index = fg_map_get(&object->routines, routine.range.start);
    if (index)
        return known.items[index - 1];
    if (is_named) {
        name_routine(&routine, &found);
    } else {
        routine.code = is_stub ? fg_routines_stub() : unnamed_code(object, routine.range.start);
        routine.code.traits |= is_stub || routine.is_gap ? 0 : FG_CODE_ENTRY;
    }
    FG_PUSH(&known, routine);
    fg_map_set(&object->routines, routine.range.start, (uint32_t)known.count);
    return routine;
}

fg_code fg_routines_code(Addr address)
{
    __auto_type slot = &code_cache[(address ^ address >> 12) % CODE_CACHE_SIZE];
    if (slot->address == address && address)
        return slot->code;
    fg_routine routine = fg_routines_find(address);
    if (routine.is_gap) {
        routine.code = unnamed_code(routine.object, address);
        routine.code.traits |= FG_CODE_GAP;
    } else if (address != routine.range.start && !routine.is_entered_anywhere) {
        routine.code.traits &= ~FG_CODE_ENTRY;
    }
    // Where there is no object now, there may be one later.
    slot->address = routine.object ? address : 0;
    return slot->code = routine.code;
}

bool fg_routines_is_interpreter(const fg_routine *routine)
{
    fg_function_id loop = routine->object ? routine->object->interpreter_loop : 0;
    return loop && fg_flow_are_namesakes(fg_state.tracker, loop, routine->code.function);
}

bool fg_routines_has_allocator(void)
{
    for (size_t i = 0; i < known.count; i++)
        if (known.items[i].allocator)
            return true;
    fg_chars name = {0};
    fg_routine routine = {0};
    for (const DebugInfo *info = NULL; !routine.allocator && (info = VG_(next_DebugInfo)(info));) {
        for (Int i = 0; !routine.allocator && i < VG_(DebugInfo_syms_howmany)(info); i++) {
            symbol found = symbol_at(info, i);
            if (found.is_text && fg_client_can_read(found.range.start, 1))
                choose_alias(&found, &name, &routine);
        }
    }
    FG_RELEASE(&name);
    return routine.allocator;
}

static void forget_code(void)
{
    fg_fill(code_cache, 0, sizeof code_cache);
}

const fg_hooks fg_routines_hooks = {.forget_code = forget_code};
