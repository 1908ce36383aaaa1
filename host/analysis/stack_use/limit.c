#include <string.h>

#include "analysis/stack_use/stack_use.h"

#define MOST_DIGITS 10

bool stack_limit_parse(const char *text, struct stack_limit *limit, struct error *error)
{
    const char *equals = strrchr(text, '=');
    const char *number = equals != NULL ? equals + 1 : text;
    size_t digits = strspn(number, "0123456789");
    bool kibibytes = strcmp(number + digits, "k") == 0 || strcmp(number + digits, "K") == 0;
    if (equals == text || digits == 0 || digits > MOST_DIGITS ||
        (number[digits] != '\0' && !kibibytes)) {
        return error_set(
            error, "--stack-limit takes NAME=BYTES or BYTES, such as logger=768 or 2k, not '%s'",
            text);
    }
    *limit = (struct stack_limit){text, equals != NULL ? (size_t)(equals - text) : 0,
                                  strtoull(number, NULL, 10) * (kibibytes ? 1024 : 1)};
    return true;
}

/* As with --task, a name in angle brackets is also found without them. */
bool stack_limit_applies(const struct stack_limit *limit, const struct stack_use *use)
{
    size_t length = limit->name_length;
    if (length == 0) {
        return !use->is_handler;
    }
    bool bracketed = use->name[0] == '<' && limit->name[0] != '<';
    const char *name = use->name + bracketed;
    return strncmp(name, limit->name, length) == 0 &&
           strcmp(name + length, bracketed ? ">" : "") == 0;
}

enum stack_verdict stack_limit_check(const struct stack_use *use, uint64_t bytes)
{
    if (use->deepest.bytes > bytes) {
        return STACK_OVER_LIMIT;
    }
    bool proven = use->obstacles.count == 0 && use->worst.bytes <= bytes;
    return proven || use->exact ? STACK_WITHIN_LIMIT : STACK_CANNOT_TELL;
}
