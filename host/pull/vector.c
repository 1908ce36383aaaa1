#include "pull/vector.h"

#include <inttypes.h>

#include "base/cursor.h"
#include "capture/drain_read.h"
#include "image/runtime.h"

#define HANDLER "bareprof_timer_handler"
#define ADVICE "Put " HANDLER " there, or build with TIMER_HANDLER and that vector's name"
#define SCB_VTOR 0xe000ed08U

enum {
    SYSTICK = 15,
    FIRST_IRQ = 16,
    MOST_VECTORS = 512,
};

static bool read_word(struct target_memory *memory, uint64_t address, uint32_t *word)
{
    struct buffer bytes = {0};
    struct error ignored;
    bool ok = drain_read(memory, address, 4, NULL, &bytes, &ignored);
    struct cursor cursor = cursor_over(bytes.data, bytes.size);
    *word = cursor_u32(&cursor);
    buffer_free(&bytes);
    return ok;
}

/* NO_INDEX if the linker has dropped it. */
static uint32_t runtimes_handler(const struct image *image)
{
    struct image_symbol symbol;
    bool found = image_find_symbol(image, "bareprof_named_vector", &symbol) ||
                 image_find_symbol(image, HANDLER, &symbol);
    return found ? image_function_at(image, symbol.address) : NO_INDEX;
}

/* False if the target cannot tell. */
static bool check_on_target(const struct pull *pull, struct target_memory *memory)
{
    const struct image *image = pull->image;
    struct image_symbol variable;
    uint32_t number;
    uint32_t table;
    uint32_t entry;
    if (!runtime_variable(image, "bareprof_timer_exception", 0, &variable) ||
        !read_word(memory, variable.address, &number) || number < SYSTICK ||
        number >= MOST_VECTORS || !read_word(memory, SCB_VTOR, &table) ||
        !read_word(memory, table + 4ULL * number, &entry)) {
        return false;
    }
    uint32_t function = image_function_at(image, image_code_address(image, entry));
    if (function == NO_INDEX && entry != 0) {
        return false; /* a boot loader's, which may pass the interrupt on */
    }
    if (entry != 0 && function == runtimes_handler(image)) {
        return true;
    }
    char vector[24] = "SysTick";
    if (number >= FIRST_IRQ) {
        snprintf(vector, sizeof vector, "IRQ %" PRIu32, number - FIRST_IRQ);
    }
    pull_say(pull,
             "the timer's interrupt does not reach the runtime: the vector of %s, at 0x%08" PRIx32
             ", is %s. " ADVICE,
             vector, table + 4 * number,
             entry == 0 ? "empty" : image_functions(image, &(size_t){0})[function].name);
    return true;
}

static void check_in_elf(const struct pull *pull)
{
    uint32_t handler = runtimes_handler(pull->image);
    uint64_t table;
    bool shared;
    if (!image_vector_table(pull->image, &table)) {
        return;
    }
    for (uint32_t number = SYSTICK; handler != NO_INDEX && number < MOST_VECTORS; number++) {
        if (image_handler(pull->image, number, &shared) == handler) {
            return;
        }
    }
    pull_say(pull,
             "no entry of the vector table at 0x%08" PRIx64 " is " HANDLER ". Unless the firmware "
             "installs it as it runs, the timer's interrupt does not reach the runtime. Put it in "
             "the timer's vector, or build with TIMER_HANDLER and that vector's name",
             table);
}

bool timer_was_served(const struct capture *capture)
{
    return capture->samples.count > 1 || capture_samples_taken(capture) > 0;
}

void pull_check_vector(struct pull *pull, struct target_memory *memory)
{
    const struct capture *capture = &pull->capture;
    bool silent = !timer_was_served(capture) && capture->facts.timer_hz != 0;
    if (pull->vector_checked || !silent || !pull->has_runtime ||
        !image_facts(pull->image)->cortex_m) {
        return;
    }
    pull->vector_checked = true;
    if (memory == NULL || !check_on_target(pull, memory)) {
        check_in_elf(pull);
    }
}
