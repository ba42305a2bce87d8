#include "config.h"

#include "run/installation.h"

#include "base/hosted/print.h"
#include "base/text.h"
#include "run/process.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool holds_tool(const char *folder)
{
    fg_chars tool = {0};
    fg_chars_format(&tool, "%s/flamegrind-%s", folder, FG_VALGRIND_PLATFORM);
    bool found = !access(tool.items, X_OK);
    FG_RELEASE(&tool);
    return found;
}

// A build folder, and an installation that was moved, have the tool beside the program.
static char *folder_beside_program(void)
{
    char *program = realpath("/proc/self/exe", NULL);
    if (!program)
        return NULL;
    fg_chars path = {0};
    fg_chars_append(&path, program, (size_t)(fg_text_base_name(program) - program));
    fg_chars_append_text(&path, "../libexec/flamegrind");
    char *folder = holds_tool(path.items) ? realpath(path.items, NULL) : NULL;
    FG_RELEASE(&path);
    free(program);
    return folder;
}

char *fg_installation_tool_folder(void)
{
    char *folder = folder_beside_program();
    if (!folder && holds_tool(FG_TOOL_DIR))
        folder = strdup(FG_TOOL_DIR);
    if (!folder) {
        fg_print_error("the tool is missing from %s: install Flamegrind again", FG_TOOL_DIR);
    } else if (strpbrk(folder, " :")) {
        fg_print_error("Valgrind cannot load a tool from a path with a space or a colon (%s):"
                       " install Flamegrind somewhere else",
                       folder);
        free(folder);
        return NULL;
    }
    return folder;
}

// The tool contains Valgrind's core, which goes only with the same version's other files.
bool fg_installation_check_valgrind(void)
{
    const char *words[] = {FG_VALGRIND, "--tool=none", "--command-line-only=yes", "--version",
                           NULL};
    fg_chars answer = {0};
    bool works = fg_process_capture(words, &answer);
    bool is_same = works && strstr(answer.items, "valgrind-" FG_VALGRIND_VERSION "\n");
    answer.items[strcspn(answer.items, "\n")] = '\0';
    if (!works)
        fg_print_error("Valgrind %s, which Flamegrind was built against, is gone or broken (%s):"
                       " install it again, or rebuild Flamegrind against another Valgrind",
                       FG_VALGRIND_VERSION, answer.items);
    else if (!is_same)
        fg_print_error("Flamegrind was built against Valgrind %s, but %s is now %s: rebuild and"
                       " reinstall Flamegrind",
                       FG_VALGRIND_VERSION, FG_VALGRIND, answer.items);
    FG_RELEASE(&answer);
    return is_same;
}
