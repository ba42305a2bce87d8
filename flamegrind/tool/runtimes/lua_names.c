// The idea: `function shop.cart:add()` compiles, in the function around it, to
//
//   R0 = upvalue _ENV["shop"]   R0 = R0["cart"]   R1 = closure of child 3   R0["add"] = R1
//
// so the bytecodes next to each closure spell its name. A function does not know which one it is
// in, so all of a chunk's are named when that first runs.
#include "tool/runtimes/lua_names.h"

#include "base/text.h"
#include "tool/runtimes/lua_layout.h"
#include "tool/runtimes/peek.h"
#include "tool/runtimes/script_names.h"
#include "tool/state.h"

enum { LONGEST_NAME = 4096, MOST_FIELDS = 16 };

typedef struct {
    unsigned operation, a, b, c;
    bool c_is_constant;
    unsigned index; // of a child or a constant, in place of the last three
} bytecode;

static fg_map functions; // by prototype

static bytecode decode(Addr prototype, size_t index)
{
    if (index >= fg_peek_u32(prototype + LUA_BYTECODE_COUNT))
        return (bytecode){.operation = LUA_OPERATION_MASK};
    uint32_t word =
        fg_peek_u32(fg_peek_word(prototype + LUA_BYTECODES) + index * LUA_BYTECODE_SIZE);
    return (bytecode){word & LUA_OPERATION_MASK,
                      word >> 7 & 255,
                      word >> 16 & 255,
                      word >> 24,
                      word >> 15 & 1,
                      word >> 15};
}

// False if there is no such string.
static bool append_string(fg_chars *out, Addr string)
{
    if (!string || (fg_peek_byte(string + LUA_OBJECT_TYPE) & LUA_TYPE_MASK) != LUA_STRING)
        return false;
    fg_peek_text(string + LUA_STRING_DATA, LONGEST_NAME, out);
    return true;
}

static Addr item(Addr prototype, unsigned list, unsigned count, size_t index, size_t size)
{
    return index < fg_peek_u32(prototype + count) ? fg_peek_word(prototype + list) + index * size
                                                  : 0;
}

// 0 if it is no string.
static Addr constant(Addr prototype, unsigned index)
{
    Addr value = item(prototype, LUA_CONSTANTS, LUA_CONSTANT_COUNT, index, LUA_VALUE_SIZE);
    return (fg_peek_byte(value + LUA_VALUE_TYPE) & LUA_TYPE_MASK) == LUA_STRING
               ? fg_peek_word(value)
               : 0;
}

// A field's name whose index does not fit in the bytecode at `at` is loaded just before it.
static Addr loaded_field(Addr prototype, unsigned slot, size_t at)
{
    bytecode load = decode(prototype, at - 1);
    return load.operation == LUA_LOAD_CONSTANT && load.a == slot && load.index > UINT8_MAX
               ? constant(prototype, load.index)
               : 0;
}

static Addr upvalue_name(Addr prototype, unsigned index)
{
    return fg_peek_word(item(prototype, LUA_UPVALUES, LUA_UPVALUE_COUNT, index, LUA_VARIABLE_SIZE));
}

// The local variables that are alive at a bytecode have the lowest registers, in order.
static Addr local_name(Addr prototype, unsigned slot, size_t at)
{
    Addr local;
    for (size_t i = 0;
         (local = item(prototype, LUA_LOCALS, LUA_LOCAL_COUNT, i, LUA_VARIABLE_SIZE)) &&
         i < LUA_MOST_ITEMS && fg_peek_u32(local + LUA_LOCAL_START) <= at;
         i++)
        if (at < fg_peek_u32(local + LUA_LOCAL_END) && !slot--)
            return fg_peek_word(local);
    return 0;
}

static bool is_named(Addr string, const char *name)
{
    static fg_chars text;
    text.count = 0;
    return append_string(&text, string) && text.count && fg_text_equal(text.items, name);
}

static Addr table_in_upvalue(Addr prototype, unsigned index)
{
    return is_named(upvalue_name(prototype, index), "_ENV") ? 0 : upvalue_name(prototype, index);
}

// Adds, last first, the names on the way to the table that is in a register at a bytecode.
static size_t name_table(Addr prototype, unsigned slot, size_t at, Addr *parts)
{
    for (size_t count = 0; count + 2 <= MOST_FIELDS;) {
        if ((parts[count] = local_name(prototype, slot, at)))
            return count + 1;
        bytecode before = decode(prototype, --at);
        if (before.a != slot)
            break;
        if (before.operation == LUA_GET_UPVALUE) {
            parts[count] = table_in_upvalue(prototype, before.b);
            return count + 1;
        }
        if (before.operation == LUA_GET_ITEM && loaded_field(prototype, before.c, at)) {
            parts[count++] = loaded_field(prototype, before.c, at--);
            slot = before.b;
            continue;
        }
        if (before.operation != LUA_GET_FIELD && before.operation != LUA_GET_UPVALUE_FIELD)
            break;
        parts[count++] = constant(prototype, before.c);
        if (before.operation == LUA_GET_UPVALUE_FIELD) {
            parts[count] = table_in_upvalue(prototype, before.b);
            return count + 1;
        }
        slot = before.b;
    }
    return 0;
}

