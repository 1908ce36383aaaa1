/* Prints what host/image knows of an ELF, for tests to compare with other readers.
 *   image_query functions|frames|blocks|instructions|text ELF */
#include <inttypes.h>
#include <string.h>

#include "base/memory.h"
#include "image/disassembly.h"
#include "image/instruction.h"
#include "image/source.h"

static void print_function(const struct image *image, uint32_t index)
{
    size_t count;
    const struct image_function *functions = image_functions(image, &count);
    printf("%" PRIx64 "\t%" PRIu64 "\t%s\t%" PRIx64 "\n", functions[index].address,
           functions[index].size, functions[index].name,
           functions[functions[index].source].address);
}

typedef void frame_printer(const struct image *image, const struct image_frame *frame);

static void print_each_frame(const struct image *image, uint32_t function, frame_printer *print)
{
    struct instructions code = {0};
    image_decode(image, function, SIZE_MAX, &code);
    VECTOR_FOR_EACH (const struct instruction, instruction, code.list) {
        struct image_frame frames[IMAGE_MAX_INLINE_DEPTH];
        size_t depth = image_frames_at(image, instruction->address, frames);
        printf("%" PRIx64, instruction->address);
        for (size_t i = 0; i < depth; i++) {
            print(image, &frames[i]);
        }
        printf("\n");
    }
    VECTOR_FREE(code.list);
}

static void print_place(const struct image *image, const struct image_frame *frame)
{
    const char *path = image_file_path(image, frame->file);
    printf("\t%s|%s|%" PRIu32, frame->name != NULL ? frame->name : "", path != NULL ? path : "",
           frame->line);
}

static void print_block(const struct image *image, const struct image_frame *frame)
{
    (void)image;
    printf("\t%" PRIu32 " %" PRIu32, frame->first_line, frame->discriminator);
}

static void print_frames(const struct image *image, uint32_t function)
{
    print_each_frame(image, function, print_place);
}

static void print_blocks(const struct image *image, uint32_t function)
{
    print_each_frame(image, function, print_block);
}

static void print_instructions(const struct image *image, uint32_t function)
{
    static const char *const kinds[] = {
        [INSTRUCTION_OTHER] = "other",
        [INSTRUCTION_DATA] = "data",
        [INSTRUCTION_CALL] = "call",
        [INSTRUCTION_JUMP] = "jump",
        [INSTRUCTION_INDIRECT_CALL] = "indirect-call",
        [INSTRUCTION_INDIRECT_JUMP] = "indirect-jump",
        [INSTRUCTION_RETURN] = "return",
        [INSTRUCTION_INTERRUPT_RETURN] = "interrupt-return",
        [INSTRUCTION_SLEEP] = "sleep",
        [INSTRUCTION_BARRIER] = "barrier",
        [INSTRUCTION_MASK] = "mask",
        [INSTRUCTION_SET_PRIORITY] = "set-priority",
        [INSTRUCTION_UNMASK] = "unmask",
        [INSTRUCTION_PUSH_LINK] = "push-link",
        [INSTRUCTION_SET] = "set",
    };
    struct instructions code = {0};
    image_decode(image, function, SIZE_MAX, &code);
    VECTOR_FOR_EACH (const struct instruction, instruction, code.list) {
        struct instruction call;
        bool returns = image_call_before(image, instruction->address + instruction->size, &call);
        printf("%" PRIx64 "\t%u\t%s\t%" PRIx64 "\t%d\t%d\n", instruction->address,
               instruction->size, kinds[instruction->kind], instruction->target,
               returns && call.address == instruction->address, instruction->conditional);
    }
    VECTOR_FREE(code.list);
}

static void print_text(const struct image *image, uint32_t function)
{
    size_t count;
    const struct image_function *functions = image_functions(image, &count);
    struct disassembly code = {0};
    image_disassemble(image, function, &code);
    VECTOR_FOR_EACH (const struct instruction_text, line, code.instructions) {
        printf("%" PRIx64 "\t%" PRIu32 "\t%s\t%s\n", line->address, line->size, line->text,
               line->target != NO_INDEX ? functions[line->target].name : "");
    }
    VECTOR_FREE(code.instructions);
}

int main(int count, char **words)
{
    static const struct {
        const char *name;
        void (*print)(const struct image *image, uint32_t function);
    } queries[] = {
        {"functions", print_function},        {"frames", print_frames}, {"blocks", print_blocks},
        {"instructions", print_instructions}, {"text", print_text},
    };
    size_t query = 0;
    while (count == 3 && query < COUNT_OF(queries) && strcmp(queries[query].name, words[1]) != 0) {
        query++;
    }
    if (count != 3 || query == COUNT_OF(queries)) {
        return 2;
    }

    struct error error;
    struct image *image = image_open(words[2], &error);
    bool read = image != NULL && image_require_functions(image, &error) &&
                ((queries[query].print != print_frames && queries[query].print != print_blocks) ||
                 image_load_inlines(image, &error));
    size_t function_count = 0;
    if (read) {
        image_functions(image, &function_count);
    } else {
        fprintf(stderr, "%s\n", error.message);
    }
    for (uint32_t i = 0; i < function_count; i++) {
        queries[query].print(image, i);
    }
    image_close(image);
    return !read;
}
