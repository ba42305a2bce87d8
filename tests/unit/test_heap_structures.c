// The heap's tables against models that keep one entry for each byte.
#include "track/heap/block_map.h"
#include "track/heap/pages.h"
#include "track/heap/pieces.h"
#include "track/heap/ranges.h"
#include "unit.h"

enum { SPACE = 512, STEPS = 5000, SITES = 5 };

static fg_range random_span(size_t longest)
{
    uintptr_t start = 1 + random_below(SPACE - 1);
    uintptr_t end = start + 1 + random_below(longest);
    return (fg_range){start, FG_MIN(end, SPACE)};
}

static uint64_t live_of(const fg_heap *heap, fg_context_id context)
{
    uint32_t site = context < heap->site_ids.count ? heap->site_ids.items[context] : 0;
    return site ? heap->sites.items[site].live : 0;
}

// `contexts` has the stack that each byte counts for, or 0. Returns the total.
static uint64_t check_live(const fg_heap *heap, const uint8_t contexts[SPACE])
{
    uint64_t expected[SITES] = {0};
    for (size_t at = 0; at < SPACE; at++)
        expected[contexts[at]]++;
    for (fg_context_id context = 1; context < SITES; context++)
        assert_int_equal(live_of(heap, context), expected[context]);
    assert_int_equal(heap->live, SPACE - expected[0]);
    return heap->live;
}

TEST(ranges_keep_the_latest_tag)
{
    fg_ranges ranges = {0};
    uint8_t tags[SPACE] = {0};
    for (int step = 0; step < STEPS; step++) {
        fg_range range = random_span(40);
        unsigned tag = random_below(3);
        fg_ranges_set(&ranges, range, tag);
        fg_fill(tags + range.start, (int)tag, range.end - range.start);
        for (uintptr_t at = step % 7; at < SPACE; at += 7) {
            size_t i = fg_ranges_search(&ranges, at);
            bool is_inside = i < ranges.count && ranges.items[i].range.start <= at;
            assert_int_equal(is_inside ? ranges.items[i].tag : 0, tags[at]);
        }
    }
    FG_RELEASE(&ranges);
}

TEST(pages_are_mapped_cut_and_moved)
{
    fg_heap heap = {0};
    fg_heap_latest latest = {0};
    uint8_t contexts[SPACE] = {0};
    uint64_t peak = 0;
    for (int step = 0; step < STEPS; step++) {
        fg_heap_actor actor = {&heap, &latest, step};
        fg_range range = random_span(60);
        size_t size = range.end - range.start;
        uintptr_t to = 1 + random_below(SPACE - size);
        unsigned choice = random_below(SITES + 2);
        if (choice < SITES) {
            fg_pages_map(&actor, choice, range.start, size);
        } else if (to < range.end && range.start < to + size) {
            fg_pages_unmap(&actor, range.start, size);
        } else {
            fg_pages_move(&actor, range.start, to, size);
            fg_copy(contexts + to, contexts + range.start, size);
        }
        fg_fill(contexts + range.start, choice < SITES ? (int)choice : 0, size);
        uint64_t live = check_live(&heap, contexts);
        peak = FG_MAX(peak, live);
        assert_int_equal(heap.peak, peak);
    }
    fg_heap_release(&heap);
}

// Gives each byte to the smallest block that holds it, and of equal ones to the youngest.
static void find_holders(const fg_heap *heap, uint8_t contexts[SPACE])
{
    const fg_block *holders[SPACE] = {0};
    for (fg_block_id id = 1; id < heap->blocks.records.count; id++) {
        const fg_block *block = fg_heap_block(heap, id);
        for (uintptr_t at = block->address; block->site && at < block->address + block->size; at++)
            if (!holders[at] || block->size < holders[at]->size ||
                (block->size == holders[at]->size && block->birth > holders[at]->birth))
                holders[at] = block;
    }
    for (size_t at = 0; at < SPACE; at++)
        contexts[at] = holders[at] ? heap->sites.items[holders[at]->site].context : 0;
}

TEST(no_byte_of_nested_pieces_counts_twice)
{
    fg_heap heap = {0};
    fg_heap_latest latest = {0};
    uint64_t peak = 0, most_lent = 0;
    for (int step = 0; step < STEPS; step++) {
        fg_heap_actor actor = {&heap, &latest, step};
        uint32_t owner = 1 + random_below(3);
        fg_range range = random_span((size_t)2 << random_below(8));
        unsigned choice = random_below(40);
        fg_block_id found = fg_pieces_find(&heap, range.start, 0);
        if (found) {
            fg_pieces_free(&actor, found);
        } else if (choice == 0) {
            fg_pieces_trim(&actor, owner, range.start / 4, SPACE - range.end / 4);
        } else if (choice == 1) {
            fg_pieces_unmap(&actor, range.start, range.end);
        } else {
            fg_allocation piece = {1 + random_below(SITES - 1), range.start,
                                   range.end - range.start, FG_LAYER_CUSTOM, false};
            fg_block_id id = fg_pieces_add(&actor, &piece, owner);
            assert_int_equal(fg_pieces_find(&heap, range.start, owner), id);
        }
        uint8_t contexts[SPACE];
        find_holders(&heap, contexts);
        uint64_t live = check_live(&heap, contexts);
        peak = FG_MAX(peak, live);
        most_lent = FG_MAX(most_lent, heap.lent);
        assert_int_equal(heap.peak, peak);
    }
    assert_true(most_lent > 50);
    fg_heap_release(&heap);
}

TEST(the_block_map_finds_the_innermost_block)
{
    enum { CLUSTERS = 40, SLOTS = 200, SLOT_SIZE = 64 };
    const uintptr_t spacing = UINTPTR_MAX / (CLUSTERS + 2);
    static fg_block_id holders[CLUSTERS][SLOTS * SLOT_SIZE];
    fg_blocks blocks = {0};
    for (size_t i = 0; i < (size_t)CLUSTERS * SLOTS; i++) {
        size_t cluster = i % CLUSTERS, offset = i / CLUSTERS * 77 % SLOTS * SLOT_SIZE;
        size_t size = random_below(SLOT_SIZE + 1);
        for (unsigned depth = random_below(cluster % 4 + 1); depth--;) {
            fg_block block = {(cluster + 1) * spacing + offset, size, .birth = 9 - depth};
            fg_block_id id = fg_blocks_add(&blocks, block);
            for (size_t at = offset; at < offset + FG_MAX(size, 1); at++)
                holders[cluster][at] = id;
            size_t skipped = random_below(size / 2 + 1) * random_below(2);
            offset += skipped;
            size = random_below(size - skipped + 1);
        }
    }
    fg_block_map map;
    fg_block_map_init(&map, &blocks);
    for (size_t cluster = 0; cluster < CLUSTERS; cluster++) {
        for (size_t at = 0; at < (size_t)SLOTS * SLOT_SIZE; at++) {
            uint32_t entry = fg_block_map_find(&map, (cluster + 1) * spacing + at);
            assert_int_equal(entry == FG_BLOCK_MAP_NONE ? 0 : map.entries[entry].id,
                             holders[cluster][at]);
        }
    }
    fg_block_map_release(&map);
    fg_blocks_release(&blocks);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ranges_keep_the_latest_tag),
        cmocka_unit_test(pages_are_mapped_cut_and_moved),
        cmocka_unit_test(no_byte_of_nested_pieces_counts_twice),
        cmocka_unit_test(the_block_map_finds_the_innermost_block),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
