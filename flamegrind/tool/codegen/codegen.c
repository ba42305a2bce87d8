#include "tool/codegen/codegen.h"

#include "base/text.h"
#include "tool/codegen/translate.h"
#include "tool/options.h"

#if defined(VGA_amd64)
#include <cpuid.h>
#endif

static bool is_vex_wanted;
static const char *reason_for_vex; // NULL if ours is used

static const char *parse_generator(const char *value, void *target)
{
    *(bool *)target = fg_text_equal(value, "vex");
    return *(bool *)target || fg_text_equal(value, "auto") ? NULL : "it must be auto or vex";
}

static const fg_option options[] = {{"--codegen", "auto|vex", "auto",
                                     "with vex, use Valgrind's slower code\ngenerator",
                                     parse_generator, &is_vex_wanted, 0},
                                    {0}};

#if defined(VGA_amd64)

// The generator depends on Valgrind's private parts, so a release is added only once the tests of
// test_codegen.py have passed on it.
static bool is_tested_valgrind(void)
{
    static const char *const tested[] = {"3.18.1", "3.19.0", "3.20.0", "3.23.0",
                                         "3.25.1", "3.26.0", "3.27.1"};
    for (size_t i = 0; i < FG_COUNT_OF(tested); i++)
        if (fg_text_equal(FG_VALGRIND_VERSION, tested[i]))
            return true;
    return false;
}

// Valgrind has checked that the kernel saves the AVX registers.
static bool has_features(void)
{
    const UInt needed = VEX_HWCAPS_AMD64_AVX2 | VEX_HWCAPS_AMD64_BMI | VEX_HWCAPS_AMD64_LZCNT;
    VexArch architecture;
    VexArchInfo processor;
    VG_(machine_get_VexArchInfo)(&architecture, &processor);
    unsigned a, b, c, d;
    return (processor.hwcaps & needed) == needed && __get_cpuid(1, &a, &b, &c, &d) && c & bit_FMA &&
           __get_cpuid_count(7, 0, &a, &b, &c, &d) && b & bit_BMI2;
}

static void start(void)
{
    if (is_vex_wanted || VG_(clo_trace_flags) || VG_(clo_profyle_sbs))
        reason_for_vex = "vex";
    else if (!is_tested_valgrind())
        reason_for_vex = "vex (untested Valgrind)";
    else if (!has_features())
        reason_for_vex = "vex (no AVX2, BMI2 or FMA)";
    if (reason_for_vex)
        return;
    // The simulations count the accesses and branches that VEX's optimiser leaves.
    fg_metric_set simulated =
        FG_METRIC_BIT(FG_READS) | FG_METRIC_BIT(FG_BRANCHES) | FG_METRIC_BIT(FG_TIME);
    fg_translate_take_over(fg_hooks_metrics() & simulated);
}

#else

static void start(void)
{
    reason_for_vex = "vex";
}

#endif

bool fg_codegen_is_own(void)
{
    return !reason_for_vex;
}

static void complete(fg_profile *profile)
{
    fg_profile_set_fact(profile, "codegen", reason_for_vex ? reason_for_vex : "flamegrind");
}

const fg_hooks fg_codegen_hooks = {.options = options, .start = start, .complete = complete};
