#include "transform/bare_names.h"

#include "base/hosted/messages.h"
#include "base/text.h"
#include "profile/name_parts.h"
#include "profile/sameness.h"

enum { SIDES = 2 };

// What a bare frame and a qualified one must have in common, from the most to the least. A
// nameless frame is one such as [inlined from mod.rs].
enum { ARGUMENTS_AND_FILE, NAME_AND_FILE, NAME_IF_INLINED, FILE_IF_NAMELESS, ROUNDS };

typedef struct {
    bool is_read, is_bare, is_qualified;
    fg_string_id keys[ROUNDS]; // 0 if it has no part in the round
} name_facts;

typedef struct {
    fg_context *context;
    unsigned side;
    fg_context_id id;
    fg_function_id original; // its row to begin with
    fg_function_id function; // that stands for its row
    bool is_shared;          // the other side has it too
} frame;

typedef struct {
    fg_symbols *symbols;
    bool have_files;
    fg_function_id *same;
    name_facts *facts; // by row
    fg_strings keys;
    fg_tree stacks;                 // of both sides, as far as they are resolved
    fg_context_id *stack_of[SIDES]; // by context
    fg_function_id merged;          // one of the bare rows that stand for several functions
} resolver;

static fg_string_id key_of(resolver *state, fg_span name, const char *file)
{
    // Rust's debug info calls a closure {closure#0}, and its symbol {{closure}}.
    if (fg_span_starts_with(name, "{closure") || fg_span_starts_with(name, "{{closure")) {
        static const char closure[] = "{closure}";
        name = (fg_span){closure, closure + sizeof closure - 1};
    }
    fg_chars text = {0};
    fg_chars_format(&text, "%.*s\n%s", (int)fg_span_length(name), name.start, file);
    fg_string_id id = fg_strings_intern(&state->keys, text.items, text.count);
    FG_RELEASE(&text);
    return id;
}

static const name_facts *facts_of(resolver *state, fg_function_id id)
{
    name_facts *facts = &state->facts[id];
    if (facts->is_read)
        return facts;
    const fg_symbols *symbols = state->symbols;
    const fg_function *function = &symbols->functions.items[id];
    const char *name = fg_symbols_name(symbols, id);
    const char *file = fg_text_base_name(
        state->have_files ? fg_symbols_text(symbols, symbols->files.items[function->file].path)
                          : "");
    bool is_inlined = function->kind == FG_KIND_INLINED;
    bool is_nameless = is_inlined && fg_text_starts_with(name, "[inlined");
    fg_name_parts parts = {0};
    fg_name_parts_split(&parts, name);
    facts->is_read = true;
    facts->is_qualified = parts.count > 1 || function->called_name ||
                          (parts.count && *parts.items[0].arguments.end == '(');
    facts->is_bare = is_inlined && !facts->is_qualified;
    if (parts.count) {
        fg_name_part own = FG_LAST(&parts);
        facts->keys[ARGUMENTS_AND_FILE] =
            key_of(state, (fg_span){own.head.start, own.arguments.end}, file);
        facts->keys[NAME_AND_FILE] = key_of(state, own.head, file);
        facts->keys[NAME_IF_INLINED] = is_inlined ? key_of(state, own.head, "") : 0;
    }
    if (is_nameless || (is_inlined && facts->is_qualified))
        facts->keys[FILE_IF_NAMELESS] = key_of(state, (fg_span){name, name}, file);
    FG_RELEASE(&parts);
    return facts;
}

static bool is_inlined(const resolver *state, fg_function_id id)
{
    return state->symbols->functions.items[id].kind == FG_KIND_INLINED;
}

static uint64_t under_caller(const resolver *state, const frame *each, uint32_t key)
{
    return fg_map_pair(state->stack_of[each->side][each->context->parent], key);
}

// A function that both sides call can still be what a bare inlined frame stands for.
static bool mark_shared(resolver *state, frame *frames, size_t count)
{
    enum { CALLED = 1, INLINED = 2, BITS = 2 };
    fg_map ways = {0};
    bool has_bare = false;
    for (frame *each = frames; each < frames + count; each++) {
        uint64_t key = under_caller(state, each, each->function);
        unsigned way = is_inlined(state, each->context->function) ? INLINED : CALLED;
        fg_map_set(&ways, key, fg_map_get(&ways, key) | way << each->side * BITS);
    }
    for (frame *each = frames; each < frames + count; each++) {
        const name_facts *facts = facts_of(state, each->context->function);
        unsigned way = is_inlined(state, each->context->function) ? INLINED : CALLED;
        unsigned others =
            fg_map_get(&ways, under_caller(state, each, each->function)) >> !each->side * BITS;
        each->is_shared = others & (facts->is_bare ? CALLED | INLINED : way);
        has_bare |= !each->is_shared && facts->is_bare;
    }
    fg_map_release(&ways);
    return has_bare;
}

