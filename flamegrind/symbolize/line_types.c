#include "symbolize/line_types.h"

#include "symbolize/declarations.h"
#include "symbolize/type_entries.h"

#include <dwarf.h>
#include <string.h>

enum {
    MOST_BYTES_TO_RESULT = 32, // from the call to where its result is in the variable
    MOST_BYTES_ON_A_LINE = 4096
};

fg_line_position fg_line_types_position(fg_scopes *index, uint64_t address)
{
    Dwarf_Die unit;
    Dwarf_Line *row = fg_scopes_find_line(index, address, &unit);
    int line = 0, column = 0;
    if (!row || dwarf_lineno(row, &line) || dwarf_linecol(row, &column))
        return (fg_line_position){0};
    return (fg_line_position){(uint32_t)line, (uint32_t)column};
}

static void search_scope(fg_allocating_line *line, uint32_t number, fg_entries *pointers)
{
    fg_entries blocks = {0};
    FG_PUSH(&blocks, line->scope);
    while (blocks.count) {
        Dwarf_Die block = blocks.items[--blocks.count], child, type;
        FG_FOR_CHILDREN(&child, &block)
        {
            int tag = dwarf_tag(&child);
            if (tag == DW_TAG_lexical_block)
                FG_PUSH(&blocks, child);
            else if (tag == DW_TAG_inlined_subroutine &&
                     fg_declarations_line(&child, DW_AT_call_line) == number)
                FG_PUSH(&line->calls,
                        (fg_line_call){child, fg_declarations_line(&child, DW_AT_call_column)});
            else if (tag == DW_TAG_variable &&
                     fg_declarations_line(&child, DW_AT_decl_line) == number &&
                     fg_type_entries_pointee(&child, &type))
                FG_PUSH(pointers, child);
        }
    }
    FG_RELEASE(&blocks);
}

static bool fits(const fg_allocating_line *line, Dwarf_Die type, bool is_array)
{
    uint64_t size = fg_type_entries_size(type);
    if (!size || line->bytes / size < line->blocks)
        return false;
    if (!is_array)
        return line->bytes == line->blocks * size;
    // new[] keeps the count before the elements that have a destructor.
    bool has_counts = (line->bytes - line->blocks * 8) % size == 0 ||
                      (line->bytes - line->blocks * 4) % size == 0;
    return line->bytes % size == 0 || (line->is_array_new && has_counts);
}

// A constructor's `this` points to its class.
static bool find_constructed(Dwarf_Die *function, Dwarf_Die *type)
{
    Dwarf_Die parameter;
    FG_FOR_CHILDREN(&parameter, function)
    {
        if (dwarf_tag(&parameter) != DW_TAG_formal_parameter)
            continue;
        if (!dwarf_hasattr_integrate(&parameter, DW_AT_artificial) ||
            !fg_type_entries_pointee(&parameter, type))
            return false;
        const char *name = dwarf_diename(function), *owner = dwarf_diename(type);
        size_t length = owner ? strcspn(owner, "<") : 0;
        return name && length && strcspn(name, "<") == length && !strncmp(name, owner, length);
    }
    return false;
}

// All of a macro has one column. If it holds `unique_ptr<long>(new long)`, that constructor is
// given the block and does not run on it. The elements of an array are given nothing.
static bool may_take_block(const fg_allocating_line *line, Dwarf_Die *constructor, Dwarf_Die *class)
{
    Dwarf_Die parameter, type;
    FG_FOR_CHILDREN(&parameter, constructor)
    {
        if (dwarf_tag(&parameter) != DW_TAG_formal_parameter ||
            dwarf_hasattr_integrate(&parameter, DW_AT_artificial))
            continue;
        if (line->is_array_new || fg_type_entries_is_void_pointer(&parameter))
            return true;
        if (fg_type_entries_pointee(&parameter, &type) && !dwarf_peel_type(&type, &type) &&
            type.addr != class->addr && fits(line, type, false))
            return true;
    }
    return false;
}

static bool is_from_clang(Dwarf_Die scope)
{
    Dwarf_Die unit;
    Dwarf_Attribute attribute;
    const char *producer = dwarf_diecu(&scope, &unit, NULL, NULL)
                               ? dwarf_formstring(dwarf_attr(&unit, DW_AT_producer, &attribute))
                               : NULL;
    return producer && strstr(producer, "clang");
}

// gcc gives the constructor the column of the whole expression. clang gives it that of the type.
static bool belongs_to_new(const fg_allocating_line *line, uint32_t own, uint32_t column)
{
    if (column == own)
        return true;
    if (!is_from_clang(line->scope) || line->is_array_new)
        return false;
    if (!line->is_nothrow)
        return column == own + strlen("new ");
    return column == own + strlen("new(std::nothrow) ") ||
           column == own + strlen("new (std::nothrow) ");
}

