// Allocators that announce their blocks with client requests.
#include <sys/mman.h>
#include <valgrind/valgrind.h>

#include "common.h"

void *volatile globals[4];
static _Alignas(16) char storage[4096];

FN void *announce(char *address, size_t size)
{
    VALGRIND_MALLOCLIKE_BLOCK(address, size, 0, 1);
    return address;
}

FN void *pool_get(const void *pool, char *address, size_t size)
{
    VALGRIND_MEMPOOL_ALLOC(pool, address, size);
    return address;
}

FN char *reserve(size_t size) { return (char *)BLOCK(size); }

FN void in_array(void)
{
    globals[0] = announce(storage + 16, 100);
    KEEP(announce(storage + 256, 200));
    void **freed = announce(storage + 512, 300);
    freed[2] = announce(storage + 1024, 400);
    VALGRIND_FREELIKE_BLOCK(freed, 0);
}

FN void resized(void)
{
    globals[1] = announce(storage + 2048, 50);
    VALGRIND_RESIZEINPLACE_BLOCK(globals[1], 50, 70, 0);
}

FN void in_block(void)
{
    char *block = reserve(10000);
    announce(block, 1000);
    globals[2] = announce(block + 1000, 2000);
    VALGRIND_FREELIKE_BLOCK(block, 0);
}

FN void destroyed(void)
{
    int pool;
    char *block = reserve(100000);
    VALGRIND_CREATE_MEMPOOL(&pool, 0, 0);
    for (int i = 0; i < 10; i++)
        pool_get(&pool, block + i * 5000, 5000);
    VALGRIND_MEMPOOL_FREE(&pool, block);
    VALGRIND_DESTROY_MEMPOOL(&pool);
    if (VALGRIND_MEMPOOL_EXISTS(&pool))
        abort();
    free(block);
}

static char *map(void)
{
    return mmap(NULL, 8192, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

FN void trimmed(void)
{
    static int first, second;
    char *start = map();
    VALGRIND_CREATE_MEMPOOL(&first, 0, 0);
    for (int i = 0; i < 5; i++)
        pool_get(&first, start + i * 128, 128);
    VALGRIND_MOVE_MEMPOOL(&first, &second);
    VALGRIND_MEMPOOL_TRIM(&second, start + 160, 256);
    VALGRIND_MEMPOOL_CHANGE(&second, start + 256, start + 1024, 64);
    if (VALGRIND_MEMPOOL_EXISTS(&first) || !VALGRIND_MEMPOOL_EXISTS(&second))
        abort();
}

FN void two_levels(void)
{
    static int pool;
    char *start = map();
    VALGRIND_CREATE_MEMPOOL_EXT(&pool, 0, 0,
                                VALGRIND_MEMPOOL_METAPOOL | VALGRIND_MEMPOOL_AUTO_FREE);
    pool_get(&pool, start, 4096);
    announce(start, 96);
    announce(start + 96, 1000);
    VALGRIND_MEMPOOL_FREE(&pool, start);
}

FN void unmapped(void)
{
    char *start = map();
    announce(start, 33);
    munmap(start, 8192);
}

// Requests that make no sense.
FN void mistaken(void)
{
    static int never_created;
    VALGRIND_FREELIKE_BLOCK(storage + 1, 0);
    VALGRIND_RESIZEINPLACE_BLOCK(storage + 1, 1, 2, 0);
    VALGRIND_MEMPOOL_FREE(&never_created, storage + 16);
    VALGRIND_DESTROY_MEMPOOL(&never_created);
    announce(storage + 3000, (size_t)-1);
    globals[3] = announce((char *)4096, 5);
}

int main(void)
{
    destroyed();
    in_array();
    resized();
    in_block();
    trimmed();
    two_levels();
    unmapped();
    mistaken();
}
