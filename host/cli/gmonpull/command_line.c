#include "cli/gmonpull/command_line.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "base/buffer.h"
#include "base/memory.h"
#include "cli/options.h"
#include "transport/board.h"

#define LONGEST_SECONDS (1000.0 * 3600) /* the runtime counts milliseconds in 32 bits */
#define HIGHEST_RATE_HZ 1e5

enum {
    KEY_QEMU = OPTION_FIRST_LONG,
    KEY_OPENOCD,
    KEY_OPENOCD_CONFIG,
    KEY_GDB,
    KEY_SERIAL,
    KEY_FILE,
    KEY_ALSO,
    KEY_DURATION,
    KEY_RATE,
    KEY_LIVE,
    KEY_NO_DRAIN,
    KEY_FLASH,
    KEY_STACKS,
    KEY_EXACT,
    KEY_CPU,
    KEY_REGION,
    KEY_LIST_BOARDS,
    KEY_VERSION,
};

#define SOURCE_ROWS 6

static const struct option_row rows[] = {
    {KEY_QEMU, "qemu", OPTION_NEEDS_VALUE, "MACHINE", "run the firmware under QEMU"},
    {KEY_OPENOCD, "openocd", OPTION_MAY_HAVE_VALUE, "HOST:PORT",
     "use a running OpenOCD's Tcl port"},
    {KEY_OPENOCD_CONFIG, "openocd-config", OPTION_NEEDS_VALUE, "FILE...",
     "start OpenOCD with these scripts"},
    {KEY_GDB, "gdb", OPTION_NEEDS_VALUE, "HOST:PORT", "use a GDB server"},
    {KEY_SERIAL, "serial", OPTION_NEEDS_VALUE, "DEVICE[:BAUD]",
     "take dumps or flushes from a UART"},
    {KEY_FILE, "file", OPTION_NEEDS_VALUE, "FILE", "read a log, dump, RAM image or capture"},

    {'o', "output", OPTION_NEEDS_VALUE, "FILE", "write FILE and FILE.capture (gmon.out)"},
    {KEY_ALSO, "also", OPTION_NEEDS_VALUE, "ELF", "a bootloader or ROM; --qemu loads it too"},
    {KEY_DURATION, "duration", OPTION_NEEDS_VALUE, "TIME", "end after TIME: 500ms, 10s, 5min, 1h"},
    {KEY_RATE, "rate", OPTION_NEEDS_VALUE, "HZ", "samples a second, such as 500 or 10k"},
    {KEY_LIVE, "live", OPTION_NO_VALUE, NULL, "show the busiest functions meanwhile"},
    {KEY_NO_DRAIN, "no-drain", OPTION_NO_VALUE, NULL, "read the tables once, at the end"},
    {KEY_FLASH, "flash", OPTION_NO_VALUE, NULL, "program and reset the chip first (OpenOCD)"},
    {KEY_STACKS, "stacks", OPTION_NO_VALUE, NULL, "with no runtime: halt to sample stacks"},
    {KEY_EXACT, "exact", OPTION_NO_VALUE, NULL, "under QEMU, count all, as with no runtime"},
    {KEY_CPU, "cpu", OPTION_NEEDS_VALUE, "CORE", "count cycles for cortex-m0, -m0plus, -m3, -m4"},
    {KEY_REGION, "region", OPTION_NEEDS_VALUE, "FUNCTION",
     "keep all its calls in an exact timeline"},
    {KEY_LIST_BOARDS, "list-boards", OPTION_NO_VALUE, NULL, "list the bundled boards for --qemu"},
    {'h', "help", OPTION_NO_VALUE, NULL, "show this text"},
    {KEY_VERSION, "version", OPTION_NO_VALUE, NULL, "show the version"},
};

static void print_help(void)
{
    puts("Usage: gmonpull ELF SOURCE [OPTION...] [-- QEMU ARGUMENT...]\n"
         "Get a profile from firmware, and save it for gmonreport and GNU gprof.\n"
         "\nSources:");
    option_print_help(rows, SOURCE_ROWS, stdout);
    puts("\nOptions:");
    option_print_help(rows + SOURCE_ROWS, COUNT_OF(rows) - SOURCE_ROWS, stdout);
    puts("\nCtrl-C ends the run and saves the profile. The exit status is the firmware's own,\n"
         "1 after a fault or an error, and 2 for a wrong command line.\n"
         "\nExample:\n"
         "  gmonpull app.elf --qemu mps2-an385 --duration 10s && gmonreport app.elf");
}

