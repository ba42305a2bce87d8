#include "symbolize/type_entries.h"

#include "base/hosted/messages.h"
#include "symbolize/declarations.h"

#include <dwarf.h>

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

bool fg_type_entries_of(Dwarf_Die *variable, Dwarf_Die *type)
{
    return follow(variable, DW_AT_type, type);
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

static void append_plain_name(fg_scopes *index, Dwarf_Die type, fg_chars *out)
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

static bool is_rust_array(Dwarf_Die *type, Dwarf_Word *length)
{
    Dwarf_Die unit, range;
    Dwarf_Attribute attribute;
    return dwarf_tag(type) == DW_TAG_array_type && dwarf_diecu(type, &unit, NULL, NULL) &&
           dwarf_srclang(&unit) == DW_LANG_Rust && !dwarf_child(type, &range) &&
           !dwarf_formudata(dwarf_attr(&range, DW_AT_count, &attribute), length);
}

// rustc names every type but its arrays, such as [[u8; 4]; 2].
void fg_type_entries_append_name(fg_scopes *index, Dwarf_Die type, fg_chars *out)
{
    Dwarf_Word lengths[MOST_STEPS];
    size_t depth = 0, start = out->count;
    while (depth < MOST_STEPS && is_rust_array(&type, &lengths[depth]) &&
           follow(&type, DW_AT_type, &type)) {
        fg_chars_append_text(out, "[");
        depth++;
    }
    append_plain_name(index, type, out);
    if (out->count == start + depth)
        out->count = start;
    while (out->count > start && depth--)
        fg_chars_format(out, "; %llu]", (unsigned long long)lengths[depth]);
}
