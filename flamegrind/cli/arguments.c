#include "config.h"

#include "cli/arguments.h"

#include "base/hosted/output_file.h"
#include "base/hosted/print.h"
#include "base/text.h"
#include "cli/input.h"
#include "cli/side_files.h"
#include "cli/suggest.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct {
    const fg_command_option *rows; // may be NULL
    char *fields;                  // NULL if the options are passed on
} option_table;

enum { OWN_TABLE, SHARED_TABLE, PASSED_ON_TABLE, TABLE_COUNT };

typedef struct {
    const fg_command *command;
    fg_invocation *invocation;
    option_table tables[TABLE_COUNT];
    char *const *next; // the arguments not yet read
    const char *output;
} option_parser;

static option_parser start_parser(const fg_command *command, fg_invocation *invocation)
{
    return (option_parser){
        .command = command,
        .invocation = invocation,
        .tables = {{command->options, (char *)invocation->settings},
                   {command->reads_profiles ? fg_input_option_table : NULL,
                    (char *)&invocation->input},
                   {command->passes_on, NULL}},
    };
}

static bool parse_number(const fg_command_option *option, const char *text, uint64_t *number)
{
    char *end = NULL;
    errno = 0;
    *number = strtoull(text, &end, 10);
    if (*text >= '0' && *text <= '9' && !*end && !errno)
        return true;
    fg_print_error("--%s takes a whole number, not '%s'", option->name, text);
    return false;
}

static bool parse_choice(const fg_command_option *option, const char *text, unsigned *position)
{
    fg_chars choices = {0};
    fg_chars_append_text(&choices, option->value);
    fg_suggestion suggestion = fg_suggest_start(text, strlen(text));
    char *rest = choices.items, *choice = NULL;
    for (*position = 0; (choice = strsep(&rest, "|")) && !fg_text_equal(choice, text); ++*position)
        fg_suggest_offer(&suggestion, choice);
    bool found = choice != NULL;
    if (!found && suggestion.best)
        fg_print_error("--%s takes %s, not '%s'; did you mean %s?", option->name, option->value,
                       text, suggestion.best);
    else if (!found)
        fg_print_error("--%s takes %s, not '%s'", option->name, option->value, text);
    FG_RELEASE(&choices);
    return found;
}

// `value` is the one attached to the option, or NULL.
static bool store(option_parser *parser, const fg_command_option *option, void *field,
                  const char *value)
{
    if (option->type == FG_OPTION_FLAG) {
        if (value)
            fg_print_error("--%s takes no value", option->name);
        *(bool *)field = true;
        return !value;
    }
    if (!value && *parser->next)
        value = *parser->next++;
    if (!value || (!*value && option->type == FG_OPTION_OUTPUT)) {
        fg_print_error("--%s needs a value: --%s=%s", option->name, option->name, option->value);
        return false;
    }
    if (option->type == FG_OPTION_NUMBER)
        return parse_number(option, value, field);
    if (option->type == FG_OPTION_CHOICE)
        return parse_choice(option, value, field);
    if (option->type == FG_OPTION_OUTPUT)
        parser->output = value;
    if (option->type == FG_OPTION_LIST)
        FG_PUSH((fg_texts *)field, value);
    else
        *(const char **)field = value;
    return true;
}

// Whether the argument is this option. If so, `*value` is the value attached to it, or NULL.
static bool is_option(const fg_command_option *option, const char *argument, const char **value)
{
    if (argument[1] != '-') {
        *value = argument[2] ? argument + 2 : NULL;
        return argument[1] == option->letter;
    }
    if (!fg_text_starts_with(argument + 2, option->name))
        return false;
    const char *rest = argument + 2 + strlen(option->name);
    *value = *rest ? rest + 1 : NULL;
    return !*rest || *rest == '=';
}

static bool is_input_option(const char *argument)
{
    const char *value = NULL;
    for (const fg_command_option *option = fg_input_option_table; option->name; option++)
        if (is_option(option, argument, &value))
            return true;
    return false;
}

// An option that no table has may be one of Valgrind's many, unless it looks like a slip. Its
// --stats only happens to look like --stacks.
static bool may_pass_on(const option_parser *parser, const char *name, const char *suggested)
{
    return parser->command->passes_on &&
           (!suggested || fg_text_starts_with(name, "stats=") ||
            (fg_text_starts_with(name, suggested) && name[strlen(suggested)] == '-'));
}

static bool parse_unknown(const option_parser *parser, const char *argument)
{
    const char *name = argument + strspn(argument, "-"), *command = parser->command->name;
    int length = (int)strcspn(argument, "=");
    if (parser->command->passes_on && is_input_option(argument)) {
        fg_print_error("%s takes no %.*s, since it records all metrics and stacks: choose in the"
                       " page, or give it to report or render afterwards",
                       command, length, argument);
        return false;
    }
    fg_suggestion suggestion = fg_suggest_start(name, strcspn(name, "="));
    for (size_t i = 0; i < TABLE_COUNT; i++)
        for (const fg_command_option *option = parser->tables[i].rows; option && option->name;
             option++)
            fg_suggest_offer(&suggestion, option->name);
    fg_suggest_offer(&suggestion, "help");
    if (may_pass_on(parser, name, suggestion.best)) {
        FG_PUSH(&parser->invocation->passed_on, argument);
        return true;
    }
    if (suggestion.best)
        fg_print_error("unknown option '%.*s' for %s; did you mean --%s?", length, argument,
                       command, suggestion.best);
    else
        fg_print_error("unknown option '%.*s' for %s; see 'flamegrind %s --help'", length, argument,
                       command, command);
    return false;
}

