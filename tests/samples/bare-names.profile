flamegrind profile 1
@facts
command	./bare-names
executable	/src/bare-names
pid	25009
parent-pid	25007
flamegrind	1.0.0
valgrind	3.19.0
platform	amd64-linux
cpu-features	amd64-cx16-lzcnt-rdtscp-sse3-ssse3-avx-avx2-bmi-f16c-rdrand-rdseed
options	--collect-in=main
instructions-run	68544
trigger	exit
@warnings
@metrics
cpu	instructions	24744	0		Instructions executed
calls	calls	77	0		Times a stack was entered; not known for inlined frames
alloc	bytes	1020	0	heap	Bytes requested
allocs	allocations	8	0	heap	Successful allocations
peak	bytes	768	0	heap	Bytes live at the moment of the highest total
live	bytes	0	0	heap	Bytes still live when the profile was written
leaked	bytes	0	0	heap	Live bytes that are definitely or indirectly lost
temporary	allocations	1	0	heap	Allocations freed before their thread made another
reallocs	reallocations	0	0	heap	Allocations that resized a block
lifetime	instructions	3607	0	detail,heap	The sum of the blocks' lifetimes; divide by allocs for the mean
definitely-lost	bytes	0	0	heap	Live bytes with no pointer to them
indirectly-lost	bytes	0	0	heap	Live bytes that only lost blocks point to
possibly-lost	bytes	0	0	heap	Live bytes reached only through a pointer to the inside of a block
still-reachable	bytes	0	0	heap	Live bytes that the program can still reach
allocs-16	allocations	3	0	detail,heap	0 to 16 B
allocs-64	allocations	2	0	detail,heap	17 to 64 B
allocs-256	allocations	2	0	detail,heap	65 to 256 B
allocs-1k	allocations	1	0	detail,heap	257 B to 1 KiB
allocs-4k	allocations	0	0	detail,heap	1 to 4 KiB
allocs-16k	allocations	0	0	detail,heap	4 to 16 KiB
allocs-64k	allocations	0	0	detail,heap	16 to 64 KiB
allocs-256k	allocations	0	0	detail,heap	64 to 256 KiB
allocs-1m	allocations	0	0	detail,heap	256 KiB to 1 MiB
allocs-larger	allocations	0	0	detail,heap	over 1 MiB
@objects
/src/bare-names	63adc0902636f05a5d8afbf8e205bb3b1f13d1aa	1798221197
@files
/src/bare-names.cpp	0	0
/usr/include/c++/12/bits/stl_vector.h	70376	1231864158
/usr/include/c++/12/bits/vector.tcc	31564	1659135386
/usr/include/c++/12/bits/stl_algobase.h	76807	3866233760
/usr/include/c++/12/bits/stl_iterator.h	81564	1740458528
/usr/include/c++/12/bits/new_allocator.h	6621	1435639378
/usr/include/c++/12/bits/alloc_traits.h	27683	2141556427
/usr/include/c++/12/bits/stl_uninitialized.h	36165	3046272825
@locations
1	44
1	16
1	45
1	23
1	46
1	31
1	47
1	48
1	35
2	100
2	139
2	312
2	526
1	36
1	37
2	1278
1	38
2	1287
3	439
2	1893
3	449
2	988
4	259
2	1896
5	1333
3	452
2	1897
2	378
3	453
6	137
7	464
3	517
6	175
7	516
3	462
3	477
8	1104
8	1133
2	504
3	479
8	1119
8	1105
3	474
2	386
3	513
3	515
3	516
3	518
5	1073
2	889
2	1231
1	39
2	367
2	733
1	40
8	1117
3	514
6	158
7	496
2	387
2	383
2	388
2	1281
2	1283
2	366
1	49
@functions
[truncated]	synthetic	0	0	0	0
_start	function	1	4202064	0	0
__libc_start_main	function	1	4307632	0	0
_dl_aux_init	function	1	4533312	0	0
__tunables_init	function	1	4530384	0	0
get_common_indices	function	1	4304144	0	0
get_extended_indices	function	1	4304016	0	0
update_active	function	1	4306400	0	0
handle_intel	function	1	4306176	0	0
intel_check_word	function	1	4305504	0	0
get_common_cache_info	function	1	4304544	0	0
__tunable_get_val	function	1	4532160	0	0
__tunable_set_val	function	1	4530352	0	0
do_tunable_update_val	function	1	4530096	0	0
_dl_relocate_static_pie	function	1	4202112	0	0
strchr	function	1	4405776	0	0
strlen	function	1	4406336	0	0
strspn	function	1	4732944	0	0
strcspn	function	1	4406240	0	0
mempcpy	function	1	4404896	0	0
wmemset	function	1	4733792	0	0
strcmp	function	1	4406000	0	0
wcsnlen	function	1	4659440	0	0
memset	function	1	4405152	0	0
wmemchr	function	1	4733664	0	0
strcasecmp_l	function	1	4405648	0	0
memcmp	function	1	4404272	0	0
strncmp	function	1	4406448	0	0
strstr	function	1	4408480	0	0
memchr	function	1	4404144	0	0
strchrnul	function	1	4405888	0	0
stpcpy	function	1	4405536	0	0
strrchr	function	1	4651568	0	0
wcslen	function	1	4657536	0	0
memcpy	function	1	4404384	0	0
rawmemchr	function	1	4405408	0	0
memmove	function	1	4404640	0	0
strnlen	function	1	4651456	0	0
strcpy	function	1	4406128	0	0
__libc_setup_tls	function	1	4312256	0	0
__tls_pre_init_tp	function	1	4529648	0	0
_dl_tls_static_surplus_init	function	1	4527072	0	0
_dl_early_allocate	function	1	4532400	0	0
[stub]	synthetic	0	0	0	0
__memcpy_avx_unaligned_erms	function	1	4415936	0	0
__tls_init_tp	function	1	4529728	0	0
__libc_early_init	function	1	4539264	0	0
__ctype_init	function	1	4590080	0	0
getrlimit	function	1	4514112	0	0
__pthread_tunables_init	function	1	4648272	0	0
__lll_elision_init	function	1	4647408	0	0
__libc_init_first	function	1	4539472	0	0
_dl_non_dynamic_init	function	1	4533728	0	0
_dl_get_origin	function	1	4692800	0	0
malloc	allocator	1	4397552	0	0
ptmalloc_init	function	1	4383552	0	0
getrandom	function	1	4590976	0	0
tcache_init	function	1	4395664	0	0
_int_malloc	function	1	4391936	0	0
sysmalloc	function	1	4389664	0	0
sbrk	function	1	4514240	0	0
brk	function	1	4514176	0	0
alloc_perturb	function	1	4381152	0	0
__mempcpy_avx_unaligned_erms	function	1	4415872	0	0
getenv	function	1	4333968	0	0
__strlen_avx2	function	1	4486688	0	0
__strncmp_avx2	function	1	4488256	0	0
_dl_init_paths	function	1	4674480	0	0
fillin_rpath	function	1	4673264	0	0
strsep	function	1	4732880	0	0
__strcspn_sse42	function	1	4486384	0	0
expand_dynamic_string_token	function	1	4673008	0	0
_dl_dst_count	function	1	4672480	0	0
__strchr_avx2	function	1	4462976	0	0
strdup	function	1	4406272	0	0
free	allocator	1	4399008	0	0
_int_free	function	1	4387104	0	0
_dl_find_object_init	function	1	4522432	0	0
_dlfo_process_initial	function	1	4521136	0	0
_dlfo_process_initial_noncontiguous_map	function	1	4520976	0	0
_dl_find_object_from_map	function	1	4520848	0	0
_dlfo_sort_mappings	function	1	4521456	0	0
_dl_protect_relro	function	1	4695936	0	0
mprotect	function	1	4514784	0	0
__init_misc	function	1	4519200	0	0
__strrchr_avx2	function	1	4654528	0	0
__cxa_atexit	function	1	4333072	0	0
__internal_atexit	function	1	4332832	0	0
__new_exitfn	function	1	4332560	0	0
_init	function	1	4198400	0	0
frame_dummy	function	1	4202304	0	0
__register_frame_info	function	1	4301088	0	0
register_tm_clones	function	1	4202176	0	0
_GLOBAL__sub_I_eh_alloc.cc	function	1	4201952	0	0
_dl_debug_initialize	function	1	4520688	0	0
__libc_start_call_main	function	1	4303856	0	0
_setjmp	function	1	4331840	0	0
__sigsetjmp	function	1	4590160	0	0
__sigjmp_save	function	1	4590256	0	0
main	function	1	4201888	1	44
update	inlined	1	0	1	16
mix	inlined	1	0	1	31
app::fill(int)	function	1	4202368	1	35
vector	inlined	1	0	2	526
_Vector_base	inlined	1	0	2	312
_Vector_impl	inlined	1	0	2	139
_Vector_impl_data	inlined	1	0	2	100
push_back	inlined	1	0	2	1278
void std::vector<int, std::allocator<int> >::_M_realloc_insert<int const&>(__gnu_cxx::__normal_iterator<int*, std::vector<int, std::allocator<int> > >, int const&)	function	1	4202560	3	439
_M_check_len	inlined	1	0	2	1893
size	inlined	1	0	2	988
max<long unsigned int>	inlined	1	0	4	259
operator-<int*, std::vector<int> >	inlined	1	0	5	1333
_M_allocate	inlined	1	0	2	378
allocate	inlined	1	0	7	464
allocate	inlined	1	0	6	137
operator new(unsigned long)	allocator	1	4206112	0	0
_M_allocate	inlined	1	0	6	137
_M_allocate	inlined	1	0	3	517
construct<int, int const&>	inlined	1	0	7	516
construct<int, int const&>	inlined	1	0	6	175
_S_relocate	inlined	1	0	2	504
__relocate_a<int*, int*, std::allocator<int> >	inlined	1	0	8	1133
__relocate_a_1<int, int>	inlined	1	0	8	1104
_M_deallocate	inlined	1	0	2	386
back	inlined	1	0	2	1231
end	inlined	1	0	2	889
__normal_iterator	inlined	1	0	5	1073
~vector	inlined	1	0	2	733
~_Vector_base	inlined	1	0	2	367
deallocate	inlined	1	0	7	496
deallocate	inlined	1	0	6	158
operator delete(void*, unsigned long)	allocator	1	4202928	0	0
operator delete(void*)	allocator	1	4244912	0	0
exit	function	1	4333792	0	0
__run_exit_handlers	function	1	4333088	0	0
call_fini	function	1	4303152	0	0
__do_global_dtors_aux	function	1	4202240	0	0
deregister_tm_clones	function	1	4202128	0	0
__deregister_frame_info	function	1	4302080	0	0
__deregister_frame_info_bases	function	1	4301792	0	0
_fini	function	1	4774504	0	0
_IO_cleanup	function	1	4367104	0	0
_IO_flush_all_lockp	function	1	4366464	0	0
__libc_cleanup_push_defer	function	1	4372000	0	0
__libc_cleanup_pop_restore	function	1	4372080	0	0
_exit	function	1	4508368	0	0
@contexts
0	2	0
1	3	0
2	96	0
3	100	0	8	1
4	103	8	420	1
5	108	17	408
6	109	18	198	8
7	114	29	16
8	115	28
9	116	31	48
10	117	30	96	8	1020	8	768	0	0	1	0	3607	0	0	0	0	3	2	2	1
11	55	0	310	8
12	59	0	741	6
13	63	0	24	6
7	122	43
15	123	39
16	124	38	58
17	45	56	108	7
7	125	45	2
19	125	0	7
20	131	60
21	132	59	28
22	133	58	14	7
23	134	0	14	7
24	76	0	161	7
25	77	0	441	7
5	129	55
27	130	54	11
28	125	65	2
29	125	0
30	131	60
31	132	59	1
32	133	58	2	1
33	134	0	2	1
34	76	0	23	1
35	77	0	63	1
5	126	52
37	127	51
38	128	50	8
7	120	35
40	121	34	16
7	122	40
42	123	39
43	124	38	32
7	118	29	8
7	119	29	8
4	101	3	20001
4	101	5	201
7	110	21	64
49	112	24	56
7	113	26	24
4	102	7	1001
5	104	14
53	105	13
54	106	12
55	107	11	3
6	120	63
57	121	34	92
49	111	20	24
@lines
132	58	29
125	62	7
130	53	11
103	52	1
125	44	4
109	46	8
109	47	8
109	32	16
109	48	64
114	28	16
108	16	200
103	15	409
128	49	8
121	33	108
109	36	8
124	37	8
124	41	8
124	42	32
100	8	5
100	66	2
124	56	35
118	30	8
116	30	48
119	32	8
100	1	1
101	2	20001
101	4	201
112	23	56
113	25	24
110	27	40
102	6	1001
103	9	4
107	10	3
103	55	6
108	64	184
109	19	80
110	20	24
111	22	24
108	18	24
109	57	14
@timeline
64712	0	0
65981	32	0	11	32
67559	256	0	11	256
67559	768	1	11	768
68544	0	0
@end	2178902700
