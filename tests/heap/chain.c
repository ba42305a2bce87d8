// Two lists of as many nodes as the argument says: one kept, and one lost.
#include "common.h"

void *volatile global;

FN void *chain(long length)
{
    void **head = NULL;
    while (length--) {
        void **node = BLOCK(16);
        *node = head;
        head = node;
    }
    return head;
}

int main(int count, char **arguments)
{
    (void)count;
    global = chain(atol(arguments[1]));
    KEEP(chain(atol(arguments[1])));
}
