#include "symbolize/disassembly.h"

#include "base/sort.h"
#include "symbolize/frames.h"
#include "symbolize/objdump.h"

#include <unistd.h>

enum { WIDEST_GAP = 256 }; // of code without symbols that did not run, and is listed anyway

// Its `info` is NULL, and `problem` says why, if the object is not the one that ran.
static fg_frames open_object(fg_debug_library *library, fg_symbols *symbols, fg_object_id id,
                             fg_chars *problem)
{
    fg_object object = symbols->objects.items[id];
    const char *path = fg_symbols_text(symbols, object.path);
    fg_debug_info *info = fg_debug_info_find(
        library, path, fg_symbols_text(symbols, object.build_id), object.modified);
    if (!info->object.elf) {
        fg_chars_format(problem, "%s %s", path,
                        access(path, R_OK) ? "cannot be read"
                        : object.build_id  ? "has changed since the run: its build id differs"
                                           : "has changed since the run");
        return (fg_frames){0};
    }
    fg_frames frames = {.info = info, .symbols = symbols, .object = id, .demangles = true};
    for (size_t i = 1; info->dwarf && i < symbols->functions.count; i++) {
        fg_function function = symbols->functions.items[i];
        if (function.object == id && function.kind != FG_KIND_INLINED &&
            function.kind != FG_KIND_UNNAMED)
            fg_frames_note_called(&frames, function.offset, function.name);
    }
    return frames;
}

static fg_scope_id outer_of(const fg_frames *frames, fg_scope_id scope)
{
    return scope ? frames->info->index.scopes.items[scope].outer : 0;
}

static fg_scope_id scope_at(fg_frames *frames, uint64_t offset)
{
    uint64_t end = UINT64_MAX;
    return frames->info->dwarf ? fg_scopes_find(&frames->info->index, offset, &end) : 0;
}

static fg_instruction_source source_at(fg_frames *frames, fg_function_id holder, uint64_t offset)
{
    fg_scope_id scope = scope_at(frames, offset);
    return (fg_instruction_source){
        outer_of(frames, scope) ? fg_frames_inlined(frames, scope) : holder,
        frames->info->dwarf ? fg_frames_line(frames, offset) : (fg_location){0}};
}

static fg_string_id inlined_calls_at(fg_frames *frames, uint64_t offset)
{
    fg_ids calls = {0};
    for (fg_scope_id scope = scope_at(frames, offset); outer_of(frames, scope);
         scope = outer_of(frames, scope))
        FG_PUSH(&calls, fg_frames_inlined(frames, scope));
    fg_chars text = {0};
    for (size_t i = calls.count; i--;)
        FG_APPEND(&text, fg_symbols_name(frames->symbols, calls.items[i]), i ? " > " : "");
    fg_string_id id =
        calls.count ? fg_strings_intern_text(&frames->symbols->strings, text.items) : 0;
    FG_RELEASE(&text);
    FG_RELEASE(&calls);
    return id;
}

static int by_offset(const void *data, uint32_t a, uint32_t b)
{
    const fg_stretch *stretches = data;
    return FG_ORDER(stretches[a].offset, stretches[b].offset);
}

// The ranges to list, in order and apart.
static fg_intervals find_ranges(fg_debug_info *info, const fg_profile *profile,
                                fg_function_id function)
{
    fg_ids rows = {0};
    for (uint32_t row = 0; row < profile->stretches.count; row++)
        if (profile->stretches.items[row].function == function &&
            profile->stretches.items[row].lengths[0])
            FG_PUSH(&rows, row);
    fg_sort_ids(rows.items, rows.count, by_offset, profile->stretches.items);
    fg_intervals ranges = {0};
    for (size_t i = 0; i < rows.count; i++) {
        const fg_stretch *stretch = &profile->stretches.items[rows.items[i]];
        fg_interval range = {stretch->offset, stretch->offset, 1};
        for (size_t k = 0; k < FG_STRETCH_INSTRUCTIONS; k++)
            range.end += stretch->lengths[k];
        const fg_code_symbol *symbol = fg_debug_info_symbol(info, stretch->offset);
        if (symbol)
            range =
                (fg_interval){symbol->start, FG_MAX(symbol->start + symbol->size, range.end), 1};
        if (ranges.added.count &&
            range.start <= FG_LAST(&ranges.added).end + (symbol ? 0 : WIDEST_GAP))
            FG_LAST(&ranges.added).end = FG_MAX(FG_LAST(&ranges.added).end, range.end);
        else
            FG_PUSH(&ranges.added, range);
    }
    FG_RELEASE(&rows);
    return ranges;
}

static bool list_ranges(fg_frames *frames, fg_profile *profile, fg_listing *listing,
                        fg_messages *messages)
{
    fg_intervals ranges = find_ranges(frames->info, profile, listing->function);
    bool succeeded = true;
    for (size_t i = 0; succeeded && i < ranges.added.count; i++)
        succeeded = fg_objdump_list(frames->info->object.path, ranges.added.items[i].start,
                                    ranges.added.items[i].end, profile->symbols, listing, messages);
    fg_intervals_release(&ranges);
    for (size_t i = 0; i < listing->instructions.count; i++) {
        fg_listed_instruction *next = &listing->instructions.items[i];
        next->source = source_at(frames, listing->function, next->offset);
        next->inlined = inlined_calls_at(frames, next->offset);
    }
    return succeeded;
}

bool fg_disassembly_list(fg_debug_library *library, fg_profile *profile, fg_function_id function,
                         fg_listings *listings, fg_messages *messages)
{
    fg_chars problem = {0};
    fg_symbols *symbols = profile->symbols;
    fg_frames frames =
        open_object(library, symbols, symbols->functions.items[function].object, &problem);
    fg_listing listing = {.function = function};
    bool succeeded =
        frames.info ? list_ranges(&frames, profile, &listing, messages)
                    : fg_messages_fail(messages, "%s, so its code cannot be shown", problem.items);
    if (succeeded)
        FG_PUSH(listings, listing);
    else
        FG_RELEASE(&listing.instructions);
    fg_frames_release(&frames);
    FG_RELEASE(&problem);
    return succeeded;
}

fg_instruction_source *fg_disassembly_sources(fg_debug_library *library, fg_profile *profile,
                                              fg_messages *messages)
{
    fg_instruction_source *sources =
        fg_host_allocate(profile->stretches.count * FG_STRETCH_INSTRUCTIONS * sizeof *sources);
    for (fg_object_id object = 1; object < profile->symbols->objects.count; object++) {
        fg_chars problem = {0};
        fg_frames frames = open_object(library, profile->symbols, object, &problem);
        if (!frames.info)
            fg_messages_warn(messages, "%s, so its instructions are left out", problem.items);
        for (size_t row = 0; frames.info && row < profile->stretches.count; row++) {
            fg_stretch rest = profile->stretches.items[row];
            if (profile->symbols->functions.items[rest.function].object != object)
                continue;
            for (size_t i = 0; i < fg_stretch_weight(&rest); rest.offset += rest.lengths[i++])
                sources[row * FG_STRETCH_INSTRUCTIONS + i] =
                    source_at(&frames, rest.function, rest.offset);
        }
        fg_frames_release(&frames);
        FG_RELEASE(&problem);
    }
    return sources;
}
