#include "track/simulate/cache.h"

enum { SHORTEST_LINE = 16, LARGEST_SIZE = 1 << 30 };

static bool is_power_of_two(uint32_t number)
{
    return number && !(number & (number - 1));
}

// The exponent of the first power of two that is at least `number`.
static unsigned shift_for(uint32_t number)
{
    unsigned shift = 0;
    while ((UINT32_C(1) << shift) < number)
        shift++;
    return shift;
}

// Returns what follows `separator`, or NULL. A number that is too large stays too large.
static const char *read_field(const char *text, char separator, uint32_t *field)
{
    uint64_t number = 0;
    for (; text && *text >= '0' && *text <= '9'; text++)
        number = FG_MIN(number * 10 + (uint64_t)(*text - '0'), UINT32_MAX);
    *field = (uint32_t)number;
    return number && *text == separator ? text + 1 : NULL;
}

const char *fg_cache_parse_geometry(const char *text, fg_cache_geometry *geometry)
{
    text = read_field(text, ',', &geometry->size);
    text = read_field(text, ',', &geometry->ways);
    if (!read_field(text, '\0', &geometry->line_size))
        return "it must be three numbers above 0: size in bytes, ways and line size, as 32768,8,64";
    if (geometry->size > LARGEST_SIZE)
        return "the size must be at most 1073741824";
    if (!is_power_of_two(geometry->line_size) || geometry->line_size < SHORTEST_LINE)
        return "the line size must be a power of two, and at least 16";
    uint64_t set_size = (uint64_t)geometry->ways * geometry->line_size;
    if (set_size > geometry->size)
        return "the size must be at least the ways times the line size";
    if (geometry->size % (uint32_t)set_size ||
        !is_power_of_two(geometry->size / (uint32_t)set_size))
        return "the number of sets, size / (ways x line size), must be a power of two";
    return NULL;
}

void fg_cache_init(fg_cache *cache, fg_cache_geometry geometry)
{
    size_t sets = geometry.size / geometry.ways / geometry.line_size;
    *cache = (fg_cache){.line_mask = geometry.line_size - 1,
                        .set_mask = sets - 1,
                        .ways = geometry.ways,
                        .line_shift = shift_for(geometry.line_size),
                        .set_shift = shift_for(geometry.ways)};
    cache->lines = fg_host_allocate((sets << cache->set_shift) * sizeof *cache->lines);
}

void fg_cache_release(fg_cache *cache)
{
    fg_host_release(cache->lines);
    cache->lines = NULL;
}
