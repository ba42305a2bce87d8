#include "transform/pairing.h"

#include "base/text.h"
#include "profile/names.h"
#include "profile/sameness.h"
#include "transform/bare_names.h"

enum { BEFORE = 1, AFTER = 2, BOTH = 3, LACKS_SIGNATURE = 4 };

typedef enum { FULL_NAME, SHORT_NAME, SCOPED_SHORT_NAME } name_rule;

// What two functions must have in common. Each round sees those that the earlier ones left alone.
typedef struct {
    name_rule name;
    unsigned file_steps, object_steps; // how many steps at the ends of their paths
} pairing_round;

// A short name has no parameters. It is all that some inlined functions have.
static const pairing_round rounds[] = {
    {FULL_NAME, 3, 1}, {FULL_NAME, 2, 1}, {FULL_NAME, 1, 1},  {FULL_NAME, 1, 0},
    {FULL_NAME, 0, 1}, {FULL_NAME, 0, 0}, {SHORT_NAME, 1, 0}, {SCOPED_SHORT_NAME, 0, 0}};

// The arrays are by row.
typedef struct {
    fg_symbols *symbols;
    size_t count;
    bool has_places; // on both sides
    fg_function_id *same;
    uint8_t *sides;
    fg_function_id *links; // lead to the row that stands for a set of paired functions
    uint8_t *set_sides;    // for such a row
} pairing;

static fg_function_id set_of(pairing *state, fg_function_id id)
{
    while (state->links[id] != id)
        id = state->links[id] = state->links[state->links[id]];
    return id;
}

static void unite(pairing *state, fg_function_id a, fg_function_id b)
{
    a = set_of(state, a);
    b = set_of(state, b);
    state->links[a] = b;
    state->set_sides[b] |= state->set_sides[a];
}

static bool has_place(const fg_function *function)
{
    return function->object || function->file;
}

static bool lacks_signature(const fg_function *function)
{
    return function->kind == FG_KIND_INLINED && !function->called_name;
}

// Returns whether the profile has any places.
static bool note_rows(pairing *state, const fg_profile *profile, uint8_t side)
{
    bool has_places = false;
    for (size_t id = 1; id < profile->tree.contexts.count; id++) {
        fg_function_id row = profile->tree.contexts.items[id].function;
        state->sides[row] |= side;
        state->set_sides[state->same[row]] |= side;
        has_places |= has_place(&state->symbols->functions.items[row]);
    }
    return has_places;
}

// Unites the rows of each key that both sides have. `keys` is by row, and 0 for those left out.
static void unite_by_key(pairing *state, const uint64_t *keys, unsigned needed)
{
    fg_map found = {0}, firsts = {0};
    for (fg_function_id id = 1; id < state->count; id++) {
        bool is_short = lacks_signature(&state->symbols->functions.items[state->same[id]]);
        if (keys[id])
            fg_map_set(&found, keys[id],
                       fg_map_get(&found, keys[id]) | state->sides[id] |
                           (is_short ? LACKS_SIGNATURE : 0));
    }
    for (fg_function_id id = 1; id < state->count; id++) {
        if (!keys[id] || (fg_map_get(&found, keys[id]) & needed) != needed)
            continue;
        if (!fg_map_get(&firsts, keys[id]))
            fg_map_set(&firsts, keys[id], id);
        unite(state, id, fg_map_get(&firsts, keys[id]));
    }
    fg_map_release(&found);
    fg_map_release(&firsts);
}

static void append_path_end(const pairing *state, fg_string_id path, unsigned steps, fg_chars *out)
{
    const char *start = fg_symbols_text(state->symbols, path), *at = start + fg_length(start);
    while (state->has_places && steps && at > start)
        steps -= *--at == '/';
    fg_chars_append_text(out, at + (*at == '/'));
    fg_chars_append_text(out, "\n");
}

static uint64_t key_in_round(const pairing *state, fg_function_id id, pairing_round rule,
                             fg_strings *texts)
{
    const fg_symbols *symbols = state->symbols;
    const fg_function *function = &symbols->functions.items[state->same[id]];
    fg_chars text = {0};
    if (rule.name != FULL_NAME)
        fg_names_append(&text, fg_symbols_text(symbols, function->name),
                        fg_function_is_verbatim(function) ? FG_NAME_FULL : FG_NAME_NO_SIGNATURE);
    bool takes_part = rule.name != SCOPED_SHORT_NAME || fg_text_find(text.items, "::");
    fg_chars_append_text(&text, "\n");
    append_path_end(state, symbols->files.items[function->file].path, rule.file_steps, &text);
    append_path_end(state, symbols->objects.items[function->object].path, rule.object_steps, &text);
    uint64_t key = fg_map_pair(rule.name == FULL_NAME ? fg_sameness_full_name(function) : 0,
                               fg_strings_intern(texts, text.items, text.count));
    FG_RELEASE(&text);
    return takes_part ? key : 0;
}

