#include "symbolize/type_fields.h"

#include "symbolize/declarations.h"
#include "symbolize/type_entries.h"
#include "symbolize/type_names.h"

#include <dwarf.h>

// It bounds what a damaged file can make go round in a circle.
enum { MOST_MEMBERS = 8192 };

typedef struct {
    const char *name; // NULL if its own members stand for it
    Dwarf_Die type;
    uint64_t start, end;
} member;

typedef FG_ARRAY(member) member_list;

static bool number_of(Dwarf_Die *die, unsigned name, Dwarf_Word *number)
{
    Dwarf_Attribute attribute;
    return !dwarf_formudata(dwarf_attr(die, name, &attribute), number);
}

// False for a static member, and for a virtual base, whose place is not fixed.
static bool find_bytes(Dwarf_Die *entry, uint64_t base, member *found)
{
    Dwarf_Word offset = 0, first_bit = 0, bits, from_top, size = fg_type_entries_size(found->type);
    if (dwarf_hasattr(entry, DW_AT_declaration) ||
        (dwarf_hasattr(entry, DW_AT_data_member_location) &&
         !number_of(entry, DW_AT_data_member_location, &offset)))
        return false;
    if (number_of(entry, DW_AT_bit_size, &bits)) {
        // The older way counts from the top bit of a word, which is its last on our processors.
        if (number_of(entry, DW_AT_bit_offset, &from_top)) {
            number_of(entry, DW_AT_byte_size, &size);
            first_bit = (offset + size) * 8 - from_top - bits;
        } else if (!number_of(entry, DW_AT_data_bit_offset, &first_bit)) {
            return false;
        }
        offset = first_bit / 8;
        size = (first_bit % 8 + bits + 7) / 8;
    }
    found->start = base + offset;
    found->end = found->start + size;
    return found->end > found->start;
}

// libstdc++ keeps the value of a node or of make_shared in raw bytes, and says in a template
// argument what they are for.
static void look_through_storage(Dwarf_Die *owner, member *found)
{
    Dwarf_Die class, value;
    if (dwarf_peel_type(&found->type, &class))
        return;
    if (FG_STARTS_WITH_ANY(dwarf_diename(&class), "__aligned_membuf<", "__aligned_buffer<") &&
        fg_type_entries_parameter(&class, &value) && fg_type_entries_is_class(value) &&
        fg_type_entries_size(value)) {
        found->type = value;
        found->name = NULL;
    } else if (FG_STARTS_WITH_ANY(dwarf_diename(owner), "_Sp_counted_ptr_inplace<")) {
        found->name = NULL;
    }
}

static void add_members(member_list *members, member whole)
{
    Dwarf_Die entry;
    if (!fg_type_entries_is_class(whole.type) || dwarf_peel_type(&whole.type, &whole.type))
        return;
    FG_FOR_CHILDREN(&entry, &whole.type)
    {
        int tag = dwarf_tag(&entry);
        member found = {.name = tag == DW_TAG_member ? dwarf_diename(&entry) : NULL};
        if ((tag != DW_TAG_member && tag != DW_TAG_inheritance) ||
            !fg_type_entries_of(&entry, &found.type) || !find_bytes(&entry, whole.start, &found))
            continue;
        look_through_storage(&whole.type, &found);
        FG_PUSH(members, found);
    }
}

// Names the members that have the byte at `start`. Returns where that changes, or UINT64_MAX.
static uint64_t name_run(const member_list *members, uint64_t start, fg_chars *names)
{
    uint64_t end = UINT64_MAX;
    names->count = 0;
    for (size_t i = 0; i < members->count; i++) {
        const member *each = &members->items[i];
        if (!each->name || each->end <= start)
            continue;
        end = FG_MIN(end, each->start > start ? each->start : each->end);
        if (each->start <= start)
            FG_APPEND(names, names->count ? ", " : "", each->name);
    }
    return end;
}

void fg_type_fields_add(Dwarf_Die type, fg_context_id context, fg_symbols *symbols,
                        fg_details *details)
{
    member_list members = {0};
    FG_PUSH(&members, (member){.type = type});
    for (size_t i = 0; i < members.count && members.count <= MOST_MEMBERS; i++)
        if (!members.items[i].name)
            add_members(&members, members.items[i]);
    fg_chars names = {0};
    for (uint64_t start = 0, end; members.count <= MOST_MEMBERS && start < UINT64_MAX;
         start = end) {
        end = name_run(&members, start, &names);
        if (names.count)
            FG_PUSH(details, (fg_detail){context, FG_DETAIL_FIELD,
                                         fg_symbols_frame_name(symbols, names.items, names.count),
                                         .offset = start, .size = end - start});
    }
    FG_RELEASE(&members);
    FG_RELEASE(&names);
}