// The unshared frames of one caller and one key: bare ones on one side, qualified ones on the
// other.
typedef struct {
    fg_function_id bare, qualified; // a row of each
    bool has_several, has_called;   // of the qualified
} meeting;

// 0 if the frame has no part in the round.
static uint64_t meeting_key(resolver *state, const frame *each, size_t round)
{
    const name_facts *facts = facts_of(state, each->original);
    if (each->is_shared || !(facts->is_bare || facts->is_qualified))
        return 0;
    unsigned bare_side = facts->is_bare ? each->side : !each->side;
    return facts->keys[round] ? under_caller(state, each, facts->keys[round] * SIDES + bare_side)
                              : 0;
}

static void attend(resolver *state, meeting *met, const frame *each)
{
    fg_function_id row = each->context->function;
    if (facts_of(state, row)->is_bare) {
        met->bare = row;
        return;
    }
    met->has_several |= met->qualified && state->same[met->qualified] != each->function;
    met->has_called |= !is_inlined(state, row);
    met->qualified = row;
}

static void settle(resolver *state, const meeting *met, frame *each)
{
    if (!met->bare || !met->qualified || (met->has_several && met->has_called))
        return;
    each->is_shared = true;
    if (met->has_several)
        state->merged = met->bare;
    else if (!facts_of(state, each->context->function)->is_bare)
        return;
    fg_function_id model = met->has_several ? met->bare : met->qualified;
    fg_function row = state->symbols->functions.items[model];
    row.kind = FG_KIND_INLINED;
    each->function = state->same[model];
    each->context->function = fg_symbols_function(state->symbols, row);
}

static void hold_round(resolver *state, frame *frames, size_t count, size_t round)
{
    meeting *meetings = fg_host_allocate((count + 1) * sizeof *meetings);
    fg_map numbers = {0};
    for (frame *each = frames; each < frames + count; each++) {
        uint64_t key = meeting_key(state, each, round);
        if (!key)
            continue;
        if (!fg_map_get(&numbers, key))
            fg_map_set(&numbers, key, (uint32_t)numbers.count + 1);
        attend(state, &meetings[fg_map_get(&numbers, key)], each);
    }
    for (frame *each = frames; each < frames + count; each++) {
        uint64_t key = meeting_key(state, each, round);
        if (key)
            settle(state, &meetings[fg_map_get(&numbers, key)], each);
    }
    fg_host_release(meetings);
    fg_map_release(&numbers);
}

// Such profiles give an inlined function one row for each file that its code came from. The rounds
// place one of them, and the others join the frame of their name that both sides now have, or else
// that AFTER has.
static void join_leftovers(resolver *state, frame *frames, size_t count)
{
    fg_map settled = {0}; // a position + 1
    for (size_t i = 0; i < count; i++) {
        fg_string_id name = facts_of(state, frames[i].original)->keys[NAME_IF_INLINED];
        uint64_t key = under_caller(state, &frames[i], name);
        if (name && (frames[i].is_shared || (frames[i].side && !fg_map_get(&settled, key))))
            fg_map_set(&settled, key, (uint32_t)i + 1);
    }
    for (frame *each = frames; each < frames + count; each++) {
        const name_facts *facts = facts_of(state, each->original);
        uint32_t found =
            fg_map_get(&settled, under_caller(state, each, facts->keys[NAME_IF_INLINED]));
        if (!found || !facts->is_bare || each->is_shared)
            continue;
        const frame *model = &frames[found - 1];
        const fg_function *rows = state->symbols->functions.items;
        if (model->is_shared ||
            (!each->side && rows[model->original].name == rows[each->original].name)) {
            each->function = model->function;
            each->context->function = model->context->function;
        }
    }
    fg_map_release(&settled);
}

