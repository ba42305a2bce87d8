// A program whose stacks and allocations are known. It prints the runtime's own figures for `work`.
package main

import (
	"fmt"
	"regexp"
	"runtime"
	"runtime/debug"
)

type pair struct{ left, right *pair }

var sink interface{}

//go:noinline
func leaf(n int) int { return clone(n) + 1 }

//go:noinline
func clone(n int) int { return n }

//go:noinline
func descend(depth int) int {
	var padding [64]int
	padding[depth%64] = depth
	if depth == 0 {
		return leaf(padding[1])
	}
	return descend(depth-1) + padding[depth%7]
}

//go:noinline
func grow(done chan int) { done <- descend(300) }

//go:noinline
func scan(count int) {
	for i := 0; i < count; i++ {
		pattern := regexp.MustCompile("a[b-z]+(x|y)\\d{2,5}") // the regex
		sink = pattern.MatchString("abc")
	}
}

//go:noinline
func work() {
	for size := 0; size < 40000; size += 1 + size/50 {
		sink = make([]byte, size)
		sink = make([]*pair, size/8)
		sink = &pair{}
	}
	scan(1000)
}

func main() {
	debug.SetGCPercent(-1)
	done := make(chan int)
	for i := 0; i < 20; i++ {
		go grow(done)
	}
	for i := 0; i < 20; i++ {
		<-done
	}
	large := make([]byte, 16<<20)
	for i := 0; i < len(large); i += 4096 {
		large[i] = 1
	}
	sink = large
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	fmt.Println(after.TotalAlloc-before.TotalAlloc, after.Mallocs-before.Mallocs)
}
