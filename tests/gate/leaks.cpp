// Leaks behind each kind of frame that Memcheck shows in another way than a profile does.
#include <cstdlib>
#include <cstring>

#define CALLED __attribute__((noinline))

void *volatile kept;
void *volatile reachable;
char *volatile inside;

extern "C" {
CALLED void *forward(size_t size)
{
    return malloc(size); // a tail call
}

CALLED void through_tail_call()
{
    kept = forward(1);
    kept = nullptr;
}

static inline __attribute__((always_inline)) void inlined_part()
{
    kept = malloc(2);
    kept = nullptr;
}

CALLED void with_inlined()
{
    inlined_part();
}

static CALLED void cloned(size_t size, int unused)
{
    kept = calloc(size, 1);
    kept = unused ? reachable : nullptr;
}

CALLED void through_libc(const char *text)
{
    kept = strdup(text);
    kept = nullptr;
}

CALLED void aligned()
{
    kept = aligned_alloc(16, 16);
    kept = nullptr;
}

CALLED void chain()
{
    kept = malloc(32);
    *static_cast<void *volatile *>(kept) = malloc(64);
    kept = nullptr;
}
}

struct Widget {
    CALLED Widget()
    {
        kept = new char[128];
        kept = nullptr;
    }
};

int main()
{
    const char *volatile text = "1234567";
    through_tail_call();
    with_inlined();
    cloned(4, 0);
    through_libc(text);
    aligned();
    chain();
    const Widget widget;
    inside = static_cast<char *>(malloc(256)) + 3;
    reachable = malloc(512);
    return 3;
}
