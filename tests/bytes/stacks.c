// Each thread's stack is deepest in a different way. With an argument, main's overflows.
#include <alloca.h>
#include <pthread.h>

#if __has_attribute(noipa)
#define APART __attribute__((noipa))
#else
#define APART __attribute__((noinline))
#endif

APART void keep(void *bytes) { *(char *)bytes = 0; }
APART void shallower(void)
{
    char bytes[150000];
    keep(bytes);
}
APART void large_local(void)
{
    char bytes[200000];
    keep(bytes);
}
APART void dynamic(int size)
{
    char *bytes = alloca(size);
    keep(bytes);
    large_local();
    keep(bytes);
}
APART void recurse(int depth)
{
    char bytes[1000];
    if (depth > 1)
        recurse(depth - 1);
    keep(bytes);
}
APART void too_large(void)
{
    char bytes[100000000];
    keep(bytes);
}
APART void *worker(void *unused)
{
    recurse(100);
    recurse(500);
    recurse(300);
    return unused;
}

int main(int count, char **arguments)
{
    (void)arguments;
    if (count > 1)
        too_large();
    shallower();
    dynamic(64000);
    shallower();
    pthread_t thread;
    pthread_create(&thread, NULL, worker, NULL);
    return pthread_join(thread, NULL);
}
