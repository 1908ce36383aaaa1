/* The command line, with each @FILE replaced by the words in that file. */
#ifndef CLI_GMONREPORT_WORDS_H
#define CLI_GMONREPORT_WORDS_H

#include "base/error.h"
#include "base/vector.h"

#define WORDS_MAX_FILES 1000
#define WORDS_MAX_BYTES (16U << 20) /* of all files together */

typedef VECTOR(char *) word_list;

/* Appends copies of `arguments`, and a NULL. An @WORD that names no file stays as it is. */
bool words_expand(char *const *arguments, word_list *words, struct error *error);

/* White space parts words, unless it is in single or double quotes or follows a backslash. */
void words_split(const char *text, size_t length, word_list *words);
void words_free(word_list *words);

#endif