static void print_boards(void)
{
    for (size_t i = 0; i < board_count; i++) {
        printf("%-16s %s\n", boards[i].name, boards[i].description);
        if (boards[i].openocd[0] != '\0') {
            printf("%-16s as hardware: --openocd-config <bareprof>/%s\n", "", boards[i].openocd);
        }
    }
}

struct unit {
    const char *name; /* in lower case; NULL ends a list */
    double factor;
};

/* A number and a unit, or 0. */
static double parse_quantity(const char *text, const struct unit *units)
{
    char *end;
    double number = strtod(text, &end);
    char *name = string_copy(end + strspn(end, " "));
    for (char *c = name; *c != '\0'; c++) {
        *c = (char)tolower((unsigned char)*c);
    }
    while (units->name != NULL && strcmp(units->name, name) != 0) {
        units++;
    }
    free(name);
    return number * units->factor;
}

static bool parse_duration(const char *text, double *seconds, struct error *error)
{
    static const struct unit units[] = {{"", 1},     {"ms", 1e-3}, {"s", 1}, {"m", 60},
                                        {"min", 60}, {"h", 3600},  {NULL, 0}};
    *seconds = parse_quantity(text, units);
    return (*seconds >= 1e-3 && *seconds <= LONGEST_SECONDS) ||
           error_set(error, "--duration takes a time from 1ms to 1000h, such as 10s, not '%s'",
                     text);
}

static bool parse_rate(const char *text, uint32_t *rate_hz, struct error *error)
{
    static const struct unit units[] = {{"", 1}, {"hz", 1}, {"k", 1e3}, {"khz", 1e3}, {NULL, 0}};
    double hz = parse_quantity(text, units);
    if (!(hz >= 1 && hz <= HIGHEST_RATE_HZ)) {
        return error_set(error, "--rate takes 1 to 100000 samples a second, not '%s'", text);
    }
    *rate_hz = (uint32_t)lround(hz);
    return true;
}

/* Compilers say "cortex-m0plus", and data sheets "Cortex-M0+". */
static bool parse_cpu(const char *text, enum capture_cycle_model *cpu, struct error *error)
{
    struct buffer name = {0};
    for (const char *letter = text; *letter != '\0'; letter++) {
        buffer_printf(&name, *letter == '+' ? "plus" : "%c", tolower((unsigned char)*letter));
    }
    *cpu = CAPTURE_CYCLE_MODELS - 1;
    while (*cpu != CAPTURE_NO_CYCLES &&
           (name.size == 0 || strcmp((char *)name.data, capture_cycle_model_name(*cpu)) != 0)) {
        (*cpu)--;
    }
    buffer_free(&name);
    return *cpu != CAPTURE_NO_CYCLES ||
           error_set(error,
                     "--cpu takes cortex-m0, cortex-m0plus, cortex-m3 or cortex-m4, not '%s'; "
                     "other cores are counted in instructions only",
                     text);
}

static bool choose_source(struct pull_options *options, const char *name, const char *argument,
                          struct error *error)
{
    const struct pull_source *source = pull_source_named(name);
    if (options->source != NULL && options->source != source) {
        return error_set(error, "--%s and --%s are two sources; give one", options->source->name,
                         name);
    }
    if (argument != NULL && options->argument != NULL) {
        return error_set(error, "--%s is given twice", name);
    }
    options->source = source;
    options->argument = argument != NULL ? argument : options->argument;
    return true;
}

/* A word belongs to --openocd or --openocd-config if it follows one, and is otherwise the ELF. */
static bool take_operand(struct pull_options *options, int last_option, const char *word,
                         struct error *error)
{
    if (last_option == KEY_OPENOCD_CONFIG) {
        VECTOR_PUSH(options->openocd_configs, word);
    } else if (last_option == KEY_OPENOCD && options->argument == NULL) {
        options->argument = word;
    } else if (options->elf_path == NULL) {
        options->elf_path = word;
    } else {
        return error_set(error, "'%s' is one word too many: the ELF is %s", word,
                         options->elf_path);
    }
    return true;
}

/* In `gmonpull --openocd app.elf`, take_operand has given the ELF to the option. */
static void reclaim_elf(struct pull_options *options)
{
    if (options->elf_path != NULL || options->source != pull_source_named("openocd")) {
        return;
    }
    if (options->openocd_configs.count > 1) {
        options->elf_path = options->openocd_configs.items[--options->openocd_configs.count];
    } else if (options->argument != NULL && strchr(options->argument, ':') == NULL) {
        options->elf_path = options->argument;
        options->argument = NULL;
    }
}

