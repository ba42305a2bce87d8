// Ruby's records on amd64.
#ifndef FG_TOOL_RUNTIMES_RUBY_LAYOUT_H
#define FG_TOOL_RUNTIMES_RUBY_LAYOUT_H

#include "base/host.h"

// What differs between versions.
typedef struct {
    unsigned major, minor;
    unsigned frame_size;
    unsigned line_table;        // in a body: the rows, and after them their count and their index
    unsigned parent;            // in a body: the sequence around it. 0 where no name needs it.
    unsigned is_singleton;      // a flag of a class
    unsigned name, attached;    // in a class, or 0
    bool has_names_in_table;    // a class keeps those two among its variables
    bool has_small_strings;     // their length is in their flags
    bool has_tagged_first_line; // it is a Ruby integer
} fg_ruby_layout;

enum {
    RUBY_OBJECT_CLASS = 8,
    RUBY_CONTEXT_FRAME = 16,
    RUBY_FRAME_NEXT_POSITION = 0,
    RUBY_FRAME_SEQUENCE = 16,
    RUBY_FRAME_ENVIRONMENT = 32,
    RUBY_SEQUENCE_BODY = 16,

    // A body is a compiled method, block, class, clause or file.
    RUBY_BODY_TYPE = 0,
    RUBY_BODY_COUNT = 4,
    RUBY_BODY_BYTECODE = 8,
    RUBY_BODY_OPTIONAL_COUNT = 28,
    RUBY_BODY_OPTIONAL_STARTS = 48,
    RUBY_BODY_PATH = 64,
    RUBY_BODY_BASE_LABEL = 72,
    RUBY_BODY_LABEL = 80,
    RUBY_BODY_FIRST_LINE = 88
};

// Types of body.
enum { RUBY_METHOD = 1, RUBY_BLOCK = 2, RUBY_RESCUE = 4, RUBY_ENSURE = 5, RUBY_EVAL = 6 };

// An environment starts with its frame's flags.
enum { RUBY_IS_LOCAL = 0x2, RUBY_IS_LOOPS_FIRST = 0x20, RUBY_IS_C_FRAME = 0x80 };

#endif
