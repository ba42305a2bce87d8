// Usage: demanding SCENE [COUNT]. Things that a code generator for amd64 can get wrong.
#define _GNU_SOURCE
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <ucontext.h>
#include <unistd.h>
#include <valgrind/valgrind.h>

enum { PAGE = 4096, ALL_ACCESS = PROT_READ | PROT_WRITE | PROT_EXEC };

long count_in_registers(void), is_below(long a, long b), spin_by_returns(void),
    spin_by_indirect_jumps(void), call_without_returning(long count), triple(long number);
extern char is_below_result[], counting_loop[];
volatile int is_released;

#define FUNCTION(name, code)                                                                       \
    __asm__(".globl " #name "\n.type " #name ",@function\n" #name ":" code "\n.size " #name        \
            ",.-" #name "\n")
#define COUNTERS "rax,rbx,rdx,rsi,rdi,rbp,r8,r9,r10,r11,r12,r13,r14,r15"

// Counts in every register until a signal handler clears RCX. The carry is set in each turn.
FUNCTION(count_in_registers,
         ".irp r,rbx,rbp,r12,r13,r14,r15; push %\\r; .endr\n"
         ".irp r," COUNTERS "; xor %\\r,%\\r; .endr; mov $1,%ecx; stc\n"
         "counting_loop: adc $0,%rax; .irp r," COUNTERS "; mov %rax,%\\r; .endr\n"
         "cmp $2,%rcx; jrcxz 1f; jmp counting_loop\n"
         "1: .irp r,r15,r14,r13,r12,rbp,rbx; pop %\\r; .endr; ret");
// As it stands it returns 0, and nothing reads the flags of its comparison.
FUNCTION(is_below, "mov $0,%eax; cmp %rsi,%rdi; jmp is_below_result; .skip 600\n"
                   "is_below_result: and $0,%eax; ret");
FUNCTION(spin_by_returns, "1: cmpl $0,is_released(%rip); jne 2f; lea 1b(%rip),%rax; push %rax\n"
                          "2: ret");
FUNCTION(spin_by_indirect_jumps, "lea 1f(%rip),%rax; jmp 1f; 1: cmpl $0,is_released(%rip); jne 2f\n"
                                 "jmp *%rax; 2: ret");
FUNCTION(call_without_returning, "xor %eax,%eax; 1: call 2f; ud2; .skip 40\n"
                                 "2: pop %rcx; inc %rax; dec %rdi; jne 1b; ret");
FUNCTION(triple, "mov %rdi,%rax; add %rdi,%rax; add %rdi,%rax; ret");

static long signals_left, signals_in_loop, inexact_signals;

static void check_registers(int signal, siginfo_t *info, void *context)
{
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    (void)signal, (void)info;
    if ((uintptr_t)registers[REG_RIP] - (uintptr_t)counting_loop > 60)
        return;
    signals_in_loop++;
    for (int name = REG_R8; name <= REG_RAX; name++)
        inexact_signals += registers[name] != registers[REG_RAX];
    inexact_signals += !(registers[REG_EFL] & 1);
    if (signals_in_loop == signals_left)
        registers[REG_RCX] = 0;
}

static void interrupt(long count)
{
    struct sigaction action = {.sa_sigaction = check_registers, .sa_flags = SA_SIGINFO};
    signals_left = count;
    sigaction(SIGALRM, &action, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 1000}, {0, 1000}}, NULL);
    long turns = count_in_registers();
    printf("%ld inexact, counted %d\n", inexact_signals, turns > 0);
}

static void patch(long count)
{
    (void)count;
    long before = is_below(1, 2);
    mprotect((void *)((uintptr_t)is_below_result & -PAGE), 2 * PAGE, ALL_ACCESS);
    memcpy(is_below_result, (char[]){0x0f, (char)0x92, (char)0xc0}, 3); // setb %al
    VALGRIND_DISCARD_TRANSLATIONS(is_below_result, 3);
    printf("%ld, then %ld and %ld\n", before, is_below(1, 2), is_below(2, 1));
}

static long resident_mebibytes(void)
{
    char line[100] = "";
    FILE *file = fopen("/proc/self/statm", "r");
    if (!file || !fgets(line, sizeof line, file) || fclose(file))
        abort();
    return strtol(strchr(line, ' '), NULL, 10) * PAGE >> 20;
}

// Code that stays jumps to code that is rewritten: "add $N,%rax; mov %rax,(%rdi)" twenty times.
static void rewrite(long count)
{
    enum { ADDITIONS = 20, SIZE = 9 };
    uint8_t *code = mmap(NULL, PAGE, ALL_ACCESS, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    memcpy(code, (uint8_t[]){0x31, 0xc0, 0xeb, 60}, 4);
    long wrong = 0, stored, halfway = 0;
    for (int32_t turn = 0; turn < count; turn++) {
        uint8_t *at = code + 64;
        for (int i = 0; i < ADDITIONS; i++, at += SIZE) {
            memcpy(at, (uint8_t[SIZE]){0x48, 0x05, 0, 0, 0, 0, 0x48, 0x89, 0x07}, SIZE);
            memcpy(at + 2, &(int32_t){turn + 1000 * (i == 0)}, sizeof turn);
        }
        *at = 0xc3;
        wrong += ((long (*)(long *))code)(&stored) != (long)ADDITIONS * turn + 1000;
        halfway = turn == count / 2 ? resident_mebibytes() : halfway;
    }
    printf("%ld wrong, grew by %ld MiB from %ld\n", wrong, resident_mebibytes() - halfway, halfway);
}

static void *release(void *unused)
{
    usleep(20000);
    is_released = 1;
    return unused;
}

static void spin(long count)
{
    long (*const loops[])(void) = {spin_by_returns, spin_by_indirect_jumps};
    for (count = 0; count < 2; count++) {
        pthread_t thread;
        is_released = 0;
        pthread_create(&thread, NULL, release, NULL);
        loops[count]();
        pthread_join(thread, NULL);
    }
    puts("released");
}

static void call(long count)
{
    printf("%ld\n", call_without_returning(count));
}

long I_WRAP_SONAME_FNNAME_ZU(NONE, is_wrapped)(long number);
long I_WRAP_SONAME_FNNAME_ZU(NONE, is_wrapped)(long number)
{
    OrigFn original;
    long result;
    VALGRIND_GET_ORIG_FN(original);
    CALL_FN_W_W(result, original, number);
    return result + 1000000;
}
FUNCTION(is_wrapped, "jmp triple");
long is_wrapped(long number);

static void wrap(long count)
{
    long sum = 0;
    for (long i = 0; i < count; i++)
        sum += is_wrapped(i);
    printf("%ld\n", sum);
}

static void do_nothing(int signal)
{
    (void)signal;
}

static void debug(long count)
{
    long sum = 0;
    signal(SIGUSR1, do_nothing);
    for (long i = 0; i < count; i++) {
        if (i == count - 3)
            raise(SIGUSR1); // the debugger stops here
        sum += triple(i);
    }
    printf("%ld\n", sum);
}

int main(int count, char **arguments)
{
    static const struct {
        const char *name;
        void (*run)(long);
    } scenes[] = {{"interrupt", interrupt}, {"patch", patch}, {"rewrite", rewrite}, {"spin", spin},
                  {"call", call},           {"wrap", wrap},   {"debug", debug}};
    for (size_t i = 0; count > 1 && i < sizeof scenes / sizeof *scenes; i++)
        if (!strcmp(arguments[1], scenes[i].name))
            scenes[i].run(count > 2 ? strtol(arguments[2], NULL, 10) : 0);
    return 0;
}
