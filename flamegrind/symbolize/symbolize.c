#include "symbolize/symbolize.h"

#include "base/hosted/messages.h"
#include "base/text.h"
#include "profile/aliases.h"
#include "profile/known_metrics.h"
#include "profile/review.h"
#include "symbolize/own_costs.h"
#include "symbolize/sources.h"
#include "symbolize/types.h"

// What a call's address turns into.
typedef struct {
    bool is_known;
    fg_scope_id scope;
    fg_location_id location;
} named_site;

static named_site name_site(fg_naming *naming, fg_location_id id)
{
    fg_address address = fg_symbols_address(naming->old, id);
    fg_frames *frames = &naming->objects[address.object].frames;
    if (!frames->info)
        return (named_site){true, 0, fg_naming_location(naming, id)};
    named_site site = {true, fg_naming_inlined_at(naming, address), 0};
    fg_location line = naming->options->inlines ? fg_frames_line(frames, address.offset)
                                                : fg_frames_outermost_line(frames, address.offset);
    if (!address.is_stand_in)
        site.location = fg_symbols_location_at(naming->profile->symbols, line, address);
    return site;
}

// Without symbols, a function's cold blocks and other parts look like functions of their own.
static bool is_part_of_caller(fg_naming *naming, fg_function_id old, fg_function_id caller)
{
    const fg_function *unnamed = &naming->old->functions.items[old];
    fg_debug_info *info = naming->objects[unnamed->object].info;
    if (!info || unnamed->kind != FG_KIND_UNNAMED)
        return false;
    fg_function_id named = fg_naming_function(naming, old);
    const fg_function *functions = naming->profile->symbols->functions.items;
    const fg_code_symbol *symbol = fg_debug_info_symbol(info, unnamed->offset);
    if (!symbol || functions[named].name != functions[caller].name ||
        functions[named].object != functions[caller].object)
        return false;
    fg_chars plain = {0};
    unsigned traits = fg_aliases_strip(&plain, symbol->name);
    FG_RELEASE(&plain);
    return traits & (FG_CLONE_COLD | FG_CLONE_PART) || symbol->start != unnamed->offset;
}

static void note_blind_call(fg_naming *naming, const fg_profile *old, fg_context_id id)
{
    fg_context context = old->tree.contexts.items[id];
    const fg_function *functions = naming->old->functions.items;
    const fg_function *caller = &functions[old->tree.contexts.items[context.parent].function];
    fg_named_object *object = &naming->objects[caller->object];
    if (context.call_site || !object->frames.info || !functions[context.function].object)
        return;
    uint64_t end = UINT64_MAX;
    fg_scope_id scope = fg_scopes_find(&object->info->index, caller->offset, &end);
    const fg_scope *found = &object->info->index.scopes.items[scope];
    object->blind_calls += found->outer || found->has_inlined;
}

// A new array, by old context, of the new ones. Those that merge into another lose their calls.
static fg_context_id *name_stacks(fg_naming *naming, fg_profile *old)
{
    fg_tree *tree = &naming->profile->tree;
    fg_metric *calls = fg_known_metrics_find(old, FG_CALLS);
    fg_metric *tail_called = fg_known_metrics_find(old, FG_TAIL_CALLED);
    fg_context_id *rows = fg_host_allocate(old->tree.contexts.count * sizeof *rows);
    named_site *sites = fg_host_allocate(naming->old->locations.count * sizeof *sites);
    FG_RESERVE(&tree->contexts, old->tree.contexts.count);
    for (fg_context_id id = 1; id < old->tree.contexts.count; id++) {
        fg_context context = old->tree.contexts.items[id];
        fg_context_id parent = rows[context.parent];
        if (is_part_of_caller(naming, context.function, tree->contexts.items[parent].function)) {
            rows[id] = parent;
            if (calls && id < calls->self.count)
                calls->self.items[id] = 0;
            if (tail_called && id < tail_called->self.count)
                tail_called->self.items[id] = 0;
            continue;
        }
        named_site *site = &sites[context.call_site];
        if (!site->is_known)
            *site = name_site(naming, context.call_site);
        if (naming->options->is_later)
            note_blind_call(naming, old, id);
        parent = fg_naming_enter(naming, parent, site->scope,
                                 fg_symbols_address(naming->old, context.call_site));
        if (site->scope &&
            fg_text_equal(fg_symbols_name(naming->old, context.function), FG_INLINED_HERE))
            rows[id] = parent;
        else
            rows[id] = fg_tree_append(
                tree,
                (fg_context){parent, fg_naming_function(naming, context.function), site->location});
    }
    fg_host_release(sites);
    fg_tree_release(&old->tree);
    return rows;
}

static void copy_run(fg_naming *naming, const fg_profile *old)
{
    for (size_t i = 0; i < old->facts.count; i++)
        fg_profile_set_fact(naming->profile, fg_symbols_text(naming->old, old->facts.items[i].key),
                            fg_symbols_text(naming->old, old->facts.items[i].value));
    for (size_t i = 0; i < old->warnings.count; i++)
        fg_profile_warn(naming->profile, fg_symbols_text(naming->old, old->warnings.items[i]));
}

