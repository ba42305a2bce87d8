flamegrind profile 1
@facts
command	./every-section
executable	/src/every-section
pid	5314
parent-pid	5260
flamegrind	1.0.0
valgrind	3.19.0
platform	amd64-linux
cpu-features	amd64-cx16-lzcnt-rdtscp-sse3-ssse3-avx-avx2-bmi-f16c-rdrand-rdseed
options	--cache-sim=yes --branch-sim=yes --syscalls=yes --separate-threads=yes --max-depth=12 --collect-in=work --collect-in=allocate
instructions-run	20951
I1	32768,8,64
D1	32768,8,64
LL	8388608,16,64
trigger	exit
@warnings
Recursion deeper than --max-depth=12 was folded onto the nearest frame of the same function. Totals are exact.
@metrics
cpu	instructions	1483	0		Instructions executed
calls	calls	56	0		Times a stack was entered; not known for inlined frames
reads	reads	317	0		Data reads
writes	writes	230	0		Data writes
i1-misses	misses	27	0		Misses of the simulated instruction cache
d1-misses	misses	15	0		Misses of the simulated first-level data cache
ll-misses	misses	42	0		Misses of the simulated last-level cache
branches	branches	220	0		Conditional and indirect branches
mispredicts	mispredicts	47	0		Branches that the simulated predictor got wrong
cycles	estimated cycles	6808	0	estimate	An estimate: instructions + 10 x first-level misses + 100 x last-level misses + 15 x mispredicts
syscalls	system calls	1	0		System calls made
wait	nanoseconds	1088691	0	unrepeatable	Wall-clock time in system calls. Valgrind runs one thread at a time, and more slowly, so waits on other threads are distorted and the values are not repeatable
alloc	bytes	73848	0	heap	Bytes requested
allocs	allocations	6	0	heap	Successful allocations
peak	bytes	70840	0	heap	Bytes live at the moment of the highest total
live	bytes	70840	0	heap	Bytes still live when the profile was written
leaked	bytes	140	0	heap	Live bytes that are definitely or indirectly lost
temporary	allocations	2	0	heap	Allocations freed before their thread made another
reallocs	reallocations	1	0	heap	Allocations that resized a block
lifetime	instructions	3469	0	detail,heap	The sum of the blocks' lifetimes; divide by allocs for the mean
definitely-lost	bytes	40	0	heap	Live bytes with no pointer to them
indirectly-lost	bytes	100	0	heap	Live bytes that only lost blocks point to
possibly-lost	bytes	700	0	heap	Live bytes reached only through a pointer to the inside of a block
still-reachable	bytes	70000	0	heap	Live bytes that the program can still reach
allocs-16	allocations	1	0	detail,heap	0 to 16 B
allocs-64	allocations	1	0	detail,heap	17 to 64 B
allocs-256	allocations	1	0	detail,heap	65 to 256 B
allocs-1k	allocations	1	0	detail,heap	257 B to 1 KiB
allocs-4k	allocations	1	0	detail,heap	1 to 4 KiB
allocs-16k	allocations	0	0	detail,heap	4 to 16 KiB
allocs-64k	allocations	0	0	detail,heap	16 to 64 KiB
allocs-256k	allocations	1	0	detail,heap	64 to 256 KiB
allocs-1m	allocations	0	0	detail,heap	256 KiB to 1 MiB
allocs-larger	allocations	0	0	detail,heap	over 1 MiB
@objects
/src/every-section	2b10c3a3727fcd206840c4e3dba53300ac639ac9	1798219594
@files
/src/every-section.c	0	0
@locations
1	43
1	45
1	46
1	34
1	35
1	36
1	17
1	18
1	19
1	13
1	20
1	21
1	37
1	38
1	40
1	47
1	24
1	25
1	26
1	27
1	28
1	29
1	30
1	31
1	49
@functions
[truncated]	synthetic	0	0	0	0
[thread 1 main]	thread	0	0	0	0
_start	function	1	4199744	0	0
__libc_start_main	function	1	4204960	0	0
_dl_aux_init	function	1	4445056	0	0
__tunables_init	function	1	4442256	0	0
get_common_indices	function	1	4201472	0	0
get_extended_indices	function	1	4201344	0	0
update_active	function	1	4203728	0	0
handle_intel	function	1	4203504	0	0
intel_check_word	function	1	4202832	0	0
get_common_cache_info	function	1	4201872	0	0
__tunable_get_val	function	1	4444032	0	0
__tunable_set_val	function	1	4442224	0	0
do_tunable_update_val	function	1	4441968	0	0
_dl_relocate_static_pie	function	1	4199792	0	0
strpbrk	function	1	4647904	0	0
strchr	function	1	4308912	0	0
strlen	function	1	4309472	0	0
strspn	function	1	4647936	0	0
strcasecmp	function	1	4685856	0	0
strcspn	function	1	4309376	0	0
mempcpy	function	1	4308032	0	0
wmemset	function	1	4649056	0	0
strcmp	function	1	4309136	0	0
wcsnlen	function	1	4582768	0	0
memset	function	1	4308288	0	0
wmemchr	function	1	4648928	0	0
strcasecmp_l	function	1	4308784	0	0
memcmp	function	1	4565808	0	0
strncpy	function	1	4724960	0	0
strncmp	function	1	4309584	0	0
strstr	function	1	4311616	0	0
memchr	function	1	4565680	0	0
strchrnul	function	1	4309024	0	0
stpcpy	function	1	4308672	0	0
strrchr	function	1	4567616	0	0
wcslen	function	1	4580864	0	0
strncasecmp	function	1	4685984	0	0
memcpy	function	1	4307520	0	0
rawmemchr	function	1	4308544	0	0
memmove	function	1	4307776	0	0
strnlen	function	1	4567504	0	0
strcpy	function	1	4309264	0	0
__libc_setup_tls	function	1	4209584	0	0
__tls_pre_init_tp	function	1	4439840	0	0
_dl_tls_static_surplus_init	function	1	4437264	0	0
_dl_early_allocate	function	1	4444144	0	0
[syscall brk]	synthetic	0	0	0	0
[stub]	synthetic	0	0	0	0
__memcpy_avx_unaligned_erms	function	1	4311872	0	0
[syscall arch_prctl]	synthetic	0	0	0	0
__tls_init_tp	function	1	4439920	0	0
[syscall set_tid_address]	synthetic	0	0	0	0
[syscall set_robust_list]	synthetic	0	0	0	0
[syscall rseq]	synthetic	0	0	0	0
__libc_early_init	function	1	4451008	0	0
__ctype_init	function	1	4501824	0	0
getrlimit	function	1	4409904	0	0
[syscall prlimit64]	synthetic	0	0	0	0
__pthread_tunables_init	function	1	4564112	0	0
__lll_elision_init	function	1	4559920	0	0
__libc_init_first	function	1	4451216	0	0
_dl_non_dynamic_init	function	1	4445472	0	0
_dl_get_origin	function	1	4434048	0	0
[syscall readlink]	synthetic	0	0	0	0
malloc	allocator	1	4300848	0	0
ptmalloc_init	function	1	4286848	0	0
getrandom	function	1	4502720	0	0
[syscall getrandom]	synthetic	0	0	0	0
tcache_init	function	1	4298960	0	0
_int_malloc	function	1	4295232	0	0
sysmalloc	function	1	4292960	0	0
sbrk	function	1	4410032	0	0
brk	function	1	4409968	0	0
alloc_perturb	function	1	4284448	0	0
__mempcpy_avx_unaligned_erms	function	1	4311808	0	0
getenv	function	1	4230464	0	0
__strlen_avx2	function	1	4382624	0	0
__strncmp_avx2	function	1	4384192	0	0
_dl_init_paths	function	1	4422560	0	0
fillin_rpath	function	1	4421344	0	0
strsep	function	1	4567728	0	0
__strcspn_sse42	function	1	4382320	0	0
expand_dynamic_string_token	function	1	4421088	0	0
_dl_dst_count	function	1	4420560	0	0
__strchr_avx2	function	1	4358912	0	0
strdup	function	1	4309408	0	0
free	allocator	1	4302304	0	0
_int_free	function	1	4290400	0	0
_dl_find_object_init	function	1	4664624	0	0
_dlfo_process_initial	function	1	4663328	0	0
_dlfo_process_initial_noncontiguous_map	function	1	4663168	0	0
_dl_find_object_from_map	function	1	4663040	0	0
_dlfo_sort_mappings	function	1	4663648	0	0
_dl_protect_relro	function	1	4612480	0	0
mprotect	function	1	4410544	0	0
[syscall mprotect]	synthetic	0	0	0	0
__init_misc	function	1	4414960	0	0
__strrchr_avx2	function	1	4577856	0	0
__cxa_atexit	function	1	4229712	0	0
__internal_atexit	function	1	4229472	0	0
__new_exitfn	function	1	4229200	0	0
_init	function	1	4198400	0	0
frame_dummy	function	1	4199984	0	0
__register_frame_info	function	1	4756272	0	0
pthread_mutex_lock	function	1	4276032	0	0
pthread_mutex_unlock	function	1	4279632	0	0
__pthread_mutex_unlock_usercnt	function	1	4279376	0	0
register_tm_clones	function	1	4199856	0	0
_dl_debug_initialize	function	1	4416816	0	0
__libc_start_call_main	function	1	4201184	0	0
_setjmp	function	1	4229120	0	0
__sigsetjmp	function	1	4501904	0	0
__sigjmp_save	function	1	4502000	0	0
main	function	1	4200404	1	43
pthread_create	function	1	4269312	0	0
__libc_sigaction	function	1	4502208	0	0
[syscall rt_sigaction]	synthetic	0	0	0	0
[syscall rt_sigprocmask]	synthetic	0	0	0	0
pthread_getattr_default_np	function	1	4273008	0	0
__pthread_attr_copy	function	1	4562960	0	0
getpagesize	function	1	4410176	0	0
mmap	function	1	4410400	0	0
[syscall mmap]	synthetic	0	0	0	0
_dl_allocate_tls	function	1	4438832	0	0
calloc	allocator	1	4304256	0	0
__memset_avx2_unaligned_erms	function	1	4327424	0	0
_dl_allocate_tls_init	function	1	4438048	0	0
__nptl_stack_list_add	function	1	4560944	0	0
_IO_enable_locks	function	1	4260496	0	0
create_thread	function	1	4267632	0	0
__clone_internal	function	1	4415056	0	0
clone3	function	1	4590720	0	0
[syscall clone3]	synthetic	0	0	0	0
clone	function	1	4590624	0	0
[syscall clone]	synthetic	0	0	0	0
[thread 2]	thread	0	0	0	0
pthread_attr_destroy	function	1	4563216	0	0
pthread_join	function	1	4273248	0	0
__pthread_clockjoin_ex	function	1	4273296	0	0
_pthread_cleanup_push	function	1	4559728	0	0
__futex_abstimed_wait_cancelable64	function	1	4560768	0	0
__futex_abstimed_wait_common	function	1	4560480	0	0
__pthread_enable_asynccancel	function	1	4559472	0	0
[syscall futex]	synthetic	0	0	0	0
start_thread	function	1	4268128	0	0
work	function	1	4200070	1	34
request	label	0	0	0	0
descend	function	1	4200037	1	17
add	inlined	1	0	1	13
usleep	function	1	4410304	0	0
nanosleep	function	1	4589712	0	0
clock_nanosleep	function	1	4653008	0	0
[syscall clock_nanosleep]	synthetic	0	0	0	0
__pthread_disable_asynccancel	function	1	4559600	0	0
__nptl_deallocate_tsd	function	1	4267296	0	0
__libc_thread_freeres	function	1	4307440	0	0
__res_thread_freeres	function	1	4591728	0	0
__resolv_context_freeres	function	1	4601408	0	0
__libc_dlerror_result_free	function	1	4685664	0	0
__malloc_arena_thread_freeres	function	1	4302560	0	0
madvise	function	1	4410592	0	0
[syscall madvise]	synthetic	0	0	0	0
[syscall exit]	synthetic	0	0	0	0
_pthread_cleanup_pop	function	1	4559760	0	0
__nptl_free_tcb	function	1	4561520	0	0
__nptl_deallocate_stack	function	1	4561200	0	0
allocate	function	1	4200295	1	24
realloc	allocator	1	4302864	0	0
_int_realloc	function	1	4299264	0	0
exit	function	1	4230432	0	0
__run_exit_handlers	function	1	4229728	0	0
call_fini	function	1	4200480	0	0
__do_global_dtors_aux	function	1	4199920	0	0
deregister_tm_clones	function	1	4199808	0	0
__deregister_frame_info	function	1	4757264	0	0
__deregister_frame_info_bases	function	1	4756976	0	0
_fini	function	1	4762200	0	0
_IO_cleanup	function	1	4261968	0	0
_IO_flush_all_lockp	function	1	4261328	0	0
__libc_cleanup_push_defer	function	1	4266864	0	0
__libc_cleanup_pop_restore	function	1	4266944	0	0
_exit	function	1	4404304	0	0
[syscall exit_group]	synthetic	0	0	0	0
@contexts
0	2	0
1	3	0
2	4	0
3	112	0
4	116	0
5	169	16	24	1	3	12	1	0	1	0	0	134
6	67	18	35	1	9	5	0	0	0	7	2	65	0	0	8	1	0	0	0	1	0	3	0	0	0	0	1
6	67	20	54	1	13	3	1	0	1	15	4	224	0	0	40	1	40	40	40	0	0	1137	40	0	0	0	0	1
6	67	21	54	1	13	3	0	0	0	15	2	84	0	0	100	1	100	100	100	0	0	949	0	100	0	0	0	0	1
6	67	22	54	1	13	3	0	0	0	15	0	54	0	0	700	1	700	700	0	0	0	772	0	0	700	0	0	0	0	1
6	67	23	51	1	12	3	0	0	0	14	1	66	0	0	3000	1	0	0	0	1	0	141	0	0	0	0	0	0	0	0	1
6	170	23	78	1	15	7	7	0	7	18	6	938	0	0	70000	1	70000	70000	0	0	1	467	0	0	0	70000	0	0	0	0	0	0	0	1
0	138	0
13	136	0
14	147	0
15	148	0	22	1	3	9	2	2	4	0	0	462
16	149	0	15	1	1	9	2	0	2	0	0	235
17	150	6	9	1	2	2	0	1	1	1	1	134
18	150	0	9	1	2	2	0	0	0	1	1	24
19	150	0	9	1	2	2	0	0	0	1	1	24
20	150	0	9	1	2	2	0	0	0	1	1	24
21	150	0	9	1	2	2	0	1	1	1	1	134
22	150	0	9	1	2	2	0	0	0	1	1	24
23	150	0	222	25	50	49	0	6	6	25	3	927
17	152	13	21	1	4	4	1	0	1	1	0	131
25	153	0	10	1	1	1	1	0	1	1	0	120
26	154	0	28	1	7	7	3	0	3	2	1	373
27	145	0	17	1	4	0	0	0	0	3	0	17
27	156	0	14	1	4	0	2	0	2	3	2	264
6	89	19	23	1	6	4	0	0	0	4	1	38
30	90	0	63	1	18	11	0	0	0	9	1	78
8	72	0	127	1	21	12	0	1	1	19	2	267
32	76	0	4	1	2	0	0	0	0	1	0	4
9	72	0	127	1	21	12	0	1	1	19	1	252
34	76	0	4	1	2	0	0	0	0	1	0	4
10	72	0	116	1	19	12	0	1	1	17	5	301
36	76	0	4	1	2	0	0	0	0	1	0	4
11	72	0	105	1	18	12	1	1	2	15	8	445
38	76	0	4	1	2	0	0	0	0	1	0	4
12	171	0	60	1	11	9	6	1	7	8	2	860
22	151	11	3	0	1	1	0	0	0	0	0	3
21	151	11	3	0	1	1	0	0	0	0	0	3
19	151	11	3	0	1	1	0	0	0	0	0	3
20	151	11	3	0	1	1	0	0	0	0	0	3
18	151	11	3	0	1	1	0	0	0	0	0	3
23	151	11	3	0	1	1	0	0	0	0	0	3
24	151	11	75	0	25	25	0	0	0	0	0	75
27	155	0	0	0	0	0	0	0	0	0	0	0	1	1088691
@lines
148	14	11	0	0	7	1	0	1	0	0	121
148	15	5	0	3	0	0	0	0	0	0	5
148	4	4	0	0	2	1	0	1	0	0	114
148	5	13	0	1	7	1	2	3	0	0	343
169	23	6	0	0	3	0	0	0	0	0	6
169	24	2	0	2	0	0	0	0	0	0	2
151	10	93	0	31	31	0	0	0	0	0	93
150	12	62	0	62	0	0	0	0	0	0	62
150	7	62	0	0	31	0	0	0	0	0	62
150	8	62	0	0	0	0	0	0	31	9	197
150	9	90	0	0	30	0	8	8	0	0	970
169	17	1	0	0	1	0	0	0	0	0	1
169	18	3	0	0	2	0	0	0	0	0	3
169	20	3	0	0	1	0	0	0	0	0	3
148	13	2	0	0	1	1	0	1	0	0	112
169	21	3	0	0	2	0	0	0	0	0	3
169	22	4	0	0	2	0	0	0	0	0	4
169	19	2	0	1	1	1	0	1	0	0	112
148	6	2	0	0	1	0	0	0	0	0	2
@timeline
19538	0	0
20484	70840	1	9	100	10	700	12	70000
20951	70840	0	9	100	10	700	12	70000
@end	545288585
