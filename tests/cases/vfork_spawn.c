// Children of vfork and posix_spawn each write a profile and do not repeat the parent's costs.
// build: $CC -O2 -g -fno-optimize-sibling-calls -o "$OUT" "$SRC"
// only: native
// processes: 3
// expect cpu: main;before;burn 201
// expect cpu: main;use_vfork;in_child;burn 401
// expect cpu: main;use_vfork;burn 601
// expect cpu: main;use_spawn;burn 801
// expect cpu: main;burn 11
// expect cpu: burn 2015
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "burn.h"

extern char **environ;

FN void reap(void)
{
    int status;
    CHECK(wait(&status) > 0 && status == 0);
}
FN void before(void) { burn(100); }
FN void in_child(void)
{
    burn(200);
    _exit(0);
}

FN void use_vfork(void)
{
    if (vfork() == 0)
        in_child();
    reap();
    burn(300);
}

// The child writes its profile at the exec; the new program is not traced.
FN void use_spawn(char *self)
{
    char *args[] = {self, "child", 0};
    pid_t pid;
    CHECK(posix_spawn(&pid, self, 0, 0, args, environ) == 0);
    reap();
    burn(400);
}

int main(int argc, char **argv)
{
    if (argc > 1)
        return 0;
    before();
    use_vfork();
    use_spawn(argv[0]);
    burn(5);
}
