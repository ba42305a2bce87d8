#include "config.h"

#include "symbolize/objdump.h"

#include "base/text.h"

#include <errno.h>
#include <inttypes.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

// The first glob that matches an instruction's text, after its prefixes, decides.
static const struct {
    const char *glob;
    fg_control_flow flow;
} mnemonics[] = {
    {"jmp*%*", FG_GOES_ANYWHERE},   {"jmp*", FG_GOES_TO_TARGET},    {"j*", FG_GOES_EITHER_WAY},
    {"loop*", FG_GOES_EITHER_WAY},  {"b *", FG_GOES_TO_TARGET},     {"b.*", FG_GOES_EITHER_WAY},
    {"cbz *", FG_GOES_EITHER_WAY},  {"cbnz *", FG_GOES_EITHER_WAY}, {"tbz *", FG_GOES_EITHER_WAY},
    {"tbnz *", FG_GOES_EITHER_WAY}, {"br *", FG_GOES_ANYWHERE},
};

// A direct jump ends in its target, and then perhaps in a name for that: "jmp 11a0 <main>".
static void classify(const char *text, fg_listed_instruction *instruction)
{
    static const char *const prefixes[] = {"notrack ", "bnd ", "addr32 ", "data16 ", "cs ", "ds "};
    for (size_t i = 0; i < FG_COUNT_OF(prefixes); i++)
        text += fg_text_starts_with(text, prefixes[i]) ? strlen(prefixes[i]) : 0;
    size_t row = 0;
    while (row < FG_COUNT_OF(mnemonics) && !fg_text_matches_glob(mnemonics[row].glob, text))
        row++;
    instruction->flow = row < FG_COUNT_OF(mnemonics) ? mnemonics[row].flow : FG_GOES_ON;
    if (instruction->flow != FG_GOES_TO_TARGET && instruction->flow != FG_GOES_EITHER_WAY)
        return;
    size_t end = strcspn(text, "</");
    while (end && text[end - 1] == ' ')
        end--;
    while (end && text[end - 1] != ' ')
        end--;
    instruction->target = strtoull(text + end, NULL, 16);
    if (text[end] == '*')
        instruction->flow = FG_GOES_ANYWHERE;
}

// objdump names an address after the nearest symbol below it, which in stripped code is some other
// function. So only a name without an offset stays.
static void drop_inexact_name(char *text)
{
    char *name = strstr(text, " <"), *offset = strrchr(text, '+');
    if (name && offset && offset > name && fg_text_starts_with(offset, "+0x") &&
        offset[3 + strspn(offset + 3, "0123456789abcdef")] == '>')
        *name = '\0';
}

// An instruction's line is "  11a0:<tab>text".
static void read_instructions(FILE *stream, fg_symbols *symbols, fg_listing *listing)
{
    char *line = NULL;
    size_t size = 0;
    while (getline(&line, &size, stream) > 0) {
        char *text;
        fg_listed_instruction next = {.offset = strtoull(line, &text, 16)};
        if (text == line || !fg_text_starts_with(text, ":\t"))
            continue;
        text += 2;
        for (char *tab = text; (tab = strchr(tab, '\t'));)
            *tab = ' ';
        size_t length = strlen(text);
        while (length && fg_text_is_one_of(text[length - 1], " \n"))
            text[--length] = '\0';
        drop_inexact_name(text);
        classify(text, &next);
        next.text = fg_strings_intern_text(&symbols->strings, text);
        FG_PUSH(&listing->instructions, next);
    }
    free(line);
}

static int start_program(char *const *arguments, int output, pid_t *child)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    int error = posix_spawnp(child, arguments[0], &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

bool fg_objdump_list(const char *path, uint64_t start, uint64_t end, fg_symbols *symbols,
                     fg_listing *listing, fg_messages *messages)
{
    char *chosen = getenv("OBJDUMP"), *program = chosen && *chosen ? chosen : "objdump";
    char from[48], to[48];
    (void)snprintf(from, sizeof from, "--start-address=0x%" PRIx64, start);
    (void)snprintf(to, sizeof to, "--stop-address=0x%" PRIx64, end);
    char *arguments[] = {program, "-dzwC", "--no-show-raw-insn", from,
                         to,      "--",    (char *)path,         NULL};
    FILE *text = tmpfile();
    if (!text)
        return fg_messages_fail(messages, "cannot make a temporary file: %s", strerror(errno));
    pid_t child;
    int status = 0, error = start_program(arguments, fileno(text), &child);
    if (!error && waitpid(child, &status, 0) == child && !status && !fseek(text, 0, SEEK_SET))
        read_instructions(text, symbols, listing);
    (void)fclose(text);
    if (error)
        return fg_messages_fail(messages, "cannot run %s: %s. Install binutils", program,
                                strerror(error));
    return !status || fg_messages_fail(messages,
                                       "%s cannot disassemble %s. For another processor's code, "
                                       "set OBJDUMP to its objdump",
                                       program, path);
}