static const fg_command_option *own_option(const option_parser *parser, const char *name)
{
    const fg_command_option *option = parser->command->options;
    while (option->name && !fg_text_equal(option->name, name))
        option++;
    return option->name ? option : NULL;
}

// Gives the first two of the command's loose names that the argument can stand for.
static void find_loose_names(const fg_command *command, const char *argument, const char *found[2])
{
    const char *typed = argument + 1 + (argument[1] == '-');
    size_t length = strcspn(typed, "=");
    found[0] = found[1] = NULL;
    for (const char *const *name = command->loose_names; length && name && *name; name++)
        if (!strncasecmp(*name, typed, length) && !found[1])
            found[found[0] != NULL] = *name;
}

static bool asks_for_help(const fg_command *command, const char *argument)
{
    const char *names[2];
    find_loose_names(command, argument, names);
    return fg_text_equal(argument, "--help") || fg_text_equal(argument, "-h") ||
           (names[0] && !names[1] && fg_text_equal(names[0], "help"));
}

// A name in full goes before a loose one, and so do the letters of the shared options.
static bool parse_option(option_parser *parser, const char *argument)
{
    const char *loose[2], *equals = strchr(argument, '=');
    find_loose_names(parser->command, argument, loose);
    if (loose[0] && !loose[1] && !is_input_option(argument)) {
        const fg_command_option *option = own_option(parser, loose[0]);
        return store(parser, option, parser->tables[OWN_TABLE].fields + option->offset,
                     equals ? equals + 1 : NULL);
    }
    for (const option_table *table = parser->tables; table < parser->tables + TABLE_COUNT;
         table++) {
        for (const fg_command_option *option = table->rows; option && option->name; option++) {
            const char *value = NULL;
            if (!is_option(option, argument, &value))
                continue;
            if (table->fields)
                return store(parser, option, table->fields + option->offset, value);
            if (option->value && !value) {
                fg_print_error("write --%s=%s, with the = sign", option->name, option->value);
                return false;
            }
            FG_PUSH(&parser->invocation->passed_on, argument);
            return true;
        }
    }
    if (!loose[1])
        return parse_unknown(parser, argument);
    fg_print_error("%.*s is ambiguous: it could be --%s or --%s", (int)strcspn(argument, "="),
                   argument, loose[0], loose[1]);
    return false;
}

static bool check_operands(const option_parser *parser)
{
    const fg_command *command = parser->command;
    fg_texts *operands = &parser->invocation->operands;
    // Two files may be a profile and its own folded text, given on purpose to be compared.
    if (command->reads_profiles && (operands->count != 2 || command->most_operands != 2))
        fg_side_files_leave_out(operands);
    if (command->reads_profiles && operands->count > command->most_operands) {
        fg_print_error("too many arguments, from %s on; usage: flamegrind %s %s. To sum several"
                       " profiles, use 'flamegrind merge'",
                       operands->items[command->most_operands], command->name, command->usage);
        return false;
    }
    if (operands->count < command->least_operands || operands->count > command->most_operands) {
        fg_print_error("too %s arguments; usage: flamegrind %s %s",
                       operands->count < command->least_operands ? "few" : "many", command->name,
                       command->usage);
        return false;
    }
    for (size_t i = 0; parser->output && i < operands->count; i++) {
        if (fg_output_file_would_replace(parser->output, operands->items[i])) {
            fg_print_error("the output would overwrite the input %s; give -o another name",
                           operands->items[i]);
            return false;
        }
    }
    return true;
}

fg_arguments_result fg_arguments_parse(const fg_command *command, char *const *arguments,
                                       fg_invocation *invocation)
{
    void *settings = fg_host_allocate(command->settings_size);
    if (command->defaults)
        fg_copy(settings, command->defaults, command->settings_size);
    *invocation = (fg_invocation){.settings = settings};
    option_parser parser = start_parser(command, invocation);
    parser.next = arguments;
    for (bool options_ended = false; *parser.next;) {
        const char *argument = *parser.next++;
        if (options_ended || argument[0] != '-' || !argument[1]) {
            FG_PUSH(&invocation->operands, argument);
            options_ended |= command->passes_on != NULL;
        } else if (fg_text_equal(argument, "--")) {
            options_ended = true;
        } else if (asks_for_help(command, argument)) {
            return FG_ARGUMENTS_ASK_FOR_HELP;
        } else if (!parse_option(&parser, argument)) {
            return FG_ARGUMENTS_REFUSED;
        }
    }
    return check_operands(&parser) ? FG_ARGUMENTS_PARSED : FG_ARGUMENTS_REFUSED;
}

void fg_arguments_release(const fg_command *command, fg_invocation *invocation)
{
    option_parser parser = start_parser(command, invocation);
    for (const option_table *table = parser.tables; table < parser.tables + PASSED_ON_TABLE;
         table++)
        for (const fg_command_option *option = table->rows; option && option->name; option++)
            if (option->type == FG_OPTION_LIST)
                FG_RELEASE((fg_texts *)(void *)(table->fields + option->offset));
    FG_RELEASE(&invocation->operands);
    FG_RELEASE(&invocation->passed_on);
    fg_host_release((void *)invocation->settings);
}
