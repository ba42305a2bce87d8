#include "profile/review.h"

#include "base/percent.h"
#include "base/text.h"
#include "profile/interpreters.h"
#include "profile/known_metrics.h"
#include "profile/wrappers.h"

#define NO_SYMBOLS " of the instructions have no symbols, most of them in "

// Generated code has no object, and no symbols to be had. An interpreter's are not missed if its
// script has names.
static void review_names(fg_profile *profile, const fg_column *cpu)
{
    const fg_symbols *symbols = profile->symbols;
    fg_column by_object = {0};
    for (size_t row = 1; row < cpu->count; row++) {
        fg_function_id id = profile->tree.contexts.items[row].function;
        const fg_function *function = &symbols->functions.items[id];
        if (function->kind == FG_KIND_UNNAMED && function->object)
            fg_column_add(&by_object, function->object, cpu->items[row]);
    }
    for (size_t object = 1; object < by_object.count; object++)
        if (fg_interpreters_is_object(
                fg_symbols_text(symbols, symbols->objects.items[object].path)) &&
            fg_interpreters_has_scripts(symbols))
            by_object.items[object] = 0;
    uint64_t total = fg_column_sum(cpu), unnamed = fg_column_sum(&by_object);
    size_t worst = 0;
    for (size_t object = 1; object < by_object.count; object++)
        worst = by_object.items[object] > by_object.items[worst] ? object : worst;
    FG_RELEASE(&by_object);
    if (unnamed <= total / 2)
        return;
    fg_percent share = fg_percent_share(unnamed, total);
    fg_chars text = {0};
    FG_APPEND(&text, share.text, NO_SYMBOLS,
              fg_symbols_text(symbols, symbols->objects.items[worst].path),
              ". Build it with -g and do not strip it,",
              " or get its debug symbols and run 'flamegrind symbolize'.");
    fg_profile_warn(profile, text.items);
    FG_RELEASE(&text);
}

// Whether Rust's allocator ran inlined, and never came to one that could be observed.
static bool hides_rust_allocator(const fg_profile *profile, const fg_column *allocations)
{
    const fg_symbols *symbols = profile->symbols;
    bool *is_entry = fg_host_allocate(symbols->functions.count), is_inlined = false;
    for (fg_function_id id = 1; id < symbols->functions.count; id++) {
        is_entry[id] = symbols->functions.items[id].kind == FG_KIND_INLINED &&
                       fg_text_matches_glob("*__rust_alloc*", fg_symbols_name(symbols, id));
        is_inlined |= is_entry[id];
    }
    size_t count = is_inlined ? profile->tree.contexts.count : 0;
    bool *is_under_entry = fg_host_allocate(count), has_run = false, is_observed = false;
    for (size_t id = 1; id < count; id++) {
        fg_context context = profile->tree.contexts.items[id];
        is_under_entry[id] = is_under_entry[context.parent] || is_entry[context.function];
        has_run |= is_under_entry[id];
        is_observed |= is_under_entry[id] && fg_column_get(allocations, id);
    }
    fg_host_release(is_under_entry);
    fg_host_release(is_entry);
    return has_run && !is_observed;
}

void fg_review_profile(fg_profile *profile)
{
    const fg_metric *cpu = fg_known_metrics_find(profile, FG_CPU);
    const fg_metric *allocations = fg_known_metrics_find(profile, FG_ALLOCS);
    const char *options = fg_profile_fact(profile, "options");
    bool counts_pages = options && fg_text_matches_glob("*--pages-as-heap=yes*", options);
    if (allocations && !counts_pages && hides_rust_allocator(profile, &allocations->self))
        fg_profile_warn(profile, "Rust's global allocator was inlined, and those calls were not "
                                 "counted. Use the default allocator, or build without "
                                 "optimisation.");
    fg_wrappers_apply(profile);
    if (cpu)
        review_names(profile, &cpu->self);
}

static bool is_about_names(const fg_profile *profile, const char *warning)
{
    return fg_text_starts_with(warning, FG_NAMES_FROM_SYMBOLS) ||
           fg_text_starts_with(warning, FG_NAMES_DEBUG_INFO) ||
           fg_text_matches_glob("*" NO_SYMBOLS "*", warning) ||
           (fg_profile_fact(profile, FG_FACT_WRAPPERS) &&
            fg_text_starts_with(warning, "--alloc-fn: "));
}

void fg_review_withdraw(fg_profile *profile)
{
    size_t kept = 0;
    for (size_t i = 0; i < profile->warnings.count; i++)
        if (!is_about_names(profile, fg_symbols_text(profile->symbols, profile->warnings.items[i])))
            profile->warnings.items[kept++] = profile->warnings.items[i];
    profile->warnings.count = kept;
}
