// flamegrind run: records a program, prints a summary and writes the page.
#include "config.h"

#include "cli/command.h"
#include "cli/run_options.h"
#include "run/supervise.h"

static int run(const fg_invocation *invocation)
{
    return fg_supervise_run(&invocation->operands, &invocation->passed_on, invocation->settings);
}

static const fg_command_option options[] = {
    {"output", 'o', FG_OPTION_OUTPUT, offsetof(fg_supervise_options, results.path), "PAGE",
     "Where to write the page, or an image if the name ends in .svg. The default is the profile's"
     " name followed by .html."},
    {"no-source", 0, FG_OPTION_FLAG, offsetof(fg_supervise_options, results.without_source), NULL,
     "Do not put your own source files into the page."},
    {"own", 0, FG_OPTION_LIST, offsetof(fg_supervise_options, results.own), "GLOB", FG_OWN_HELP},
    {"no-progress", 0, FG_OPTION_FLAG, offsetof(fg_supervise_options, without_progress), NULL,
     "Do not show progress in the terminal's last row."},
    {"quiet", 'q', FG_OPTION_FLAG, offsetof(fg_supervise_options, results.is_quiet), NULL,
     "Show neither progress nor the summary."},
    {0},
};

const fg_command fg_run_command = {
    .name = "run",
    .usage = "[OPTION...] [-o PAGE] [--] PROGRAM [ARG...]",
    .summary = "Profile a program, print its hot spots and write its flame graph.",
    .description =
        "Runs a program under the tool, prints a summary on standard error, and writes one page of"
        " all its processes. Input, output and exit status are the program's, but the status is 2"
        " if a file cannot be written. After Ctrl-C you still get the profile and the page."
        " Valgrind's other options are passed on too.",
    .options = options,
    .settings_size = sizeof(fg_supervise_options),
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .passes_on = fg_run_tool_options,
    .groups = fg_run_option_groups,
    .run = run,
};
