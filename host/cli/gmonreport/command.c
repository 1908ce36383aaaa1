#include "cli/gmonreport/command.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "base/memory.h"
#include "cli/gmonreport/option_table.h"

#define WIDEST_INDEX 10000
#define MOST_PLACED_BYTES (1U << 30)

static void add_symspec(struct symspec_list *list, const char *text)
{
    if (text != NULL) {
        symspec_add(list, text, strlen(text));
    }
}

static void want(struct gprof_options *gprof, enum gprof_section section, struct symspec_list *list,
                 const char *spec)
{
    gprof->wanted |= section;
    add_symspec(list, spec);
}

/* With a symspec, only that is left out, and the section is wanted. */
static void refuse(struct gprof_options *gprof, enum gprof_section section,
                   struct symspec_list *list, const char *spec)
{
    if (spec != NULL) {
        want(gprof, section, list, spec);
    } else {
        gprof->wanted &= ~(unsigned)section;
        gprof->refused |= section;
    }
}

/* These three return whether the option was one of theirs. */
static bool take_section(struct gprof_options *gprof, int key, const char *value)
{
    const struct {
        char on;
        char off;
        enum gprof_section section;
        struct symspec_filter *filter;
    } sections[] = {
        {'p', 'P', GPROF_FLAT, &gprof->flat},           {'q', 'Q', GPROF_GRAPH, &gprof->graph},
        {'B', 'Q', GPROF_GRAPH, &gprof->graph},         {'C', 'Z', GPROF_COUNTS, &gprof->counts},
        {'A', 'J', GPROF_ANNOTATED, &gprof->annotated},
    };
    for (size_t i = 0; i < COUNT_OF(sections); i++) {
        if (key == sections[i].on) {
            want(gprof, sections[i].section, &sections[i].filter->only, value);
            return true;
        }
        if (key == sections[i].off) {
            refuse(gprof, sections[i].section, &sections[i].filter->except, value);
            return true;
        }
    }
    return false;
}

static bool take_switch(struct command *command, int key)
{
    const struct {
        int key;
        bool *flag;
    } switches[] = {
        {'a', &command->analysis.fold_local},
        {'b', &command->gprof.brief},
        {'c', &command->analysis.static_calls},
        {'d', &command->debug},
        {'i', &command->file_info},
        {'l', &command->gprof.by_line},
        {'L', &command->gprof.full_paths},
        {'s', &command->sum},
        {'T', &command->gprof.traditional},
        {'x', &command->gprof.all_lines},
        {'y', &command->gprof.separate_files},
        {'z', &command->gprof.unused},
        {OPTION_INLINE_FILE_NAMES, &command->gprof.file_names},
        {OPTION_NO_DEMANGLE, &command->analysis.mangled},
        {OPTION_NO_SUMMARY, &command->gprof.no_summary},
    };
    for (size_t i = 0; i < COUNT_OF(switches); i++) {
        if (key == switches[i].key) {
            *switches[i].flag = true;
            return true;
        }
    }
    return key == 'D';
}

static bool take_selection(struct command *command, int key, const char *value)
{
    if (key == 'e' || key == 'E') {
        add_symspec(&command->gprof.graph.except, value);
    }
    if (key == 'f' || key == 'F') {
        add_symspec(&command->gprof.graph.only, value);
    }
    if (key == 'N' || key == 'E') {
        add_symspec(&command->gprof.timed.except, value);
    }
    if (key == 'n' || key == 'F') {
        add_symspec(&command->gprof.timed.only, value);
    }
    return key < OPTION_FIRST_LONG && strchr("eEfFnN", key) != NULL;
}

static bool take_arc(struct command *command, const char *value, struct error *error)
{
    const char *slash = strchr(value, '/');
    if (slash == NULL) {
        return error_set(error, "-k needs FROM/TO, not '%s'", value);
    }
    symspec_add(&command->dropped_callers, value, (size_t)(slash - value));
    add_symspec(&command->dropped_callees, slash + 1);
    return true;
}

/* Colons or semicolons part the folders, but a drive keeps its colon. */
static void add_folders(word_list *folders, const char *list)
{
    while (list != NULL && *list != '\0') {
        size_t drive =
            isalpha((unsigned char)list[0]) && list[1] == ':' && (list[2] == '/' || list[2] == '\\')
                ? 2
                : 0;
        size_t length = drive + strcspn(list + drive, ":;");
        if (length > 0) {
            VECTOR_PUSH(*folders, string_copy_length(list, length));
        }
        list += length + (list[length] != '\0');
    }
}

static bool take_number(const char *option, const char *value, uint64_t least, uint64_t most,
                        uint64_t *number, struct error *error)
{
    char *end;
    errno = 0;
    *number = strtoull(value, &end, 10);
    return (isdigit((unsigned char)*value) && *end == '\0' && errno == 0 && *number >= least &&
            *number <= most) ||
           error_set(error, "%s needs a number from %" PRIu64 " to %" PRIu64 ", not '%s'", option,
                     least, most, value);
}

