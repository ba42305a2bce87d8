// Link with -l:libmimalloc.so.2
// Right: 1,000 bytes allocated under duplicate, and nothing live or leaked under in_heap.
#include "spin.h"
#include <string.h>
void *mi_heap_new(void), *mi_heap_malloc(void *, size_t), mi_heap_destroy(void *), mi_free(void *);
char *mi_strdup(const char *), text[1000];
FN void duplicate(void)
{
    mi_free(mi_strdup(text));
    spin(1);
}
FN void in_heap(void)
{
    void *heap = mi_heap_new();
    for (int i = 0; i < 1000; i++)
        mi_heap_malloc(heap, 1000);
    mi_heap_destroy(heap);
}
int main(void)
{
    memset(text, 'x', 999);
    duplicate();
    in_heap();
}
