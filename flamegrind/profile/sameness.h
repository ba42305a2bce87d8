// What "the same function" is. One function can have several rows in the symbols: one where it is
// called, one where it is inlined, and one for each clone that the compiler made.
//
// Rows are one function if they have the same full name, object and source file. An inlined row's
// full name is the one that it has where it is called. So with
//
//     1  app::sum(int)  called   sum.cpp
//     2  app::sum       inlined  sum.h     called as app::sum(int)
//     3  app::sum       inlined  sum.h     called as app::sum(double)
//     4  init           called   a.c
//     5  init           called   b.c
//
// only 1 and 2 are one function: a declaration in a header does not set them apart.
//
// Two builds have different objects and often different paths. transform/pairing.h brings their
// rows together first, so that this one rule serves for a diff too.
#ifndef FG_PROFILE_SAMENESS_H
#define FG_PROFILE_SAMENESS_H

#include "profile/symbols.h"

// A new array, by function: the row that stands for it, which is not inlined if any is not.
fg_function_id *fg_sameness_find(const fg_symbols *symbols);

static inline fg_string_id fg_sameness_full_name(const fg_function *function)
{
    return function->called_name ? function->called_name : function->name;
}

#endif
