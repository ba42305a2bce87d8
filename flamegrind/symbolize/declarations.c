#include "symbolize/declarations.h"

#include "base/hosted/messages.h"
#include "base/sort.h"
#include "base/text.h"
#include "symbolize/demangle.h"

#include <dwarf.h>
#include <string.h>

// Both bound what a damaged file can make go round in a circle.
enum { MOST_REFERENCES = 16, MOST_CONTAINERS = 256 };

static const char *text_of(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    return dwarf_formstring(dwarf_attr_integrate(die, name, &attribute));
}

static bool follow(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    Dwarf_Die target;
    bool is_there = dwarf_formref_die(dwarf_attr(die, name, &attribute), &target);
    if (is_there)
        *die = target;
    return is_there;
}

const char *fg_declarations_symbol(Dwarf_Die *scope)
{
    const char *symbol = text_of(scope, DW_AT_linkage_name);
    return symbol ? symbol : text_of(scope, DW_AT_MIPS_linkage_name);
}

const void *fg_declarations_origin(Dwarf_Die *scope)
{
    Dwarf_Die origin = *scope;
    follow(&origin, DW_AT_abstract_origin);
    return origin.addr;
}

static bool has_scopes(Dwarf_Die *die)
{
    Dwarf_Die unit;
    int language = dwarf_diecu(die, &unit, NULL, NULL) ? dwarf_srclang(&unit) : -1;
    return language != DW_LANG_C89 && language != DW_LANG_C && language != DW_LANG_C99 &&
           language != DW_LANG_C11;
}

Dwarf_Die fg_declarations_first(Dwarf_Die die)
{
    for (int i = 0; i < MOST_REFERENCES; i++)
        if (!follow(&die, DW_AT_abstract_origin) && !follow(&die, DW_AT_specification))
            break;
    return die;
}

bool fg_declarations_go_outward(fg_scopes *index, Dwarf_Die *die)
{
    *die = fg_declarations_first(*die);
    return has_scopes(die) && fg_scopes_go_outward(index, die);
}

static bool append_demangled(Dwarf_Die *die, fg_chars *out)
{
    const char *symbol =
        dwarf_tag(die) == DW_TAG_subprogram || dwarf_tag(die) == DW_TAG_inlined_subroutine
            ? fg_declarations_symbol(die)
            : NULL;
    return symbol && fg_demangle_append(out, symbol, false);
}

// A lambda's type has no name of its own, and can be called.
static bool is_lambda(Dwarf_Die *type)
{
    int tag = dwarf_tag(type);
    const char *name = text_of(type, DW_AT_name);
    if ((tag != DW_TAG_structure_type && tag != DW_TAG_class_type) || (name && *name != '<'))
        return false;
    Dwarf_Die member;
    FG_FOR_CHILDREN(&member, type)
    {
        name = text_of(&member, DW_AT_name);
        if (name && (fg_text_starts_with(name, "operator()") || strstr(name, "<lambda>")))
            return true;
    }
    return false;
}

static uint64_t position_of(Dwarf_Die *die)
{
    return fg_map_pair(fg_declarations_line(die, DW_AT_decl_line),
                       fg_declarations_line(die, DW_AT_decl_column));
}

// Lambdas, and other types with no name, are numbered within their function in the source's order.
static size_t number_of(fg_scopes *index, Dwarf_Die *type)
{
    fg_entries others = fg_scopes_neighbours(index, type);
    size_t number = 1;
    for (Dwarf_Die *other = others.items; other != others.items + others.count; other++) {
        int order = FG_ORDER(position_of(other), position_of(type));
        if (order < 0 || (!order && other->addr < type->addr))
            number += is_lambda(type) ? is_lambda(other)
                                      : dwarf_tag(other) == dwarf_tag(type) &&
                                            !text_of(other, DW_AT_name) && !is_lambda(other);
    }
    FG_RELEASE(&others);
    return number;
}

static void append_own_name(fg_scopes *index, Dwarf_Die *die, bool is_innermost, fg_chars *out)
{
    const char *name = text_of(die, DW_AT_name);
    Dwarf_Die definition = *die;
    if (!name && follow(&definition, DW_AT_signature))
        name = text_of(&definition, DW_AT_name);
    if (is_lambda(die))
        fg_chars_format(out, "{lambda#%zu}", number_of(index, die));
    else if (name || is_innermost)
        fg_chars_append_text(out, name ? name : "[inlined]");
    else if (dwarf_tag(die) == DW_TAG_namespace)
        fg_chars_append_text(out, "(anonymous namespace)");
    else
        fg_chars_format(out, "{unnamed type#%zu}", number_of(index, die));
}

// Functions that are local to their file, and lambdas, can lack a symbol to demangle.
void fg_declarations_append_name(fg_scopes *index, Dwarf_Die *scope, fg_chars *out)
{
    fg_entries parts = {0}; // from the innermost out
    Dwarf_Die die = *scope;
    bool is_complete = false;
    while (!(is_complete = append_demangled(&die, out)) && parts.count < MOST_CONTAINERS) {
        FG_PUSH(&parts, die);
        if (!fg_declarations_go_outward(index, &die))
            break;
    }
    for (size_t i = parts.count; i--; is_complete = true) {
        fg_chars_append_text(out, is_complete ? "::" : "");
        append_own_name(index, &parts.items[i], !i, out);
    }
    FG_RELEASE(&parts);
}

// libdw's own dwarf_decl_file takes file 0 for none, as it was before DWARF 5.
const char *fg_declarations_file(Dwarf_Die *scope, unsigned name, Dwarf_Die *unit)
{
    Dwarf_Attribute attribute;
    Dwarf_Word number;
    Dwarf_Half version;
    Dwarf_Files *files;
    size_t count;
    if (dwarf_formudata(dwarf_attr_integrate(scope, name, &attribute), &number) ||
        !dwarf_cu_die(attribute.cu, unit, &version, NULL, NULL, NULL, NULL, NULL) ||
        dwarf_getsrcfiles(unit, &files, &count) || number >= count)
        return NULL;
    const char *path = dwarf_filesrc(files, number, NULL, NULL);
    return path && !fg_text_equal(path, "???") ? path : NULL;
}

uint32_t fg_declarations_line(Dwarf_Die *scope, unsigned name)
{
    Dwarf_Attribute attribute;
    Dwarf_Word line;
    return dwarf_formudata(dwarf_attr_integrate(scope, name, &attribute), &line) ? 0
                                                                                 : (uint32_t)line;
}

// Without its "./" steps.
static void append_steps(fg_chars *out, const char *path)
{
    for (; *path; path++) {
        bool starts_step = !out->count || FG_LAST(out) == '/';
        if (starts_step && path[0] == '.' && path[1] == '/')
            path++;
        else
            fg_chars_append(out, path, 1);
    }
}

void fg_declarations_append_path(Dwarf_Die *unit, const char *path, fg_chars *out)
{
    const char *folder = text_of(unit, DW_AT_comp_dir);
    // libdw has put the folder before the names of the files that lie directly in it.
    bool is_joined = folder && fg_text_starts_with(path, folder) && path[strlen(folder)] == '/';
    fg_chars whole = {0};
    if (folder && *folder && *path != '/' && !is_joined)
        FG_APPEND(&whole, folder, "/");
    fg_chars_append_text(&whole, path);
    fg_chars_append_text(out, "");
    append_steps(out, whole.items);
    FG_RELEASE(&whole);
}