static void find_pairs(pairing *state)
{
    uint64_t *keys = fg_host_allocate(state->count * sizeof *keys);
    // A folded file has only the frames' own names, so whatever it would add up is one function.
    for (fg_function_id id = 1; !state->has_places && id < state->count; id++)
        keys[id] = state->sides[id] ? state->symbols->functions.items[id].name : 0;
    unite_by_key(state, keys, BOTH);
    for (size_t i = 0; i < FG_COUNT_OF(rounds); i++) {
        pairing_round rule = rounds[i];
        if (!state->has_places && rule.name == FULL_NAME && (rule.file_steps || rule.object_steps))
            continue;
        fg_strings texts = {0};
        for (fg_function_id id = 1; id < state->count; id++) {
            bool is_alone = state->sides[id] && state->set_sides[set_of(state, id)] != BOTH;
            keys[id] = is_alone ? key_in_round(state, id, rule, &texts) : 0;
        }
        unite_by_key(state, keys, rule.name == FULL_NAME ? BOTH : BOTH | LACKS_SIGNATURE);
        fg_strings_release(&texts);
    }
    fg_host_release(keys);
}

// What the rows of a set have in common from now on.
typedef struct {
    fg_function_id place; // the row that gives the object, file and line
    unsigned place_rank;
    fg_string_id name; // the full one, or 0 if none has parameters
    bool has_several_names;
} model;

static model *choose_models(pairing *state)
{
    model *models = fg_host_allocate(state->count * sizeof *models);
    for (fg_function_id id = 1; id < state->count; id++) {
        if (!state->sides[id])
            continue;
        model *chosen = &models[set_of(state, id)];
        const fg_function *function = &state->symbols->functions.items[state->same[id]];
        unsigned rank = 1U + 2U * has_place(function) + (state->sides[id] >= AFTER);
        if (rank > chosen->place_rank) {
            chosen->place = state->same[id];
            chosen->place_rank = rank;
        }
        if (lacks_signature(function))
            continue;
        chosen->has_several_names |=
            chosen->name && chosen->name != fg_sameness_full_name(function);
        chosen->name = fg_sameness_full_name(function);
    }
    return models;
}

// A frame stays inlined or called, whatever it is paired with.
static fg_function_id row_after_model(const pairing *state, fg_function_id id, model chosen)
{
    fg_symbols *symbols = state->symbols;
    fg_function own = symbols->functions.items[id], row = symbols->functions.items[chosen.place];
    fg_string_id full_name = fg_sameness_full_name(&row);
    if (chosen.has_several_names) {
        fg_chars name = {0};
        fg_names_append(&name, fg_symbols_text(symbols, full_name), FG_NAME_NO_SIGNATURE);
        chosen.name = fg_strings_intern(&symbols->strings, name.items, name.count);
        FG_RELEASE(&name);
    }
    if (chosen.name && chosen.name != full_name)
        full_name = chosen.name;
    else if (state->same[id] == chosen.place)
        return id;
    bool is_inlined = own.kind == FG_KIND_INLINED;
    if (is_inlined || row.kind == FG_KIND_INLINED)
        row.kind = own.kind;
    row.name = is_inlined && own.called_name == full_name ? own.name : full_name;
    row.called_name = row.name == full_name ? 0 : full_name;
    return fg_symbols_function(symbols, row);
}

static void replace_rows(fg_profile *profile, const fg_function_id *rows)
{
    for (size_t id = 1; id < profile->tree.contexts.count; id++)
        profile->tree.contexts.items[id].function = rows[profile->tree.contexts.items[id].function];
    FG_RELEASE(&profile->tree.links);
}

void fg_pairing_apply(fg_profile *before, fg_profile *after)
{
    size_t count = after->symbols->functions.count;
    pairing state = {.symbols = after->symbols,
                     .count = count,
                     .same = fg_sameness_find(after->symbols),
                     .sides = fg_host_allocate(count),
                     .links = fg_host_allocate(count * sizeof *state.links),
                     .set_sides = fg_host_allocate(count)};
    fg_copy(state.links, state.same, count * sizeof *state.links);
    state.has_places = note_rows(&state, before, BEFORE);
    state.has_places &= note_rows(&state, after, AFTER);
    find_pairs(&state);

    model *models = choose_models(&state);
    fg_function_id *rows = fg_host_allocate(count * sizeof *rows);
    for (fg_function_id id = 1; id < count; id++)
        if (state.sides[id])
            rows[id] = row_after_model(&state, id, models[set_of(&state, id)]);
    replace_rows(before, rows);
    replace_rows(after, rows);
    fg_host_release(rows);
    fg_host_release(models);
    fg_host_release(state.same);
    fg_host_release(state.sides);
    fg_host_release(state.links);
    fg_host_release(state.set_sides);
    fg_bare_names_resolve(before, after, state.has_places);
}
