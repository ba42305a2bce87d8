#include "config.h"

#include "run/others.h"

#include "base/hosted/print.h"

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

typedef struct {
    size_t count;
    uint64_t nanoseconds; // of processor time
} census;

bool fg_others_has_marker(long pid, const char *marker)
{
    char path[64], arguments[8192];
    (void)snprintf(path, sizeof path, "/proc/%ld/cmdline", pid);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    ssize_t length = read(descriptor, arguments, sizeof arguments);
    close(descriptor);
    return length > 0 && memmem(arguments, (size_t)length, marker, strlen(marker));
}

static census take_census(const char *marker)
{
    census found = {0};
    DIR *processes = opendir("/proc");
    if (!processes)
        return found;
    for (const struct dirent *entry; (entry = readdir(processes));) {
        long pid = strtol(entry->d_name, NULL, 10);
        clockid_t clock = 0;
        struct timespec used;
        if (pid > 0 && fg_others_has_marker(pid, marker) &&
            !clock_getcpuclockid((pid_t)pid, &clock) && !clock_gettime(clock, &used)) {
            found.count++;
            found.nanoseconds += (uint64_t)used.tv_sec * 1000000000U + (uint64_t)used.tv_nsec;
        }
    }
    closedir(processes);
    return found;
}

void fg_others_await(const char *marker)
{
    enum { LOOKS_A_SECOND = 10, IDLE_LOOKS = 5, MOST_SECONDS = 20 };
    const struct timespec interval = {.tv_nsec = 1000000000 / LOOKS_A_SECOND};
    sigset_t interrupts, before;
    sigemptyset(&interrupts);
    sigaddset(&interrupts, SIGINT);
    sigaddset(&interrupts, SIGTERM);
    sigprocmask(SIG_BLOCK, &interrupts, &before);
    census now = take_census(marker);
    for (int looks = 0, idle = 0; now.count && idle < IDLE_LOOKS; looks++) {
        if (looks == LOOKS_A_SECOND)
            fg_print_note("waiting up to %d s for the program's other processes; Ctrl-C stops that",
                          MOST_SECONDS);
        if (looks == MOST_SECONDS * LOOKS_A_SECOND ||
            sigtimedwait(&interrupts, NULL, &interval) > 0)
            break;
        census earlier = now;
        now = take_census(marker);
        idle = now.nanoseconds == earlier.nanoseconds ? idle + 1 : 0;
    }
    sigprocmask(SIG_SETMASK, &before, NULL);
}
