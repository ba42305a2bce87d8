#include "read/folded_stacks.h"

#include "base/text.h"
#include "read/load.h"

#include <string.h>

void fg_folded_stacks_init(fg_folded_stacks *stacks)
{
    *stacks = (fg_folded_stacks){0};
    fg_tree_init(&stacks->tree);
}

void fg_folded_stacks_release(fg_folded_stacks *stacks)
{
    fg_strings_release(&stacks->spellings);
    fg_tree_release(&stacks->tree);
    FG_RELEASE(&stacks->previous);
    FG_RELEASE(&stacks->prefixes);
}

fg_string fg_trim_blanks(fg_string text)
{
    while (text.length && fg_is_blank(text.text[text.length - 1]))
        text.length--;
    while (text.length && fg_is_blank(*text.text))
        text = (fg_string){text.text + 1, text.length - 1};
    return text;
}

static size_t shared_length(const char *a, const char *b, size_t length)
{
    enum { BLOCK = 256, WORD = 8 };
    size_t same = 0;
    while (same + BLOCK <= length && !memcmp(a + same, b + same, BLOCK))
        same += BLOCK;
    while (same + WORD <= length && !memcmp(a + same, b + same, WORD))
        same += WORD;
    while (same < length && a[same] == b[same])
        same++;
    return same;
}

static bool can_start_array_length(char character)
{
    return character == ' ' || (character >= '0' && character <= '9');
}

static const char *find_semicolon(const char *from, const char *end)
{
    const char *found = memchr(from, ';', (size_t)(end - from));
    return found ? found : end;
}

// Whether the text closes a bracket that it did not open.
static bool closes_bracket(const char *next, const char *end)
{
    for (size_t open = 0; next < end; next++) {
        if (*next == '[')
            open++;
        else if (*next == ']' && !open--)
            return true;
    }
    return false;
}

// A ; ends a frame, except the one in a Rust array type such as [u8; 32].
static const char *find_frame_end(const char *frame, const char *end)
{
    const char *semicolon = find_semicolon(frame, end);
    size_t open = 0;
    while (end - semicolon > 1 && can_start_array_length(semicolon[1])) {
        for (; frame < semicolon; frame++) {
            if (*frame == '[')
                open++;
            else if (*frame == ']' && open)
                open--;
        }
        const char *following = find_semicolon(semicolon + 1, end);
        if (!open || !closes_bracket(semicolon + 1, following))
            break;
        semicolon = following;
    }
    return semicolon;
}

// Keeps the prefixes that the new stack shares, and remembers its text.
static void keep_shared_prefixes(fg_folded_stacks *stacks, fg_string stack)
{
    size_t shared = shared_length(stack.text, stacks->previous.items,
                                  FG_MIN(stack.length, stacks->previous.count));
    while (stacks->prefixes.count && FG_LAST(&stacks->prefixes).end >= shared)
        stacks->prefixes.count--;
    // Whether the last ; ends a frame can depend on the text after it, which is new.
    size_t next = stacks->prefixes.count ? FG_LAST(&stacks->prefixes).end + 1 : stack.length;
    if (next < stack.length && can_start_array_length(stack.text[next]))
        stacks->prefixes.count--;
    stacks->previous.count = shared;
    fg_chars_append(&stacks->previous, stack.text + shared, stack.length - shared);
}

fg_context_id fg_folded_stacks_add(fg_folded_stacks *stacks, fg_string stack)
{
    keep_shared_prefixes(stacks, stack);
    const char *frame = stack.text, *end = frame + stack.length;
    fg_context_id row = 0;
    if (stacks->prefixes.count) {
        frame += FG_LAST(&stacks->prefixes).end + 1;
        row = FG_LAST(&stacks->prefixes).row;
    }
    while (stacks->prefixes.count < FG_DEEPEST_FOLDED_STACK) {
        const char *frame_end = find_frame_end(frame, end);
        fg_string_id spelling =
            fg_strings_intern(&stacks->spellings, frame, (size_t)(frame_end - frame));
        row = fg_tree_intern(&stacks->tree, (fg_context){row, spelling, 0});
        if (frame_end == end)
            return row;
        FG_PUSH(&stacks->prefixes, (fg_folded_prefix){(uint32_t)(frame_end - stack.text), row});
        frame = frame_end + 1;
    }
    return 0;
}

// Folded text has no kinds, but the names that the tool makes up can be told by their spelling.
static fg_function_kind kind_of_name(const char *name)
{
    static const struct {
        const char *glob;
        fg_function_kind kind;
    } spellings[] = {
        {"[unknown]", FG_KIND_UNNAMED},     {"[jit]", FG_KIND_UNNAMED},
        {"[truncated]", FG_KIND_SYNTHETIC}, {"[narrow]", FG_KIND_SYNTHETIC},
        {"[signal *]", FG_KIND_SYNTHETIC},  {"[syscall *]", FG_KIND_SYNTHETIC},
        {"[thread *]", FG_KIND_THREAD},
    };
    for (size_t i = 0; *name == '[' && i < FG_COUNT_OF(spellings); i++)
        if (fg_text_matches_glob(spellings[i].glob, name))
            return spellings[i].kind;
    return FG_KIND_FUNCTION;
}

fg_function_id fg_folded_stacks_function(fg_symbols *symbols, fg_string spelling)
{
    spelling = fg_trim_blanks(spelling);
    if (!spelling.length)
        return fg_symbols_named(symbols, FG_BLANK_FRAME, FG_KIND_UNNAMED);
    fg_function function = {0};
    for (unsigned kind = 0; kind < FG_KIND_COUNT && !function.kind; kind++) {
        const char *suffix = fg_kind_spellings[kind].folded_suffix;
        size_t length = strlen(suffix);
        if (length && spelling.length > length &&
            !memcmp(spelling.text + spelling.length - length, suffix, length)) {
            function.kind = (fg_function_kind)kind;
            spelling.length -= length;
        }
    }
    function.name = fg_symbols_frame_name(symbols, spelling.text, spelling.length);
    if (!function.kind)
        function.kind = kind_of_name(fg_symbols_text(symbols, function.name));
    return fg_symbols_function(symbols, function);
}