static bool take_bytes(const char *value, uint64_t *bytes, struct error *error)
{
    char *unit;
    uint64_t number = strtoull(value, &unit, 10);
    int letter = tolower((unsigned char)*unit);
    unsigned shift = letter == 'k' ? 10 : letter == 'm' ? 20 : 0;
    *bytes = number << shift;
    return (isdigit((unsigned char)*value) && unit[shift > 0] == '\0' && number > 0 &&
            number <= MOST_PLACED_BYTES >> shift) ||
           error_set(error, "--bytes needs a size from 1 to 1024M, such as 6000 or 8k, not '%s'",
                     value);
}

static bool take_layout(const char *value, enum gmon_layout *layout, struct error *error)
{
    static const char *const names[] = {
        [GMON_ANY_LAYOUT] = "auto",
        [GMON_GNU_LAYOUT] = "magic",
        [GMON_OLD_BSD_LAYOUT] = "bsd",
        [GMON_44BSD_LAYOUT] = "4.4bsd",
    };
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (strcmp(value, names[i]) == 0) {
            *layout = (enum gmon_layout)i;
            return true;
        }
    }
    return error_set(error, "cannot read the file format '%s'; use auto, magic, bsd or 4.4bsd",
                     value);
}

static bool take_style(struct command *command, const char *style, struct error *error)
{
    command->analysis.mangled = style != NULL && strcmp(style, "none") == 0;
    return style == NULL || command->analysis.mangled || strcmp(style, "auto") == 0 ||
           strcmp(style, "gnu-v3") == 0 || strcmp(style, "rust") == 0 ||
           error_set(error, "cannot demangle in the style '%s'; use auto, gnu-v3, rust or none",
                     style);
}

static bool take_other(struct command *command, int key, const char *value, struct error *error)
{
    struct gprof_options *gprof = &command->gprof;
    switch (key) {
    case 'h':
        command->action = value != NULL ? COMMAND_FULL_HELP : COMMAND_HELP;
        return true;
    case 'v':
        command->action = COMMAND_VERSION;
        return true;
    case 'R':
        gprof->object_map = value;
        gprof->wanted |= GPROF_FILE_ORDER;
        return true;
    case 'r':
        gprof->wanted |= GPROF_FUNCTION_ORDER;
        return true;
    case 'I':
        add_folders(&command->folders, value);
        return true;
    case 'S':
        command->symbol_list = value;
        return true;
    case 'o':
        command->output = strcmp(value, "-") != 0 ? value : NULL;
        return true;
    case 'k':
        return take_arc(command, value, error);
    case 'm':
        return take_number("-m", value, 0, UINT64_MAX, &gprof->least_count, error);
    case 't':
        return take_number("-t", value, 0, UINT32_MAX, &gprof->top_lines, error);
    case 'w':
        return take_number("-w", value, 1, WIDEST_INDEX, &gprof->index_width, error);
    case 'O':
        return take_layout(value, &command->layout, error);
    case OPTION_DEMANGLE:
        return take_style(command, value, error);
    case OPTION_FORMAT:
        command->format = value;
        return true;
    case OPTION_DIFF:
        command->earlier.elf = value;
        return true;
    case OPTION_FAIL_ABOVE:
    case OPTION_FAIL_LONGEST:
        VECTOR_PUSH(command->gates, (struct gate){0});
        return gate_parse(key == OPTION_FAIL_ABOVE ? "--fail-above" : "--fail-longest", value,
                          key == OPTION_FAIL_LONGEST,
                          &command->gates.items[command->gates.count - 1], error);
    case OPTION_PER:
        command->per = value;
        return true;
    case OPTION_BYTES:
        return take_bytes(value, &command->placement.bytes, error);
    case OPTION_LINK_MAP:
        command->placement.link_map = value;
        return true;
    case OPTION_STACK_LIMIT:
        VECTOR_PUSH(command->stack_limits, (struct stack_limit){0});
        return stack_limit_parse(
            value, &command->stack_limits.items[command->stack_limits.count - 1], error);
    case OPTION_REGION:
        VECTOR_PUSH(command->regions, value);
        return true;
    case OPTION_BUDGET:
        VECTOR_PUSH(command->budgets, (struct budget){0});
        return budget_parse(value, &command->budgets.items[command->budgets.count - 1], error);
    case OPTION_TASK:
    case OPTION_HANDLER:
        VECTOR_PUSH(command->contexts, value);
        return true;
    case OPTION_ALSO:
        VECTOR_PUSH(command->also, value);
        return true;
    case OPTION_CORE:
        command->analysis.one_core = true;
        return take_number("--core", value, 0, CAPTURE_MOST_CORES - 1, &command->analysis.core,
                           error);
    case OPTION_PREFIX_MAP:
        VECTOR_PUSH(command->prefix_maps, value);
        return strchr(value, '=') != NULL ||
               error_set(error, "--prefix-map needs OLD=NEW, not '%s'", value);
    default: /* OPTION_BAD, which has set the error */
        return false;
    }
}

