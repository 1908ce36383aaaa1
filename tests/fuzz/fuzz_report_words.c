/* The text that gmonreport reads: an @FILE's words, options, symspecs and nm's lists. */
#include <string.h>

/* The command line is in no library that tests link. */
// NOLINTBEGIN(bugprone-suspicious-include)
#include "cli/gmonreport/command.c"
#include "cli/gmonreport/option_table.c"
#include "cli/gmonreport/words.c"
#include "cli/options.c"
// NOLINTEND(bugprone-suspicious-include)
#include "report/gprof/nm_list.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void match_symspecs(struct command *command)
{
    /* A pseudo row has no place in the source, so no image is needed. */
    const struct profile_row row = {.name = "ns::f(int)", .symbol = "f", .kind = PROFILE_IDLE};
    struct symspec_list *lists[COMMAND_SYMSPEC_LISTS];
    command_symspec_lists(command, lists);
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        symspec_any_matches(lists[i], NULL, &row);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    word_list words = {0};
    words_split((const char *)data, size, &words);
    for (size_t i = 0; i < words.count; i++) {
        /* Open no file of the machine's. */
        if (words.items[i][0] == '@') {
            words.items[i][0] = 'a';
        }
    }
    VECTOR_PUSH(words, NULL);
    struct command command;
    struct error error;
    command_parse(&command, words.items, &error);
    match_symspecs(&command);
    command_free(&command);
    words_free(&words);

    struct nm_list list = {0};
    buffer_append(&list.text, data, size);
    nm_list_parse(&list);
    VECTOR_FOR_EACH (const struct nm_function, function, list.functions) {
        if (strlen(function->name) == 0) {
            abort();
        }
    }
    nm_list_free(&list);
    return 0;
}
