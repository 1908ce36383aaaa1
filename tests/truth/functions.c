#include "functions.h"

#include <inttypes.h>
#include <string.h>

#include "base/memory.h"
#include "base/vector.h"

struct code_range {
    uint64_t start;
    enum instruction_set set;
};

static VECTOR(struct function) functions;
static VECTOR(struct code_range) code_ranges;

bool functions_read(const char *path)
{
    FILE *file = fopen(path, "r");
    if (file == NULL) {
        return false;
    }

    char kind[16];
    uint64_t start;
    unsigned value;
    while (fscanf(file, "%15s %" SCNu64 " %u", kind, &start, &value) == 3) {
        if (strcmp(kind, "code") == 0) {
            VECTOR_PUSH(code_ranges, (struct code_range){start, (enum instruction_set)value});
        } else {
            VECTOR_PUSH(functions, (struct function){.start = start, .roles = value});
        }
    }
    fclose(file);
    return functions.count > 0 && code_ranges.count > 0;
}

/* The last item that starts at or before `address`. An item begins with its start. */
static size_t find(const void *items, size_t count, size_t size, uint64_t address)
{
    size_t low = 0;
    while (count - low > 1) {
        size_t middle = low + (count - low) / 2;
        if (*(const uint64_t *)((const char *)items + middle * size) <= address) {
            low = middle;
        } else {
            count = middle;
        }
    }
    return low;
}

struct function *function_at(uint64_t address)
{
    return &functions
                .items[find(functions.items, functions.count, sizeof(struct function), address)];
}

enum instruction_set instruction_set_at(uint64_t address)
{
    size_t index = find(code_ranges.items, code_ranges.count, sizeof(struct code_range), address);
    return code_ranges.items[index].set;
}

void functions_forget_costs(void)
{
    VECTOR_FOR_EACH (struct function, function, functions) {
        function->calls = function->exceptions = (struct cost){0};
    }
}

void functions_write_costs(FILE *out)
{
    VECTOR_FOR_EACH (const struct function, function, functions) {
        cost_write(out, "call_cost", function->start, &function->calls);
        cost_write(out, "exception_cost", function->start, &function->exceptions);
    }
}

void cost_add(struct cost *cost, uint64_t instructions)
{
    cost->best = cost->passes == 0 ? instructions : MIN(cost->best, instructions);
    cost->worst = MAX(cost->worst, instructions);
    cost->total += instructions;
    cost->passes++;
}

void cost_write(FILE *out, const char *kind, uint64_t address, const struct cost *cost)
{
    if (cost->passes > 0) {
        fprintf(out, "%s %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64 "\n", kind,
                address, cost->passes, cost->total, cost->best, cost->worst);
    }
}
