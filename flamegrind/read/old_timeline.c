// In that release a point other than the peak held the level up to its moment. That level had begun
// within one sampling interval of the point before, so it is moved back to there.
#include "read/old_timeline.h"

#include "base/text.h"

static void repeat_last_point(fg_profile *profile)
{
    fg_heap_point point = FG_LAST(&profile->timeline);
    for (size_t i = 0; i < point.holding_count; i++) {
        fg_holding holding = profile->holdings.items[point.first_holding + i];
        FG_PUSH(&profile->holdings, holding);
    }
    point.first_holding = profile->holdings.count - point.holding_count;
    FG_PUSH(&profile->timeline, point);
}

void fg_old_timeline_correct(fg_profile *profile)
{
    const char *release = fg_profile_fact(profile, "flamegrind");
    if (!profile->timeline.count || !release || !fg_text_equal(release, "1.0.0") ||
        fg_profile_fact(profile, "timeline"))
        return;
    fg_heap_point before = {0};
    for (size_t i = 0, count = profile->timeline.count; i < count; i++) {
        fg_heap_point point = profile->timeline.items[i];
        if (!point.is_peak && point.live != before.live) {
            if (i + 1 == count)
                repeat_last_point(profile);
            profile->timeline.items[i].instructions = before.instructions;
            fg_profile_set_fact(profile, "timeline", "corrected");
        }
        before = point;
    }
}
