#include "cli/gmonreport/option_table.h"

#include <string.h>

#include "base/memory.h"
#include "report/format.h"

#define NONE OPTION_NO_VALUE, NULL
#define NEEDS(name) OPTION_NEEDS_VALUE, name
#define MAY(name) OPTION_MAY_HAVE_VALUE, name

#define USAGE "Usage: gmonreport [OPTION...] [ELF [PROFILE...]]    (defaults: a.out, gmon.out)\n"
#define SCREEN_COLUMNS 80

const struct option_row option_table[] = {
    {OPTION_FORMAT, "format", NEEDS("NAME"), "the kind of report; see below"},
    {'o', "output", NEEDS("FILE"), "write here; its ending chooses the format"},
    {OPTION_TASK, "task", NEEDS("NAME"), "count only this task's samples"},
    {OPTION_HANDLER, "handler", NEEDS("NAME"), "count only this interrupt handler's samples"},
    {OPTION_CORE, "core", NEEDS("N"), "count only the samples of this core"},
    {OPTION_ALSO, "also", NEEDS("ELF"), "name the code of a bootloader or ROM too"},
    {OPTION_DIFF, "diff", NEEDS("ELF PROFILE"), "compare with an earlier build and profile"},
    {OPTION_FAIL_ABOVE, "fail-above", NEEDS("[NAME=]N%"), "with --diff, fail if this much slower"},
    {OPTION_FAIL_LONGEST, "fail-longest", NEEDS("NAME=N%"),
     "likewise, for a function's longest call"},
    {OPTION_PER, "per", NEEDS("UNIT"), "with --diff, per run, second or FUNCTION call"},
    {OPTION_REGION, "region", NEEDS("FUNCTION"), "show its calls in an exact timeline"},
    {OPTION_BUDGET, "budget", NEEDS("NAME=TIME"), "fail if a pass in the timeline takes longer"},
    {OPTION_STACK_LIMIT, "stack-limit", NEEDS("NAME=BYTES"), "fail if a stack was deeper"},
    {OPTION_BYTES, "bytes", NEEDS("SIZE"), "for placement, the RAM to fill, such as 8k"},
    {OPTION_LINK_MAP, "link-map", NEEDS("FILE"), "for placement, the linker's map (ELF.map)"},
    {OPTION_PREFIX_MAP, "prefix-map", NEEDS("OLD=NEW"), "sources built in OLD are now in NEW"},
    {OPTION_NO_SUMMARY, "no-summary", NONE, "start with gprof's first line"},

    {'p', "flat-profile", MAY("SPEC"), "print the flat profile (of SPEC only)"},
    {'P', "no-flat-profile", MAY("SPEC"), "leave out the flat profile (or only SPEC)"},
    {'q', "graph", MAY("SPEC"), "print the call graph (from SPEC down)"},
    {'Q', "no-graph", MAY("SPEC"), "leave out the call graph (or only SPEC)"},
    {'B', NULL, MAY("SPEC"), "the same as -q"},
    {'C', "exec-counts", MAY("SPEC"), "print call counts (of SPEC only)"},
    {'Z', "no-exec-counts", MAY("SPEC"), "leave out call counts (or only SPEC)"},
    {'A', "annotated-source", MAY("SPEC"), "print source with counts (of SPEC only)"},
    {'J', "no-annotated-source", MAY("SPEC"), "leave out the source (or SPEC's counts)"},
    {'r', "function-ordering", NONE, "suggest an order in which to link functions"},
    {'R', "file-ordering", NEEDS("MAP"), "the same for objects; MAP is from nm -A"},
    {'i', "file-info", NONE, "count each profile's records, and stop"},
    {'s', "sum", NONE, "write the profiles' sum to gmon.sum"},

    {'b', "brief", NONE, "leave out explanations; shorten a timeline"},
    {'T', "traditional", NONE, "use the BSD layout"},
    {'z', "display-unused-functions", NONE, "list functions with no time and no calls too"},
    {'L', "print-path", NONE, "show source files with their folders"},
    {OPTION_INLINE_FILE_NAMES, "inline-file-names", NONE, "show each function's file and line"},
    {'w', "width", NEEDS("COLUMNS"), "width of the call graph's index (80)"},
    {'m', "min-count", NEEDS("N"), "with -C or -A, hide counts below N"},
    {'t', "table-length", NEEDS("N"), "with -A, list each file's top N lines (10)"},
    {'x', "all-lines", NONE, "annotate or show every source line"},
    {'y', "separate-files", NONE, "with -A, write NAME-ann for each source file"},
    {'I', "directory-path", NEEDS("FOLDERS"), "look for sources here, and in GPROF_PATH"},
    {OPTION_DEMANGLE, "demangle", MAY("STYLE"), "C++ and Rust names as written (the default)"},
    {OPTION_NO_DEMANGLE, "no-demangle", NONE, "C++ and Rust names as the linker has them"},

    {'l', "line", NONE, "a row for each source line"},
    {'a', "no-static", NONE, "count a static function with the one before"},
    {'c', "static-call-graph", NONE, "add calls that are in the code but never ran"},
    {'k', NULL, NEEDS("FROM/TO"), "drop the calls from one SPEC to another"},
    {'n', "time", NEEDS("SPEC"), "propagate only the time of SPEC and below"},
    {'N', "no-time", NEEDS("SPEC"), "do not propagate the time of SPEC"},
    {'e', NULL, NEEDS("SPEC"), "-QSPEC, but the flat profile stays"},
    {'E', NULL, NEEDS("SPEC"), "-e and -N together"},
    {'f', NULL, NEEDS("SPEC"), "-qSPEC, but the flat profile stays"},
    {'F', NULL, NEEDS("SPEC"), "-f and -n together"},
    {'S', "external-symbol-table", NEEDS("FILE"), "take the functions from this list of nm's"},
    {'O', "file-format", NEEDS("NAME"), "auto, magic, bsd or 4.4bsd"},
    {'D', "ignore-non-functions", NONE, "accepted; other symbols are always ignored"},
    {'d', "debug", MAY("LEVEL"), "say on standard error what was read"},

    {'h', "help", MAY("all"), "show examples, or this list"},
    {'v', "version", NONE, "show the version"},
};

