#include "symbolize/type_names.h"

#include "base/text.h"

#include <string.h>

bool fg_type_names_starts_with_any(const char *text, const char *const *starts)
{
    while (text && *starts && !fg_text_starts_with(text, *starts))
        starts++;
    return text && *starts;
}

const char *fg_type_names_end_of_argument(const char *text)
{
    for (int depth = 0; *text && (depth || (*text != ',' && *text != '>')); text++)
        depth += (*text == '<' || *text == '(') - (*text == '>' || *text == ')');
    return text;
}

void fg_type_names_append(fg_chars *out, const char *name)
{
    static const struct {
        const char *full, *usual;
    } spellings[] = {
        {"std::__cxx11::basic_string<char, std::char_traits<char>, std::allocator<char> >",
         "std::string"},
        {"std::__1::basic_string<char, std::__1::char_traits<char>, std::__1::allocator<char> >",
         "std::string"},
        {"long long unsigned int", "unsigned long long"},
        {"long unsigned int", "unsigned long"},
        {"short unsigned int", "unsigned short"},
        {"long int", "long"},
        {"short int", "short"},
        {", alloc::alloc::Global", ""},
        {"alloc::string::String", "String"},
        {"alloc::vec::Vec<", "Vec<"},
        {"alloc::boxed::Box<", "Box<"},
        {", [", ", ["},
        {" >", ">"},
        {" [", "["}};
    fg_chars_append_text(out, "");
    while (*name) {
        size_t row = 0;
        while (row < FG_COUNT_OF(spellings) &&
               (*name != *spellings[row].full || !fg_text_starts_with(name, spellings[row].full)))
            row++;
        if (row < FG_COUNT_OF(spellings)) {
            fg_chars_append_text(out, spellings[row].usual);
            name += strlen(spellings[row].full);
        } else {
            fg_chars_append(out, name++, 1);
        }
    }
}

void fg_type_names_format(fg_chars *out, const char *format, const char *name)
{
    const char *hole = strstr(format, "%s");
    out->count = 0;
    fg_chars_append(out, format, hole ? (size_t)(hole - format) : strlen(format));
    if (!hole)
        return;
    fg_type_names_append(out, name);
    fg_chars_append_text(out, hole + strlen("%s"));
}
