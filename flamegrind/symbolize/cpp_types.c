#include "symbolize/cpp_types.h"

#include "base/text.h"
#include "symbolize/type_names.h"

#include <string.h>

enum { VECTOR = 1, BITS, DEQUE, LIST, FORWARD_LIST, TREE, HASH_TABLE };

typedef struct {
    const char *start, *method; // how the names of the class and of the method start
    int family;
    const char *format; // of the element; NULL if that is left to the frames further in
} container_method;

static const char hash_node[] = "std::__detail::_Hash_node<%s, false>";
static const char hash_node_with_code[] = "std::__detail::_Hash_node<%s, true>";

// The formats are libstdc++'s. The first row that fits counts.
static const container_method container_methods[] = {
    {"_Vector_base<", "", VECTOR, "%s"},
    {"_Bvector_base<", "", BITS, "unsigned long"},
    {"vector<bool,", "", BITS, NULL},
    {"vector<", "", VECTOR, NULL},
    {"_Deque_base<", "_M_allocate_map", DEQUE, "%s*"},
    {"_Deque_base<", "_M_allocate_node", DEQUE, "%s"},
    {"_Deque_base<", "", DEQUE, NULL},
    {"deque<", "", DEQUE, NULL},
    {"_List_base<", "", LIST, "std::_List_node<%s>"},
    {"list<", "_M_create_node", LIST, "std::_List_node<%s>"},
    {"list<", "", LIST, NULL},
    {"_Fwd_list_base<", "", FORWARD_LIST, "std::_Fwd_list_node<%s>"},
    {"forward_list<", "", FORWARD_LIST, NULL},
    {"_Rb_tree<", "", TREE, "std::_Rb_tree_node<%s>"},
    {"map<", "", TREE, NULL},
    {"multimap<", "", TREE, NULL},
    {"set<", "", TREE, NULL},
    {"multiset<", "", TREE, NULL},
    {"_Hashtable_alloc<", "_M_allocate_buckets", HASH_TABLE, "std::__detail::_Hash_node_base*"},
    {"_Hashtable_alloc<", "_M_allocate_node", HASH_TABLE, hash_node},
    {"_Hashtable<", "", HASH_TABLE, NULL},
    {"_AllocNode<", "", HASH_TABLE, NULL},
    {"_ReuseOrAllocNode<", "", HASH_TABLE, NULL},
    {"_Map_base<", "", HASH_TABLE, NULL},
    {"_Insert_base<", "", HASH_TABLE, NULL},
    {"_Insert<", "", HASH_TABLE, NULL},
    {"unordered_", "", HASH_TABLE, NULL}};

// A name without std:: and the namespaces inside it, or NULL if it is not the library's.
static const char *within_std(const char *name)
{
    static const char *const spaces[] = {"std::", "__gnu_cxx::", "__cxx11::", "__1::"};
    const char *rest = name;
    for (size_t i = 0; i < FG_COUNT_OF(spaces); i++)
        if (fg_text_starts_with(rest, spaces[i]))
            rest += strlen(spaces[i]);
    if (rest == name)
        return NULL;
    return fg_text_starts_with(rest, "__detail::") ? rest + strlen("__detail::") : rest;
}

bool fg_cpp_types_is_library(const char *name)
{
    return within_std(name);
}

// These two give an empty text where there is no such argument.
static const char *first_argument(const char *name)
{
    name += strcspn(name, "<");
    return name + (*name == '<');
}

static const char *next_argument(const char *argument)
{
    const char *end = fg_type_names_end_of_argument(argument);
    return fg_text_starts_with(end, ", ") ? end + strlen(", ") : "";
}

static const char *copy_argument(fg_chars *out, const char *argument)
{
    out->count = 0;
    fg_chars_append(out, argument, (size_t)(fg_type_names_end_of_argument(argument) - argument));
    return out->items;
}

// What follows the first list of template arguments, such as "::allocate".
static const char *after_arguments(const char *name)
{
    const char *end = fg_type_names_end_of_argument(first_argument(name));
    while (*end == ',')
        end = fg_type_names_end_of_argument(end + 1);
    return end + (*end == '>');
}

static const char *method_of(const char *name)
{
    const char *rest = after_arguments(name);
    return rest + strspn(rest, ":");
}

// The T of a template that has std::allocator<T> as an argument, or NULL.
static const char *allocated_by(const char *name)
{
    for (const char *each = first_argument(name); *each; each = next_argument(each))
        if (FG_STARTS_WITH_ANY(within_std(each), "allocator<"))
            return first_argument(each);
    return NULL;
}

// gcc's debug info has `const T` where a symbol has `T const`, and one stack can have both.
static const char *skip_qualifiers(const char *text)
{
    while (*text == ' ' || fg_text_starts_with(text, "const"))
        text += *text == ' ' ? 1 : strlen("const");
    return text;
}

