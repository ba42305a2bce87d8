// Of a function's aliases the standard one is shown, without its version.
// build: $CC -O2 -g -fno-optimize-sibling-calls -fno-builtin -o "$OUT" "$SRC" -O0 -Wl,-z,now $VARIANT
// variant dynamic:
// variant static: -static
// only[static]: native
// expect calls: main;use;fopen 1
// expect calls: main;use;fputs 1
// expect calls: main;use;fclose 1
// expect calls: main;use;getpid 1
// expect calls: main;use;strdup 1
// expect calls: main;use;strtol 1
// expect calls: main;use;snprintf 1
// expect calls: main;use;signal 1
// expect calls: main;use;lseek 1
// expect calls: main;use;pthread_mutex_lock 1
// expect calls: main;use;malloc 1
// expect calls: main;use;calloc 1
// expect calls: main;use;aligned_alloc 1
// expect calls: main;use;free 4
// expect calls: main;use;compute 2
// expect calls: *@* 0
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "burn.h"

FN void compute(void) { burn(1); }
void other_name(void) __asm__("__c") __attribute__((alias("compute")));
void compilers_name(void) __asm__(".c") __attribute__((alias("compute")));

FN void use(void)
{
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    char text[20];
    FILE *file = fopen("/dev/null", "w");
    fputs("x", file);
    fclose(file);
    snprintf(text, sizeof text, "%d", getpid());
    free(strdup(text));
    KEEP(strtol(text, 0, 10));
    signal(SIGUSR1, SIG_IGN);
    lseek(0, 0, SEEK_CUR);
    pthread_mutex_lock(&mutex);
    free(malloc(1));
    free(calloc(1, 1));
    free(aligned_alloc(64, 64));
    compute();
    other_name();
}

int main(void) { use(); }
