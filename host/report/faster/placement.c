/* What to run from ITCM or RAM: a report, or the patterns for a linker script. */
#include <string.h>

#include "base/memory.h"
#include "base/sort.h"
#include "os/file.h"
#include "report/faster/choice.h"
#include "report/faster/faster.h"
#include "report/summary.h"
#include "report/terminal.h"

#define LARGEST_MAP (1U << 30)
#define SMALLEST_BUDGET 512U
#define MOST_BUDGETS 32 /* more than there are doublings up to 4 GiB */
#define NEARLY_ALL 0.995
#define WORTH_A_NOTE 0.005
#define NOTE_INDENT 6

struct placement {
    const struct profile *profile;
    const struct report_options *options;
    struct input_sections sections;
    struct pieces pieces;
    struct chooser *chooser;
    struct choice choice;
    bool has_map;
};

/* Build systems put the map beside the ELF, as app.elf.map or app.map. */
static char *find_map(const char *elf)
{
    const char *dot = strrchr(elf, '.');
    size_t lengths[] = {strlen(elf), dot != NULL ? (size_t)(dot - elf) : strlen(elf)};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        char *path = string_format("%.*s.map", (int)lengths[i], elf);
        if (file_is_regular(path)) {
            return path;
        }
        free(path);
    }
    return NULL;
}

static bool read_sections(struct placement *placement, struct error *error)
{
    const struct image *image = placement->profile->image;
    const char *given = placement->options->placement.link_map;
    char *path = given != NULL ? string_copy(given) : find_map(image_facts(image)->path);
    if (path == NULL) {
        return input_sections_from_image(&placement->sections, image, error);
    }
    struct file_view map = {0};
    placement->has_map = file_view_open(&map, path, LARGEST_MAP, error) &&
                         input_sections_from_map(&placement->sections, image, path,
                                                 (const char *)map.data, map.size, error);
    file_view_close(&map);
    free(path);
    return placement->has_map;
}

static double busy_share(const struct placement *placement, double seconds)
{
    const struct profile_summary *summary = &placement->profile->summary;
    double busy = summary->firmware_seconds - summary->idle_seconds;
    return busy > 0 ? seconds / busy : 0;
}

static const char *name_of(const struct placement *placement, const struct piece *piece)
{
    size_t count;
    const struct profile *profile = placement->profile;
    uint64_t address = image_functions(profile->image, &count)[piece->hottest].address;
    uint32_t row = profile_row_at(profile, address);
    return row != NO_INDEX ? profile->rows.items[row].name : "";
}

static void sort_choice(struct placement *placement)
{
    struct ranked {
        uint64_t rank;
        uint32_t piece;
    };
    VECTOR(struct ranked) order = {0};
    VECTOR_FOR_EACH (const uint32_t, piece, placement->choice.pieces) {
        double seconds = placement->pieces.list.items[*piece].seconds;
        VECTOR_PUSH(order, (struct ranked){longest_first(seconds), *piece});
    }
    VECTOR_SORT_BY_KEY(order);
    for (size_t i = 0; i < order.count; i++) {
        placement->choice.pieces.items[i] = order.items[i].piece;
    }
    VECTOR_FREE(order);
}

/* ---- What stands in the way ---- */

struct hindrance {
    double seconds;
    const struct piece *largest;
};

static void hinder(struct hindrance *hindrance, const struct piece *piece)
{
    hindrance->seconds += piece->seconds;
    if (hindrance->largest == NULL || piece->seconds > hindrance->largest->seconds) {
        hindrance->largest = piece;
    }
}

static void add_note(struct buffer *notes, const struct placement *placement,
                     const struct hindrance *hindrance, const char *what)
{
    if (busy_share(placement, hindrance->seconds) >= WORTH_A_NOTE) {
        buffer_printf(notes, "%s of the busy time, in code such as ",
                      text_percent(busy_share(placement, hindrance->seconds)).text);
        text_put(notes, name_of(placement, hindrance->largest));
        buffer_printf(notes, ", %s", what);
        buffer_extend(notes, 1);
    }
}

/* Each note ends in a NUL. */
static struct buffer gather_notes(const struct placement *placement)
{
    struct hindrance early = {0};
    struct hindrance unnamed = {0};
    struct hindrance coarse = {0};
    VECTOR_FOR_EACH (const struct piece, piece, placement->pieces.list) {
        if (piece->obstacle != PIECE_MOVABLE) {
            hinder(piece->obstacle == PIECE_RUNS_EARLY ? &early : &unnamed, piece);
        }
        if (piece->whole_object && (piece->functions > 1 || piece->pattern == NULL)) {
            hinder(&coarse, piece);
        }
    }
    struct buffer notes = {0};
    add_note(&notes, placement, &early,
             "stays in flash, because start-up code may call it before RAM is filled.");
    add_note(&notes, placement, &unnamed,
             placement->has_map ? "stays where it is, because its section is not a .text section."
                                : "is left out, because the ELF does not tell its object file or "
                                  "section. Link with -Wl,-Map=FILE, and give --link-map FILE.");
    add_note(&notes, placement, &coarse,
             "was built without -ffunction-sections, so it moves only by whole object files.");
    return notes;
}

/* ---- The report ---- */

static void add_budget(struct table *table, const struct placement *placement, uint64_t budget,
                       const struct choice *choice, struct short_text shares[MOST_BUDGETS])
{
    bool asked = budget == placement->options->placement.bytes;
    char *share = shares[table->rows.count].text;
    snprintf(share, sizeof shares->text, "%8.2f%%%s", 100 * busy_share(placement, choice->seconds),
             asked ? "  chosen" : "");
    table_add_row(table, share, 0, asked ? STYLE_NOTABLE : STYLE_PLAIN);
    table_add_figure(table, text_count(budget).text);
    table_add_figure(table, text_count(choice->bytes).text);
    table_add_figure(table, text_count(choice->pieces.count).text);
}

