#include "symbolize/type_entries.h"

#include "symbolize/declarations.h"

#include <dwarf.h>
#include <string.h>

// It bounds what a damaged file can make go round in a circle.
enum { MOST_STEPS = 16 };

#define FOR_CHILDREN(child, parent)                                                                \
    for (int end_ = dwarf_child(parent, child); !end_; end_ = dwarf_siblingof(child, child))

static bool follow(Dwarf_Die *die, unsigned name, Dwarf_Die *target)
{
    Dwarf_Attribute attribute;
    return dwarf_formref_die(dwarf_attr_integrate(die, name, &attribute), target);
}

static uint64_t size_of(Dwarf_Die type)
{
    Dwarf_Word size;
    return dwarf_aggregate_size(&type, &size) ? 0 : size;
}

static int tag_of(Dwarf_Die type)
{
    return dwarf_peel_type(&type, &type) ? 0 : dwarf_tag(&type);
}

static bool is_class(Dwarf_Die type)
{
    int tag = tag_of(type);
    return tag == DW_TAG_structure_type || tag == DW_TAG_class_type || tag == DW_TAG_union_type;
}

// What a variable or parameter points to.
static bool find_pointee(Dwarf_Die *variable, Dwarf_Die *type)
{
    return follow(variable, DW_AT_type, type) && !dwarf_peel_type(type, type) &&
           dwarf_tag(type) == DW_TAG_pointer_type && follow(type, DW_AT_type, type);
}

static Dwarf_Die declaration_of(Dwarf_Die die)
{
    for (int i = 0; i < MOST_STEPS; i++)
        if (!follow(&die, DW_AT_abstract_origin, &die) && !follow(&die, DW_AT_specification, &die))
            break;
    return die;
}

static void search_scope(fg_allocating_line *line, fg_entries *pointees)
{
    fg_entries blocks = {0};
    FG_PUSH(&blocks, line->scope);
    while (blocks.count) {
        Dwarf_Die block = blocks.items[--blocks.count], child, type;
        FOR_CHILDREN(&child, &block)
        {
            int tag = dwarf_tag(&child);
            if (tag == DW_TAG_lexical_block)
                FG_PUSH(&blocks, child);
            else if (tag == DW_TAG_inlined_subroutine &&
                     fg_declarations_line(&child, DW_AT_call_line) == line->line)
                FG_PUSH(&line->calls, child);
            else if (tag == DW_TAG_variable &&
                     fg_declarations_line(&child, DW_AT_decl_line) == line->line &&
                     find_pointee(&child, &type))
                FG_PUSH(pointees, type);
        }
    }
    FG_RELEASE(&blocks);
}

// A constructor's `this` points to its class.
static bool find_constructed(Dwarf_Die *function, Dwarf_Die *type)
{
    Dwarf_Die parameter;
    FOR_CHILDREN(&parameter, function)
    {
        if (dwarf_tag(&parameter) != DW_TAG_formal_parameter)
            continue;
        if (!dwarf_hasattr_integrate(&parameter, DW_AT_artificial) ||
            !find_pointee(&parameter, type))
            return false;
        const char *name = dwarf_diename(function), *owner = dwarf_diename(type);
        size_t length = owner ? strcspn(owner, "<") : 0;
        return name && length && strcspn(name, "<") == length && !strncmp(name, owner, length);
    }
    return false;
}

static bool fits(const fg_allocating_line *line, uint64_t size, bool is_array)
{
    if (!size || line->bytes / size < line->blocks)
        return false;
    if (!is_array)
        return line->bytes == line->blocks * size;
    // new[] keeps the count before the elements that have a destructor.
    bool has_counts = (line->bytes - line->blocks * 8) % size == 0 ||
                      (line->bytes - line->blocks * 4) % size == 0;
    return line->bytes % size == 0 || (line->is_array_new && has_counts);
}

// In `unique_ptr<long>(new long)` the constructor is given the block, and does not run on it. The
// elements of an array are given nothing.
static bool may_take_block(const fg_allocating_line *line, Dwarf_Die *constructor, Dwarf_Die *class)
{
    Dwarf_Die parameter, type;
    FOR_CHILDREN(&parameter, constructor)
    {
        if (dwarf_tag(&parameter) != DW_TAG_formal_parameter ||
            dwarf_hasattr_integrate(&parameter, DW_AT_artificial))
            continue;
        if (line->is_array_new)
            return true;
        if (find_pointee(&parameter, &type) && !dwarf_peel_type(&type, &type) &&
            type.addr != class->addr && fits(line, size_of(type), false))
            return true;
    }
    return false;
}