// What is left of `text` if it starts with that type, or else NULL.
static const char *after_type(const char *text, const char *type)
{
    for (;; text++, type++) {
        text = skip_qualifiers(text);
        type = skip_qualifiers(type);
        if (!*type)
            return text;
        if (*text != *type)
            return NULL;
    }
}

static bool mentions(const char *text, const char *type)
{
    while (*text && !after_type(text, type))
        text++;
    return *text;
}

static bool is_element(const fg_cpp_search *search, const char *type)
{
    const char *rest = search->element.count ? after_type(search->element.items, type) : NULL;
    return rest && !*rest;
}

static void set_element(fg_cpp_search *search, const char *element, fg_library_entry entry,
                        fg_library_type *answer)
{
    if (is_element(search, element))
        return;
    fg_type_names_format(&search->element, "%s", element);
    const char *name = within_std(element);
    bool is_pointer = fg_text_ends_with(element, "*");
    answer->entry = entry;
    answer->is_array =
        is_pointer || !FG_STARTS_WITH_ANY(name, "_Rb_tree_node<", "_List_node<", "_Fwd_list_node<",
                                          "_Hash_node<", "_Sp_counted_", "__tree_node<",
                                          "__list_node<", "__hash_node<", "__shared_ptr_");
    if (!is_pointer &&
        FG_STARTS_WITH_ANY(name, "_Sp_counted_ptr_inplace<", "__shared_ptr_emplace<")) {
        copy_argument(&answer->name, first_argument(name));
        fg_chars_append_text(&answer->name, " (shared)");
    } else {
        fg_type_names_format(&answer->name, answer->is_array ? "%s[]" : "%s", element);
    }
}

static fg_library_verdict give_up(fg_library_type *answer)
{
    answer->name.count = 0;
    return FG_TYPE_SETTLED;
}

static fg_library_verdict step_in_string(fg_cpp_search *search, const char *name,
                                         fg_library_type *answer)
{
    const char *format = FG_STARTS_WITH_ANY(name, "basic_string<char,", "string::") ? "std::string"
                         : fg_text_starts_with(name, "basic_string<wchar_t,")       ? "std::wstring"
                                                                                    : "%s[]";
    fg_type_names_format(&answer->name, format,
                         copy_argument(&search->argument, first_argument(name)));
    answer->entry = FG_ENTRY_NOWHERE;
    search->stage = FG_CPP_STRING;
    return FG_TYPE_GO_ON;
}

// Returns whether the frame only passes a request on to the allocator.
static bool step_in_allocator(fg_cpp_search *search, const char *name, fg_library_type *answer)
{
    bool allocates = fg_text_starts_with(method_of(name), "allocate");
    bool is_guard = fg_text_starts_with(name, "__allocate_guarded");
    const char *element = NULL;
    if (allocates && FG_STARTS_WITH_ANY(name, "allocator<", "new_allocator<", "__new_allocator<"))
        element = first_argument(name);
    else if (is_guard || (allocates && fg_text_starts_with(name, "allocator_traits<")) ||
             fg_text_starts_with(name, "__allocate_at_") ||
             fg_text_starts_with(method_of(name), "_M_alloc_array"))
        element = allocated_by(name);
    else
        return fg_text_starts_with(name, "__libcpp_");
    if (element) {
        set_element(search, copy_argument(&search->argument, element),
                    allocates ? FG_ENTRY_RESULT : FG_ENTRY_NOWHERE, answer);
        search->stage = is_guard ? FG_CPP_GUARD : FG_CPP_ALLOCATOR;
    }
    return true;
}

// This constructor stores the address of its type's virtual table, so it is like no other. Its
// first template argument is also the first of the class that holds the counts.
static fg_library_verdict step_in_shared_count(fg_cpp_search *search, const char *name,
                                               fg_library_type *answer)
{
    const char *first = first_argument(method_of(name));
    const char *type = copy_argument(&search->argument, first);
    const char *rest = after_type(first_argument(search->element.items), type);
    if (rest && *rest == ',')
        return FG_TYPE_SETTLED;
    if (!FG_STARTS_WITH_ANY(within_std(next_argument(first)), "allocator<"))
        return give_up(answer);
    fg_type_names_format(&search->candidate, "std::_Sp_counted_ptr_inplace<%s>", type);
    set_element(search, search->candidate.items, FG_ENTRY_NOWHERE, answer);
    return FG_TYPE_SETTLED;
}

static const container_method *find_container_method(const char *name)
{
    for (size_t i = 0; i < FG_COUNT_OF(container_methods); i++)
        if (fg_text_starts_with(name, container_methods[i].start) &&
            fg_text_starts_with(method_of(name), container_methods[i].method))
            return &container_methods[i];
    return NULL;
}

