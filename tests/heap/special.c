// mimalloc's heaps and strings, and the entry points that Redis adds to jemalloc.
#include <mimalloc.h>

#include "common.h"

void *volatile kept[3];

FN void destroyed(void)
{
    mi_heap_t *heap = mi_heap_new();
    mi_free(mi_heap_malloc(heap, 1));
    kept[0] = mi_malloc(2); // takes over that block's record
    KEEP(mi_realloc(mi_heap_malloc(heap, 100), 99));
    KEEP(mi_heap_strndup(heap, "abcdef", 3));
    mi_heap_t *usual = mi_heap_set_default(heap);
    KEEP(mi_malloc(1000));
    mi_heap_set_default(usual);
    mi_heap_destroy(heap);
}

FN void deleted(void)
{
    mi_heap_t *heap = mi_heap_new();
    kept[1] = mi_heap_malloc(heap, 10);
    mi_heap_delete(heap);
    mi_heap_destroy(mi_heap_new());
}

FN void paths(void)
{
    static char buffer[4096];
    KEEP(mi_realpath("/", buffer));
    mi_free(mi_realpath("/", NULL));
}

FN void *je_malloc_with_usize(size_t size, size_t *usable)
{
    *usable = size + 8;
    return mi_zalloc(size + 8);
}

FN void *zmalloc(size_t size) { return mi_zalloc(size + 16); }

FN void with_usize(void)
{
    size_t usable;
    void **block = kept[2] = je_malloc_with_usize(8, &usable);
    block[usable / 8 - 1] = zmalloc(50);
}

int main(void)
{
    destroyed();
    deleted();
    paths();
    with_usize();
}
