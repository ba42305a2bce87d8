// flamegrind export: a profile in another tool's format.
#include "config.h"

#include "base/hosted/output_file.h"
#include "base/hosted/print.h"
#include "cli/input.h"
#include "export/export.h"
#include "profile/known_metrics.h"
#include "query/chart.h"
#include "run/listings.h"
#include "symbolize/disassembly.h"

#include <unistd.h>

typedef enum { PPROF, CALLGRIND, SPEEDSCOPE, TRACE, NO_FORMAT } export_format;
#define FORMATS "pprof|callgrind|speedscope|trace"

typedef struct {
    const char *output;
    export_format format;
    bool has_instructions;
} export_settings;

static void write_instructions(fg_profile *profile, fg_output *output, fg_messages *messages)
{
    if (!fg_listings_are_possible(profile, messages))
        return;
    fg_debug_library library = {0};
    fg_instruction_source *sources = fg_disassembly_sources(&library, profile, messages);
    fg_listings listings = fg_listings_of_hottest(profile, false);
    fg_export_callgrind_by_instruction(profile, sources, &listings, output, messages);
    fg_listings_release(&listings);
    fg_host_release(sources);
    fg_debug_info_release_all(&library);
}

static bool write_export(const export_settings *settings, fg_profile *profile)
{
    static fg_exporter *const exporters[] = {[PPROF] = fg_export_pprof,
                                             [CALLGRIND] = fg_export_callgrind,
                                             [SPEEDSCOPE] = fg_export_speedscope,
                                             [TRACE] = fg_export_trace};
    fg_output_file file;
    bool is_open = settings->format == PPROF ? fg_output_file_open_gzip(&file, settings->output)
                                             : fg_output_file_open_text(&file, settings->output);
    if (!is_open)
        return false;
    fg_messages messages = {0};
    if (settings->format == PPROF && isatty(file.descriptor))
        fg_messages_fail(&messages, "pprof's format is binary: give -o OUT");
    else if (settings->has_instructions)
        write_instructions(profile, &file.output, &messages);
    else
        exporters[settings->format](profile, &file.output, &messages);
    fg_input_print_warnings(profile);
    if (fg_print_messages(&messages))
        return fg_output_file_commit(&file);
    fg_output_file_discard(&file);
    return false;
}

static int export_file(const fg_invocation *invocation)
{
    const export_settings *settings = invocation->settings;
    if (settings->format == NO_FORMAT)
        return fg_print_error("export needs --format=" FORMATS);
    if (settings->has_instructions && settings->format != CALLGRIND)
        return fg_print_error("--asm needs --format=callgrind");
    fg_input input;
    fg_input_options options = invocation->input;
    options.load.keeps_addresses = settings->format == PPROF || settings->has_instructions;
    bool succeeded = fg_input_read(&options, invocation->operands.items[0], &input);
    if (succeeded && settings->format == TRACE && input.profile.chart.count &&
        input.metric != fg_known_metrics_find(&input.profile, FG_CPU))
        succeeded = !fg_print_error(FG_CHART_IS_OF_CPU);
    if (succeeded) {
        fg_input_put_first(&input.profile, input.metric);
        succeeded = write_export(settings, &input.profile);
    }
    fg_input_release(&input);
    return succeeded ? FG_EXIT_SUCCESS : FG_EXIT_ERROR;
}

static const fg_command_option options[] = {
    {"format", 0, FG_OPTION_CHOICE, offsetof(export_settings, format), FORMATS,
     "The format to write."},
    {"asm", 0, FG_OPTION_FLAG, offsetof(export_settings, has_instructions), NULL,
     "With callgrind, give each instruction its cost, for KCachegrind's machine code view."},
    {"output", 'o', FG_OPTION_OUTPUT, offsetof(export_settings, output), "OUT",
     "Write to this file instead of standard output."},
    {0},
};

const fg_command fg_export_command = {
    .name = "export",
    .usage = "--format=FORMAT [OPTION...] -o OUT FILE",
    .summary = "Convert for pprof, Pyroscope, KCachegrind, speedscope or Perfetto.",
    .description =
        "Writes a profile, with all its metrics, in another tool's format. --metric says which one"
        " that tool shows first.\n\n"
        "pprof, which Pyroscope reads too, has whole stacks with inlined frames and the line of"
        " each call. A function's own cost is at its first line.\n\n"
        "callgrind, for KCachegrind, has own costs by line, and each call with its count and its"
        " inclusive cost. A recursive call carries no cost, so that nothing counts twice. A count"
        " that is not known, as for an inlined function, is written as 1.\n\n"
        "speedscope has whole stacks. Use its Left Heavy view: the order is not that of time, "
        "except in the threads that --chart=yes adds.\n\n"
        "trace is Chrome's trace JSON, for Perfetto. It has the calls that --chart=yes recorded, "
        "and the heap. An instruction is shown as a microsecond, and --metric can only be cpu.",
    .options = options,
    .settings_size = sizeof(export_settings),
    .defaults = &(export_settings){.format = NO_FORMAT},
    .reads_profiles = true,
    .least_operands = 1,
    .most_operands = 1,
    .run = export_file,
};
