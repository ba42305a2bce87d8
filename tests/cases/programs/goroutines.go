// Goroutines that block, grow their stacks, panic and make garbage.
package main

var garbage []byte

//go:noinline
func fib(n int) int {
	var frame [64]int
	frame[n] = n
	if n < 2 {
		return frame[n%2]
	}
	return fib(n-1) + fib(n-2)
}

//go:noinline
func worker(jobs <-chan int, results chan<- int) {
	defer func() { _ = recover() }()
	for n := range jobs {
		garbage = make([]byte, 100000)
		results <- fib(n)
	}
	panic("no more jobs")
}

func main() {
	jobs, results := make(chan int, 200), make(chan int)
	for i := 0; i < 200; i++ {
		jobs <- 20
	}
	close(jobs)
	for i := 0; i < 20; i++ {
		go worker(jobs, results)
	}
	sum := 0
	for i := 0; i < 200; i++ {
		sum += <-results
	}
	println("sum", sum)
}
