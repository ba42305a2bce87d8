// Reads lines of a slot, its new size and a number of turns to wait, and then acts them out.
#include <stdio.h>
#include <stdlib.h>

#include "../../flamegrind/flamegrind.h"
#include "../cases/burn.h"

static long events[2000][3];
static void *volatile slots[20];

int main(void)
{
    size_t count = 0;
    for (char line[64], *at; (at = fgets(line, sizeof line, stdin)); count++)
        for (int i = 0; i < 3; i++)
            events[count][i] = strtol(at, &at, 10);
    FLAMEGRIND_RESET();
    for (size_t i = 0; i < count; i++) {
        free(slots[events[i][0]]);
        slots[events[i][0]] = events[i][1] ? malloc((size_t)events[i][1]) : NULL;
        burn(events[i][2]);
    }
}