const size_t option_table_count = COUNT_OF(option_table);

static void print_examples(void)
{
    fputs(USAGE "Shows where firmware spends its time. It takes all of GNU gprof's options.\n"
                "\n"
                "  gmonreport app.elf                     flat profile and call graph\n"
                "  gmonreport app.elf -b -p               the flat profile, with no explanation\n"
                "  gmonreport app.elf -b -qparse          the call graph from parse() down\n"
                "  gmonreport app.elf one.out two.out     the sum of two runs\n"
                "  gmonreport app.elf -o report.html      a page with a flame graph\n"
                "  gmonreport app.elf --format source     time beside each source line\n"
                "  gmonreport app.elf --task net          one task (or --handler, or --core)\n"
                "  gmonreport app.elf --budget loop=2ms   the timeline, and passes over 2 ms\n"
                "  gmonreport new.elf new.out --diff old.elf old.out --fail-above 5%\n"
                "\n"
                "Sources that have moved: -I FOLDER, or --prefix-map OLD=NEW\n"
                "\n",
          stdout);
    int column = printf("Formats:");
    for (size_t i = 0; i < report_format_count; i++) {
        if ((size_t)column + strlen(report_formats[i].name) + 1 >= SCREEN_COLUMNS) {
            column = printf("\n        ") - 1;
        }
        column += printf(" %s", report_formats[i].name);
    }
    fputs("\n\ngmonreport --help=all lists every option and format.\n", stdout);
}

void print_help(bool everything)
{
    if (!everything) {
        print_examples();
        return;
    }
    fputs(USAGE "\n", stdout);
    option_print_help(option_table, option_table_count, stdout);
    fputs("\n@FILE stands for the words in FILE. SPEC is FUNCTION, FILE.c, FILE:FUNCTION or\n"
          "FILE:LINE; an optional one follows its letter with no space, as in -pmain.\n"
          "\nFormats:\n",
          stdout);
    for (size_t i = 0; i < report_format_count; i++) {
        printf("  %-12s %s\n", report_formats[i].name, report_formats[i].description);
    }
}
