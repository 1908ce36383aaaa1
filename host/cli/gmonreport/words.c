#include "cli/gmonreport/words.h"

#include <ctype.h>
#include <string.h>

#include "base/memory.h"
#include "os/file.h"
#include "report/source_text.h"

struct expansion {
    word_list *words;
    size_t files;
    size_t bytes;
};

void words_split(const char *text, size_t length, word_list *words)
{
    size_t at = source_mark_length(text, length);
    char *word = memory_allocate(length + 1, 1);
    for (; at < length; at++) {
        size_t start = at;
        size_t size = 0;
        for (char quote = 0; at < length && (quote || !isspace((unsigned char)text[at])); at++) {
            if (text[at] == '\\' && at + 1 < length) {
                word[size++] = text[++at];
            } else if (quote != 0 && text[at] == quote) {
                quote = 0;
            } else if (quote == 0 && (text[at] == '"' || text[at] == '\'')) {
                quote = text[at];
            } else {
                word[size++] = text[at];
            }
        }
        if (at > start) {
            VECTOR_PUSH(*words, string_copy_length(word, size));
        }
    }
    free(word);
}

static bool expand(struct expansion *expansion, const char *word, struct error *error)
{
    const char *path = word + 1;
    if (word[0] != '@' || !file_exists(path)) {
        VECTOR_PUSH(*expansion->words, string_copy(word));
        return true;
    }
    if (++expansion->files > WORDS_MAX_FILES) {
        return error_set(error, "%s: over %d option files; does one name itself?", path,
                         WORDS_MAX_FILES);
    }
    struct buffer text = {0};
    word_list inner = {0};
    bool ok = file_read(path, WORDS_MAX_BYTES, &text, error);
    expansion->bytes += text.size;
    if (ok && expansion->bytes > WORDS_MAX_BYTES) {
        ok = error_set(error, "%s: over 16 MiB of options; does a file name itself?", path);
    } else if (ok && text.size > 0 && memchr(text.data, '\0', text.size) != NULL) {
        ok = error_set(error, "%s: not plain text; save it as UTF-8, not UTF-16", path);
    } else if (ok) {
        words_split((const char *)text.data, text.size, &inner);
    }
    buffer_free(&text);
    for (size_t i = 0; ok && i < inner.count; i++) {
        ok = expand(expansion, inner.items[i], error);
    }
    words_free(&inner);
    return ok;
}

bool words_expand(char *const *arguments, word_list *words, struct error *error)
{
    struct expansion expansion = {.words = words};
    bool ok = true;
    for (; ok && *arguments != NULL; arguments++) {
        ok = expand(&expansion, *arguments, error);
    }
    VECTOR_PUSH(*words, NULL);
    return ok;
}

void words_free(word_list *words)
{
    for (size_t i = 0; i < words->count; i++) {
        free(words->items[i]);
    }
    VECTOR_FREE(*words);
}
