// A libFuzzer target for the readers of folded text and of profiles. Whatever is read must also
// survive the filters, a merge and the exports, and read back the same once it is written.
#include "config.h"

#include "export/export.h"
#include "profile/folded.h"
#include "profile/write.h"
#include "read/load.h"
#include "transform/filter.h"
#include "transform/merge.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static bool load(const void *bytes, size_t size, fg_symbols *symbols, fg_loaded *loaded)
{
    int descriptor = memfd_create("input", 0);
    if (write(descriptor, bytes, size) != (ssize_t)size)
        abort();
    char path[32];
    (void)snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
    fg_messages messages = {0};
    bool succeeded = fg_load(path, &(fg_load_options){0}, symbols, loaded, &messages);
    if (succeeded == (messages.error != NULL))
        abort();
    fg_messages_release(&messages);
    close(descriptor);
    return succeeded;
}

static void read_back(const fg_profile *profile)
{
    fg_chars text = {0};
    fg_output output = fg_output_open_chars(&text);
    fg_write_profile(profile, &output);
    fg_output_close(&output);
    fg_loaded again;
    if (!load(text.items, text.count, profile->symbols, &again) ||
        again.profile.tree.contexts.count != profile->tree.contexts.count)
        abort();
    fg_load_release(&again);
    FG_RELEASE(&text);
}

static int discard(void *target, const char *bytes, size_t length)
{
    (void)target, (void)bytes, (void)length;
    return 0;
}

static void use(fg_profile *profile)
{
    fg_messages messages = {0};
    fg_output output = fg_output_open(discard, NULL);
    fg_folded_write(profile, profile->metrics.items, FG_FOLDED_NO_LIMIT, &output);
    fg_export_pprof(profile, &output, &messages);
    fg_export_callgrind(profile, &output, &messages);
    fg_export_speedscope(profile, &output, &messages);
    fg_output_close(&output);
    fg_messages_release(&messages);

    fg_merge merge;
    fg_merge_init(&merge, profile->symbols);
    if (fg_merge_add(&merge, profile, "a", NULL, &messages) &&
        fg_merge_add(&merge, profile, "b", "root", &messages)) {
        fg_merge_finish(&merge);
        read_back(&merge.profile);
    }
    fg_merge_release(&merge);
    fg_messages_release(&messages);

    const char *hidden = "main", *excluded = "draw|lose";
    fg_filter filter = {.hide = {&hidden, 1, 1}, .exclude = {&excluded, 1, 1}};
    filter.no_inline = filter.collapse_recursion = filter.lines = true;
    if (fg_filter_apply(&filter, &profile, 1, &messages))
        read_back(profile);
    fg_messages_release(&messages);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    fg_symbols *symbols = fg_symbols_create();
    fg_loaded loaded;
    if (load(bytes, size, symbols, &loaded)) {
        read_back(&loaded.profile);
        use(&loaded.profile);
        if (loaded.format == FG_FORMAT_DIFF)
            use(&loaded.before);
    }
    fg_load_release(&loaded);
    fg_symbols_destroy(symbols);
    return 0;
}
