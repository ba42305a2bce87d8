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

// Spells strings as people do.
static void append_type(fg_chars *out, const char *text, const char *end)
{
    static const char *const strings[] = {
        "std::__cxx11::basic_string<char, std::char_traits<char>, std::allocator<char> >",
        "std::__1::basic_string<char, std::__1::char_traits<char>, std::__1::allocator<char> >"};
    while (text < end) {
        size_t length = 0;
        for (size_t i = 0; i < FG_COUNT_OF(strings); i++)
            length = fg_text_starts_with(text, strings[i]) ? strlen(strings[i]) : length;
        if (length)
            fg_chars_append_text(out, "std::string");
        else if (*text != ' ' || (text[1] != '>' && text[1] != '['))
            fg_chars_append(out, text, 1);
        text += length ? length : 1;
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

static fg_library_verdict step_in_cpp(const char *frame, bool has_debug_info, fg_chars *type)
{
    if (STARTS_WITH(frame, "basic_string<char,", "string::", "basic_string<wchar_t,")) {
        type->count = 0;
        fg_chars_append_text(type,
                             STARTS_WITH(frame, "basic_string<w") ? "std::wstring" : "std::string");
        return FG_TYPE_FOUND;
    }
    bool is_allocator = STARTS_WITH(frame, "allocator<", "new_allocator<", "__new_allocator<");
    if (is_allocator && !type->count && strstr(frame, ">::allocate")) {
        append_allocated(type, frame);
        bool may_be_string =
            fg_text_equal(type->items, "char[]") || fg_text_equal(type->items, "wchar_t[]");
        return may_be_string ? FG_TYPE_GO_ON : FG_TYPE_FOUND;
    }
    // Without debug info, an inlined constructor's blocks would pass for the object.
    if (STARTS_WITH(frame, "make_unique<", "make_unique_for_overwrite<") && has_debug_info) {
        append_first_argument(type, frame);
        return FG_TYPE_IS_PARAMETER;
    }
    return is_allocator || STARTS_WITH(frame, "allocator_traits<", "__libcpp_", "__allocate_at_")
               ? FG_TYPE_GO_ON
               : FG_TYPE_NOT_LIBRARY;
}

static const char *rust_container(const char *frame)
{
    frame += *frame == '<';
    if (STARTS_WITH(frame, "alloc::raw_vec::RawVec<"))
        return "Vec";
    if (STARTS_WITH(frame, "hashbrown::raw::RawTable<"))
        return "RawTable";
    bool is_box = STARTS_WITH(frame, "alloc::boxed::Box<") && !strstr(frame, "Box<[") &&
                  (strstr(frame, ">::new") || strstr(frame, ">::try_new"));
    return is_box ? "Box" : NULL;
}

bool fg_library_types_is_generic(const char *frame)
{
    return rust_container(frame) || STARTS_WITH(within_std(frame), "make_unique");
}

static fg_library_verdict step_in_rust(const char *frame, const char *parameter, fg_chars *type)
{
    const char *container = rust_container(frame);
    frame += *frame == '<';
    if (type->count) { // it is Vec<u8>, which a String has inside
        if (!STARTS_WITH(frame, "alloc::string::String"))
            return STARTS_WITH(frame, "alloc::vec::", "alloc::raw_vec::") ? FG_TYPE_GO_ON
                                                                          : FG_TYPE_FOUND;
        type->count = 0;
        fg_chars_append_text(type, "String");
        return FG_TYPE_FOUND;
    }
    if (container && parameter) {
        fg_chars_format(type, "%s<%s>", container, parameter);
        if (fg_text_equal(type->items, "Vec<u8>"))
            return FG_TYPE_GO_ON;
        return fg_text_equal(container, "Box") ? FG_TYPE_IS_PARAMETER : FG_TYPE_FOUND;
    }
    return !container && STARTS_WITH(frame, "alloc::alloc::", "alloc::raw_vec::", "__rust",
                                     "__rdl_", "hashbrown::raw::", "alloc::boxed::box_new")
               ? FG_TYPE_GO_ON
               : FG_TYPE_NOT_LIBRARY;
}

fg_library_verdict fg_library_types_step(const char *frame, const char *parameter, fg_chars *type)
{
    const char *in_std = within_std(frame);
    return in_std ? step_in_cpp(in_std, parameter, type) : step_in_rust(frame, parameter, type);
}
