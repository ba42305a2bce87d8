#include "symbolize/scopes.h"

#include <dwarf.h>

// Linkers give discarded code the address 0, or 1 where 0 would end a list.
enum { LOWEST_ADDRESS = 2 };

static void note_damage(fg_scopes *index)
{
    if (!index->damage)
        index->damage = dwarf_errmsg(-1);
}

static fg_unit *add_unit(fg_scopes *index, Dwarf_Die lines, Dwarf_Die entries)
{
    fg_unit *unit = fg_host_allocate(sizeof *unit);
    unit->lines = lines;
    unit->entries = entries;
    FG_PUSH(&index->units, unit);
    if (entries.cu)
        fg_map_set(&index->unit_ids, (uintptr_t)entries.cu, (uint32_t)index->units.count);
    return unit;
}

// Returns whether any of the entry's code is there.
static bool add_ranges(fg_scopes *index, fg_unit *unit, Dwarf_Die *die, fg_intervals *to,
                       uint32_t value)
{
    Dwarf_Addr base, start, end;
    bool has_code = false;
    ptrdiff_t at = 0;
    while ((at = dwarf_ranges(die, at, &base, &start, &end)) > 0) {
        if (start < LOWEST_ADDRESS) {
            unit->discarded_end = FG_MAX(unit->discarded_end, end);
        } else if (start < end) {
            fg_intervals_add(to, start, end, value);
            has_code = true;
        }
    }
    if (at < 0)
        note_damage(index);
    return has_code;
}

void fg_scopes_init(fg_scopes *index, Dwarf *dwarf)
{
    *index = (fg_scopes){0};
    FG_RESIZE(&index->scopes, 1);
    Dwarf_CU *next = NULL;
    uint8_t type;
    Dwarf_Die die;
    int result;
    while (!(result = dwarf_get_units(dwarf, next, &next, NULL, &type, &die, NULL))) {
        if (!die.cu || dwarf_tag(&die) == DW_TAG_invalid)
            note_damage(index);
        else if (type == DW_UT_compile || type == DW_UT_skeleton)
            add_unit(index, die, type == DW_UT_compile ? die : (Dwarf_Die){0});
    }
    if (result < 0)
        note_damage(index);
    // Of several units that describe one function, the linker kept the first one's code.
    for (size_t id = index->units.count; id; id--) {
        fg_unit *unit = index->units.items[id - 1];
        add_ranges(index, unit, &unit->lines, &index->unit_ranges, (uint32_t)id);
    }
}

void fg_scopes_release(fg_scopes *index)
{
    for (size_t i = 0; i < index->units.count; i++) {
        fg_intervals_release(&index->units.items[i]->scopes);
        FG_RELEASE(&index->units.items[i]->containers);
        fg_host_release(index->units.items[i]);
    }
    FG_RELEASE(&index->units);
    FG_RELEASE(&index->scopes);
    fg_map_release(&index->unit_ids);
    fg_intervals_release(&index->unit_ranges);
}

// An entry that the walk is at, or inside.
typedef struct {
    Dwarf_Die die;
    fg_scope_id outer;  // the scope that it lies in
    uint32_t container; // likewise
    uint32_t own;       // its own row of the containers, plus 1
} step;

static bool is_container(int tag)
{
    return tag == DW_TAG_namespace || tag == DW_TAG_module || tag == DW_TAG_structure_type ||
           tag == DW_TAG_class_type || tag == DW_TAG_union_type || tag == DW_TAG_subprogram ||
           tag == DW_TAG_enumeration_type;
}

// Indexes an entry. Returns whether it can have children that matter, and then sets `inner` for
// them.
static bool visit(fg_scopes *index, fg_unit *unit, step *at, step *inner)
{
    int tag = dwarf_tag(&at->die);
    bool is_inlined = tag == DW_TAG_inlined_subroutine;
    *inner = (step){.outer = at->outer, .container = at->container};
    at->own = 0;
    if (tag == DW_TAG_subprogram || (is_inlined && at->outer)) {
        fg_scope_id id = (fg_scope_id)index->scopes.count;
        bool has_code = add_ranges(index, unit, &at->die, &unit->scopes, id);
        // An inlined call with no code of its own can have calls inside it that do.
        inner->outer = has_code || is_inlined ? id : 0;
        if (inner->outer)
            FG_PUSH(&index->scopes, (fg_scope){at->die, is_inlined ? at->outer : 0, false});
        if (is_inlined)
            index->scopes.items[at->outer].has_inlined = true;
    }
    if (is_container(tag) && dwarf_haschildren(&at->die) > 0) {
        FG_PUSH(&unit->containers, (fg_container){at->die, NULL, at->container});
        inner->container = at->own = (uint32_t)unit->containers.count;
    }
    return at->own || is_inlined || tag == DW_TAG_lexical_block || tag == DW_TAG_try_block ||
           tag == DW_TAG_catch_block;
}

