#include "render/subject.h"

fg_subject fg_subject_create(const fg_profile *profile, const fg_diff *diff,
                             const fg_render_options *options)
{
    const fg_metric *named = options->metric ? fg_profile_metric(profile, options->metric) : NULL;
    return (fg_subject){profile, diff, options, named ? named : profile->metrics.items};
}

const char *fg_subject_title(const fg_subject *subject)
{
    const char *command = fg_profile_fact(subject->profile, "command");
    if (subject->options->title)
        return subject->options->title;
    if (command)
        return command;
    if (subject->diff)
        return "Differential Flame Graph";
    return subject->options->inverted ? "Icicle Graph" : "Flame Graph";
}

const char *fg_subject_unit(const fg_subject *subject, const fg_metric *metric)
{
    const char *given = subject->options->count_name;
    return given && metric == subject->metric ? given : fg_subject_text(subject, metric->unit);
}

size_t fg_subject_column_count(const fg_subject *subject)
{
    return subject->profile->metrics.count * (subject->diff ? 2 : 1);
}

const fg_column *fg_subject_column(const fg_subject *subject, size_t index)
{
    size_t count = subject->profile->metrics.count;
    return index < count ? &subject->profile->metrics.items[index].self
                         : &subject->diff->before.items[index - count];
}

const fg_column *fg_subject_before(const fg_subject *subject, const fg_metric *metric)
{
    const fg_diff *diff = subject->diff;
    return diff ? &diff->before.items[metric - subject->profile->metrics.items] : NULL;
}
