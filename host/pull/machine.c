#include "pull/machine.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "base/memory.h"
#include "base/sort.h"
#include "image/arch/arch.h"
#include "transport/machine_list.h"

#define NEAR_NAMES 5U
#define LONGEST_NAME 64U
#define LARGEST_SHIFT 10 /* QEMU's own limit */

/* An instruction takes 2^shift ns. */
#define MICROCONTROLLER_SHIFT 5
#define PROCESSOR_SHIFT 3

static const char *const PROGRAMS[] = {"qemu-system-arm", "qemu-system-riscv32",
                                       "qemu-system-riscv64"};

static const char *program_for(const struct image_facts *facts)
{
    if (facts->machine == IMAGE_RISCV) {
        return PROGRAMS[facts->address_bytes == 8 ? 2 : 1];
    }
    return facts->machine == IMAGE_ARM ? PROGRAMS[0] : NULL;
}

static bool built_for(const struct image *image, const struct board *board)
{
    char *name = string_format("bareprof_board_%s", board->name);
    for (char *dash = name; (dash = strchr(dash, '-')) != NULL;) {
        *dash = '_';
    }
    struct image_symbol symbol;
    bool found = image_find_symbol(image, name, &symbol);
    free(name);
    return found;
}

/* Firmware with its own start-up code names no board, and is only checked for its CPU family. */
static bool check_board(const struct image *image, const struct board *board, struct error *error)
{
    const struct image_facts *facts = image_facts(image);
    if (built_for(image, board)) {
        return true;
    }
    for (size_t i = 0; i < board_count; i++) {
        if (built_for(image, &boards[i])) {
            return error_set(error, "%s: built for %s, not %s; use --qemu %s", facts->path,
                             boards[i].name, board->name, boards[i].name);
        }
    }
    const char *program = program_for(facts);
    return (program != NULL && strcmp(program, board->qemu) == 0) ||
           error_set(error, "%s: built for another CPU than that of %s (%s)", facts->path,
                     board->name, board->description);
}

/* A machine's name may be followed by its properties. */
static bool is_machine(const char *argument, const char *name)
{
    return strcspn(argument, ",") == strlen(name) && strncmp(argument, name, strlen(name)) == 0;
}

/* These would load a boot loader, or a network card's ROM, that the user has not asked for. */
static const char *const *arguments_for(const char *name, enum image_machine machine)
{
    static const char *const none[] = {NULL};
    static const char *const no_loader[] = {"-bios", "none", NULL};
    static const char *const no_network[] = {"-nic", "none", NULL};
    bool virtual = strncmp(name, "virt", strlen("virt")) == 0;
    if (machine == IMAGE_ARM) {
        return virtual ? no_network : none;
    }
    return virtual || is_machine(name, "spike") || is_machine(name, "sifive_u") ||
                   is_machine(name, "microchip-icicle-kit")
               ? no_loader
               : none;
}

static bool choose_board(const struct pull *pull, struct board *board, struct error *error)
{
    const char *name = pull->options->argument;
    const struct image_facts *facts = image_facts(pull->image);
    const struct board *bundled = board_named(name);
    if (bundled != NULL) {
        *board = *bundled;
        return check_board(pull->image, board, error);
    }
    *board = (struct board){
        .name = name,
        .qemu = program_for(facts),
        .machine = name,
        .arguments = arguments_for(name, facts->machine),
        .icount_shift = facts->cortex_m ? MICROCONTROLLER_SHIFT : PROCESSOR_SHIFT,
    };
    return board->qemu != NULL ||
           error_set(error, "%s: built for another CPU; --qemu runs 32-bit Arm and RISC-V",
                     facts->path);
}

static bool take_users_shift(const struct pull_options *options, struct board *board,
                             struct error *error)
{
    const char *const *words = options->extra_arguments.items;
    for (size_t i = 1; i < options->extra_arguments.count; i++) {
        const char *named = strstr(words[i], "shift=");
        const char *value = named != NULL ? named + strlen("shift=") : words[i];
        if (strcmp(words[i - 1] + strspn(words[i - 1], "-"), "icount") != 0 ||
            (named == NULL && strcspn(value, "=") < strcspn(value, ","))) {
            continue;
        }
        unsigned long shift = strtoul(value, NULL, 10);
        if (!isdigit((unsigned char)value[0]) || shift > LARGEST_SHIFT) {
            return error_set(error, "-icount takes a shift from 0 to %d here, not '%s'",
                             LARGEST_SHIFT, words[i]);
        }
        board->icount_shift = (unsigned)shift;
    }
    return true;
}

/* The fewest letters to change so that `wanted` becomes part of `name`, and then the shortest. */
static uint64_t distance_to(const char *wanted, const char *name)
{
    unsigned row[LONGEST_NAME + 1] = {0};
    size_t length = MIN(strlen(name), LONGEST_NAME);
    unsigned least = 0;
    for (size_t i = 0; i < LONGEST_NAME && wanted[i] != '\0' && wanted[i] != ','; i++) {
        unsigned diagonal = row[0]++;
        least = row[0];
        for (size_t j = 1; j <= length; j++) {
            unsigned changed = diagonal + (tolower((unsigned char)wanted[i]) !=
                                           tolower((unsigned char)name[j - 1]));
            diagonal = row[j];
            row[j] = MIN(changed, MIN(row[j], row[j - 1]) + 1);
            least = MIN(least, row[j]);
        }
    }
    return (uint64_t)least * (LONGEST_NAME + 1) + length;
}