// For the closure that is made at a bytecode. Leaves the name empty if it gets none there.
static void name_closure(Addr prototype, size_t at, Addr child, fg_chars *name)
{
    Addr parts[1 + MOST_FIELDS] = {0};
    size_t count = 1;
    unsigned slot = decode(prototype, at).a;
    bytecode next = decode(prototype, at + 1);
    bool is_stored = next.c == slot && !next.c_is_constant;
    if (local_name(prototype, slot, at + 1)) {
        parts[0] = local_name(prototype, slot, at + 1);
    } else if (next.operation == LUA_MOVE && next.b == slot) {
        parts[0] = local_name(prototype, next.a, at + 1);
    } else if (next.operation == LUA_SET_UPVALUE && next.a == slot) {
        parts[0] = upvalue_name(prototype, next.b);
    } else if (next.operation == LUA_SET_UPVALUE_FIELD && is_stored) {
        parts[0] = constant(prototype, next.b);
        parts[count++] = table_in_upvalue(prototype, next.a);
    } else if (next.operation == LUA_SET_FIELD && is_stored) {
        parts[0] = constant(prototype, next.b);
        count += name_table(prototype, next.a, at, parts + 1);
    } else if (next.operation == LUA_SET_ITEM && is_stored && loaded_field(prototype, next.b, at)) {
        parts[0] = loaded_field(prototype, next.b, at);
        count += name_table(prototype, next.a, at - 1, parts + 1);
    }
    bool is_method =
        fg_peek_byte(child + LUA_PARAMETER_COUNT) && is_named(local_name(child, 0, 0), "self");
    for (name->count = 0; count--;)
        if (append_string(name, parts[count]) && count)
            fg_chars_append_text(name, count == 1 && is_method ? ":" : ".");
}

// A source starts with @ if it is a file's name, and with = if it is another name. Otherwise it is
// the chunk's text.
static void read_path(Addr prototype, fg_chars *path)
{
    Addr source = fg_peek_word(prototype + LUA_SOURCE);
    uint8_t mark = source ? fg_peek_byte(source + LUA_STRING_DATA) : 0;
    path->count = 0;
    if (mark == '@' || mark == '=')
        fg_peek_text(source + LUA_STRING_DATA + 1, LONGEST_NAME, path);
    else if (source)
        fg_chars_append_text(path, "<string>");
}

static fg_function_id add_function(Addr prototype, fg_chars *name, const fg_chars *path)
{
    uint32_t line = fg_peek_u32(prototype + LUA_FIRST_LINE);
    if (!name->count && line)
        fg_script_names_anonymous(name, line);
    else if (!name->count)
        fg_chars_append_text(name, "<chunk>");
    return fg_script_names_function(name, path, line ? line : 1);
}

static void name_children(Addr root, fg_chars *name, const fg_chars *path)
{
    static FG_ARRAY(Addr) pending;
    FG_PUSH(&pending, root);
    for (size_t steps = 0; pending.count && steps < LUA_MOST_ITEMS; steps++) {
        Addr parent = pending.items[--pending.count];
        size_t count = FG_MIN(fg_peek_u32(parent + LUA_BYTECODE_COUNT), (uint32_t)LUA_MOST_ITEMS);
        for (size_t at = 0; fg_peek_u32(parent + LUA_CHILD_COUNT) && at < count; at++) {
            bytecode made = decode(parent, at);
            Addr child = made.operation == LUA_MAKE_CLOSURE
                             ? fg_peek_word(item(parent, LUA_CHILDREN, LUA_CHILD_COUNT, made.index,
                                                 sizeof(Addr)))
                             : 0;
            if (!child)
                continue;
            name_closure(parent, at, child, name);
            fg_map_set(&functions, child, add_function(child, name, path));
            FG_PUSH(&pending, child);
        }
    }
}

// A function that was dumped and loaded again is in no chunk, and may lie where another did.
static bool is_stale(fg_function_id function, Addr prototype, const fg_chars *path)
{
    const fg_symbols *symbols = fg_state.tracker->symbols;
    const fg_function *row = &symbols->functions.items[function];
    return row->line != fg_peek_u32(prototype + LUA_FIRST_LINE) ||
           row->file != fg_script_names_file(path);
}

fg_function_id fg_lua_names_function(Addr prototype)
{
    static fg_chars name, path;
    read_path(prototype, &path);
    fg_function_id function = fg_map_get(&functions, prototype);
    if (function && !is_stale(function, prototype, &path))
        return function;
    name_children(prototype, &name, &path);
    name.count = 0;
    return add_function(prototype, &name, &path);
}
