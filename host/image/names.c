/* What compilers, linkers and profilers put in a symbol's name. */
#include <string.h>

#include "base/memory.h"
#include "image/internal.h"

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

/* Rust's older scheme looks like C++'s, but ends in a hash: "17h", 16 digits and "E". Returns its
 * length, or 0 for any other name. */
static size_t old_rust_length(const char *name)
{
    const size_t digits = 16;
    for (const char *hash = starts_with(name, "_ZN") ? strstr(name, "17h") : NULL; hash != NULL;
         hash = strstr(hash + 1, "17h")) {
        const char *end = hash + strlen("17h") + digits;
        if (strspn(hash + strlen("17h"), "0123456789abcdef") == digits && end[0] == 'E' &&
            (end[1] == '\0' || end[1] == '.')) {
            return (size_t)(end + 1 - name);
        }
    }
    return 0;
}

bool name_is_rust(const char *name)
{
    return (starts_with(name, "_R") && name[2] >= 'A' && name[2] <= 'Z') ||
           old_rust_length(name) != 0;
}

size_t name_stem_length(const char *name)
{
    static const char *const suffixes[] = {
        "cold",  "constprop", "isra",   "part",        "lto_priv", "localalias",
        "clone", "llvm",      "__uniq", "specialized", "argprom",  "__part",
    };
    const char *first_dot = strchr(name, '.');

    /* Such a name has ".." for "::", as in "core..clone..Clone". */
    size_t rust_length = first_dot != NULL ? old_rust_length(name) : 0;
    if (rust_length != 0) {
        return rust_length;
    }
    for (const char *dot = first_dot; dot != NULL; dot = strchr(dot + 1, '.')) {
        size_t length = strcspn(dot + 1, ".");
        for (size_t i = 0; dot != name && i < COUNT_OF(suffixes); i++) {
            if (strlen(suffixes[i]) == length && starts_with(dot + 1, suffixes[i])) {
                return (size_t)(dot - name);
            }
        }
    }
    return strlen(name);
}

static uint32_t runtime_flags(const char *name, size_t length)
{
    static const struct {
        const char *name;
        uint32_t flags;
    } known[] = {
        {"__gnu_mcount_nc", IMAGE_FUNCTION_CALL_HOOK},
        {"_mcount", IMAGE_FUNCTION_CALL_HOOK},
        {"mcount", IMAGE_FUNCTION_CALL_HOOK},
        {"__cyg_profile_func_enter", IMAGE_FUNCTION_TIMING_HOOK},
        {"__cyg_profile_func_exit", IMAGE_FUNCTION_TIMING_HOOK},
        {"moncontrol", 0},
        {"monstartup", 0},
        {"_mcleanup", 0},
    };
    if (name[0] != '_' && name[0] != 'm') {
        return starts_with(name, "bareprof_") ? IMAGE_FUNCTION_RUNTIME : 0;
    }
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        if (strlen(known[i].name) == length && starts_with(name, known[i].name)) {
            return known[i].flags | IMAGE_FUNCTION_RUNTIME;
        }
    }
    return 0;
}

/* GNU ld writes __f_veneer, and lld __Thumbv7ABSLongThunk_f and the like. */
uint32_t name_flags(const char *name)
{
    static const char *const endings[] = {"_veneer", "_from_thumb", "_from_arm"};
    size_t length = strlen(name);
    if (starts_with(name, "__")) {
        for (size_t i = 0; i < COUNT_OF(endings); i++) {
            size_t ending = strlen(endings[i]);
            if (length > ending + 2 && strcmp(name + length - ending, endings[i]) == 0) {
                return IMAGE_FUNCTION_VENEER | runtime_flags(name + 2, length - ending - 2);
            }
        }
        const char *thunk = strstr(name, "Thunk_");
        if (thunk != NULL && (starts_with(name, "__Thumb") || starts_with(name, "__ARM"))) {
            thunk += strlen("Thunk_");
            return IMAGE_FUNCTION_VENEER | runtime_flags(thunk, strlen(thunk));
        }
    }
    return runtime_flags(name, length);
}
