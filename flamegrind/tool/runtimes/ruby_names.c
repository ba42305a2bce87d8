#include "tool/runtimes/ruby_names.h"

#include "base/text.h"
#include "tool/runtimes/peek.h"
#include "tool/runtimes/script_names.h"

enum {
    // In an object's flags.
    TYPE_MASK = 0x1f,
    STRING = 5,
    ARRAY = 7,
    INTERNAL_MASK = 0xf01f,
    SPECIAL_VARIABLES = 0x201a,
    METHOD_ENTRY = 0x601a,
    STRING_IS_ELSEWHERE = 0x2000,
    ARRAY_IS_HERE = 0x2000,
    SMALL_LENGTH_SHIFT = 14,

    CONTENTS = 16, // of any object: they follow its flags and its class
    STRING_DATA = 24,
    ARRAY_DATA = 32,
    SPECIAL_VARIABLES_METHOD = 8,
    METHOD_OWNER = 32,
    ENVIRONMENT_OUTER = -8,
    ENVIRONMENT_METHOD = -16,
    POINTER_TAGS = 3,

    CLASS_EXTENSION = 24,
    EXTENSION_VARIABLES = 8,
    TABLE_FIRST = 32,
    TABLE_END = 40,
    TABLE_ROWS = 48,
    ROW_SIZE = 24,
    ROW_KEY = 8,
    ROW_VALUE = 16,

    LONGEST = 1 << 16
};

static const fg_ruby_layout *layout;
static Addr object_class; // the address of the variable that holds it

void fg_ruby_names_start(const fg_ruby_layout *found, const fg_mapped_object *object)
{
    layout = found;
    object_class = fg_peek_symbol(object, "rb_cObject");
}

// Small integers, nil and the like are no addresses.
static Addr flags_of(Addr value)
{
    return value % sizeof(Addr) ? 0 : fg_peek_word(value);
}

static void append_string(fg_chars *out, Addr string)
{
    Addr flags = flags_of(string), length = fg_peek_word(string + CONTENTS);
    Addr data = string + STRING_DATA;
    if (flags & STRING_IS_ELSEWHERE) {
        data = fg_peek_word(data);
    } else if (layout->has_small_strings) {
        data = string + CONTENTS;
        length = flags >> SMALL_LENGTH_SHIFT & 31;
    }
    if ((flags & TYPE_MASK) == STRING)
        fg_peek_text(data, FG_MIN(length, (Addr)LONGEST), out);
}

// Only the outermost of a block's environments is sure to be that of the method it is written in.
Addr fg_ruby_names_owner(Addr frame)
{
    Addr environment = fg_peek_word(frame + RUBY_FRAME_ENVIRONMENT);
    for (size_t i = 0; environment && i < LONGEST && !(fg_peek_word(environment) & RUBY_IS_LOCAL);
         i++)
        environment = fg_peek_word(environment + ENVIRONMENT_OUTER) & ~(Addr)POINTER_TAGS;
    Addr method = fg_peek_word(environment + ENVIRONMENT_METHOD);
    Addr type = flags_of(method) & INTERNAL_MASK;
    if (type == SPECIAL_VARIABLES) {
        method = fg_peek_word(method + SPECIAL_VARIABLES_METHOD);
        type = flags_of(method) & INTERNAL_MASK;
    }
    return type == METHOD_ENTRY ? fg_peek_word(method + METHOD_OWNER) : 0;
}

static fg_range rows_of(Addr module)
{
    Addr table = fg_peek_word(fg_peek_word(module + CLASS_EXTENSION) + EXTENSION_VARIABLES);
    Addr rows = table ? fg_peek_word(table + TABLE_ROWS) : 0;
    size_t end = rows ? FG_MIN(fg_peek_word(table + TABLE_END), (Addr)LONGEST) : 0;
    return (fg_range){rows + fg_peek_word(table + TABLE_FIRST) * ROW_SIZE, rows + end * ROW_SIZE};
}

// A table's keys are numbers that only the running program knows. The one that is wanted is the
// first in the table of `model`.
static Addr field_of(Addr module, unsigned offset, Addr model)
{
    if (!layout->has_names_in_table)
        return offset ? fg_peek_word(module + offset) : 0;
    Addr key = fg_peek_word(rows_of(model).start + ROW_KEY);
    for (fg_range rows = rows_of(module); key && rows.start < rows.end; rows.start += ROW_SIZE)
        if (fg_peek_word(rows.start + ROW_KEY) == key)
            return fg_peek_word(rows.start + ROW_VALUE);
    return 0;
}

