#include "symbolize/type_entries.h"

#include "symbolize/declarations.h"

#include <dwarf.h>
#include <string.h>

// It bounds what a damaged file can make go round in a circle.
enum { MOST_STEPS = 16 };

static bool follow(Dwarf_Die *die, unsigned name, Dwarf_Die *target)
{
    Dwarf_Attribute attribute;
    return dwarf_formref_die(dwarf_attr_integrate(die, name, &attribute), target);
}

uint64_t fg_type_entries_size(Dwarf_Die type)
{
    Dwarf_Word size;
    return dwarf_aggregate_size(&type, &size) ? 0 : size;
}

int fg_type_entries_tag(Dwarf_Die type)
{
    return dwarf_peel_type(&type, &type) ? 0 : dwarf_tag(&type);
}

bool fg_type_entries_is_class(Dwarf_Die type)
{
    int tag = fg_type_entries_tag(type);
    return tag == DW_TAG_structure_type || tag == DW_TAG_class_type || tag == DW_TAG_union_type;
}

static bool find_pointer(Dwarf_Die *variable, Dwarf_Die *type)
{
    return follow(variable, DW_AT_type, type) && !dwarf_peel_type(type, type) &&
           dwarf_tag(type) == DW_TAG_pointer_type;
}

bool fg_type_entries_pointee(Dwarf_Die *variable, Dwarf_Die *type)
{
    return find_pointer(variable, type) && follow(type, DW_AT_type, type);
}

bool fg_type_entries_is_void_pointer(Dwarf_Die *variable)
{
    Dwarf_Die type;
    return find_pointer(variable, &type) &&
           (!follow(&type, DW_AT_type, &type) || !fg_type_entries_tag(type));
}

bool fg_type_entries_parameter(Dwarf_Die *function, Dwarf_Die *type)
{
    Dwarf_Die declaration = fg_declarations_first(*function), child;
    FG_FOR_CHILDREN(&child, &declaration)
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
        if (fg_type_entries_is_class(type) && !dwarf_hasattr(&type, DW_AT_type))
            return;
        if (dwarf_tag(&type) == DW_TAG_subroutine_type || dwarf_tag(&type) == DW_TAG_array_type)
            return;
        is_there = follow(&type, DW_AT_type, &type);
    }
    if (!is_there)
        fg_chars_append_text(out, "void");
    else if (fg_type_entries_is_class(type) || dwarf_tag(&type) == DW_TAG_enumeration_type)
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
    FG_FOR_CHILDREN(&member, &type)
    {
        bool is_base = dwarf_tag(&member) == DW_TAG_inheritance;
        if ((!is_base && dwarf_tag(&member) != DW_TAG_member) ||
            !follow(&member, DW_AT_type, &member_type))
            continue;
        Dwarf_Word offset, bits, size = fg_type_entries_size(member_type);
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
