#include "symbolize/frames.h"

#include "symbolize/declarations.h"
#include "symbolize/demangle.h"

#include <dwarf.h>

void fg_frames_release(fg_frames *frames)
{
    fg_map_release(&frames->functions);
    fg_map_release(&frames->called);
    fg_map_release(&frames->files);
}

static fg_location locate(fg_frames *frames, Dwarf_Die *unit, const char *path, uint32_t line)
{
    if (!path || !line)
        return (fg_location){0};
    fg_file_id file = fg_map_get(&frames->files, (uintptr_t)path);
    if (!file) {
        fg_chars whole = {0};
        fg_declarations_append_path(unit, path, &whole);
        fg_string_id text = fg_strings_intern(&frames->symbols->strings, whole.items, whole.count);
        file = fg_symbols_file(frames->symbols, (fg_file){.path = text});
        FG_RELEASE(&whole);
        if (!file)
            return (fg_location){0};
        fg_map_set(&frames->files, (uintptr_t)path, file);
    }
    return (fg_location){file, line};
}

static fg_location locate_scope(fg_frames *frames, fg_scope_id scope, unsigned file, unsigned line)
{
    Dwarf_Die die = frames->info->index.scopes.items[scope].die, unit;
    const char *path = fg_declarations_file(&die, file, &unit);
    return locate(frames, &unit, path, fg_declarations_line(&die, line));
}

static fg_function describe(fg_frames *frames, Dwarf_Die *die)
{
    fg_symbols *symbols = frames->symbols;
    fg_function function = {.kind = FG_KIND_INLINED, .object = frames->object};
    const char *symbol = fg_declarations_symbol(die);
    fg_chars name = {0}, called = {0};
    bool is_mangled = symbol && fg_demangle_append(&called, symbol, true);
    if (is_mangled && !frames->demangles)
        fg_chars_append_text(&name, symbol);
    else
        fg_declarations_append_name(&frames->info->index, die, &name);
    function.name = fg_symbols_frame_name(symbols, name.items, name.count);
    if (is_mangled && frames->demangles) {
        function.symbol = fg_strings_intern_text(&symbols->strings, symbol);
        function.called_name = fg_symbols_frame_name(symbols, called.items, called.count);
    }
    fg_string_id known = fg_map_get(&frames->called, (uintptr_t)fg_declarations_origin(die));
    if (!is_mangled && known != function.name)
        function.called_name = known;
    FG_RELEASE(&name);
    FG_RELEASE(&called);
    return function;
}

// The line, in an inlined function, of the first code that a call of it has.
static fg_location find_first_line(fg_frames *frames, fg_scope_id scope, Dwarf_Die *die)
{
    Dwarf_Addr base, start, end;
    if (dwarf_ranges(die, 0, &base, &start, &end) <= 0)
        return (fg_location){0};
    fg_scope_id inner = fg_scopes_find(&frames->info->index, start, &end);
    if (inner == scope)
        return fg_frames_line(frames, start);
    const fg_scope *scopes = frames->info->index.scopes.items;
    while (inner && scopes[inner].outer != scope)
        inner = scopes[inner].outer;
    return inner ? fg_frames_call_line(frames, inner) : (fg_location){0};
}

// What the compiler wrote itself, such as a lambda's operator, may have only its class's line. Go,
// and debug info that was cut down to line tables, have no declarations.
static fg_location find_declaration(fg_frames *frames, fg_scope_id scope, Dwarf_Die die)
{
    fg_location found = locate_scope(frames, scope, DW_AT_decl_file, DW_AT_decl_line);
    Dwarf_Die container = die, unit;
    if (!found.file && fg_declarations_go_outward(&frames->info->index, &container))
        found = locate(frames, &unit, fg_declarations_file(&container, DW_AT_decl_file, &unit),
                       fg_declarations_line(&container, DW_AT_decl_line));
    return found.file ? found : find_first_line(frames, scope, &die);
}

fg_function_id fg_frames_inlined(fg_frames *frames, fg_scope_id scope)
{
    Dwarf_Die die = frames->info->index.scopes.items[scope].die;
    uint64_t origin = (uintptr_t)fg_declarations_origin(&die);
    fg_function_id id = fg_map_get(&frames->functions, origin);
    if (id)
        return id;
    fg_function function = describe(frames, &die);
    fg_location declared = find_declaration(frames, scope, die);
    function.file = declared.file;
    function.line = declared.line;
    id = fg_symbols_function(frames->symbols, function);
    fg_map_set(&frames->functions, origin, id);
    return id;
}

fg_location fg_frames_call_line(fg_frames *frames, fg_scope_id scope)
{
    return locate_scope(frames, scope, DW_AT_call_file, DW_AT_call_line);
}

fg_location fg_frames_line(fg_frames *frames, uint64_t offset)
{
    Dwarf_Die unit;
    Dwarf_Line *row = fg_scopes_find_line(&frames->info->index, offset, &unit);
    int line = 0;
    if (!row || dwarf_lineno(row, &line))
        return (fg_location){0};
    return locate(frames, &unit, dwarf_linesrc(row, NULL, NULL), (uint32_t)line);
}

// The scope just inside the function's own, or that one if nothing is inlined.
static fg_scope_id outermost_call(fg_frames *frames, uint64_t offset)
{
    uint64_t end = UINT64_MAX;
    fg_scope_id scope = fg_scopes_find(&frames->info->index, offset, &end);
    const fg_scope *scopes = frames->info->index.scopes.items;
    while (scopes[scopes[scope].outer].outer)
        scope = scopes[scope].outer;
    return scope;
}

fg_location fg_frames_outermost_line(fg_frames *frames, uint64_t offset)
{
    fg_scope_id scope = outermost_call(frames, offset);
    return frames->info->index.scopes.items[scope].outer ? fg_frames_call_line(frames, scope)
                                                         : fg_frames_line(frames, offset);
}

// The scope of the function that holds an instruction, or 0.
static fg_scope_id function_at(fg_frames *frames, uint64_t offset)
{
    fg_scope_id scope = outermost_call(frames, offset);
    fg_scope_id outer = frames->info->index.scopes.items[scope].outer;
    return outer ? outer : scope;
}

fg_location fg_frames_declaration(fg_frames *frames, uint64_t offset)
{
    fg_scope_id scope = function_at(frames, offset);
    return scope ? locate_scope(frames, scope, DW_AT_decl_file, DW_AT_decl_line) : (fg_location){0};
}

void fg_frames_note_called(fg_frames *frames, uint64_t offset, fg_string_id name)
{
    fg_scope_id scope = function_at(frames, offset);
    if (scope && name)
        fg_map_set(&frames->called,
                   (uintptr_t)fg_declarations_origin(&frames->info->index.scopes.items[scope].die),
                   name);
}
