// The entry points that only one allocator has. Each function frees all but 10 bytes.
#include "common.h"

#if defined(JEMALLOC)
#include <jemalloc/jemalloc.h>
FN void extended(void)
{
    void *block = rallocx(mallocx(100, MALLOCX_ZERO), 200, 0);
    KEEP(xallocx(block, 210, 0, 0));
    KEEP(xallocx(block, 5000, 0, 0));
    sdallocx(block, 210, 0);
    dallocx(mallocx(300, 0), 0);
    KEEP(mallocx(10, 0));
}
#elif defined(MIMALLOC)
#include <mimalloc.h>
FN void extended(void)
{
    mi_free(mi_realloc(mi_malloc(100), 200));
    mi_free_size(mi_zalloc(210), 210);
    mi_free(mi_heap_calloc(mi_heap_get_default(), 3, 100));
    KEEP(mi_malloc_aligned(10, 64));
}
#else
#include <gperftools/tcmalloc.h>
FN void extended(void)
{
    tc_free(tc_realloc(tc_malloc(100), 200));
    tc_free_sized(tc_malloc_skip_new_handler(210), 210);
    tc_cfree(tc_calloc(3, 100));
    KEEP(tc_memalign(64, 10));
}
#endif

int main(void) { extended(); }