static bool find_by_constructor(fg_allocating_line *line, Dwarf_Die *type)
{
    bool is_found = false;
    for (size_t i = 0; i < line->calls.count; i++) {
        Dwarf_Die function = declaration_of(line->calls.items[i]), class;
        if (!find_constructed(&function, &class) || !fits(line, size_of(class), line->is_array_new))
            continue;
        if (may_take_block(line, &function, &class)) {
            if (line->is_array_new)
                continue;
            return false;
        }
        if (is_found && class.addr != type->addr)
            return false;
        *type = class;
        is_found = true;
    }
    return is_found;
}

bool fg_type_entries_find(fg_allocating_line *line, Dwarf_Die *type, bool *is_array)
{
    fg_entries pointees = {0};
    search_scope(line, &pointees);
    *is_array = line->is_array_new;
    bool is_found = line->is_new && find_by_constructor(line, type);
    if (!is_found && pointees.count == 1 && !line->calls.count && !line->has_other_calls) {
        *type = pointees.items[0];
        // More than a structure's size from malloc may as well be a header and its data.
        *is_array |= !line->is_new && !is_class(*type) && !fits(line, size_of(*type), false);
        is_found = fits(line, size_of(*type), *is_array) && tag_of(*type) != DW_TAG_array_type;
    }
    FG_RELEASE(&pointees);
    return is_found;
}

bool fg_type_entries_parameter(Dwarf_Die *function, Dwarf_Die *type)
{
    Dwarf_Die declaration = declaration_of(*function), child;
    FOR_CHILDREN(&child, &declaration)
    {
        if (dwarf_tag(&child) == DW_TAG_template_type_parameter)
            return follow(&child, DW_AT_type, type);
    }
    return false;
}

void fg_type_entries_append_name(fg_scopes *index, Dwarf_Die type, fg_chars *out)
{
    unsigned stars = 0;
    bool is_there = true;
    for (int i = 0; is_there && !dwarf_diename(&type) && i < MOST_STEPS; i++) {
        stars += dwarf_tag(&type) == DW_TAG_pointer_type;
        if (is_class(type) && !dwarf_hasattr(&type, DW_AT_type))
            return;
        if (dwarf_tag(&type) == DW_TAG_subroutine_type || dwarf_tag(&type) == DW_TAG_array_type)
            return;
        is_there = follow(&type, DW_AT_type, &type);
    }
    if (!is_there)
        fg_chars_append_text(out, "void");
    else if (is_class(type) || dwarf_tag(&type) == DW_TAG_enumeration_type)
        fg_declarations_append_name(index, &type, out);
    else if (dwarf_diename(&type))
        fg_chars_append_text(out, dwarf_diename(&type));
    while (stars--)
        fg_chars_append_text(out, "*");
}

static bool number_of(Dwarf_Die *die, unsigned name, Dwarf_Word *number)
{
    Dwarf_Attribute attribute;
    return !dwarf_formudata(dwarf_attr(die, name, &attribute), number);
}

void fg_type_entries_add_fields(Dwarf_Die type, fg_context_id context, fg_symbols *symbols,
                                fg_details *details)
{
    Dwarf_Die member, member_type;
    if (dwarf_peel_type(&type, &type))
        return;
    FOR_CHILDREN(&member, &type)
    {
        bool is_base = dwarf_tag(&member) == DW_TAG_inheritance;
        if ((!is_base && dwarf_tag(&member) != DW_TAG_member) ||
            !follow(&member, DW_AT_type, &member_type))
            continue;
        Dwarf_Word offset, bits, size = size_of(member_type);
        if (number_of(&member, DW_AT_data_bit_offset, &offset) &&
            number_of(&member, DW_AT_bit_size, &bits)) {
            size = (offset % 8 + bits + 7) / 8;
            offset /= 8;
        } else if (!number_of(&member, DW_AT_data_member_location, &offset)) {
            continue;
        }
        const char *name = dwarf_diename(is_base ? &member_type : &member);
        if (name && size)
            FG_PUSH(details, (fg_detail){context, FG_DETAIL_FIELD,
                                         fg_symbols_frame_name(symbols, name, strlen(name)),
                                         .offset = offset, .size = size});
    }
}
