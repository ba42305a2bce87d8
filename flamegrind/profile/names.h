// Shortens C++, Rust and other function names by their structure, least useful part first.
#ifndef FG_PROFILE_NAMES_H
#define FG_PROFILE_NAMES_H

#include "base/array.h"

typedef enum {
    FG_NAME_FULL,         // void std::vector<int>::assign<It>(It, It)
    FG_NAME_NO_SIGNATURE, // std::vector<int>::assign<It>
    FG_NAME_NO_TEMPLATES, // std::vector::assign
    FG_NAME_ONE_SCOPE,    // vector::assign
    FG_NAME_OWN,          // assign
    FG_NAME_FORMS
} fg_name_form;

// Appends one form of a name. A name with no such structure is the same in every form.
void fg_names_append(fg_chars *out, const char *name, fg_name_form form);

#endif
