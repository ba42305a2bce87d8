#include "render/page_listings.h"

#include "profile/known_metrics.h"
#include "query/instructions.h"
#include "render/script_data.h"

enum { LONGEST_LISTING = 10000 };

static void write_instructions(const fg_profile *profile, const fg_listing *listing,
                               fg_script_data *data)
{
    const fg_symbols *symbols = profile->symbols;
    fg_instruction_costs counts =
        fg_instructions_measure(profile, listing, fg_known_metrics_find(profile, FG_CPU));
    uint64_t *taken = fg_instructions_taken(profile, listing, counts.own);
    bool *is_target = fg_instructions_targets(listing);
    for (size_t i = 0; i < listing->instructions.count; i++) {
        fg_listed_instruction code = listing->instructions.items[i];
        fg_data_open(data, NULL, '{');
        fg_data_number(data, "address", code.offset);
        fg_data_number(data, "count", counts.own[i]);
        if (code.flow != FG_GOES_ON && counts.own[i] && taken[i] != FG_TAKEN_UNKNOWN)
            fg_data_number(data, "taken", taken[i]);
        fg_data_flag(data, "isTarget", is_target[i]);
        fg_data_text(data, "text", fg_symbols_text(symbols, code.text));
        fg_data_text(data, "file",
                     fg_symbols_text(symbols, symbols->files.items[code.source.line.file].path));
        fg_data_number(data, "line", code.source.line.line);
        fg_data_text(data, "inlined", fg_symbols_text(symbols, code.inlined));
        fg_data_close(data, '}');
    }
    fg_host_release(is_target);
    fg_host_release(taken);
    fg_instructions_release(&counts);
}

static void write_listing(const fg_profile *profile, const fg_listing *listing,
                          fg_script_data *data)
{
    const fg_symbols *symbols = profile->symbols;
    fg_function function = symbols->functions.items[listing->function];
    fg_data_open(data, NULL, '{');
    fg_data_text(data, "name", fg_symbols_name(symbols, listing->function));
    fg_data_text(data, "object",
                 fg_symbols_text(symbols, symbols->objects.items[function.object].path));
    fg_data_text(data, "file", fg_symbols_text(symbols, symbols->files.items[function.file].path));
    fg_data_open(data, "instructions", '[');
    if (listing->instructions.count <= LONGEST_LISTING)
        write_instructions(profile, listing, data);
    fg_data_close(data, ']');
    fg_data_close(data, '}');
}

void fg_page_listings_write(const fg_drawing *drawing, fg_output *output)
{
    const fg_listings *listings = &drawing->options->listings;
    fg_script_data data = {.output = output};
    fg_data_open(&data, NULL, '[');
    for (size_t i = 0; i < listings->count; i++)
        write_listing(drawing->profile, &listings->items[i], &data);
    fg_data_close(&data, ']');
}
