// Burns each number that it reads, and then prints it.
#include <stdio.h>

#include "../cases/burn.h"

int main(void)
{
    for (long n; scanf("%ld", &n) == 1; fflush(stdout)) {
        burn(n);
        printf("%ld\n", n);
    }
    return 0;
}
