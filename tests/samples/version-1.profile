flamegrind profile 1
@facts
command	./demo
executable	/tmp/demo/demo
pid	18914
parent-pid	18912
flamegrind	1.0.0
valgrind	3.19.0
platform	amd64-linux
cpu-features	amd64-cx16-lzcnt-rdtscp-sse3-ssse3-avx-avx2-bmi-f16c-rdrand-rdseed
options	
instructions-run	1864
trigger	exit
@warnings
@metrics
cpu	instructions	1864	0		Instructions executed
calls	calls	9	0		Times a stack was entered; not known for inlined frames
alloc	bytes	340	0	heap	Bytes requested
allocs	allocations	3	0	heap	Successful allocations
peak	bytes	300	0	heap	Bytes live at the moment of the highest total
live	bytes	300	0	heap	Bytes still live when the profile was written
temporary	allocations	1	0	heap	Allocations freed before their thread made another
reallocs	reallocations	0	0	heap	Allocations that resized a block
lifetime	instructions	3068	0	detail,heap	The sum of the blocks' lifetimes; divide by allocs for the mean
allocs-16	allocations	0	0	detail,heap	0 to 16 B
allocs-64	allocations	1	0	detail,heap	17 to 64 B
allocs-256	allocations	2	0	detail,heap	65 to 256 B
allocs-1k	allocations	0	0	detail,heap	257 B to 1 KiB
allocs-4k	allocations	0	0	detail,heap	1 to 4 KiB
allocs-16k	allocations	0	0	detail,heap	4 to 16 KiB
allocs-64k	allocations	0	0	detail,heap	16 to 64 KiB
allocs-256k	allocations	0	0	detail,heap	64 to 256 KiB
allocs-1m	allocations	0	0	detail,heap	256 KiB to 1 MiB
allocs-larger	allocations	0	0	detail,heap	over 1 MiB
@objects
/tmp/demo/demo	e1f76b50f3c98315aa709d5809e779afce7fd65b	1798187309
@files
/tmp/demo/demo.c	636	1725484578
@locations
1	14
1	8
1	9
1	6
1	3
1	5
1	10
1	7
1	4
1	11
1	13
@functions
[truncated]	synthetic	0	0	0	0
_start	function	1	4198640	1	14
main	function	1	4198400	1	8
keep	function	1	4198496	1	6
malloc	allocator	1	4198448	1	3
spin	inlined	1	0	1	5
lose	function	1	4198576	1	7
free	allocator	1	4198480	1	4
@contexts
0	2	0	5	1
1	3	1	9	1
2	4	3	9	1
3	5	4	4	1	100	1	100	100	0	0	1850	0	0	1
2	7	7	9	1
5	5	8	4	1	40	1	0	0	1	0	3	0	1
2	4	10	9	1
7	5	4	4	1	200	1	200	200	0	0	1215	0	0	1
5	8	8	1	1
3	6	4	605
7	6	4	1205
@lines
6	6	1810
4	4	18
2	1	5
3	2	1
3	3	2
5	5	12
3	7	1
7	8	9
8	9	1
3	10	2
3	11	3
@timeline
14	0	0
649	300	1	4	100	8	200
1864	300	0	4	100	8	200
@end	2002874446