/* A bundled board is also found by its chip, which its description names. */
static uint64_t distance_to_machine(const char *wanted, const char *name)
{
    const struct board *bundled = board_named(name);
    return MIN(distance_to(wanted, name),
               bundled != NULL ? distance_to(wanted, bundled->description) : UINT64_MAX);
}

static void append_near_names(const struct board *board, struct error *error)
{
    machine_list names = {0};
    machine_list_add(&names, board->qemu);
    for (size_t i = 0; i < board_count; i++) {
        if (strcmp(boards[i].qemu, board->qemu) == 0 &&
            strcmp(boards[i].name, boards[i].machine) != 0) {
            VECTOR_PUSH(names, string_copy(boards[i].name));
        }
    }
    struct candidate {
        uint64_t distance;
        const char *name;
    };
    VECTOR(struct candidate) candidates = {0};
    VECTOR_FOR_EACH (char *, name, names) {
        if (strcmp(*name, "none") != 0) {
            VECTOR_PUSH(candidates,
                        (struct candidate){distance_to_machine(board->name, *name), *name});
        }
    }
    VECTOR_SORT_BY_KEY(candidates);
    for (size_t i = 0; i < MIN(candidates.count, NEAR_NAMES); i++) {
        error_append(error, "%s%s", i == 0 ? "; the nearest are " : ", ", candidates.items[i].name);
    }
    error_append(error, ". `%s -M help` and `gmonpull --list-boards` list them all", board->qemu);
    VECTOR_FREE(candidates);
    machine_list_free(&names);
}

static void explain_unknown_machine(const struct pull *pull, const struct board *board,
                                    struct error *error)
{
    for (size_t i = 0; i < COUNT_OF(PROGRAMS); i++) {
        machine_list names = {0};
        machine_list_add(&names, PROGRAMS[i]);
        bool has_it = false;
        VECTOR_FOR_EACH (char *, name, names) {
            has_it |= is_machine(board->name, *name);
        }
        machine_list_free(&names);
        if (has_it) {
            error_set(error, "%s: built for another CPU than that of %s, which is a machine of %s",
                      pull->options->elf_path, board->name, PROGRAMS[i]);
            return;
        }
    }
    append_near_names(board, error);
}

/* An ELF for a larger chip faults at its first push, in a function that has done nothing wrong.
 * Beside a bootloader, the memory may be opened to it later. */
static void check_stack(struct qemu *qemu, const void *inspector)
{
    const struct pull *pull = inspector;
    struct target_memory memory = qemu_memory(qemu);
    struct error unreadable;
    uint64_t table;
    uint64_t top;
    uint32_t word;
    if (pull->options->also.count == 0 && image_vector_table(pull->image, &table) &&
        image_number(pull->image, table, sizeof word, &top) && top >= sizeof word &&
        !memory.read(qemu, top - sizeof word, &word, sizeof word, &unreadable) &&
        memory.read(qemu, table, &word, sizeof word, &unreadable)) {
        pull_say(pull,
                 "the stack of %s starts at 0x%08" PRIx64 ", where %s has no RAM; choose a machine "
                 "with more RAM, or link for this one's",
                 pull->options->elf_path, top, qemu->options.board->name);
    }
}

bool machine_start(const struct pull *pull, struct qemu_options options, struct board *board,
                   struct qemu *qemu, struct error *error)
{
    options.board = board;
    options.elf_path = pull->options->elf_path;
    options.also = pull->options->also.items;
    options.also_count = pull->options->also.count;
    options.extra_arguments = pull->options->extra_arguments.items;
    options.extra_count = pull->options->extra_arguments.count;
    options.output = pull->observer->output;
    options.inspect = check_stack;
    options.inspector = pull;
    if (!choose_board(pull, board, error) ||
        (options.before_counting != NULL && !take_users_shift(pull->options, board, error))) {
        return false;
    }
    bool ok = qemu_start(qemu, &options, error);
    if (!ok && error->code == ERROR_UNKNOWN_MACHINE) {
        explain_unknown_machine(pull, board, error);
    }
    return ok;
}

bool machine_check_cpu(const struct pull *pull, const char *type, struct error *error)
{
    const struct image_facts *facts = image_facts(pull->image);
    const char *suffix = strstr(type, "-arm-cpu");
    bool cortex_m = strncmp(type, "cortex-m", strlen("cortex-m")) == 0;
    if (cortex_m && facts->cortex_m && strcmp(type, "cortex-m0-arm-cpu") == 0 &&
        !arm_runs_on_cortex_m0(pull->image)) {
        return error_set(
            error, "%s: built for another CPU, with instructions that the cortex-m0 of %s lacks",
            facts->path, pull->options->argument);
    }
    return suffix == NULL || cortex_m == facts->cortex_m ||
           error_set(error, "%s: built for another CPU (%s) than the %.*s of %s", facts->path,
                     facts->cortex_m ? "a Cortex-M" : "not a Cortex-M", (int)(suffix - type), type,
                     pull->options->argument);
}