// All frames of one depth, whose callers are resolved.
static void resolve_level(resolver *state, frame *frames, size_t count)
{
    bool has_bare = mark_shared(state, frames, count);
    for (size_t round = 0; has_bare && round < ROUNDS; round++)
        hold_round(state, frames, count, round);
    if (has_bare)
        join_leftovers(state, frames, count);
    for (const frame *each = frames; each < frames + count; each++) {
        fg_context_id *stacks = state->stack_of[each->side];
        stacks[each->id] = fg_tree_intern(
            &state->stacks, (fg_context){stacks[each->context->parent], each->function, 0});
    }
}

// A new array that chains the contexts of each depth. `firsts` gets the start of each chain.
static fg_context_id *chain_by_depth(const fg_tree *tree, fg_ids *firsts)
{
    uint32_t *depths = fg_host_allocate(tree->contexts.count * sizeof *depths);
    fg_context_id *next = fg_host_allocate(tree->contexts.count * sizeof *next);
    for (fg_context_id id = 1; id < tree->contexts.count; id++) {
        size_t depth = depths[tree->contexts.items[id].parent];
        depths[id] = (uint32_t)depth + 1;
        if (depth >= firsts->count)
            FG_RESIZE(firsts, depth + 1);
        next[id] = firsts->items[depth];
        firsts->items[depth] = id;
    }
    fg_host_release(depths);
    return next;
}

static void resolve_levels(resolver *state, fg_tree *const trees[SIDES])
{
    fg_ids firsts[SIDES] = {0};
    fg_context_id *next[SIDES];
    FG_ARRAY(frame) level = {0};
    fg_tree_init(&state->stacks);
    for (unsigned side = 0; side < SIDES; side++) {
        next[side] = chain_by_depth(trees[side], &firsts[side]);
        state->stack_of[side] = fg_host_allocate(trees[side]->contexts.count * sizeof(uint32_t));
    }
    for (size_t depth = 0; depth < FG_MIN(firsts[0].count, firsts[1].count); depth++) {
        level.count = 0;
        for (unsigned side = 0; side < SIDES; side++) {
            for (fg_context_id id = firsts[side].items[depth]; id; id = next[side][id]) {
                fg_context *context = &trees[side]->contexts.items[id];
                FG_PUSH(&level, (frame){context, side, id, context->function,
                                        state->same[context->function], false});
            }
        }
        resolve_level(state, level.items, level.count);
    }
    for (unsigned side = 0; side < SIDES; side++) {
        FG_RELEASE(&firsts[side]);
        FG_RELEASE(&trees[side]->links);
        fg_host_release(next[side]);
        fg_host_release(state->stack_of[side]);
    }
    FG_RELEASE(&level);
    fg_tree_release(&state->stacks);
}

// Whether a bare frame is of a function that the other side does not have at all.
static bool has_stray_bare_name(resolver *state, fg_tree *const trees[SIDES])
{
    uint8_t *sides = fg_host_allocate(state->symbols->functions.count);
    for (unsigned side = 0; side < SIDES; side++)
        for (size_t id = 1; id < trees[side]->contexts.count; id++)
            sides[state->same[trees[side]->contexts.items[id].function]] |= 1U << side;
    bool found = false;
    for (fg_function_id id = 1; !found && id < state->symbols->functions.count; id++)
        found = (sides[id] == 1 || sides[id] == 2) && is_inlined(state, id) &&
                facts_of(state, id)->is_bare;
    fg_host_release(sides);
    return found;
}

void fg_bare_names_resolve(fg_profile *before, fg_profile *after, bool have_files)
{
    fg_symbols *symbols = after->symbols;
    fg_tree *const trees[SIDES] = {&before->tree, &after->tree};
    resolver state = {.symbols = symbols,
                      .have_files = have_files,
                      .same = fg_sameness_find(symbols),
                      .facts = fg_host_allocate(symbols->functions.count * sizeof *state.facts)};
    if (has_stray_bare_name(&state, trees))
        resolve_levels(&state, trees);
    if (state.merged) {
        fg_chars warning = {0};
        fg_chars_format(&warning,
                        "one profile has no classes or namespaces for its inlined frames, so "
                        "namesakes with one caller, such as %s, are compared as one. Recording it "
                        "again tells them apart",
                        fg_symbols_name(symbols, state.merged));
        fg_profile_warn(before, warning.items);
        fg_profile_warn(after, warning.items);
        FG_RELEASE(&warning);
    }
    fg_host_release(state.same);
    fg_host_release(state.facts);
    fg_strings_release(&state.keys);
}
