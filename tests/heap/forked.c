// A child keeps one block only through an inherited one, and loses another.
#include <sys/wait.h>
#include <unistd.h>

#include "common.h"

void **volatile inherited;

FN void parent(void)
{
    inherited = BLOCK(100);
    KEEP(BLOCK(200));
}

FN void child(void)
{
    *inherited = BLOCK(300);
    KEEP(BLOCK(400));
}

int main(void)
{
    parent();
    if (fork())
        wait(NULL);
    else
        child();
}
