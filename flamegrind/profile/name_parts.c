#include "profile/name_parts.h"

#include "base/text.h"

bool fg_span_starts_with(fg_span span, const char *prefix)
{
    return fg_length(prefix) <= fg_span_length(span) && fg_text_starts_with(span.start, prefix);
}

bool fg_span_equals(fg_span span, const char *text)
{
    return fg_length(text) == fg_span_length(span) && fg_text_starts_with(span.start, text);
}

bool fg_name_parts_is_word(char character)
{
    unsigned char byte = (unsigned char)character, lower = byte | 0x20U;
    return (lower >= 'a' && lower <= 'z') || (byte >= '0' && byte <= '9') || byte == '_' ||
           byte == '$' || byte >= 0x80;
}

static bool is_operator(const char *text)
{
    return *text == 'o' && fg_text_starts_with(text, "operator") && !fg_name_parts_is_word(text[8]);
}

// The end of "operator" and its symbol. For a conversion, the end of the keyword.
static const char *skip_operator_symbol(const char *text)
{
    static const char *const symbols[] = {" new[]", " delete[]", "<=>", "<<=", ">>=", "->*", "()",
                                          "[]",     "<<",        ">>",  "<=",  ">=",  "->"};
    text += fg_length("operator");
    for (size_t i = 0; i < FG_COUNT_OF(symbols); i++)
        if (fg_text_starts_with(text, symbols[i]))
            return text + fg_length(symbols[i]);
    return text + (*text == '<' || *text == '>' ? 1 : fg_text_length_of(text, "+-*/%^&|~!=,"));
}

// Inside other brackets, < and > may be comparisons, so only the outermost angles are matched.
const char *fg_name_parts_skip_brackets(const char *text)
{
    size_t angles = 0, others = 0;
    for (const char *at = text; *at;) {
        if (at > text && !fg_name_parts_is_word(at[-1]) && is_operator(at)) {
            at = skip_operator_symbol(at);
            continue;
        }
        char character = *at++;
        if (character == '-' && *at == '>')
            at++;
        else if (character == '(' || character == '[' || character == '{')
            others++;
        else if (others)
            others -= character == ')' || character == ']' || character == '}';
        else if (character == '<')
            angles += at == text + 1 || at[-2] != ')';
        else if (character == '>')
            angles--;
        if (!angles && !others)
            return at;
    }
    return NULL;
}

fg_span fg_name_parts_self_type(fg_span head)
{
    fg_span type = {head.start + 1, head.end - 1};
    if (fg_span_starts_with(type, "impl "))
        type.start += fg_length("impl ");
    for (const char *at = type.start; at && at < type.end;) {
        if (fg_span_starts_with((fg_span){at, type.end}, " as "))
            return (fg_span){type.start, at};
        if (fg_span_starts_with((fg_span){at, type.end}, " for "))
            return (fg_span){at + fg_length(" for "), type.end};
        at = fg_text_is_one_of(*at, "<([{") ? fg_name_parts_skip_brackets(at) : at + 1;
    }
    return type;
}

// `dotted` is for Java and Go, which separate scopes with dots and slashes.
static size_t separator_length(const char *text, bool dotted)
{
    if (text[0] == ':' && (text[1] == ':' || (dotted && text[1] == '.')))
        return text[2] == ':' ? 3 : 2;
    return *text == '`' || *text == '!' || (dotted && (*text == '.' || *text == '/'));
}

// A conversion's type runs to the parameters, and so does the rest of "operator new".
static const char *skip_operator(const char *text)
{
    const char *at = skip_operator_symbol(text);
    if (at > text + fg_length("operator") || (*at != ' ' && *at != '"'))
        return at;
    while (at && *at && *at != '(')
        at = *at == '<' ? fg_name_parts_skip_brackets(at) : at + 1;
    return at;
}

static const char *skip_head(const char *at, bool dotted)
{
    if (is_operator(at))
        return skip_operator(at);
    if (fg_text_is_one_of(*at, "<({"))
        return fg_name_parts_skip_brackets(at);
    while (*at && !fg_text_is_one_of(*at, "<([ ") && !separator_length(at, dotted))
        at++;
    return *at == '<' && at[-1] == '.' ? fg_name_parts_skip_brackets(at) : at; // Java's A.<init>
}

static const char *skip_tags(const char *at)
{
    while (at && *at == '[')
        at = fg_name_parts_skip_brackets(at);
    return at;
}

// Reads a part's head and arguments. Returns what follows them, or NULL.
static const char *read_part(fg_name_part *part, const char *at, bool dotted)
{
    part->head = (fg_span){at, skip_head(at, dotted)};
    at = skip_tags(part->head.end);
    if (!at)
        return NULL;
    // No compiler writes py:<listcomp>, which folded text gives without a kind.
    if (*at == '<' && fg_span_length(part->head) && at[-1] == ':')
        return NULL;
    part->arguments.start = at;
    if (fg_text_starts_with(at, "::<") && !fg_text_starts_with(at, "::<impl "))
        at += 2;
    else if (fg_text_starts_with(at, " <") && is_operator(part->head.start))
        at++;
    part->arguments.end = *at == '<' ? fg_name_parts_skip_brackets(at) : at;
    return part->arguments.end;
}

