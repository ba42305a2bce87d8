// Go that calls C, which calls back into Go: from the same thread, and from one of its own.
package main

/*
#include <pthread.h>
#include <stdlib.h>
void callback(int depth);
static __attribute__((noipa)) void *in_c(void *unused)
{
    for (int i = 0; i < 10; i++) {
        callback(i * 10);
        void *volatile block = malloc(100);
        free(block);
    }
    return unused;
}
static void in_thread(void)
{
    pthread_t thread;
    pthread_create(&thread, NULL, in_c, NULL);
    pthread_join(thread, NULL);
}
*/
import "C"
import "runtime"

var sink []byte

//go:noinline
func leaf() { sink = make([]byte, 100) }

//go:noinline
func descend(depth int) int {
	var padding [64]int
	padding[depth%64] = depth
	if depth == 0 {
		return 0
	}
	return descend(depth-1) + padding[depth%7]
}

// The stack grows, and the collector shrinks it again.
//
//export callback
func callback(depth C.int) {
	descend(int(depth))
	runtime.GC()
	leaf()
}

//go:noinline
func work() {
	C.in_c(nil)
	leaf()
}

func main() {
	work()
	C.in_thread()
}