static bool take_option(struct pull_options *options, int key, const char *value,
                        struct error *error)
{
    options->live |= key == KEY_LIVE;
    options->no_drain |= key == KEY_NO_DRAIN;
    options->flash |= key == KEY_FLASH;
    options->stacks |= key == KEY_STACKS;
    options->exact |= key == KEY_EXACT;
    switch (key) {
    case KEY_QEMU:
    case KEY_OPENOCD:
    case KEY_GDB:
    case KEY_SERIAL:
    case KEY_FILE:
        return choose_source(options, rows[key - KEY_QEMU].name, value, error);
    case KEY_OPENOCD_CONFIG:
        VECTOR_PUSH(options->openocd_configs, value);
        return choose_source(options, "openocd", NULL, error);
    case 'o':
        options->output = value;
        return value[0] != '\0' || error_set(error, "-o needs the name of a file");
    case KEY_ALSO:
        VECTOR_PUSH(options->also, value);
        return true;
    case KEY_DURATION:
        return parse_duration(value, &options->duration, error);
    case KEY_REGION:
        VECTOR_PUSH(options->regions, value);
        return true;
    case KEY_CPU:
        return parse_cpu(value, &options->cpu, error);
    case KEY_RATE:
        return parse_rate(value, &options->rate_hz, error);
    default:
        return key != OPTION_BAD;
    }
}

static bool check_options(const struct pull_options *options, struct error *error)
{
    if (options->elf_path == NULL) {
        return error_set(error, "name the firmware's ELF file");
    }
    if (options->source == NULL) {
        return error_set(error, "name a source: --qemu, --openocd, --gdb, --serial or --file");
    }
    const struct {
        bool given;
        unsigned ability;
        const char *name;
    } uses[] = {
        {options->duration > 0, PULL_TAKES_DURATION, "--duration"},
        {options->rate_hz > 0, PULL_TAKES_RATE, "--rate"},
        {options->live, PULL_TAKES_LIVE, "--live"},
        {options->no_drain, PULL_TAKES_NO_DRAIN, "--no-drain"},
        {options->flash, PULL_TAKES_FLASH, "--flash"},
        {options->stacks, PULL_TAKES_STACKS, "--stacks"},
        {options->regions.count > 0, PULL_TAKES_EXACT, "--region"},
        {options->exact, PULL_TAKES_EXACT, "--exact"},
        {options->cpu != CAPTURE_NO_CYCLES, PULL_TAKES_EXACT, "--cpu"},
        {options->extra_arguments.count > 0, PULL_TAKES_EXTRA_ARGUMENTS, "arguments after --"},
    };
    for (size_t i = 0; i < COUNT_OF(uses); i++) {
        if (uses[i].given && (options->source->abilities & uses[i].ability) == 0) {
            return error_set(error, "--%s does not take %s", options->source->name, uses[i].name);
        }
    }
    return true;
}

static bool answer(int key)
{
    if (key == 'h') {
        print_help();
    } else if (key == KEY_LIST_BOARDS) {
        print_boards();
    } else if (key == KEY_VERSION) {
        puts("gmonpull (bareprof) " BAREPROF_VERSION);
    } else {
        return false;
    }
    return true;
}

enum command_line_result command_line_parse(char *const *words, struct pull_options *options,
                                            struct error *error)
{
    *options = (struct pull_options){.output = "gmon.out"};
    struct option_parser parser = {.rows = rows, .row_count = COUNT_OF(rows), .words = words};
    int last_option = OPTION_END;
    bool ok = true;
    for (int key; ok && (key = option_next(&parser, error)) != OPTION_END;) {
        if (answer(key)) {
            return COMMAND_LINE_ANSWERED;
        }
        if (key != OPTION_OPERAND) {
            ok = take_option(options, key, parser.value, error);
            last_option = key;
        } else if (parser.after_dashes) {
            VECTOR_PUSH(options->extra_arguments, parser.value);
        } else {
            ok = take_operand(options, last_option, parser.value, error);
        }
    }
    reclaim_elf(options);
    return ok && check_options(options, error) ? COMMAND_LINE_PULL : COMMAND_LINE_BAD;
}

void command_line_free(struct pull_options *options)
{
    VECTOR_FREE(options->also);
    VECTOR_FREE(options->regions);
    VECTOR_FREE(options->openocd_configs);
    VECTOR_FREE(options->extra_arguments);
}