/* After "--diff ELF" come its profiles: one, if the current ELF has yet to be named. */
static void take_operand(struct command *command, const char *path, bool diff_came_last)
{
    if (diff_came_last || (command->earlier.elf != NULL && command->earlier.profiles.count == 0)) {
        VECTOR_PUSH(command->earlier.profiles, path);
    } else if (command->current.elf == NULL) {
        command->current.elf = path;
    } else {
        VECTOR_PUSH(command->current.profiles, path);
    }
}

static bool finish_placement(struct command *command, struct error *error)
{
    static const char *const script[] = {".ld"};
    struct placement_options *placement = &command->placement;
    placement->as_script =
        command->output != NULL && report_path_ends_in(command->output, script, 1);
    if (placement->bytes == 0 && placement->link_map == NULL) {
        return true;
    }
    command->format = command->format != NULL ? command->format : "placement";
    return (strcmp(command->format, "placement") == 0 && command->earlier.elf == NULL) ||
           error_set(error, "--bytes and --link-map go only with --format placement");
}

static bool finish(struct command *command, struct error *error)
{
    if (command->current.elf == NULL) {
        command->current.elf = "a.out";
    }
    if (command->current.profiles.count == 0) {
        VECTOR_PUSH(command->current.profiles, "gmon.out");
    }
    add_folders(&command->folders, getenv("GPROF_PATH"));
    command->analysis.by_line = command->gprof.by_line;
    if (command->budgets.count + command->stack_limits.count > 0 &&
        (command->earlier.elf != NULL || command->file_info)) {
        return error_set(error, "--budget and --stack-limit do not go with --diff or -i");
    }
    if (!finish_placement(command, error)) {
        return false;
    }
    if (command->earlier.elf == NULL) {
        return (command->gates.count == 0 && command->per == NULL) ||
               error_set(error,
                         "--fail-longest, --fail-above and --per need --diff OLD.elf OLD.out");
    }
    if (command->sum || command->file_info || command->symbol_list != NULL) {
        return error_set(error, "--diff does not go with -s, -i or -S");
    }
    return command->earlier.profiles.count > 0 ||
           error_set(error, "--diff needs the earlier ELF and then its profile");
}

bool command_parse(struct command *command, char *const *arguments, struct error *error)
{
    *command = (struct command){.gprof = {.top_lines = 10, .index_width = 80}};
    if (!words_expand(arguments, &command->words, error)) {
        return false;
    }
    struct option_parser parser = {option_table, option_table_count, .words = command->words.items};
    bool diff_came_last = false;
    for (int key; (key = option_next(&parser, error)) != OPTION_END;) {
        diff_came_last |= key == OPTION_DIFF && command->current.elf != NULL;
        if (key == OPTION_OPERAND) {
            take_operand(command, parser.value, diff_came_last);
        } else if (!take_section(&command->gprof, key, parser.value) &&
                   !take_switch(command, key) && !take_selection(command, key, parser.value) &&
                   !take_other(command, key, parser.value, error)) {
            return false;
        }
    }
    return command->action != COMMAND_REPORT || finish(command, error);
}

void command_symspec_lists(struct command *command,
                           struct symspec_list *lists[COMMAND_SYMSPEC_LISTS])
{
    struct symspec_filter *filters[] = {&command->gprof.flat, &command->gprof.graph,
                                        &command->gprof.counts, &command->gprof.annotated,
                                        &command->gprof.timed};
    for (size_t i = 0; i < COUNT_OF(filters); i++) {
        *lists++ = &filters[i]->only;
        *lists++ = &filters[i]->except;
    }
    *lists++ = &command->dropped_callers;
    *lists = &command->dropped_callees;
}

void command_free(struct command *command)
{
    struct symspec_list *lists[COMMAND_SYMSPEC_LISTS];
    command_symspec_lists(command, lists);
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        symspec_list_free(lists[i]);
    }
    VECTOR_FREE(command->current.profiles);
    VECTOR_FREE(command->earlier.profiles);
    VECTOR_FREE(command->also);
    VECTOR_FREE(command->contexts);
    VECTOR_FOR_EACH (struct gate, gate, command->gates) {
        free(gate->name);
    }
    VECTOR_FREE(command->gates);
    VECTOR_FREE(command->regions);
    VECTOR_FREE(command->budgets);
    VECTOR_FREE(command->stack_limits);
    VECTOR_FREE(command->prefix_maps);
    words_free(&command->folders);
    words_free(&command->words);
}
