#include "analysis/store.h"

#include "base/sort.h"

const char *store_keep(struct profile_store *store, char *text)
{
    VECTOR_PUSH(store->strings, text);
    return text;
}

const struct unit *store_unit_at(const struct profile_store *store, uint64_t address)
{
    size_t count = VECTOR_COUNT_UP_TO(store->units, address);
    const struct unit *unit = count > 0 ? &store->units.items[count - 1] : NULL;
    return unit != NULL && address < unit->end ? unit : NULL;
}

void store_free(struct profile_store *store)
{
    VECTOR_FOR_EACH (char *, text, store->strings) {
        free(*text);
    }
    VECTOR_FREE(store->strings);
    VECTOR_FREE(store->units);
    VECTOR_FREE(store->frames);
    VECTOR_FREE(store->samples);
    VECTOR_FREE(store->context_names);
    free(store);
}
