#include "cli/run_options.h"

const fg_command_option fg_run_tool_options[] = {
    {"collect-in", .value = "GLOB", .help = "Count only inside matching functions."},
    {"collect-atstart", .value = "yes|no", .help = "With no, count only once asked to."},
    {"instr-atstart", .value = "yes|no", .help = "The same, by Callgrind's second switch."},
    {"collect-threads", .value = "own|all",
     .help = "With all, count every thread while any is inside a region."},
    {"separate-threads", .value = "no|yes", .help = "Give each thread its own root."},
    {"trace-children", .value = "no|yes", .help = "Also profile the programs that it starts."},

    {"time-model", .value = "no|yes", .help = "Estimate nanoseconds on a reference core."},
    {"chart", .value = "no|yes", .help = "Record the order of calls, for a flame chart."},
    {"syscalls", .value = "no|yes", .help = "Count system calls and the time spent in them."},
    {"cache-sim", .value = "no|yes", .help = "Simulate the caches."},
    {"I1", .value = "SIZE,WAYS,LINE", .help = "The simulated instruction cache."},
    {"D1", .value = "SIZE,WAYS,LINE", .help = "The simulated first-level data cache."},
    {"LL", .value = "SIZE,WAYS,LINE", .help = "The simulated last-level cache."},
    {"branch-sim", .value = "no|yes", .help = "Simulate branch prediction."},
    {"sharing", .value = "no|yes", .help = "Find candidates for false sharing."},

    {"alloc-fn", .value = "NAME[,size=N,...]",
     .help = "Treat a function as a wrapper of the allocator or, with the number of its size "
             "argument, as an allocator."},
    {"size-classes", .value = "no|yes",
     .help = "Put each allocation's size class on top of its stack."},
    {"pages-as-heap", .value = "no|yes", .help = "Count mmap and brk instead of the allocator."},
    {"heap-use", .value = "no|yes",
     .help = "Count the heap bytes that are read, written and never touched."},
    {"stacks", .value = "no|yes", .help = "Find each frame's bytes when its stack was deepest."},

    {"leak-check", .value = "yes|no|full|summary", .help = "Look for leaks at exit."},
    {"errors-for-leak-kinds", .value = "KIND,...",
     .help = "The leaks that give the status of Valgrind's --error-exitcode."},
    {"show-leak-kinds", .value = "KIND,...", .help = "The leaks whose totals the tool prints."},
    {"suppressions", .value = "FILE",
     .help = "Count the leaks that Memcheck's file matches as suppressed."},
    {"error-exitcode", .value = "N", .help = "End with this status if the program leaks."},

    {"flamegrind-out-file", .value = "FILE",
     .help = "Where to write the profile; %p is the process id and %q{VAR} a variable. The default "
             "is flamegrind.out.%p."},
    {"folded", .value = "METRIC,...",
     .help = "The folded files to write, or none. The default is cpu,alloc."},
    {"folded-limit", .value = "SIZE",
     .help = "The most that a folded file may take. The default is 128M."},
    {"snapshot-every", .value = "SECONDS",
     .help = "Keep a recent profile in FILE.latest, in case the process is killed."},

    {"max-depth", .value = "N", .help = "Fold recursion deeper than this. The default is 1024."},
    {"max-contexts", .value = "N",
     .help = "The most stacks to keep apart. The default is 10000000."},
    {"keep-addresses", .value = "auto|all",
     .help = "With all, record everything that symbolize needs for code without debug info."},
    {"language", .value = "observe|auto|none",
     .help = "Show the frames of scripts and generated code. With auto, Node and Erlang get "
             "the flags that they need for that."},
    {"codegen", .value = "auto|vex", .help = "With vex, use Valgrind's slower code generator."},
    {0},
};

const fg_option_group fg_run_option_groups[] = {
    {"Which part of the run counts?", "collect-in"},
    {"Where does the time go?", "time-model"},
    {"Where does the memory go?", "alloc-fn"},
    {"Does it leak?", "leak-check"},
    {"Which files are written?", "flamegrind-out-file"},
    {"How much is recorded, and how?", "max-depth"},
    {0},
};
