#include "symbolize/rust_types.h"

#include "base/text.h"
#include "symbolize/type_names.h"

#include <string.h>

static fg_library_verdict settle(fg_chars *type, const char *name)
{
    type->count = 0;
    fg_chars_append_text(type, name);
    return FG_TYPE_SETTLED;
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
    return FG_STARTS_WITH_ANY(name, "alloc::boxed::Box<") &&
           !strstr(strrchr(name, ':'), "_slice") &&
           (strstr(name, ">::new") || strstr(name, ">::try_new"));
}

static bool is_rust_plumbing(const char *name)
{
    return FG_STARTS_WITH_ANY(name, "alloc::alloc::", "alloc::raw_vec::", "__rust", "__rdl_",
                              "hashbrown::raw::", "alloc::boxed::box_new") ||
           strstr(name, " as core::alloc::Allocator>") || strstr(name, "::SpecFromElem>");
}

// Rust's names of methods may start with a bracket: <alloc::vec::Vec<u8>>::push.
static const char *rust_name(const char *name)
{
    return name + (*name == '<');
}

bool fg_rust_types_is_generic(const char *name)
{
    return find_collection(rust_name(name)) || is_new_box(rust_name(name));
}

static fg_library_verdict step_in_box(fg_library_type *answer, const char *content)
{
    if (FG_STARTS_WITH_ANY(content, "alloc::rc::RcInner<", "alloc::rc::RcBox<"))
        fg_type_names_format(&answer->name, "Rc%s", strchr(content, '<'));
    else if (FG_STARTS_WITH_ANY(content, "alloc::sync::ArcInner<"))
        fg_type_names_format(&answer->name, "Arc%s", strchr(content, '<'));
    else
        fg_type_names_format(&answer->name, "Box<%s>", content);
    answer->entry = FG_ENTRY_PARAMETER;
    return FG_TYPE_SETTLED;
}

// A String has a Vec<u8> inside, which it gets from the functions of vectors and slices.
static fg_library_verdict step_below_bytes(fg_chars *type, const char *name)
{
    if (FG_STARTS_WITH_ANY(name, "alloc::string::String",
                           "alloc::str::", "str>::", "str as alloc::"))
        return settle(type, "String");
    return FG_STARTS_WITH_ANY(name, "alloc::vec::", "alloc::slice::", "T as alloc::slice::", "[u8]",
                              "u8 as <[_]>")
               ? FG_TYPE_GO_ON
               : FG_TYPE_SETTLED;
}

// Of a collection's methods that call one another, the outermost is the least likely to have been
// merged with that of another instance.
fg_library_verdict fg_rust_types_step(fg_rust_search *search, fg_library_frame frame,
                                      fg_library_type *answer)
{
    const char *name = rust_name(frame.name);
    const rust_collection *collection = find_collection(name);
    fg_chars *type = &answer->name;
    // The standard library's own instances have only their names.
    const char *element = FG_STARTS_WITH_ANY(name, "alloc::vec::Vec<u8>") ? "u8" : frame.parameter;
    if (collection && element && collection->has_buffer == search->has_buffer &&
        (!type->count || search->container == collection->start)) {
        fg_type_names_format(type, collection->format, element);
        search->container = collection->start;
        return FG_TYPE_GO_ON;
    }
    search->container = NULL;
    if (type->count)
        return fg_text_equal(type->items, "Vec<u8>") ? step_below_bytes(type, name)
                                                     : FG_TYPE_SETTLED;
    if (search->has_buffer && FG_STARTS_WITH_ANY(name, "alloc::string::String"))
        return settle(type, "String");
    if (!search->has_buffer && is_new_box(name) && frame.parameter)
        return step_in_box(answer, frame.parameter);
    search->has_buffer |= FG_STARTS_WITH_ANY(name, "alloc::raw_vec::");
    return !collection && is_rust_plumbing(name) ? FG_TYPE_GO_ON : FG_TYPE_SETTLED;
}
