#include "symbolize/library_types.h"

#include "base/hosted/messages.h"
#include "base/text.h"

#include <string.h>

// A name without std:: and the namespaces of versions, or NULL if it is not the C++ library's.
static const char *within_std(const char *name)
{
    static const char *const spaces[] = {"std::", "__gnu_cxx::", "__cxx11::", "__1::"};
    const char *rest = name;
    for (size_t i = 0; i < FG_COUNT_OF(spaces); i++)
        if (fg_text_starts_with(rest, spaces[i]))
            rest += strlen(spaces[i]);
    return rest == name ? NULL : rest;
}

// The end of the template argument that starts at `text`.
static const char *end_of_argument(const char *text)
{
    for (int depth = 0; *text && (depth || (*text != ',' && *text != '>')); text++)
        depth += (*text == '<' || *text == '(') - (*text == '>' || *text == ')');
    return text;
}

// Leaves out the arguments that people leave out.
static void append_type(fg_chars *out, const char *text, const char *end)
{
    static const struct {
        const char *full, *usual;
    } spellings[] = {
        {"std::__cxx11::basic_string<char, std::char_traits<char>, std::allocator<char> >",
         "std::string"},
        {"std::__1::basic_string<char, std::__1::char_traits<char>, std::__1::allocator<char> >",
         "std::string"},
        {", alloc::alloc::Global", ""},
        {"alloc::string::String", "String"},
        {"alloc::vec::Vec<", "Vec<"},
        {"alloc::boxed::Box<", "Box<"},
        {" >", ">"},
        {" [", "["}};
    while (text < end) {
        size_t row = 0;
        while (row < FG_COUNT_OF(spellings) && !fg_text_starts_with(text, spellings[row].full))
            row++;
        if (row < FG_COUNT_OF(spellings) && text + strlen(spellings[row].full) <= end) {
            fg_chars_append_text(out, spellings[row].usual);
            text += strlen(spellings[row].full);
        } else {
            fg_chars_append(out, text, *text != ' ' || text + 1 != end);
            text++;
        }
    }
}

static void append_first_argument(fg_chars *out, const char *name)
{
    const char *argument = strchr(name, '<') + 1;
    append_type(out, argument, end_of_argument(argument));
}

static bool starts_with_any(const char *text, const char *const *starts)
{
    while (text && *starts && !fg_text_starts_with(text, *starts))
        starts++;
    return text && *starts;
}
#define STARTS_WITH(text, ...) starts_with_any(text, (const char *const[]){__VA_ARGS__, NULL})

// `allocator` is the likes of "allocator<Order>::allocate".
static void append_allocated(fg_chars *type, const char *allocator)
{
    const char *argument = strchr(allocator, '<') + 1, *element = within_std(argument);
    if (STARTS_WITH(element, "_Sp_counted_ptr_inplace<", "__shared_ptr_emplace<")) {
        append_first_argument(type, element);
        fg_chars_append_text(type, " (shared)");
        return;
    }
    append_first_argument(type, allocator);
    bool is_single = STARTS_WITH(element, "_Rb_tree_node<", "_List_node<", "_Fwd_list_node<",
                                 "__detail::_Hash_node<", "_Sp_counted_", "__tree_node<",
                                 "__list_node<", "__hash_node<", "__shared_ptr_");
    if (!is_single || FG_LAST(type) == '*')
        fg_chars_append_text(type, "[]");
}

static fg_library_verdict settle(fg_chars *type, const char *name)
{
    type->count = 0;
    fg_chars_append_text(type, name);
    return FG_TYPE_SETTLED;
}

static fg_library_verdict step_in_cpp(fg_chars *type, fg_library_frame frame)
{
    const char *name = within_std(frame.name);
    if (STARTS_WITH(name, "basic_string<char,", "string::"))
        return settle(type, "std::string");
    if (STARTS_WITH(name, "basic_string<wchar_t,"))
        return settle(type, "std::wstring");
    bool is_allocator = STARTS_WITH(name, "allocator<", "new_allocator<", "__new_allocator<");
    if (is_allocator && !type->count && strstr(name, ">::allocate")) {
        append_allocated(type, name);
        bool may_be_string =
            fg_text_equal(type->items, "char[]") || fg_text_equal(type->items, "wchar_t[]");
        return may_be_string ? FG_TYPE_GO_ON : FG_TYPE_SETTLED;
    }
    // Without debug info, an inlined constructor's blocks would pass for the object.
    if (STARTS_WITH(name, "make_unique<", "make_unique_for_overwrite<") && frame.parameter) {
        append_first_argument(type, name);
        return FG_TYPE_IS_PARAMETER;
    }
    return is_allocator || STARTS_WITH(name, "allocator_traits<", "__libcpp_", "__allocate_at_")
               ? FG_TYPE_GO_ON
               : FG_TYPE_SETTLED;
}