// One column at a time, so that a large profile's values are never in memory twice.
static void move_values(fg_naming *naming, fg_profile *old, const fg_context_id *rows)
{
    fg_profile *profile = naming->profile;
    for (size_t i = 0; i < old->lines.count; i++) {
        fg_line line = old->lines.items[i];
        FG_PUSH(&naming->path, (uint32_t)fg_profile_line(
                                   profile, (fg_line){fg_naming_function(naming, line.function),
                                                      fg_naming_location(naming, line.location)}));
    }
    for (size_t i = 0; i < old->metrics.count; i++) {
        fg_metric *from = &old->metrics.items[i];
        fg_metric to = {.name = fg_naming_string(naming, from->name),
                        .unit = fg_naming_string(naming, from->unit),
                        .description = fg_naming_string(naming, from->description),
                        .flags = from->flags,
                        .decimals = from->decimals};
        for (size_t id = 1; id < from->self.count; id++)
            fg_column_add(&to.self, rows[id], from->self.items[id]);
        for (size_t row = 0; row < from->by_line.count; row++)
            fg_column_add(&to.by_line, naming->path.items[row], from->by_line.items[row]);
        FG_RELEASE(&from->self);
        FG_PUSH(&profile->metrics, to);
    }
    naming->path.count = 0;
    for (size_t i = 0; i < old->timeline.count; i++)
        FG_PUSH(&profile->timeline, old->timeline.items[i]);
    for (size_t i = 0; i < old->chart.count; i++) {
        fg_chart_step step = old->chart.items[i];
        step.context = rows[step.context];
        step.thread = fg_naming_string(naming, step.thread);
        FG_PUSH(&profile->chart, step);
    }
    for (size_t i = 0; i < old->holdings.count; i++)
        FG_PUSH(&profile->holdings,
                (fg_holding){rows[old->holdings.items[i].context], old->holdings.items[i].bytes});
}

static void warn_of_missing_addresses(const fg_naming *naming, const fg_named_object *object,
                                      fg_chars *text)
{
    char number[FG_NUMBER_SIZE];
    const char *path = object->info->path;
    if (naming->options->is_later && !object->has_stretches)
        fg_chars_format(
            text,
            "This profile has no costs by address for %s, so its functions have names and no "
            "lines. Filters drop those costs, and version 1.0 did not record them.",
            path);
    else if (object->unplaced)
        fg_chars_format(text,
                        "%s instructions of inlined code in %s were not counted by stack, so they "
                        "are shown in the functions that they were inlined into. %s",
                        fg_text_grouped_number(number, object->unplaced, 0), path,
                        naming->options->is_later
                            ? "Record with its debug info at hand, or with --keep-addresses=all."
                            : "Raise --max-contexts.");
    if (text->count)
        fg_profile_warn(naming->profile, text->items);
    text->count = 0;
    if (object->has_stretches && object->blind_calls)
        fg_chars_format(text,
                        "In %s stacks, a call in %s has no address, because it is recursive or "
                        "there was no more room. Inlined frames may be missing just below those "
                        "calls. Record with its debug info at hand to have them.",
                        fg_text_grouped_number(number, object->blind_calls, 0), path);
}

static fg_symbolize_result review_objects(const fg_naming *naming)
{
    fg_symbolize_result result = {0};
    fg_chars text = {0};
    for (size_t id = 1; id < naming->old->objects.count; id++) {
        const fg_named_object *object = &naming->objects[id];
        if (!object->info)
            continue;
        result.named +=
            object->frames.files.count != 0; // not if it only covers code that never ran
        result.left += !object->frames.info;
        if (fg_debug_info_explain(object->info, &text))
            fg_profile_warn(naming->profile, text.items);
        text.count = 0;
        if (object->frames.info)
            warn_of_missing_addresses(naming, object, &text);
        if (text.count)
            fg_profile_warn(naming->profile, text.items);
        text.count = 0;
    }
    FG_RELEASE(&text);
    return result;
}

// Later on, a source file is only known to be the one that was compiled if it is no newer than
// that.
static uint64_t latest_source(const fg_naming *naming)
{
    uint64_t latest = UINT64_MAX;
    const char *executable = fg_profile_fact(naming->profile, "executable");
    for (size_t id = 1; naming->options->is_later && id < naming->old->objects.count; id++) {
        fg_object row = naming->old->objects.items[id];
        bool is_program =
            executable && fg_text_equal(fg_symbols_text(naming->old, row.path), executable);
        if (is_program || id == 1)
            latest = row.modified;
    }
    return latest;
}

fg_symbolize_result fg_symbolize_profile(fg_profile *profile, const fg_symbolize_options *options)
{
    fg_profile old = *profile;
    fg_profile_init(profile, fg_symbols_create());
    fg_naming naming;
    fg_naming_init(&naming, options, old.symbols, profile);
    if (options->is_later)
        fg_review_withdraw(&old);
    copy_run(&naming, &old);
    // All functions come first and in order, which makes a function's row that of its entry.
    for (fg_function_id id = 1; id < old.symbols->functions.count; id++)
        fg_naming_function(&naming, id);
    fg_types_find(&naming, &old);
    fg_context_id *rows = name_stacks(&naming, &old);
    fg_details_renumber(&profile->details, rows);
    move_values(&naming, &old, rows);
    fg_own_costs_place(&naming, &old, rows);
    fg_symbolize_result result = review_objects(&naming);
    fg_sources_measure(profile->symbols, latest_source(&naming));
    fg_host_release(rows);
    fg_naming_release(&naming);
    fg_symbols_destroy(old.symbols);
    fg_profile_release(&old);
    fg_review_profile(profile);
    return result;
}