static void walk(fg_scopes *index, fg_unit *unit)
{
    FG_ARRAY(step) path = {0};
    step at = {0};
    const void *last = NULL;
    int result = dwarf_child(&unit->entries, &at.die); // 0: there is one; 1: none; -1: an error
    while (result >= 0 && (!result || path.count)) {
        step inner;
        if (result) {
            at = path.items[--path.count];
        } else {
            last = at.die.addr;
            if (visit(index, unit, &at, &inner)) {
                FG_PUSH(&path, at);
                result = dwarf_child(&at.die, &inner.die);
                at = inner;
                continue;
            }
        }
        if (at.own)
            unit->containers.items[at.own - 1].last = last;
        result = dwarf_siblingof(&at.die, &at.die);
    }
    if (result < 0)
        note_damage(index);
    FG_RELEASE(&path);
}

static void find_split_half(fg_scopes *index, fg_unit *unit, uint32_t id)
{
    dwarf_cu_info(unit->lines.cu, NULL, NULL, NULL, &unit->entries, NULL, NULL, NULL);
    if (unit->entries.cu) {
        fg_map_set(&index->unit_ids, (uintptr_t)unit->entries.cu, id);
        return;
    }
    Dwarf_Attribute name;
    if (!index->missing_split && (dwarf_attr(&unit->lines, DW_AT_dwo_name, &name) ||
                                  dwarf_attr(&unit->lines, DW_AT_GNU_dwo_name, &name)))
        index->missing_split = dwarf_formstring(&name);
}

static fg_unit *indexed(fg_scopes *index, uint32_t id)
{
    fg_unit *unit = id ? index->units.items[id - 1] : NULL;
    if (!unit || unit->is_indexed)
        return unit;
    unit->is_indexed = true;
    if (!unit->entries.cu)
        find_split_half(index, unit, id);
    if (unit->entries.cu)
        walk(index, unit);
    return unit;
}

fg_scope_id fg_scopes_find(fg_scopes *index, uint64_t address, uint64_t *end)
{
    fg_unit *unit = indexed(index, fg_intervals_find(&index->unit_ranges, address, end));
    return unit ? fg_intervals_find(&unit->scopes, address, end) : 0;
}

Dwarf_Line *fg_scopes_find_line(fg_scopes *index, uint64_t address, Dwarf_Die *die)
{
    uint64_t end = UINT64_MAX;
    fg_unit *unit = indexed(index, fg_intervals_find(&index->unit_ranges, address, &end));
    if (!unit || address < unit->discarded_end)
        return NULL;
    Dwarf_Lines *lines;
    size_t count;
    *die = unit->lines;
    if (!dwarf_getsrclines(die, &lines, &count))
        return dwarf_getsrc_die(die, address);
    if (dwarf_hasattr(die, DW_AT_stmt_list))
        note_damage(index);
    return NULL;
}

// The row, plus 1, of the container that an entry lies in.
static size_t find_container(fg_scopes *index, Dwarf_Die *die, const fg_unit **found)
{
    Dwarf_Die top;
    // Declarations can be in units that have no code: partial ones, and those of types.
    if (!fg_map_get(&index->unit_ids, (uintptr_t)die->cu) && dwarf_diecu(die, &top, NULL, NULL))
        add_unit(index, top, top);
    const fg_unit *unit = *found = indexed(index, fg_map_get(&index->unit_ids, (uintptr_t)die->cu));
    size_t low = 0, high = unit ? unit->containers.count : 0;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (unit->containers.items[middle].die.addr < die->addr)
            low = middle + 1;
        else
            high = middle;
    }
    // The last container that starts before the entry holds it, or one of its parents does.
    while (low && (const char *)unit->containers.items[low - 1].last < (const char *)die->addr)
        low = unit->containers.items[low - 1].parent;
    return low;
}

bool fg_scopes_go_outward(fg_scopes *index, Dwarf_Die *die)
{
    const fg_unit *unit;
    size_t row = find_container(index, die, &unit);
    if (row)
        *die = unit->containers.items[row - 1].die;
    return row;
}

fg_entries fg_scopes_neighbours(fg_scopes *index, Dwarf_Die *die)
{
    fg_entries neighbours = {0};
    const fg_unit *unit;
    size_t parent = find_container(index, die, &unit);
    const char *last = parent ? unit->containers.items[parent - 1].last : NULL;
    for (size_t row = parent; unit && row < unit->containers.count; row++) {
        const fg_container *next = &unit->containers.items[row];
        if (last && (const char *)next->die.addr > last)
            break;
        if (next->parent == parent)
            FG_PUSH(&neighbours, next->die);
    }
    return neighbours;
}
