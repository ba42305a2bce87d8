#include "transform/filter.h"

#include "profile/interpreters.h"
#include "transform/pattern.h"
#include "transform/reshape.h"
#include "transform/select.h"
#include "transform/type_frames.h"

typedef struct {
    const fg_symbols *symbols;
    fg_messages *messages;
    fg_chars spelling; // each option after a space
} filter_setup;

static bool *new_set(const fg_symbols *symbols)
{
    return fg_host_allocate(symbols->functions.count * sizeof(bool));
}

// The functions that any of the patterns matches, or NULL if there are no patterns.
static bool *pick(filter_setup *setup, const char *option, const fg_texts *patterns)
{
    bool *set = patterns->count ? new_set(setup->symbols) : NULL;
    for (size_t i = 0; i < patterns->count; i++) {
        const char *pattern = patterns->items[i];
        fg_chars_format(&setup->spelling, " --%s=%s", option, pattern);
        if (!fg_pattern_mark(pattern, setup->symbols, set, setup->messages) &&
            !setup->messages->error)
            fg_messages_warn(setup->messages, "--%s=%s matches no frame", option, pattern);
    }
    return set;
}

// Java's and Erlang's functions are generated code. Beside a script's, that is only stubs.
static fg_function_kind kind_of_script(const fg_symbols *symbols)
{
    return fg_interpreters_has_scripts(symbols) ? FG_KIND_SCRIPT : FG_KIND_JITTED;
}

static bool has_kind(const fg_symbols *symbols, fg_function_kind kind)
{
    for (fg_function_id id = 1; id < symbols->functions.count; id++)
        if (symbols->functions.items[id].kind == kind)
            return true;
    return false;
}

// A function that was asked for by name stays.
static void hide_native_frames(fg_frames_shown frames, const fg_symbols *symbols,
                               fg_picked_functions *selection)
{
    if (!selection->hide)
        selection->hide = new_set(symbols);
    fg_function_kind script = kind_of_script(symbols);
    for (fg_function_id id = 1; id < symbols->functions.count; id++) {
        fg_function_kind kind = symbols->functions.items[id].kind;
        bool is_wanted = (selection->include && selection->include[id]) ||
                         (selection->focus && selection->focus[id]);
        bool is_native = kind != script && kind != FG_KIND_THREAD && kind != FG_KIND_LABEL &&
                         kind != FG_KIND_TYPE;
        if (!is_wanted)
            selection->hide[id] |=
                frames == FG_FRAMES_SCRIPT ? is_native : fg_interpreters_is_plumbing(symbols, id);
    }
}

static fg_picked_functions make_selection(const fg_filter *filter, filter_setup *setup)
{
    fg_picked_functions selection = {.include = pick(setup, "include", &filter->include)};
    selection.exclude = pick(setup, "exclude", &filter->exclude);
    selection.focus = pick(setup, "focus", &filter->focus);
    selection.hide = pick(setup, "hide", &filter->hide);
    if (filter->no_inline) {
        fg_chars_append_text(&setup->spelling, " --no-inline");
        if (!selection.hide)
            selection.hide = new_set(setup->symbols);
        for (size_t id = 1; id < setup->symbols->functions.count; id++)
            selection.hide[id] |= setup->symbols->functions.items[id].kind == FG_KIND_INLINED;
    }
    if (filter->frames == FG_FRAMES_SCRIPT)
        fg_chars_append_text(&setup->spelling, " --frames=script");
    fg_function_kind needed =
        filter->frames == FG_FRAMES_SCRIPT ? kind_of_script(setup->symbols) : FG_KIND_SCRIPT;
    if (filter->frames >= FG_FRAMES_MIXED && has_kind(setup->symbols, needed))
        hide_native_frames(filter->frames, setup->symbols, &selection);
    else if (filter->frames == FG_FRAMES_SCRIPT)
        fg_messages_fail(setup->messages, "--frames=script: the input has no frames of a script");
    return selection;
}

// A merged file can have been filtered before.
static void record_filters(fg_profile *profile, const char *spelling)
{
    const char *earlier = fg_profile_fact(profile, "filters");
    fg_chars text = {0};
    fg_chars_format(&text, "%s%s", earlier ? earlier : "", earlier ? spelling : spelling + 1);
    fg_profile_set_fact(profile, "filters", text.items);
    FG_RELEASE(&text);
}

bool fg_filter_apply(const fg_filter *filter, fg_profile *const *profiles, size_t count,
                     fg_messages *messages)
{
    filter_setup setup = {.symbols = profiles[0]->symbols, .messages = messages};
    for (size_t i = 0; filter->types && i < count; i++) {
        if (!profiles[i]->details.count)
            fg_messages_warn(messages, "--types: the input records no types");
        fg_type_frames_add(profiles[i]);
    }
    fg_picked_functions selection = make_selection(filter, &setup);
    bool selects = setup.spelling.count || selection.hide, has_stacks = false;
    if (filter->types)
        fg_chars_append_text(&setup.spelling, " --types");
    if (filter->collapse_recursion)
        fg_chars_append_text(&setup.spelling, " --collapse-recursion");
    if (filter->lines)
        fg_chars_append_text(&setup.spelling, " --lines");
    if (filter->lines && setup.symbols->locations.count == 1)
        fg_messages_warn(messages, "--lines changes nothing: the input has no source lines");
    for (size_t i = 0; i < count && (selects || setup.spelling.count) && !messages->error; i++) {
        if (selects)
            fg_select_apply(&selection, profiles[i]);
        if (filter->collapse_recursion)
            fg_reshape_collapse_recursion(profiles[i]);
        if (filter->lines)
            fg_reshape_split_by_line(profiles[i]);
        if (setup.spelling.count)
            record_filters(profiles[i], setup.spelling.items);
        has_stacks |= profiles[i]->tree.contexts.count > 1;
    }
    if (selects && setup.spelling.count && !has_stacks)
        fg_messages_fail(messages, "no stacks are left after%s", setup.spelling.items);
    fg_host_release(selection.include);
    fg_host_release(selection.exclude);
    fg_host_release(selection.focus);
    fg_host_release(selection.hide);
    FG_RELEASE(&setup.spelling);
    return !messages->error;
}