typedef struct {
    const char *start;  // of the names of its own methods
    const char *format; // of the answer
    bool has_buffer;    // it allocates through RawVec
} rust_collection;

// RawVec itself says nothing: it is inside several of these, and rustc makes one function of all
// its instances whose elements have one size.
static const rust_collection rust_collections[] = {
    {"alloc::vec::Vec<", "Vec<%s>", true},
    {"alloc::vec::from_elem", "Vec<%s>", true},
    {"alloc::collections::vec_deque::VecDeque<", "VecDeque<%s>", true},
    {"alloc::boxed::Box<[", "Box<[%s]>", true},
    {"hashbrown::raw::RawTable<", "RawTable<%s>", false}};

static const rust_collection *find_collection(const char *name)
{
    for (size_t i = 0; i < FG_COUNT_OF(rust_collections); i++)
        if (fg_text_starts_with(name, rust_collections[i].start) && !strstr(name, "> as "))
            return &rust_collections[i];
    return NULL;
}

static bool is_new_box(const char *name)
{
    return STARTS_WITH(name, "alloc::boxed::Box<") && !strstr(name, "Box<[") &&
           (strstr(name, ">::new") || strstr(name, ">::try_new"));
}

static bool is_rust_plumbing(const char *name)
{
    return STARTS_WITH(name, "alloc::alloc::", "alloc::raw_vec::", "__rust", "__rdl_",
                       "hashbrown::raw::", "alloc::boxed::box_new") ||
           strstr(name, " as core::alloc::Allocator>") || strstr(name, "::SpecFromElem>");
}

// Rust's names of methods may start with a bracket: <alloc::vec::Vec<u8>>::push.
static const char *rust_name(const char *name)
{
    return name + (*name == '<');
}

bool fg_library_types_is_generic(const char *name)
{
    return find_collection(rust_name(name)) || is_new_box(rust_name(name)) ||
           STARTS_WITH(within_std(name), "make_unique");
}

static void format_rust_type(fg_chars *type, const char *format, const char *element)
{
    const char *hole = strstr(format, "%s");
    type->count = 0;
    fg_chars_append(type, format, (size_t)(hole - format));
    append_type(type, element, element + strlen(element));
    fg_chars_append_text(type, hole + strlen("%s"));
}

static fg_library_verdict step_in_box(fg_chars *type, const char *content)
{
    if (STARTS_WITH(content, "alloc::rc::RcInner<", "alloc::rc::RcBox<"))
        format_rust_type(type, "Rc%s", strchr(content, '<'));
    else if (STARTS_WITH(content, "alloc::sync::ArcInner<"))
        format_rust_type(type, "Arc%s", strchr(content, '<'));
    else
        format_rust_type(type, "Box<%s>", content);
    return FG_TYPE_IS_PARAMETER;
}

// A String has a Vec<u8> inside, which it gets from the functions of vectors and slices.
static fg_library_verdict step_below_bytes(fg_chars *type, const char *name)
{
    if (STARTS_WITH(name, "alloc::string::String", "alloc::str::", "str>::", "str as alloc::"))
        return settle(type, "String");
    return STARTS_WITH(name, "alloc::vec::", "alloc::slice::", "T as alloc::slice::", "[u8]",
                       "u8 as <[_]>")
               ? FG_TYPE_GO_ON
               : FG_TYPE_SETTLED;
}

// Of a collection's methods that call one another, the outermost is the least likely to have been
// merged with that of another instance.
static fg_library_verdict step_in_rust(fg_library_search *search, fg_library_frame frame)
{
    const char *name = rust_name(frame.name);
    const rust_collection *collection = find_collection(name);
    fg_chars *type = &search->type;
    // The standard library's own instances have only their names.
    const char *element = STARTS_WITH(name, "alloc::vec::Vec<u8>") ? "u8" : frame.parameter;
    if (collection && element && collection->has_buffer == search->has_buffer &&
        (!type->count || search->container == collection->start)) {
        format_rust_type(type, collection->format, element);
        search->container = collection->start;
        return FG_TYPE_GO_ON;
    }
    search->container = NULL;
    if (type->count)
        return fg_text_equal(type->items, "Vec<u8>") ? step_below_bytes(type, name)
                                                     : FG_TYPE_SETTLED;
    if (search->has_buffer && STARTS_WITH(name, "alloc::string::String"))
        return settle(type, "String");
    if (!search->has_buffer && is_new_box(name) && frame.parameter)
        return step_in_box(type, frame.parameter);
    search->has_buffer |= STARTS_WITH(name, "alloc::raw_vec::");
    return !collection && is_rust_plumbing(name) ? FG_TYPE_GO_ON : FG_TYPE_SETTLED;
}

fg_library_verdict fg_library_types_step(fg_library_search *search, fg_library_frame frame)
{
    return within_std(frame.name) ? step_in_cpp(&search->type, frame) : step_in_rust(search, frame);
}
