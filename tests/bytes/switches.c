// A thread leaves its stack for others that lie below it in the same mapping. The argument says
// whether that mapping has a guard page, as a stack from the C library would.
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>

#define APART __attribute__((noinline))

enum { PAGE = 1 << 16, PART = 1 << 18 };

static char *memory;
static int is_guarded;

APART void keep(void *bytes) { __asm__ volatile("" : : "r"(bytes) : "memory"); }

APART void elsewhere(void)
{
    char bytes[50000];
    keep(bytes);
}

static void handle(int signal)
{
    (void)signal;
    elsewhere();
}

// Calls a function with the stack pointer at `top`.
APART void call_at(char *top, void (*function)(void))
{
#if defined(__x86_64__)
    __asm__ volatile("mov %%rsp, %%rbx; mov %0, %%rsp; call *%1; mov %%rbx, %%rsp"
                     : "+D"(top), "+S"(function)
                     :
                     : "rax", "rbx", "rcx", "rdx", "r8", "r9", "r10", "r11", "memory");
#else
    (void)top, (void)function;
#endif
}

// The new stack pointer of an alloca can come from another register, just as in a switch.
APART void by_register(void)
{
#if defined(__x86_64__)
    __asm__ volatile("mov %%rsp, %%rdx; lea -30000(%%rsp), %%rax; jmp 1f; ud2;"
                     "1: mov %%rax, %%rsp; movb $0, (%%rsp); mov %%rdx, %%rsp"
                     :
                     :
                     : "rax", "rdx", "memory");
#else
    char bytes[30000];
    keep(bytes);
#endif
}

APART void own(void)
{
    char bytes[20000];
    keep(bytes);
}

APART void *worker(void *unused)
{
    static ucontext_t home, fiber;
    getcontext(&fiber);
    fiber.uc_stack = (stack_t){.ss_sp = memory, .ss_size = PART};
    fiber.uc_link = &home;
    makecontext(&fiber, elsewhere, 0);
    swapcontext(&home, &fiber);

    sigaltstack(&(stack_t){.ss_sp = memory + PART, .ss_size = PART}, NULL);
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = handle, .sa_flags = SA_ONSTACK}, NULL);
    raise(SIGUSR1);

    if (is_guarded)
        by_register();
    else
        call_at(memory + 3 * PART, elsewhere);
    own();
    return unused;
}

int main(int count, char **arguments)
{
    is_guarded = count > 1 && !strcmp(arguments[1], "guarded");
    memory =
        mmap(NULL, PAGE + 4 * PART, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(memory, PAGE, is_guarded ? PROT_NONE : PROT_READ);
    memory += PAGE;
    by_register();
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstack(&attributes, memory + 3 * PART, PART);
    pthread_t thread;
    pthread_create(&thread, &attributes, worker, NULL);
    return pthread_join(thread, NULL);
}