// Adds `Cart#` or `Cart.`, or nothing if the class has no name.
static void append_owner(fg_chars *out, Addr owner)
{
    enum { CLASS = 2, MODULE = 3 };
    Addr object = fg_peek_word(object_class), flags = flags_of(owner);
    bool is_singleton = (flags & TYPE_MASK) == CLASS && flags & layout->is_singleton;
    if (is_singleton)
        owner = field_of(owner, layout->attached, fg_peek_word(object + RUBY_OBJECT_CLASS));
    size_t start = out->count;
    if ((flags_of(owner) & TYPE_MASK) == CLASS || (flags_of(owner) & TYPE_MASK) == MODULE)
        append_string(out, field_of(owner, layout->name, object));
    if (out->count > start && out->items[start] == '#') // #<Class:0x7f...>::Cart
        out->count = start;
    if (out->count > start)
        fg_chars_append_text(out, is_singleton ? "." : "#");
}

// It is one string, or those of the path as it was given and as it was resolved.
static void read_path(fg_chars *out, Addr path)
{
    Addr flags = flags_of(path);
    out->count = 0;
    if ((flags & TYPE_MASK) != ARRAY) {
        append_string(out, path);
        return;
    }
    Addr items = flags & ARRAY_IS_HERE ? path + CONTENTS : fg_peek_word(path + ARRAY_DATA);
    append_string(out, fg_peek_word(items + sizeof(Addr)));
    if (!out->count)
        append_string(out, fg_peek_word(items));
}

// RubyGems wraps one of its paths like this, to keep it out of warnings.
static void unwrap_path(fg_chars *path)
{
    static const char start[] = "<internal:";
    if (!path->count || !fg_text_matches_glob("<internal:/*>", path->items))
        return;
    path->count -= sizeof start;
    VG_(memmove)(path->items, path->items + sizeof start - 1, path->count);
    path->items[path->count] = '\0';
}

// From 3.4 on, evaluated code has the label <compiled>. Backtraces name it after the method, class
// or file around it, and count the blocks on the way there. Other code keeps its labels.
static void label_evaluated(fg_chars *label, fg_chars *base, Addr body)
{
    unsigned blocks = 0;
    bool is_evaluated = false;
    for (size_t i = 0; i < LONGEST; i++) {
        uint32_t type = fg_peek_u32(body + RUBY_BODY_TYPE);
        Addr parent = fg_peek_word(body + layout->parent);
        if (!parent ||
            (type != RUBY_BLOCK && type != RUBY_RESCUE && type != RUBY_ENSURE && type != RUBY_EVAL))
            break;
        blocks += type == RUBY_BLOCK;
        is_evaluated |= type == RUBY_EVAL;
        body = fg_peek_word(parent + RUBY_SEQUENCE_BODY);
    }
    if (!is_evaluated)
        return;
    char levels[sizeof "block ( levels) in " + FG_NUMBER_SIZE];
    VG_(sprintf)(levels, "block (%u levels) in ", blocks);
    label->count = base->count = 0;
    append_string(base, fg_peek_word(body + RUBY_BODY_BASE_LABEL));
    fg_chars_append_text(label, blocks > 1 ? levels : blocks ? "block in " : "");
    fg_chars_append(label, base->items, base->count);
}

// A label such as `block in add` ends in the base label, before which the owner goes.
fg_function_id fg_ruby_names_function(Addr body, Addr owner)
{
    static fg_chars name, base, path;
    name.count = base.count = 0;
    append_string(&name, fg_peek_word(body + RUBY_BODY_LABEL));
    append_string(&base, fg_peek_word(body + RUBY_BODY_BASE_LABEL));
    if (layout->parent)
        label_evaluated(&name, &base, body);
    if (owner && base.count && base.count <= name.count &&
        fg_text_ends_with(name.items, base.items)) {
        name.count -= base.count;
        append_owner(&name, owner);
        fg_chars_append(&name, base.items, base.count);
    }
    read_path(&path, fg_peek_word(body + RUBY_BODY_PATH));
    unwrap_path(&path);
    uint32_t line = fg_peek_u32(body + RUBY_BODY_FIRST_LINE) >> layout->has_tagged_first_line;
    return fg_script_names_function(&name, &path, (int32_t)line > 0 ? line : 1);
}
