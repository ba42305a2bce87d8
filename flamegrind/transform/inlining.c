#include "transform/inlining.h"

#include "base/text.h"
#include "profile/names.h"

enum { CALLED = 1, INLINED = 2, SIDES = 2 };

// A caller and a callee, known by their own names: those that their inlined copies have too.
typedef struct {
    uint8_t ways[SIDES];
    fg_function_id called;
    bool is_ambiguous; // it stands for calls to several functions
} edge;

typedef struct {
    fg_symbols *symbols;
    fg_string_id *own_names; // by function
    FG_ARRAY(edge) edges;
    fg_map edge_numbers; // index + 1
} matcher;

static fg_string_id *find_own_names(const fg_symbols *symbols)
{
    fg_string_id *ids = fg_host_allocate(symbols->functions.count * sizeof *ids);
    fg_strings names = {0};
    fg_chars name = {0};
    for (fg_function_id id = 0; id < symbols->functions.count; id++) {
        name.count = 0;
        fg_names_append(&name, fg_symbols_name(symbols, id), FG_NAME_OWN);
        ids[id] = fg_strings_intern(&names, name.items, name.count);
    }
    FG_RELEASE(&name);
    fg_strings_release(&names);
    return ids;
}

static edge *edge_into(matcher *state, const fg_tree *tree, fg_context context)
{
    const fg_string_id *names = state->own_names;
    uint64_t key =
        fg_map_pair(names[tree->contexts.items[context.parent].function], names[context.function]);
    uint32_t number = fg_map_get(&state->edge_numbers, key);
    if (!number) {
        FG_PUSH(&state->edges, (edge){0});
        number = (uint32_t)state->edges.count;
        fg_map_set(&state->edge_numbers, key, number);
    }
    return &state->edges.items[number - 1];
}

static void note_edges(matcher *state, const fg_tree *tree, size_t side)
{
    const fg_function *functions = state->symbols->functions.items;
    for (size_t id = 1; id < tree->contexts.count; id++) {
        fg_context context = tree->contexts.items[id];
        edge *found = edge_into(state, tree, context);
        if (functions[context.function].kind == FG_KIND_INLINED) {
            found->ways[side] |= INLINED;
            continue;
        }
        found->ways[side] |= CALLED;
        found->is_ambiguous |=
            found->called && functions[found->called].name != functions[context.function].name;
        found->called = context.function;
    }
}

// Two builds are often made in different folders.
static bool may_be_one_file(const fg_symbols *symbols, fg_file_id a, fg_file_id b)
{
    return !a || !b ||
           fg_text_equal(fg_text_base_name(fg_symbols_text(symbols, symbols->files.items[a].path)),
                         fg_text_base_name(fg_symbols_text(symbols, symbols->files.items[b].path)));
}

static void rename_inlined(matcher *state, fg_tree *tree)
{
    fg_symbols *symbols = state->symbols;
    // Callees come first, since an edge is found by its caller's original function.
    for (size_t id = tree->contexts.count; id-- > 1;) {
        fg_context *context = &tree->contexts.items[id];
        fg_function function = symbols->functions.items[context->function];
        if (function.kind != FG_KIND_INLINED)
            continue;
        const edge *found = edge_into(state, tree, *context);
        const fg_function *called = &symbols->functions.items[found->called];
        bool differs = found->ways[0] && found->ways[1] && found->ways[0] != found->ways[1];
        if (differs && !found->is_ambiguous &&
            may_be_one_file(symbols, function.file, called->file)) {
            function.name = called->name;
            context->function = fg_symbols_function(symbols, function);
        }
    }
    FG_RELEASE(&tree->links);
}

void fg_inlining_match(fg_profile *before, fg_profile *after)
{
    matcher state = {.symbols = after->symbols, .own_names = find_own_names(after->symbols)};
    fg_tree *trees[SIDES] = {&before->tree, &after->tree};
    for (size_t side = 0; side < SIDES; side++)
        note_edges(&state, trees[side], side);
    for (size_t side = 0; side < SIDES; side++)
        rename_inlined(&state, trees[side]);
    fg_host_release(state.own_names);
    FG_RELEASE(&state.edges);
    fg_map_release(&state.edge_numbers);
}