static bool find_by_constructor(fg_allocating_line *line, uint32_t column, Dwarf_Die *type)
{
    bool is_found = false;
    for (size_t i = 0; i < line->calls.count; i++) {
        fg_line_call call = line->calls.items[i];
        if (!call.function.addr || !belongs_to_new(line, column, call.column))
            continue;
        Dwarf_Die function = fg_declarations_first(call.function), class;
        if (!find_constructed(&function, &class) || !fits(line, class, line->is_array_new))
            continue;
        if (call.column == column && may_take_block(line, &function, &class))
            return false;
        if (is_found && class.addr != type->addr)
            return false;
        *type = class;
        is_found = true;
    }
    return is_found;
}

// For optimised code, which says where a variable is from one address to the next.
static bool begins_at_result(const fg_allocating_line *line, fg_line_position call,
                             Dwarf_Attribute *locations)
{
    Dwarf_Addr base, start, end;
    Dwarf_Op *steps;
    size_t count;
    uint64_t first = UINT64_MAX;
    bool is_plain = false;
    for (ptrdiff_t at = 0;
         (at = dwarf_getlocations(locations, at, &base, &start, &end, &steps, &count)) > 0;) {
        if (start <= line->address && line->address < end)
            return false;
        if (start > line->address && start < first) {
            first = start;
            is_plain = count == 1;
        }
    }
    if (!is_plain || first - line->address > MOST_BYTES_TO_RESULT)
        return false;
    fg_line_position last = fg_line_types_position(line->index, first - 1);
    return last.line != call.line || last.column <= call.column;
}

// For unoptimised code, where each step has its column. Only the arguments, which lie to the right,
// may come before the call, and only the store after it. gcc, which knows the variable's column,
// gives the store none of its own.
static bool is_stored_at_once(const fg_allocating_line *line, fg_line_position call,
                              Dwarf_Die *variable)
{
    fg_line_position at = call;
    for (uint64_t back = 0; at.line == call.line && back < MOST_BYTES_ON_A_LINE;) {
        if (at.column < call.column)
            return false;
        at = fg_line_types_position(line->index, line->address - ++back);
    }
    uint32_t store = 0;
    at = call;
    for (uint64_t on = 0; (!at.line || at.line == call.line) && on < MOST_BYTES_ON_A_LINE;) {
        if (at.line && at.column != call.column && at.column != store) {
            if (store || at.column > call.column)
                return false;
            store = at.column;
        }
        at = fg_line_types_position(line->index, line->address + ++on);
    }
    uint32_t declared = fg_declarations_line(variable, DW_AT_decl_column);
    return declared ? declared < call.column && !store : store != 0;
}

static bool receives_result(const fg_allocating_line *line, fg_line_position call,
                            Dwarf_Die *variable, bool is_alone)
{
    Dwarf_Attribute locations;
    Dwarf_Op *steps;
    size_t count;
    if (!dwarf_attr(variable, DW_AT_location, &locations))
        return false;
    bool is_fixed = !dwarf_getlocation(&locations, &steps, &count);
    return is_fixed ? is_alone && is_stored_at_once(line, call, variable)
                    : begins_at_result(line, call, &locations);
}

static bool find_by_pointer(const fg_allocating_line *line, fg_line_position call,
                            const fg_entries *pointers, Dwarf_Die *type)
{
    // A call that does not lie among the arguments may stand between the block and the pointer.
    for (size_t i = 0; i < line->calls.count; i++)
        if (line->is_new || line->calls.items[i].column <= call.column)
            return false;
    size_t receivers = 0;
    for (size_t i = 0; i < pointers->count; i++)
        if (receives_result(line, call, &pointers->items[i], pointers->count == 1))
            receivers += fg_type_entries_pointee(&pointers->items[i], type);
    return receivers == 1;
}

bool fg_line_types_find(fg_allocating_line *line, Dwarf_Die *type, bool *is_array)
{
    fg_line_position call = fg_line_types_position(line->index, line->address);
    if (!call.line || !call.column)
        return false;
    fg_entries pointers = {0};
    search_scope(line, call.line, &pointers);
    *is_array = line->is_array_new;
    bool is_found = line->is_new && find_by_constructor(line, call.column, type);
    if (!is_found && find_by_pointer(line, call, &pointers, type)) {
        // More than a structure's size from malloc may as well be a header and its data.
        *is_array |= !line->is_new && !fg_type_entries_is_class(*type) && !fits(line, *type, false);
        is_found = fits(line, *type, *is_array) && fg_type_entries_tag(*type) != DW_TAG_array_type;
    }
    FG_RELEASE(&pointers);
    return is_found;
}
