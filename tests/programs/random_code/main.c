// Usage: random_code FIRST COUNT exact-flags|any-flags [show]
// Runs those random sequences, and prints for each a hash of the registers, flags and memory that
// it leaves, and of the registers at each of its faults. With "show" it prints what it hashes.
#define _GNU_SOURCE
#include "random_code.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

enum { CODE = 0x30000000, BATCH = 250, RUNS = 2, STATUS_FLAGS = 0x8d5 };

// As machine.s knows it.
struct {
    uint64_t registers[16], flags, mxcsr, vectors[64], x87[14];
} machine;
uint64_t resume_at;
void run_sequence(const void *code);
void resume(void);

static sequence batch[BATCH];
static uint64_t hash, fault_count;
static bool has_exact_flags, shows, retries, has_opened_pages;

static void record(const char *what, const void *words, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint64_t word = ((const uint64_t *)words)[i];
        hash = (hash << 23 | hash >> 41) * 0x9e3779b97f4a7c15 + word;
        if (shows)
            printf("%s %zu %016lx\n", what, i, word);
    }
}

static void *map(uintptr_t address, size_t size, int protection, int file)
{
    int flags = MAP_FIXED | MAP_PRIVATE | (file < 0 ? MAP_ANONYMOUS : 0);
    if (mmap((void *)address, size, protection, flags, file, 0) == MAP_FAILED)
        abort();
    return (void *)address;
}

static void close_pages(void)
{
    map(DATA + PAGE, PAGE, PROT_READ, -1);
    map(DATA + 2 * PAGE, PAGE, PROT_NONE, -1);
    has_opened_pages = false;
}

// Either opens the page and lets the instruction try again, as a garbage collector does, or skips
// it.
static void on_fault(int signal, siginfo_t *info, void *context)
{
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    uint64_t offset = (uint64_t)registers[REG_RIP] - CODE, number = (uint64_t)signal;
    if (offset >= BATCH * SEQUENCE_SIZE) {
        printf("signal %d outside the sequences, at %llx\n", signal, registers[REG_RIP]);
        exit(1);
    }
    record("signal", &number, 1);
    // VEX can set half of an instruction's flags before it loads the operand.
    bool may_be_load = (uintptr_t)info->si_addr / PAGE == DATA / PAGE + 2;
    record("at-fault", registers, REG_RIP + 1 + (has_exact_flags && !may_be_load));
    fault_count++;
    if (retries && signal == SIGSEGV && (uintptr_t)info->si_addr - (DATA + PAGE) < 2 * PAGE) {
        has_opened_pages = !mprotect((void *)(DATA + PAGE), 2 * PAGE, PROT_READ | PROT_WRITE);
        return;
    }
    const bool *starts = batch[offset / SEQUENCE_SIZE].starts_instruction;
    while (!starts[++offset % SEQUENCE_SIZE])
        continue;
    resume_at = CODE + offset;
    registers[REG_RIP] = (greg_t)resume;
}

static void fill(uint64_t *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        words[i] = random_value();
}

static void try_sequence(uint64_t number, unsigned slot)
{
    uint64_t *data = (uint64_t *)DATA, *page_end = data + PAGE / 8 - 16;
    for (unsigned i = 0; shows && i < batch[slot].size; i++)
        printf("%s0x%02x", batch[slot].starts_instruction[i] ? "\ncode " : ",",
               batch[slot].bytes[i]);
    seed_random(~number);
    hash = 0;
    retries = number % 2;
    fill(data, DATA_SIZE / 8);
    fill(page_end, 16);
    for (unsigned run = 0; run < RUNS; run++) {
        fill(machine.registers, 15);
        fill(machine.vectors, 64);
        machine.flags = random_word() & STATUS_FLAGS;
        machine.mxcsr = 0x1f80 | (random_below(2) ? 0 : random_below(4) << 13);
        *(int32_t *)LOOP_COUNTER = 3;
        run_sequence((const char *)CODE + slot * SEQUENCE_SIZE);
        record("\nregister", machine.registers, 17);
        record("vector", machine.vectors, 64);
        record("x87", machine.x87, 14);
        for (unsigned page = 1; page <= 2 && has_opened_pages; page++)
            record("opened-page", data + page * PAGE / 8, DATA_SIZE / 8);
        if (has_opened_pages)
            close_pages();
    }
    record("memory", data, DATA_SIZE / 8);
    record("end-of-page", page_end, 16);
    printf("%lu %016lx\n", number, hash);
}

// A generator treats code in a read-only file differently from code that may change.
static void load_batch(bool is_in_file)
{
    size_t size = BATCH * SEQUENCE_SIZE;
    // Valgrind would keep the translation of an illegal instruction at the mapping's very start.
    uint8_t *code = map(CODE - PAGE, PAGE + size, PROT_READ | PROT_WRITE | PROT_EXEC, -1);
    code += PAGE;
    for (unsigned slot = 0; slot < BATCH; slot++)
        memcpy(code + slot * SEQUENCE_SIZE, batch[slot].bytes, batch[slot].size);
    if (!is_in_file)
        return;
    FILE *file = tmpfile();
    if (!file || write(fileno(file), code, size) != (ssize_t)size)
        abort();
    map(CODE, size, PROT_READ | PROT_EXEC, fileno(file));
    fclose(file);
}

int main(int count, char **arguments)
{
    if (count < 4)
        return 2;
    uint64_t first = strtoull(arguments[1], NULL, 10),
             end = first + strtoull(arguments[2], NULL, 10);
    has_exact_flags = !strcmp(arguments[3], "exact-flags");
    shows = count > 4;
    struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO};
    sigaction(SIGSEGV, &action, NULL);
    sigaction(SIGFPE, &action, NULL);
    sigaction(SIGILL, &action, NULL);
    map(DATA, PAGE, PROT_READ | PROT_WRITE, -1);
    close_pages();

    for (uint64_t start = first / BATCH * BATCH; start < end; start += BATCH) {
        for (unsigned slot = 0; slot < BATCH; slot++) {
            seed_random((start + slot) << 20);
            make_sequence(&batch[slot]);
        }
        load_batch(start / BATCH % 4 != 3);
        for (uint64_t number = start; number < start + BATCH; number++)
            if (number >= first && number < end)
                try_sequence(number, (unsigned)(number - start));
    }
    printf("%lu faults\n", fault_count);
    return 0;
}
