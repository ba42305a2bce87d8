#include "cli/report_output.h"

#include "base/hosted/print.h"

#include <sys/stat.h>

fg_report_format fg_report_output_format(const fg_report_settings *settings)
{
    static const char *const endings[] = {[FG_AS_TEXT] = ".txt",
                                          [FG_AS_JSON] = ".json",
                                          [FG_AS_CSV] = ".csv",
                                          [FG_AS_MARKDOWN] = ".md"};
    if (settings->format != FG_OUTPUT_BY_NAME)
        return (fg_report_format)settings->format;
    for (size_t i = 0; i < FG_COUNT_OF(endings); i++)
        if (fg_output_file_has_ending(settings->path, endings[i]))
            return (fg_report_format)i;
    return FG_AS_TEXT;
}

size_t fg_report_output_top(const fg_report_settings *settings)
{
    return settings->top == UINT64_MAX ? FG_USUAL_TOP : (size_t)FG_MIN(settings->top, UINT32_MAX);
}

bool fg_report_output_open(fg_report_output *report, const fg_report_settings *settings,
                           const fg_profile *profile)
{
    if (!fg_output_file_open_text(&report->file, settings->path))
        return false;
    fg_style style = fg_style_for(report->file.descriptor);
    style.format = fg_report_output_format(settings);
    style.full_names = settings->full_names;
    if (style.format == FG_AS_MARKDOWN) {
        style.has_unicode = true;
        style.width = FG_WIDEST;
    } else if (settings->width) {
        style.width = (size_t)FG_MIN(FG_MAX(settings->width, FG_NARROWEST), FG_WIDEST);
    }
    report->document = fg_document_open(profile, style, &report->file.output);
    return true;
}

bool fg_report_output_commit(fg_report_output *report)
{
    const fg_document *document = &report->document;
    for (size_t i = 0; document->style.format == FG_AS_CSV && i < document->warnings.count; i++)
        fg_print_warning("%s", document->warnings.items[i]);
    fg_document_close(&report->document);
    return fg_output_file_commit(&report->file);
}

void fg_report_output_discard(fg_report_output *report)
{
    fg_document_release(&report->document);
    fg_output_file_discard(&report->file);
}

bool fg_report_output_find_sources(const fg_texts *folders)
{
    for (size_t i = 0; i < folders->count; i++) {
        struct stat status;
        if (stat(folders->items[i], &status) || !S_ISDIR(status.st_mode)) {
            fg_print_error("--source-dir=%s: no such folder", folders->items[i]);
            return false;
        }
    }
    return true;
}

bool fg_report_output_align(const fg_input *pair, bool normalize, fg_diff *diff)
{
    fg_messages messages = {0};
    fg_diff_align(diff, &pair->before, &pair->profile, normalize, &messages);
    return fg_print_messages(&messages);
}

void fg_report_output_name_pair(const fg_texts *paths, const char *names[2])
{
    bool is_one = paths->count == 1;
    names[0] = is_one ? "the first column" : fg_load_display_name(paths->items[0]);
    names[1] = is_one ? "the second column" : fg_load_display_name(paths->items[1]);
}
