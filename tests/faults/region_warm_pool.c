// Build with -fopenmp. --collect-in=bench
// Right: 300 allocations under cell with --collect-threads=all; without it 100, and a warning that names the option.
#include "spin.h"
#include <stdlib.h>
FN void cell(void)
{
    void *volatile block = malloc(500);
    free(block);
}
FN void warm(void)
{
#pragma omp parallel num_threads(3)
    cell();
}
FN void bench(void)
{
#pragma omp parallel for num_threads(3)
    for (int i = 0; i < 300; i++)
        cell();
}
int main(void)
{
    warm();
    bench();
}
