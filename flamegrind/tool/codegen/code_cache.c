#include "tool/codegen/code_cache.h"

#include "base/map.h"

enum {
    AREA_SIZE = 160 << 20, // untouched pages cost nothing
    LARGEST_BLOCK = 1 << 20,
    WORTH_RECLAIMING = 8 << 20,
    FIRST_POSITION = 64
};

static uint8_t *main_area, *side_start, *other_cursor;
static fg_map positions;
static size_t discarded_count;

void fg_code_cache_init(void)
{
    SysRes mapping = VG_(am_mmap_anon_float_valgrind)(2 * (SizeT)AREA_SIZE);
    if (sr_isError(mapping))
        fg_host_out_of_memory();
    main_area = (uint8_t *)sr_Res(mapping);
    other_cursor = main_area + FIRST_POSITION;
    fg_asm_cursor = main_area + AREA_SIZE;
}

void fg_code_cache_end_permanent_code(void)
{
    side_start = fg_asm_cursor;
    fg_code_cache_switch();
}

void fg_code_cache_switch(void)
{
    uint8_t *cursor = fg_asm_cursor;
    fg_asm_cursor = other_cursor;
    other_cursor = cursor;
}

uint8_t *fg_code_cache_other_cursor(void)
{
    return other_cursor;
}

uint32_t fg_code_cache_position(const uint8_t *code)
{
    return (uint32_t)(code - main_area);
}

uint8_t *fg_code_cache_code(uint32_t position)
{
    return main_area + position;
}

bool fg_code_cache_is_in_main_area(Addr address)
{
    return main_area && address - (Addr)main_area < AREA_SIZE;
}

void fg_code_cache_add(Addr guest, const uint8_t *code)
{
    fg_map_set(&positions, guest, fg_code_cache_position(code));
}

uint8_t *fg_code_cache_find(Addr guest)
{
    uint32_t position = fg_map_get(&positions, guest);
    return position ? fg_code_cache_code(position) : NULL;
}

void fg_code_cache_remove(Addr guest)
{
    fg_map_remove(&positions, guest);
    discarded_count++;
}

bool fg_code_cache_needs_clearing(void)
{
    size_t used = FG_MAX(fg_asm_cursor - main_area, other_cursor - (main_area + AREA_SIZE));
    tl_assert(used < AREA_SIZE);
    return used > AREA_SIZE - LARGEST_BLOCK ||
           (used > WORTH_RECLAIMING && discarded_count > 2 * positions.count);
}

void fg_code_cache_clear(void)
{
    fg_map_release(&positions);
    positions = (fg_map){0};
    discarded_count = 0;
    fg_asm_cursor = main_area + FIRST_POSITION;
    other_cursor = side_start;
}
