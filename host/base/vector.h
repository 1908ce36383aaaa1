/* Growable arrays. A zeroed vector is empty. The macros evaluate `vector` more than once. */
#ifndef BASE_VECTOR_H
#define BASE_VECTOR_H

#include <stddef.h>
#include <stdlib.h>

#define VECTOR(type)                                                                               \
    struct {                                                                                       \
        type *items; /* NOLINT(bugprone-macro-parentheses): a type takes none */                   \
        size_t count;                                                                              \
        size_t capacity;                                                                           \
    }

/* Makes room for `extra` more items. Pointers into the vector go stale. */
#define VECTOR_RESERVE(vector, extra)                                                              \
    ((vector).items = vector_grow((vector).items, &(vector).capacity, (vector).count + (extra),    \
                                  sizeof *(vector).items))

/* Variadic so that the item may be a compound literal. The item must not read the vector. */
#define VECTOR_PUSH(vector, ...)                                                                   \
    (VECTOR_RESERVE(vector, 1), (vector).items[(vector).count++] = (__VA_ARGS__))

#define VECTOR_FOR_EACH(type, item, vector)                                                        \
    /* NOLINTNEXTLINE(bugprone-macro-parentheses): a declaration takes none */                     \
    for (type *item = (vector).items; item != NULL && item < (vector).items + (vector).count;      \
         (item)++)

#define VECTOR_SORT(vector, compare)                                                               \
    ((vector).count > 1 ? qsort((vector).items, (vector).count, sizeof *(vector).items, compare)   \
                        : (void)0)

#define VECTOR_FREE(vector)                                                                        \
    (free((vector).items), (vector).items = NULL, (vector).count = (vector).capacity = 0)

void *vector_grow(void *items, size_t *capacity, size_t needed, size_t item_size);

#endif
