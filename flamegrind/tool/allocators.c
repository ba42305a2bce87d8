#include "tool/allocators.h"

#include "base/text.h"
#include "tool/compat.h"

// How size_t is mangled.
#if VG_WORDSIZE == 8
#define SIZE "m"
#else
#define SIZE "j"
#endif
#define NOTHROW "RKSt9nothrow_t"
#define ALIGNED "St11align_val_t"

// Placement forms are left out: they allocate nothing.
#define NEW(form)                                                                                  \
    {"_Znw" SIZE form, FG_LAYER_NEW, .size = 1},                                                   \
    {                                                                                              \
        "_Zna" SIZE form, FG_LAYER_NEW, .size = 1                                                  \
    }
#define DELETE(form)                                                                               \
    {"_ZdlPv" form, FG_LAYER_NEW, .block = 1},                                                     \
    {                                                                                              \
        "_ZdaPv" form, FG_LAYER_NEW, .block = 1                                                    \
    }

// Of those that share an address, the first is shown.
static const fg_allocator allocators[] = {
    {"malloc", FG_LAYER_MALLOC, .size = 1},
    {"calloc", FG_LAYER_MALLOC, .count = 1, .size = 2},
    {"realloc", FG_LAYER_MALLOC, .block = 1, .size = 2},
    {"reallocarray", FG_LAYER_MALLOC, .block = 1, .count = 2, .size = 3},
    {"aligned_alloc", FG_LAYER_MALLOC, .size = 2},
    {"memalign", FG_LAYER_MALLOC, .size = 2},
    {"posix_memalign", FG_LAYER_MALLOC, .result = 1, .size = 3},
    {"valloc", FG_LAYER_MALLOC, .size = 1},
    {"pvalloc", FG_LAYER_MALLOC, .size = 1},
    {"free", FG_LAYER_MALLOC, .block = 1},
    {"free_sized", FG_LAYER_MALLOC, .block = 1},
    {"free_aligned_sized", FG_LAYER_MALLOC, .block = 1},
    {"cfree", FG_LAYER_MALLOC, .block = 1},
    NEW(""),
    NEW(NOTHROW),
    NEW(ALIGNED),
    NEW(ALIGNED NOTHROW),
    DELETE(""),
    DELETE(SIZE),
    DELETE(NOTHROW),
    DELETE(ALIGNED),
    DELETE(SIZE ALIGNED),
    DELETE(ALIGNED NOTHROW),
};

const fg_allocator *fg_allocators_find(const char *symbol)
{
    for (size_t i = 0; i < FG_COUNT_OF(allocators); i++)
        if (symbol[0] == allocators[i].symbol[0] && fg_text_equal(symbol, allocators[i].symbol))
            return &allocators[i];
    return NULL;
}

bool fg_allocators_is_better(const fg_allocator *allocator, const fg_allocator *other)
{
    return allocator < other;
}
