// A JIT that puts one function after another at the same address, and lists them in its perf map.
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

__attribute__((noinline)) void call_often(void (*function)(void), int times)
{
    while (times--)
        function();
}

int main(void)
{
    char path[64];
    snprintf(path, sizeof path, "/tmp/perf-%d.map", getpid());
    FILE *map = fopen(path, "w");
    unsigned char *code =
        mmap(NULL, 4096, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (!map || code == MAP_FAILED)
        return 1;
    const char *lines[] = {"%lx %x first one\n", "nonsense\n\n0x%lx 0x%x second;<b>\r\n", ""};
    for (unsigned i = 0; i < 3; i++) {
        unsigned char *start = code + (i == 2 ? 64 : 0);
        memset(start, 0x90, i + 1); // nop
        start[i + 1] = 0xc3;        // ret
        fprintf(map, lines[i], (unsigned long)start, i + 2);
        fflush(map);
        call_often((void (*)(void))start, 100);
    }
    fclose(map);
    return unlink(path);
}
