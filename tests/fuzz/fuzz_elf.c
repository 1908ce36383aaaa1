/* Opens an ELF and profiles it, with samples and calls all over its code. */
#include "analysis/build.h"
#include "analysis/call_tree.h"
#include "base/memory.h"
#include "image/disassembly.h"

#define MOST_FUNCTIONS 64U
#define MOST_BYTES 256U

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void fill(struct capture *capture, const struct image *image)
{
    size_t count;
    const struct image_function *functions = image_functions(image, &count);
    count = MIN(count, MOST_FUNCTIONS);
    capture->facts.timer_hz = 1000;
    uint32_t contexts[] = {
        0,
        capture_add_context(capture, &(struct capture_context){.kind = CAPTURE_HANDLER, .id = 15}),
        capture_add_context(capture,
                            &(struct capture_context){.kind = CAPTURE_TASK, .id = 0x20000010}),
    };
    for (size_t i = 0; i < count; i++) {
        for (uint64_t at = 0; at <= MIN(functions[i].size, MOST_BYTES); at += 2) {
            uint64_t address = functions[i].address + at;
            uint32_t caller = capture_add_frame(
                capture, (struct capture_frame){
                             address, at % 8 != 0 ? (uint32_t)capture->frames.count - 1 : NO_INDEX,
                             (uint32_t)at % 3});
            VECTOR_PUSH(capture->nestings,
                        (struct capture_nesting){address, contexts[(i + at) % 3], caller,
                                                 at % 6 != 0 ? (uint32_t)capture->nestings.count - 1
                                                             : NO_INDEX,
                                                 at == 0});
            capture_add_sample(capture,
                               (struct capture_sample){.pc = address,
                                                       .context = contexts[i % 3],
                                                       .caller = i % 2 != 0 ? caller : NO_INDEX,
                                                       .period = 1,
                                                       .events = 1});
            capture_add_arc(capture,
                            (struct capture_arc){address, functions[(i + at) % count].address, 1});
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct error error;
    struct image *image = image_open_memory("fuzz", data, size, &error);
    if (image == NULL) {
        return 0;
    }
    struct capture capture;
    capture_init(&capture);
    fill(&capture, image);
    capture.facts.firmware_id = image_firmware_id(image);

    struct profile_options options = {.fold_local = size % 2,
                                      .static_calls = true,
                                      .stack_use = image_facts(image)->is_firmware &&
                                                   !image_facts(image)->big_endian};
    struct profile *profile = profile_build(image, &capture, &options, &error);
    struct call_tree tree;
    if (profile != NULL && call_tree_build(profile, CALL_TREE_BOTTOM_UP, &tree, &error)) {
        struct disassembly code = {0};
        image_disassemble(image, 0, &code);
        VECTOR_FREE(code.instructions);
        call_tree_free(&tree);
    }
    profile_free(profile);
    capture_free(&capture);
    image_close(image);
    return 0;
}
