// Churn, and a short spike in a long run.
#include "common.h"

FN void spin(int turns)
{
    while (turns--)
        KEEP(turns);
}

FN void temporaries(void)
{
    for (int i = 0; i < 5; i++)
        free(BLOCK(10));
}

FN void overlapping(void)
{
    void *first = BLOCK(10), *second = BLOCK(10);
    free(first);
    free(second);
}

FN void growing(void)
{
    void *block = NULL;
    for (size_t size = 16; size <= 1024; size *= 4)
        KEEP(block = realloc(block, size));
    free(block);
}

FN void edges(void)
{
    const size_t sizes[] = {0, 16, 17, 64, 65, 1 << 20, (1 << 20) + 1};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        void *block = malloc(sizes[i]);
        KEEP(block);
        free(block);
    }
}

FN void held(int turns)
{
    void *block = BLOCK(10);
    spin(turns);
    free(block);
}

FN void briefly(void) { KEEP((held(0), 0)); }
FN void long_held(void) { KEEP((held(100000), 0)); }
FN void steady(void) { KEEP(BLOCK(100)); }

FN void spike(void)
{
    void *block = malloc(5000000);
    KEEP(block);
    free(block);
}

int main(void)
{
    temporaries();
    overlapping();
    growing();
    edges();
    briefly();
    long_held();
    for (int i = 0; i < 5000; i++) {
        steady();
        spin(200);
        if (i == 3000)
            spike();
    }
}