// Only these are called on a container that is another's element.
static bool constructs_or_assigns(const char *name)
{
    const char *method = method_of(name);
    size_t length = strcspn(name, "<");
    return *name != '_' && (fg_text_starts_with(method, "operator=") ||
                            (strcspn(method, "<") == length && !strncmp(method, name, length)));
}

static fg_library_verdict step_in_container(fg_cpp_search *search, const container_method *method,
                                            bool has_debug_info, fg_library_type *answer)
{
    const char *name = within_std(search->name.items), *value = allocated_by(name);
    bool is_inside = search->stage >= FG_CPP_CONTAINER;
    if (!value || (!is_inside && !method->format))
        return FG_TYPE_SETTLED;
    const char *format = method->format                     ? method->format
                         : method->family == search->family ? search->format
                                                            : NULL;
    // The parts of a hash table that allocate have the allocator of its nodes.
    if (*name == '_' && FG_STARTS_WITH_ANY(within_std(value), "_Hash_node<")) {
        value = first_argument(value);
        if (format == hash_node && fg_text_starts_with(next_argument(value), "true"))
            format = hash_node_with_code;
    }
    value = copy_argument(&search->argument, value);
    // The block is an element's own. A frame further out may yet show that this one is a copy.
    if (search->stage == FG_CPP_OUTSIDE && mentions(value, search->container.items))
        return FG_TYPE_GO_ON;
    if (!format)
        return give_up(answer);
    fg_type_names_format(&search->candidate, format, value);
    // Here, frames that disagree may be another type's copy, or just as well an element's.
    bool may_be_other_block = search->stage == FG_CPP_OUTSIDE || !has_debug_info;
    if (may_be_other_block && !is_element(search, search->candidate.items))
        return give_up(answer);
    set_element(search, search->candidate.items,
                fg_text_equal(format, "%s") ? FG_ENTRY_CLASS_PARAMETER : FG_ENTRY_NOWHERE, answer);
    search->family = method->family;
    search->format = format;
    search->stage = constructs_or_assigns(name) ? FG_CPP_OUTSIDE : FG_CPP_CONTAINER;
    search->container.count = 0;
    fg_chars_append(&search->container, name, (size_t)(after_arguments(name) - name));
    return FG_TYPE_GO_ON;
}

// What stands between a container and its elements' constructors and assignments.
static bool handles_elements(const char *name)
{
    return FG_STARTS_WITH_ANY(name, "allocator_traits<", "__new_allocator<", "new_allocator<",
                              "_Construct<", "construct_at<", "uninitialized_", "__uninit",
                              "__do_uninit", "copy", "__copy", "fill", "__fill", "pair<");
}

static fg_library_verdict step_in_make_unique(const char *name, fg_library_type *answer)
{
    answer->is_array = fg_text_ends_with(copy_argument(&answer->name, first_argument(name)), "]");
    answer->entry = answer->is_array ? FG_ENTRY_NOWHERE : FG_ENTRY_PARAMETER;
    return FG_TYPE_SETTLED;
}

fg_library_verdict fg_cpp_types_step(fg_cpp_search *search, fg_library_frame frame,
                                     fg_library_type *answer)
{
    fg_type_names_format(&search->name, "%s", frame.name);
    const char *name = within_std(search->name.items);
    fg_cpp_stage stage = search->stage;
    if (stage != FG_CPP_OUTSIDE && FG_STARTS_WITH_ANY(name, "basic_string<", "string::"))
        return step_in_string(search, name, answer);
    if (stage <= FG_CPP_GUARD && step_in_allocator(search, name, answer))
        return FG_TYPE_GO_ON;
    // Without debug info, an inlined constructor's blocks would pass for the object.
    if (stage == FG_CPP_START && frame.has_debug_info &&
        FG_STARTS_WITH_ANY(name, "make_unique<", "make_unique_for_overwrite<"))
        return step_in_make_unique(name, answer);
    if (stage == FG_CPP_START || stage == FG_CPP_STRING)
        return FG_TYPE_SETTLED;
    if (stage == FG_CPP_GUARD && fg_text_starts_with(name, "__shared_count<"))
        return step_in_shared_count(search, name, answer);
    const container_method *method = find_container_method(name);
    if (method)
        return step_in_container(search, method, frame.has_debug_info, answer);
    return stage == FG_CPP_OUTSIDE && handles_elements(name) ? FG_TYPE_GO_ON : FG_TYPE_SETTLED;
}

void fg_cpp_types_release(fg_cpp_search *search)
{
    FG_RELEASE(&search->element);
    FG_RELEASE(&search->container);
    FG_RELEASE(&search->name);
    FG_RELEASE(&search->argument);
    FG_RELEASE(&search->candidate);
}