/* Doubles the budget until more would buy nothing. */
static void write_budgets(struct buffer *out, const struct placement *placement)
{
    static const struct table_column columns[] = {
        {"Budget", false},
        {"Bytes", false},
        {"Sections", true},
        {"Busy time", false},
    };
    struct table table = {.columns = columns, .column_count = COUNT_OF(columns)};
    struct short_text shares[MOST_BUDGETS];
    struct choice most = chooser_choose(placement->chooser, UINT32_MAX);
    uint64_t asked = placement->options->placement.bytes;
    bool more = true;
    for (uint64_t budget = SMALLEST_BUDGET; more || asked > 0; budget *= 2) {
        if (asked > 0 && (asked <= budget || !more)) {
            add_budget(&table, placement, asked, &placement->choice, shares);
            asked = 0;
        }
        if (more && budget != placement->options->placement.bytes) {
            struct choice choice = chooser_choose(placement->chooser, budget);
            add_budget(&table, placement, budget, &choice, shares);
            more = choice.seconds < NEARLY_ALL * most.seconds && budget < most.bytes;
            VECTOR_FREE(choice.pieces);
        }
    }
    VECTOR_FREE(most.pieces);
    table_write(out, &table, placement->options);
}

static void write_chosen(struct buffer *out, const struct placement *placement)
{
    static const struct table_column columns[] = {
        {"Bytes", false},
        {"Busy time", false},
        {"Functions", true},
        {"Hottest function", false},
    };
    struct table table = {.columns = columns, .column_count = COUNT_OF(columns)};
    VECTOR_FOR_EACH (const uint32_t, index, placement->choice.pieces) {
        const struct piece *piece = &placement->pieces.list.items[*index];
        table_add_row(&table, name_of(placement, piece), 0, STYLE_PLAIN);
        table_add_figure(&table, text_count(piece->bytes).text);
        table_add_figure(&table, text_percent(busy_share(placement, piece->seconds)).text);
        table_add_figure(&table, text_count(piece->functions).text);
    }
    text_put_string(out, "\n");
    table_write(out, &table, placement->options);
}

static void write_report(struct buffer *out, const struct placement *placement,
                         const struct buffer *notes)
{
    const struct report_options *options = placement->options;
    summary_write(out, placement->profile, options);
    terminal_paragraph(out, options, "", 0,
                       "How much of the busy time would run from RAM. Bytes include padding and "
                       "veneers. What that saves depends on your flash's wait states and cache.");
    text_put_string(out, "\n");
    write_budgets(out, placement);
    if (placement->choice.pieces.count > 0) {
        write_chosen(out, placement);
    }
    text_put_string(out, notes->size > 0 ? "\n" : "");
    for (size_t at = 0; at < notes->size; at += strlen((const char *)notes->data + at) + 1) {
        terminal_paragraph(out, options, "Note", NOTE_INDENT, (const char *)notes->data + at);
    }
}

/* ---- The script ---- */

static void write_script(struct buffer *out, const struct placement *placement,
                         const struct buffer *notes)
{
    const struct choice *choice = &placement->choice;
    buffer_printf(out,
                  "/* Written by gmonreport: at most %s bytes, with %s of the busy time.\n"
                  " * INCLUDE this in an output section that start-up code copies to RAM before\n"
                  " * main. That section must come before .text in the script. */\n",
                  text_count(choice->bytes).text,
                  text_percent(busy_share(placement, choice->seconds)).text);
    VECTOR_FOR_EACH (const uint32_t, index, choice->pieces) {
        const struct piece *piece = &placement->pieces.list.items[*index];
        buffer_printf(out, "%s /* %s */\n", piece->pattern,
                      text_percent(busy_share(placement, piece->seconds)).text);
    }
    for (size_t at = 0; at < notes->size; at += strlen((const char *)notes->data + at) + 1) {
        placement->options->placement.warn("%s", (const char *)notes->data + at);
    }
}

static bool can_place(const struct profile *profile, const struct placement_options *options,
                      struct error *error)
{
    const struct image_facts *facts = image_facts(profile->image);
    if (!facts->is_firmware) {
        return error_set(error, "%s: placement needs code for 32-bit Arm or RISC-V", facts->path);
    }
    if (options->as_script && options->bytes == 0) {
        return error_set(error, "a linker script needs a budget, such as --bytes 8k");
    }
    return profile->addresses.count > 0 ||
           error_set(error, "%s: the profile has no time in its code, so there is nothing to place",
                     facts->path);
}

bool placement_write(struct buffer *out, const struct profile *profile,
                     const struct report_options *options, struct error *error)
{
    struct placement placement = {.profile = profile, .options = options};
    bool ok = can_place(profile, &options->placement, error) && read_sections(&placement, error);
    if (ok) {
        pieces_survey(&placement.pieces, profile, &placement.sections);
        placement.chooser = chooser_create(&placement.pieces);
        placement.choice = chooser_choose(placement.chooser, options->placement.bytes);
        sort_choice(&placement);
        struct buffer notes = gather_notes(&placement);
        (options->placement.as_script ? write_script : write_report)(out, &placement, &notes);
        buffer_free(&notes);
        VECTOR_FREE(placement.choice.pieces);
        chooser_destroy(placement.chooser);
        pieces_free(&placement.pieces);
    }
    input_sections_free(&placement.sections);
    return ok;
}
