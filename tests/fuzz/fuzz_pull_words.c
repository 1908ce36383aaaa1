/* gmonpull's command line, with a word on each line. */
#include <stdio.h>

/* The command line is in no library that tests link. */
// NOLINTBEGIN(bugprone-suspicious-include)
#include "cli/options.c"
/* This one comes second, since it has a variable by the name of a parameter of the first. */
#include "cli/gmonpull/command_line.c"
// NOLINTEND(bugprone-suspicious-include)

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static bool help_is_hidden;
    help_is_hidden = help_is_hidden || freopen("/dev/null", "w", stdout) != NULL;

    char *text = string_copy_length((const char *)data, size);
    VECTOR(char *) words = {0};
    for (char *word = strtok(text, "\n"); word != NULL; word = strtok(NULL, "\n")) {
        VECTOR_PUSH(words, word);
    }
    VECTOR_PUSH(words, NULL);
    struct pull_options options;
    struct error error;
    if (command_line_parse(words.items, &options, &error) == COMMAND_LINE_PULL &&
        !(options.duration >= 0 && options.duration <= LONGEST_SECONDS)) {
        abort();
    }
    command_line_free(&options);
    VECTOR_FREE(words);
    free(text);
    return 0;
}
