#include "export/export.h"

#include "base/text.h"

void fg_export_warn_of_decimals(const fg_profile *profile, fg_messages *messages)
{
    for (size_t i = 0; i < profile->metrics.count; i++) {
        const fg_metric *metric = &profile->metrics.items[i];
        if (metric->decimals)
            fg_messages_warn(messages, "the format has no fractions, so %s is multiplied by 10^%u",
                             fg_symbols_text(profile->symbols, metric->name), metric->decimals);
    }
}

const char *fg_export_printable(fg_chars *text, const char *raw)
{
    text->count = 0;
    fg_text_append_printable(text, raw, fg_length(raw));
    return text->items;
}
