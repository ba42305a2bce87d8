// Blocks whose reads, writes and untouched bytes are known.
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#if __has_attribute(noipa)
#define APART __attribute__((noipa))
#else
#define APART __attribute__((noinline))
#endif

struct order {
    int id;
    int unused;
    long long price;
};

static volatile char seen;

static void fill(volatile char *bytes, size_t count)
{
    while (count--)
        bytes[count] = 1;
}
static void scan(volatile char *bytes, size_t count)
{
    while (count--)
        seen = bytes[count];
}

APART void partly(void)
{
    char *block = malloc(1000);
    fill(block, 100);
    scan(block + 50, 70);
    scan(block, 5);
    free(block);
}
APART void zeroed(void)
{
    char *volatile block = calloc(1, 5000);
    free(block);
}
APART void unread(void)
{
    char *block = malloc(300);
    fill(block, 300);
}
APART void vast(void)
{
    char *block = malloc(1 << 30);
    fill(block + 65530, 20);
    free(block);
}
APART char *small(void)
{
    char *block = malloc(100);
    fill(block, 70);
    return block;
}
APART void grown(void)
{
    char *block = realloc(small(), 200000);
    fill(block + 100, 10);
    free(block);
}

APART void by_kernel(void)
{
    char *block = malloc(4000);
    if (read(open("/dev/zero", O_RDONLY), block, 600) +
            write(open("/dev/null", O_WRONLY), block, 900) !=
        1500)
        abort();
    free(block);
}

APART void orders(void)
{
    volatile struct order *order = malloc(sizeof *order);
    order->id = 1;
    order->id += 2;
    *(volatile int *)&order->price = 3;
    free((void *)order);
}

APART void text(void)
{
    for (volatile size_t length = 1; length < 10; length++) {
        char *block = malloc(32);
        fill(block, length);
        free(block);
    }
}

int main(void)
{
    partly(), zeroed(), unread(), vast(), grown(), by_kernel(), text();
    for (int i = 0; i < 10; i++)
        orders();
    return 0;
}
