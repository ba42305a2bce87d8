// A forked worker that writes its pid to argv[1] and works for 20 s.
// Right: flamegrind snapshot works on the worker, and on the run (all its processes); a hundred times in a row;
// and when the process has another LOGNAME or HOSTNAME.
#include "spin.h"
#include <stdio.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
FN void serve(void) { spin(100000); }
int main(int argc, char **argv)
{
    if (argc < 2 || fork())
        return wait(0) < 0;
    FILE *file = fopen(argv[1], "w");
    fprintf(file, "%d\n", getpid());
    fclose(file);
    for (time_t end = time(0) + 20; time(0) < end; usleep(1000))
        serve();
}
