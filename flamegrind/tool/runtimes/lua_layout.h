// Lua 5.4's records on amd64, and its bytecodes. They are the same in every release.
#ifndef FG_TOOL_RUNTIMES_LUA_LAYOUT_H
#define FG_TOOL_RUNTIMES_LUA_LAYOUT_H

enum {
    LUA_OBJECT_TYPE = 8,
    LUA_VALUE_TYPE = 8,
    LUA_VALUE_SIZE = 16,
    LUA_STRING_DATA = 24,
    LUA_THREAD_FRAME = 32,
    LUA_CLOSURE_PROTOTYPE = 24,

    LUA_FRAME_FUNCTION = 0,
    LUA_FRAME_PREVIOUS = 16,
    LUA_FRAME_NEXT_POSITION = 32,
    LUA_FRAME_STATUS = 62,

    // A prototype is a compiled function.
    LUA_PARAMETER_COUNT = 10,
    LUA_UPVALUE_COUNT = 16,
    LUA_CONSTANT_COUNT = 20,
    LUA_BYTECODE_COUNT = 24,
    LUA_LINE_STEP_COUNT = 28,
    LUA_CHILD_COUNT = 32,
    LUA_LOCAL_COUNT = 36,
    LUA_FIRST_LINE = 44,
    LUA_CONSTANTS = 56,
    LUA_BYTECODES = 64,
    LUA_CHILDREN = 72,
    LUA_UPVALUES = 80,
    LUA_LINE_STEPS = 88,
    LUA_WHOLE_LINES = 96,
    LUA_LOCALS = 104,
    LUA_SOURCE = 112,

    // Both kinds of variable start with their name.
    LUA_VARIABLE_SIZE = 16,
    LUA_LOCAL_START = 8,
    LUA_LOCAL_END = 12,

    LUA_BYTECODE_SIZE = 4,
    LUA_MOST_ITEMS = 1 << 26 // of any kind, in a prototype
};

enum { LUA_STRING = 4, LUA_THREAD = 8, LUA_PROTOTYPE = 10, LUA_TYPE_MASK = 15 };

enum {
    LUA_MOVE = 0,
    LUA_LOAD_CONSTANT = 3,
    LUA_GET_UPVALUE = 9,
    LUA_SET_UPVALUE = 10,
    LUA_GET_UPVALUE_FIELD = 11,
    LUA_GET_ITEM = 12,
    LUA_GET_FIELD = 14,
    LUA_SET_UPVALUE_FIELD = 15,
    LUA_SET_ITEM = 16,
    LUA_SET_FIELD = 18,
    LUA_TAIL_CALL = 69,
    LUA_MAKE_CLOSURE = 79,
    LUA_OPERATION_MASK = 0x7f
};

#endif
