#include "tool/code/specs.h"

#include "base/text.h"
#include "profile/match.h"
#include "profile/wrappers.h"
#include "tool/arch.h"
#include "track/heap/pieces.h"

// One function of a SPEC. The allocator's symbol is a glob.
typedef struct {
    fg_allocator allocator;
    const char *given;
    bool is_free;
} function;

static FG_ARRAY(function) functions; // complete before any is pointed to
static uint32_t next_owner = FG_FIRST_OTHER_OWNER;

static bool is_wrapper(const function *named)
{
    return !named->allocator.size && !named->allocator.block;
}

// The length of the KEY in "KEY=", or 0.
static size_t key_length(const char *text)
{
    size_t length = VG_(strspn)(text, "abcdefghijklmnopqrstuvwxyz");
    return text[length] == '=' ? length : 0;
}

// A field ends at a comma that is not inside brackets, so that C++ names need no quoting.
static size_t field_length(const char *text)
{
    size_t length = 0;
    for (int depth = 0; text[length]; length++) {
        char next = text[length];
        if (next == ',' && (depth <= 0 || key_length(text + length + 1)))
            break;
        depth += (next == '(' || next == '<') - (next == ')' || next == '>');
    }
    return length;
}

static const char *add_function(const char *name, size_t length, bool is_free)
{
    fg_chars copy = {0};
    fg_chars_append(&copy, name, length);
    fg_allocator allocator = {copy.items, FG_LAYER_CUSTOM, .block = is_free, .owner = next_owner};
    FG_PUSH(&functions, (function){allocator, copy.items, is_free});
    return length ? NULL : "a function's name is missing";
}

// The argument number that a key sets, or NULL.
static uint8_t *argument_for(fg_allocator *allocator, const char *field)
{
    const struct {
        const char *key;
        uint8_t *number;
    } keys[] = {{"size=", &allocator->size},
                {"count=", &allocator->count},
                {"resize=", &allocator->block},
                {"result=", &allocator->result},
                {"block=", &FG_LAST(&functions).allocator.block}};
    for (size_t i = 0; i < FG_COUNT_OF(keys); i++)
        if (fg_text_starts_with(field, keys[i].key))
            return keys[i].number;
    return NULL;
}

static const char *parse_field(size_t first, const char *field, size_t length)
{
    size_t skipped = key_length(field) + 1;
    if (fg_text_starts_with(field, "free="))
        return add_function(field + skipped, length - skipped, true);
    uint8_t *number = argument_for(&functions.items[first].allocator, field);
    if (!number)
        return "after the name, each field must be size=N, count=N, resize=N, result=N, "
               "free=NAME or block=N";
    bool is_block = fg_text_starts_with(field, "block=");
    if (is_block && !FG_LAST(&functions).is_free)
        return "block=N must follow the free=NAME that it describes";
    if (length != skipped + 1 || field[skipped] < '1' || field[skipped] > '0' + FG_MAX_ARGUMENTS)
        return "an argument's number must be from 1 to 6";
    if (*number && !is_block)
        return "a field is given twice";
    *number = (uint8_t)(field[skipped] - '0');
    return NULL;
}

static const char *check_arguments(const fg_allocator *allocator, bool has_fields)
{
    if (has_fields && !allocator->size)
        return "an allocator needs size=N, the number of its size argument";
    const uint8_t numbers[] = {allocator->size, allocator->count, allocator->block,
                               allocator->result};
    unsigned seen = 0;
    for (size_t i = 0; i < FG_COUNT_OF(numbers); i++) {
        if (numbers[i] && seen & 1U << numbers[i])
            return "one argument is given two meanings";
        seen |= 1U << numbers[i];
    }
    return NULL;
}

const char *fg_specs_parse(const char *value, void *target)
{
    (void)target;
    if (key_length(value) && !fg_text_starts_with(value, "operator="))
        return "it must start with a function's name";
    size_t first = functions.count, length = field_length(value);
    bool has_fields = value[length];
    const char *problem = add_function(value, length, false);
    while (!problem && value[length]) {
        value += length + 1;
        length = field_length(value);
        problem = parse_field(first, value, length);
    }
    next_owner++;
    return problem ? problem : check_arguments(&functions.items[first].allocator, has_fields);
}

bool fg_specs_exist(void)
{
    return functions.count;
}

uint32_t fg_specs_init(void)
{
    for (size_t i = 0; i < functions.count; i++) {
        function *named = &functions.items[i];
        const char *name = fg_demangle(named->given);
        fg_chars glob = {0};
        fg_text_append_frame_name(&glob, name, fg_length(name));
        named->allocator.symbol = glob.items;
    }
    return next_owner;
}

const fg_allocator *fg_specs_find(const char *symbol)
{
    static fg_chars name;
    if (!functions.count || !symbol[0])
        return NULL;
    const char *demangled = fg_demangle(symbol);
    name.count = 0;
    fg_text_append_frame_name(&name, demangled, fg_length(demangled));
    const fg_allocator *wrapper = NULL;
    for (size_t i = 0; i < functions.count; i++) {
        const function *named = &functions.items[i];
        if (!fg_match_name(named->allocator.symbol, name.items))
            continue;
        if (!is_wrapper(named))
            return &named->allocator;
        wrapper = &named->allocator;
    }
    return wrapper;
}

// Finishing does the rest, since only it knows the inlined frames.
void fg_specs_add_facts(fg_profile *profile)
{
    fg_chars lists[2] = {0};
    for (size_t i = 0; i < functions.count; i++) {
        fg_chars *list = &lists[is_wrapper(&functions.items[i])];
        FG_APPEND(list, list->count ? "\n" : "", functions.items[i].allocator.symbol);
    }
    for (size_t i = 0; i < FG_COUNT_OF(lists); i++) {
        if (lists[i].count)
            fg_profile_set_fact(profile, i ? FG_FACT_WRAPPERS : FG_FACT_ALLOCATORS, lists[i].items);
        FG_RELEASE(&lists[i]);
    }
}
