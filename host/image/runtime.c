#include "image/runtime.h"

#include "bareprof_format.h"
#include "base/memory.h"

static bool find_array(const struct image *image, const char *name, struct image_symbol *array)
{
    char *array_name = string_format("%s_by_core", name);
    bool found = image_find_symbol(image, array_name, array);
    free(array_name);
    return found;
}

uint32_t runtime_cores(const struct image *image)
{
    struct image_symbol symbol;
    if (!find_array(image, "bareprof_control", &symbol)) {
        return image_find_symbol(image, "bareprof_control", &symbol);
    }
    return (uint32_t)MIN(symbol.size / sizeof(struct bareprof_control), BAREPROF_MOST_CORES);
}

bool runtime_variable(const struct image *image, const char *name, uint32_t core,
                      struct image_symbol *variable)
{
    uint32_t cores = runtime_cores(image);
    if (cores <= 1) {
        return core == 0 && image_find_symbol(image, name, variable);
    }
    if (core >= cores || !find_array(image, name, variable)) {
        return false;
    }
    variable->size /= cores;
    variable->address += core * variable->size;
    return true;
}
