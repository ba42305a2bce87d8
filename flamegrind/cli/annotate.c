// flamegrind annotate: source lines with their costs.
#include "report/annotate.h"
#include "base/hosted/print.h"
#include "cli/input.h"
#include "cli/report_output.h"
#include "report/assembly.h"
#include "run/listings.h"

typedef struct {
    fg_report_settings output;
    fg_texts source_folders, files;
    uint64_t context;
    const char *function; // whose instructions to show, or NULL
} annotate_settings;

static bool write_assembly(const annotate_settings *settings, const fg_annotate_options *options,
                           fg_profile *profile)
{
    enum { USUAL_FUNCTIONS = 10 };
    fg_listings listings = {0};
    fg_messages messages = {0};
    fg_report_format format = fg_report_output_format(&settings->output);
    size_t usual = format == FG_AS_JSON || format == FG_AS_CSV ? 0 : USUAL_FUNCTIONS;
    size_t omitted = 0, top = options->top == FG_USUAL_TOP ? usual : options->top;
    if (settings->files.count)
        fg_messages_fail(&messages, "--file chooses source files, and does not go with --asm");
    else
        omitted = fg_listings_make(profile, settings->function, top, &listings, &messages);
    fg_report_output report;
    bool succeeded =
        fg_print_messages(&messages) && fg_report_output_open(&report, &settings->output, profile);
    if (succeeded) {
        fg_assembly_write(&report.document, options, &listings, omitted);
        succeeded = fg_report_output_commit(&report);
    }
    fg_listings_release(&listings);
    return succeeded;
}

static bool write_listing(const annotate_settings *settings, fg_input *input, const char *path)
{
    fg_annotate_options options = {
        .name = fg_load_display_name(path),
        .metric = input->metric,
        .search = {settings->source_folders.items, settings->source_folders.count},
        .files = settings->files,
        .context = (size_t)FG_MIN(settings->context, UINT32_MAX),
        .top = fg_report_output_top(&settings->output)};
    if (settings->function)
        return write_assembly(settings, &options, &input->profile);
    fg_report_output report;
    fg_messages messages = {0};
    if (!fg_report_output_open(&report, &settings->output, &input->profile))
        return false;
    if (fg_annotate_write(&report.document, &options, &messages))
        return fg_report_output_commit(&report);
    fg_report_output_discard(&report);
    fg_input_print_warnings(&input->profile);
    return fg_print_messages(&messages);
}

static int annotate(const fg_invocation *invocation)
{
    const annotate_settings *settings = invocation->settings;
    const char *path = invocation->operands.items[0];
    if (!fg_report_output_find_sources(&settings->source_folders))
        return FG_EXIT_ERROR;
    fg_input input;
    fg_input_options reading = invocation->input;
    reading.load.keeps_instructions = settings->function;
    if (settings->function && reading.filter.frames == FG_FRAMES_MIXED)
        reading.filter.frames = FG_FRAMES_ALL; // an interpreter's machine code can be shown too
    bool succeeded = fg_input_read(&reading, path, &input) && write_listing(settings, &input, path);
    fg_input_release(&input);
    return succeeded ? FG_EXIT_SUCCESS : FG_EXIT_ERROR;
}

static const fg_command_option options[] = {
    {"file", 0, FG_OPTION_LIST, offsetof(annotate_settings, files), "GLOB",
     "Show the source files whose path ends like this, such as parser.c or 'src/*'. The default is"
     " your own files; '*' adds those of libraries."},
    {"asm", 0, FG_OPTION_TEXT, offsetof(annotate_settings, function), "FUNCTION",
     "Show the instructions of the functions that match, each with its count. It needs objdump and "
     "the program as it was run, but no -g."},
    {"context", 'C', FG_OPTION_NUMBER, offsetof(annotate_settings, context), "LINES",
     "Lines to show around those with a cost. The default is 2."},
    FG_SOURCE_DIR_OPTION(offsetof(annotate_settings, source_folders)),
    FG_REPORT_OPTIONS(
        "Files or functions to show; 0 for all. The default is 10, or as JSON or CSV all.", "", ""),
    {0},
};

const fg_command fg_annotate_command = {
    .name = "annotate",
    .usage = "[OPTION...] FILE",
    .summary = "Print source lines with their costs.",
    .description =
        "Prints source lines, hottest file first, with their self cost, their total cost and the"
        " bytes allocated under them. The total includes what the line inlines and calls. A"
        " recursion is charged once, to the line that entered it; a line that also runs under"
        " itself may get less than its full total, but never more. Files that are missing, or have"
        " changed since the run, are reported. Below 120 columns amounts are rounded.\n"
        "It needs the profile of a program built with -g.",
    .options = options,
    .settings_size = sizeof(annotate_settings),
    .defaults = &(const annotate_settings){.output = FG_REPORT_DEFAULTS, .context = 2},
    .reads_profiles = true,
    .folds_interpreters = true,
    .least_operands = 1,
    .most_operands = 1,
    .run = annotate,
};
