// Allocators and wrappers for --alloc-fn.
#include "common.h"

#define INLINE static inline __attribute__((always_inline))

void *volatile globals[4];

extern "C" {
FN void *xmalloc(size_t size) { return BLOCK(size); }
FN void *xstrdup(const char *text)
{
    return memcpy(xmalloc(strlen(text) + 1), text, strlen(text) + 1);
}
INLINE void *quick(size_t size) { return BLOCK(size); }

// Each block has a header, and comes from malloc.
FN void *counted_get(int tag, size_t count, size_t size)
{
    return BLOCK(count * size + 16) + 2 + 0 * tag;
}
FN void counted_put(int tag, void *block) { free((void **)block - 2 + 0 * tag); }
FN void *counted_grow(void *block, size_t size)
{
    void **moved = (void **)realloc((void **)block - 2, size + 16);
    return moved ? moved + 2 : nullptr;
}

FN void *forward(size_t size) { return malloc(size); }
FN int fetch(void **result, size_t size)
{
    *result = BLOCK(size);
    return 0;
}
}

template <typename A, typename B> struct Arena {
    char *start, *next;
    FN void *take(size_t size, int)
    {
        next += size;
        return next - size;
    }
};

FN void wrapped()
{
    free(xmalloc(100));
    free(xstrdup("seven.."));
    free(quick(30));
}

FN void headers()
{
    counted_put(0, counted_get(0, 10, 20));
    void *block = counted_grow(counted_get(0, 1, 300), 5000);
    KEEP(counted_grow(block, (size_t)-1 / 2));
    globals[0] = block;
}

FN void forwarded()
{
    free(forward(11));
    void *block;
    fetch(&block, 22);
    free(block);
}

FN char *reserve() { return (char *)BLOCK(10000); }

FN void arena()
{
    Arena<int, long> pool;
    pool.start = pool.next = reserve();
    for (int round = 0; round < 3; round++) {
        pool.next = pool.start;
        for (int i = 0; i < 4; i++)
            KEEP(pool.take(500, 0));
    }
    free(pool.start);
}

int main()
{
    wrapped();
    headers();
    forwarded();
    arena();
}
