// A vector that grows into the slack that malloc_usable_size reports.
// Right: leaked 0, as in Memcheck.
#include "spin.h"
#include <malloc.h>
#include <stdlib.h>
void **items;
size_t count, capacity;
FN void push(void *item)
{
    if (count == capacity) {
        items = realloc(items, (2 * count + 2) * sizeof *items);
        capacity = malloc_usable_size(items) / sizeof *items;
    }
    items[count++] = item;
}
int main(void)
{
    for (int i = 0; i < 3; i++)
        push(malloc(1000));
}
