#include "render/page.h"

#include <string.h>

#include "render/escape.h"
#include "render/pack.h"
#include "render/page_about.h"
#include "render/page_listings.h"
#include "render/page_sources.h"
#include "render/page_stacks.h"

#include "render/page_assets.inc"

// A browser opens this many stacks in about a second. The size keeps the whole page under 10 MB.
enum { MOST_STACKS = 250000, FEWEST_STACKS = 1000, LARGEST_DATA = 9600000 };

static void pack_graph(const fg_drawing *drawing, const fg_page_spots *spots, bool keeps_call_sites,
                       size_t room, fg_chars *packed)
{
    fg_graph graph = fg_graph_merge(drawing->profile, keeps_call_sites);
    float *ranks = fg_prune_rank(drawing, &graph);
    fg_page_content content = {&graph, keeps_call_sites, ranks, spots};
    for (size_t budget = MOST_STACKS;;) {
        packed->count = 0;
        fg_output output = fg_output_open_chars(packed);
        fg_page_stacks_write(drawing, &content, budget, &output);
        fg_output_close(&output);
        fg_pack(packed);
        if (keeps_call_sites || packed->count <= room || budget <= FEWEST_STACKS)
            break;
        double fitting = 0.85 * (double)room / (double)packed->count;
        budget = (size_t)((double)FG_MIN(budget, fg_graph_size(&graph)) * fitting);
        budget = FG_MAX(budget, (size_t)FEWEST_STACKS);
    }
    fg_host_release(ranks);
    fg_graph_release(&graph);
}

// A box is all of a stack's call sites. Merging some of them away would make its total too low, so
// stacks are split by call site only when they all fit.
static void pack_stacks(const fg_drawing *drawing, size_t room, fg_chars *packed)
{
    fg_page_spots spots = fg_page_spots_find(drawing);
    bool may_fit = drawing->profile->tree.contexts.count <= MOST_STACKS;
    if (may_fit)
        pack_graph(drawing, &spots, true, room, packed);
    if (!may_fit || packed->count > room)
        pack_graph(drawing, &spots, false, room, packed);
    FG_RELEASE(&spots);
}

// Copies the template up to its next {{slot}}, and returns what follows that.
static const char *copy_to_slot(const char *template, fg_output *output)
{
    const char *slot = strstr(template, "{{");
    fg_output_bytes(output, template, (size_t)(slot - template));
    return strstr(slot, "}}") + 2;
}

static fg_chars pack_part(const fg_drawing *drawing, void (*write)(const fg_drawing *, fg_output *))
{
    fg_chars packed = {0};
    fg_output buffer = fg_output_open_chars(&packed);
    write(drawing, &buffer);
    fg_output_close(&buffer);
    fg_pack(&packed);
    return packed;
}

size_t fg_page_write(const fg_drawing *drawing, fg_output *output)
{
    fg_chars sources = {0}, stacks = {0};
    fg_output buffer = fg_output_open_chars(&sources);
    size_t source_count = fg_page_sources_write(drawing, &buffer);
    fg_output_close(&buffer);
    fg_pack(&sources);
    fg_chars listings = pack_part(drawing, fg_page_listings_write);
    size_t taken = sources.count + listings.count;
    pack_stacks(drawing, LARGEST_DATA - FG_MIN(taken, (size_t)LARGEST_DATA / 2), &stacks);

    const char *rest = copy_to_slot(page_html, output);
    fg_escape_markup(output, fg_drawing_title(drawing));
    rest = copy_to_slot(rest, output);
    fg_output_text(output, page_style);
    rest = copy_to_slot(rest, output);
    fg_page_about_write(drawing, output);
    const char *slots[] = {stacks.items, sources.items, listings.items, page_script};
    for (size_t i = 0; i < FG_COUNT_OF(slots); i++) {
        rest = copy_to_slot(rest, output);
        fg_output_text(output, slots[i]);
    }
    fg_output_text(output, rest);
    FG_RELEASE(&sources);
    FG_RELEASE(&listings);
    FG_RELEASE(&stacks);
    return source_count;
}
