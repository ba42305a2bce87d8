#include "config.h"

#include "cli/help.h"

#include "cli/input.h"

#include <string.h>

enum { WIDTH = 80, OPTION_HELP_COLUMN = 28 };

static size_t column(const fg_chars *out)
{
    const char *line_end = memrchr(out->items, '\n', out->count);
    return line_end ? (size_t)(out->items + out->count - line_end - 1) : out->count;
}

// Appends the text in lines that start at column `indent`, the first on this line if there is room.
static void wrap(fg_chars *out, const char *text, size_t indent)
{
    if (indent && column(out) + 2 > indent)
        fg_chars_append_text(out, "\n");
    while (*text) {
        size_t length = strcspn(text, "\n"), room = WIDTH - indent;
        const char *space = length > room ? memrchr(text, ' ', room + 1) : NULL;
        if (space)
            length = (size_t)(space - text);
        fg_chars_format(out, "%*s%.*s\n", (int)(indent - column(out)), "", (int)length, text);
        text += length + (text[length] != '\0');
    }
}

static void list_option(fg_chars *out, const fg_command_option *option)
{
    if (option->letter)
        fg_chars_format(out, "  -%c, --%s", option->letter, option->name);
    else
        fg_chars_format(out, "      --%s", option->name);
    if (option->value)
        fg_chars_format(out, "=%s", option->value);
    wrap(out, option->help, OPTION_HELP_COLUMN);
}

static void list_options(fg_chars *out, const char *heading, const fg_command_option *options)
{
    if (options)
        fg_chars_format(out, "\n%s:\n", heading);
    for (const fg_command_option *option = options; option && option->name; option++)
        list_option(out, option);
}

static void list_groups(fg_chars *out, const fg_command *command)
{
    fg_chars_append_text(
        out, "\nThe options below are passed on to the tool. The first choice is the default.\n");
    const fg_option_group *next = command->groups;
    for (const fg_command_option *option = command->passes_on; option->name; option++) {
        if (next->first && !strcmp(next->first, option->name))
            fg_chars_format(out, "\n%s\n", next++->question);
        list_option(out, option);
    }
}

void fg_help_command(const fg_command *command, fg_chars *out)
{
    fg_chars_format(out, "Usage: flamegrind %s %s\n\n", command->name, command->usage);
    wrap(out, command->description ? command->description : command->summary, 0);
    list_options(out, "Options", command->options);
    if (command->groups)
        list_groups(out, command);
    if (!command->reads_profiles)
        return;
    list_options(out, "Input and filters", fg_input_option_table);
    wrap(out,
         "\nAn input is a profile or any tool's folded file, gzipped or not, or - for standard"
         " input. A PATTERN is a function's name, in full or as short as reports print it, with *"
         " for any text. If it names none, it is an extended regular expression, searched for in"
         " each frame's name. Options that take a PATTERN can be repeated.",
         0);
}

void fg_help_overview(const fg_command *const *commands, size_t count, fg_chars *out)
{
    fg_chars_append_text(out, "Usage: flamegrind COMMAND [OPTION...] [ARGUMENT...]\n\n"
                              "Exact instruction and heap counts by call stack, as flame graphs.\n"
                              "To start: flamegrind run -- PROGRAM [ARG...]\n\nCommands:\n");
    for (size_t i = 0; i < count; i++) {
        fg_chars_format(out, "  %s", commands[i]->name);
        wrap(out, commands[i]->summary, 13);
    }
    fg_chars_append_text(
        out, "\nOptions:\n"
             "  -h, --help          Show this, or after a command, that command's options.\n"
             "      --version       Show the version, and the Valgrind it was built against.\n"
             "      --valgrind-lib  Print the folder to put in VALGRIND_LIB for\n"
             "                      'valgrind --tool=flamegrind'.\n\n"
             "The exit status is 0 for success, 1 when check finds a regression, and 2 for bad\n"
             "usage, bad input or a failed write. That of run is the program's.\n");
}
