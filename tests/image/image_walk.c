/* image_walk ELF PC SP LR WORD...: the host's walk of a Cortex-M stack that holds those words. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "image/unwind.h"

enum {
    ELF = 1,
    PC,
    SP,
    LR,
    FIRST_WORD
};

struct stack {
    uint64_t start;
    char **words;
    size_t count;
};

static bool read_word(void *context, uint64_t address, uint32_t *word)
{
    const struct stack *stack = context;
    uint64_t index = (address - stack->start) / 4;
    *word = index < stack->count ? (uint32_t)strtoul(stack->words[index], NULL, 0) : 0;
    return index < stack->count;
}

int main(int count, char **words)
{
    struct error error;
    struct image *image = count >= FIRST_WORD ? image_open(words[ELF], &error) : NULL;
    struct unwinder *unwinder = image != NULL ? unwinder_create(image, &error) : NULL;
    image_close(image);
    if (unwinder == NULL) {
        return 1;
    }
    struct unwind_registers registers = {.pc = strtoul(words[PC], NULL, 0)};
    registers.r[13] = strtoul(words[SP], NULL, 0);
    registers.r[14] = strtoul(words[LR], NULL, 0);
    struct stack stack = {registers.r[13], words + FIRST_WORD, (size_t)count - FIRST_WORD};
    struct unwind_stack found;
    unwinder_walk(unwinder, &registers, read_word, &stack, &found);
    unwinder_destroy(unwinder);
    for (uint32_t i = 0; i < found.count; i++) {
        printf("%" PRIu64 " ", found.frames[i].address);
    }
    puts(found.cut ? "cut" : "whole");
    return 0;
}
