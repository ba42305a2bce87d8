// Names Ruby's methods and blocks as its backtraces do: `Cart#add`, `block in Cart.load`.
#ifndef FG_TOOL_RUNTIMES_RUBY_NAMES_H
#define FG_TOOL_RUNTIMES_RUBY_NAMES_H

#include "tool/code/objects.h"
#include "tool/runtimes/ruby_layout.h"

void fg_ruby_names_start(const fg_ruby_layout *found, const fg_mapped_object *object);

// The class or module of the method that a frame belongs to, or 0.
Addr fg_ruby_names_owner(Addr frame);

fg_function_id fg_ruby_names_function(Addr body, Addr owner);

#endif