static const char *skip_parameters(const char *at)
{
    static const char *const qualifiers[] = {" const", " volatile", " &&", " &"};
    at = fg_name_parts_skip_brackets(at);
    for (size_t i = 0; at && i < FG_COUNT_OF(qualifiers); i++)
        if (fg_text_starts_with(at, qualifiers[i]))
            at += fg_length(qualifiers[i]);
    return at;
}

static bool is_rust_hash(fg_span head)
{
    enum { DIGITS = 16 };
    return fg_span_length(head) == DIGITS + 1 && *head.start == 'h' &&
           fg_text_length_of(head.start + 1, "0123456789abcdef") == DIGITS;
}

static bool is_dotted(const char *name)
{
    size_t length = fg_text_length_before(name, " <(`!+"), dots = 0, slashes = 0, last = 0;
    if (name[length] && !fg_text_is_one_of(name[length], "<("))
        return false;
    for (size_t i = 0; i < length; i++) {
        dots += name[i] == '.';
        slashes += name[i] == '/';
        last = name[i] == '.' ? i + 1 : last;
    }
    // Not paths, libraries or clones such as f.part.0.
    bool is_file = *name == '/' || fg_text_ends_with(name, ".so") ||
                   fg_text_is_one_of(name[last], "0123456789");
    return !is_file && (slashes ? dots || fg_text_find(name, "::")
                                : dots > (*name >= 'A' && *name <= 'Z' ? 0 : 1));
}

// Reads parts up to the end of a qualified name. Returns what follows it, or NULL.
static const char *read_parts(fg_name_parts *parts, const char *at, bool dotted, bool *is_call)
{
    fg_name_part part = {.separator = {at, at}};
    for (parts->count = 0; (at = read_part(&part, at, dotted)); at = part.separator.end) {
        if (fg_span_length(part.head) && !(parts->count && is_rust_hash(part.head)))
            FG_PUSH(parts, part);
        *is_call = *at == '(';
        if (*is_call && !(at = skip_parameters(at)))
            return NULL;
        part.separator = (fg_span){at, at + separator_length(at, dotted)};
        if (!fg_span_length(part.separator))
            break;
    }
    return at;
}

void fg_name_parts_split(fg_name_parts *parts, const char *name)
{
    bool dotted = is_dotted(name), is_call = false;
    const char *at = name;
    bool is_whole = *name == '[' || fg_text_find(name, ".(*"); // Go's bytes.(*Buffer).Len
    // Words before the last are a return type, provided that parameters follow.
    while (!is_whole && (at = read_parts(parts, at, dotted, &is_call))) {
        bool is_first_word = parts->count && parts->items[0].head.start == name;
        bool is_decltype = parts->count && fg_span_equals(parts->items[0].head, "decltype");
        if (is_decltype && *at)
            is_call = false;
        else if (is_call || (is_first_word && (!*at || fg_text_starts_with(at, " (")) &&
                             !fg_text_starts_with(at, " (anonymous namespace)")))
            return;
        size_t gap = fg_text_length_of(at, " *&");
        if (!gap || !at[gap])
            break;
        at += gap;
    }
    parts->count = 0;
}

static int hex_digit(char digit)
{
    return digit <= '9' ? digit - '0' : digit - 'a' + 10;
}

// The character that an escape stands for, or 0. `length` is then the escape's.
static char read_escape(const char *text, size_t *length)
{
    static const char *const escapes[] = {"<$LT$", ">$GT$", "&$RF$", "*$BP$",
                                          "($LP$", ")$RP$", ",$C$",  "@$SP$"};
    for (size_t i = 0; i < FG_COUNT_OF(escapes); i++) {
        *length = fg_length(escapes[i] + 1);
        if (fg_text_starts_with(text, escapes[i] + 1))
            return escapes[i][0];
    }
    *length = fg_length("$u20$");
    if (!fg_text_starts_with(text, "$u") || fg_text_length_of(text + 2, "0123456789abcdef") != 2 ||
        text[4] != '$')
        return 0;
    int code = hex_digit(text[2]) * 16 + hex_digit(text[3]);
    return (char)(code >= ' ' && code <= '~' ? code : 0);
}

const char *fg_name_parts_unescape(const char *name, fg_chars *buffer)
{
    if (!fg_text_find(name, "$LT$") && !fg_text_find(name, "$u7b$"))
        return name;
    for (const char *at = name; *at;) {
        size_t length = 0;
        char character = read_escape(at, &length);
        bool is_scope = fg_text_starts_with(at, "..");
        // An underscore only keeps a part from starting with an escape.
        bool is_filler =
            fg_text_starts_with(at, "_$") && (at == name || at[-1] == ':' || at[-1] == '.');
        if (is_scope)
            fg_chars_append_text(buffer, "::");
        else if (!is_filler)
            fg_chars_append(buffer, character ? &character : at, 1);
        at += character ? length : 1U + is_scope;
    }
    return buffer->items;
}
