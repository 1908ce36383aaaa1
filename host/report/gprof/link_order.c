/* An order for functions (-r) or object files (-R) that keeps frequent callers by their callees. */
#include <string.h>

#include "base/memory.h"
#include "report/gprof/listing.h"
#include "report/gprof/nm_list.h"
#include "report/text.h"

/* Each function starts as a chain of its own. Chains are joined end to end, busiest edge first. */
struct link {
    uint32_t chain; /* leads, in the end, to the chain's first function */
    uint32_t next;
    uint32_t last; /* of the chain; kept up in its first function only */
    bool placed;
};

static int compare_edges(const void *left, const void *right)
{
    const struct profile_edge *a = left;
    const struct profile_edge *b = right;
    int order = COMPARE(b->calls, a->calls);
    order = order != 0 ? order : COMPARE(b->self + b->children, a->self + a->children);
    order = order != 0 ? order : COMPARE(a->caller, b->caller);
    return order != 0 ? order : COMPARE(a->callee, b->callee);
}

static uint32_t chain_of(struct link *links, uint32_t function)
{
    while (links[function].chain != function) {
        function = links[function].chain = links[links[function].chain].chain;
    }
    return function;
}

static void join_chains(const struct profile *profile, struct link *links)
{
    VECTOR(struct profile_edge) edges = {0};
    VECTOR_FOR_EACH (const struct profile_edge, edge, profile->edges) {
        if (profile->rows.items[edge->caller].kind == PROFILE_FUNCTION &&
            profile->rows.items[edge->callee].kind == PROFILE_FUNCTION) {
            VECTOR_PUSH(edges, *edge);
        }
    }
    VECTOR_SORT(edges, compare_edges);
    VECTOR_FOR_EACH (const struct profile_edge, edge, edges) {
        uint32_t front = chain_of(links, profile->rows.items[edge->caller].function);
        uint32_t back = chain_of(links, profile->rows.items[edge->callee].function);
        if (front != back) {
            links[links[front].last].next = back;
            links[front].last = links[back].last;
            links[back].chain = front;
        }
    }
    VECTOR_FREE(edges);
}

static void place_chain(struct link *links, uint32_t member, row_list *order)
{
    for (uint32_t i = chain_of(links, member); i != NO_INDEX && !links[i].placed;
         i = links[i].next) {
        links[i].placed = true;
        VECTOR_PUSH(*order, i);
    }
}

/* Indexes of image_functions(): the chain with the hottest function first, unused code last. */
static row_list order_functions(const struct profile *profile)
{
    size_t count;
    const struct image_function *functions = image_functions(profile->image, &count);
    struct link *links = memory_allocate(count, sizeof *links);
    for (uint32_t i = 0; i < count; i++) {
        links[i] = (struct link){i, NO_INDEX, i, false};
    }
    /* The linker knows clones by their own names. They follow the function that they came from. */
    for (uint32_t i = 0; i < count; i++) {
        uint32_t source = functions[i].source;
        if (source != i) {
            links[links[source].last].next = i;
            links[source].last = i;
            links[i].chain = source;
        }
    }
    join_chains(profile, links);
    row_list order = {0};
    VECTOR_FOR_EACH (const uint32_t, row, profile->ranking) {
        if (profile->rows.items[*row].kind == PROFILE_FUNCTION) {
            place_chain(links, profile->rows.items[*row].function, &order);
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        place_chain(links, i, &order);
    }
    free(links);
    return order;
}

bool function_order_put(const struct listing *listing, struct error *error)
{
    (void)error;
    size_t count;
    const struct image_function *functions = image_functions(listing->image, &count);
    row_list order = order_functions(listing->profile);
    VECTOR_FOR_EACH (const uint32_t, function, order) {
        text_put(listing->out, functions[*function].name);
        text_put_string(listing->out, "\n");
    }
    VECTOR_FREE(order);
    return true;
}

static int compare_nm_names(const void *left, const void *right)
{
    return strcmp(((const struct nm_function *)left)->name,
                  ((const struct nm_function *)right)->name);
}

struct placed_object {
    const char *name;
    size_t place;
};

static int compare_places(const void *left, const void *right)
{
    const struct placed_object *a = left;
    const struct placed_object *b = right;
    return a->place != b->place ? COMPARE(a->place, b->place) : strcmp(a->name, b->name);
}

static int compare_objects(const void *left, const void *right)
{
    int order = strcmp(((const struct placed_object *)left)->name,
                       ((const struct placed_object *)right)->name);
    return order != 0 ? order : compare_places(left, right);
}

/* Each object stands once, where its first function would. */
static bool put_objects(const struct listing *listing, struct nm_list *map)
{
    size_t count;
    const struct image_function *functions = image_functions(listing->image, &count);
    VECTOR(struct placed_object) objects = {0};
    VECTOR_FOR_EACH (const struct nm_function, function, map->functions) {
        if (function->object != NULL) {
            VECTOR_PUSH(objects, (struct placed_object){function->object, SIZE_MAX});
        }
    }
    VECTOR_SORT(map->functions, compare_nm_names);
    row_list order = order_functions(listing->profile);
    for (size_t place = 0; place < order.count; place++) {
        struct nm_function key = {.name = functions[order.items[place]].name};
        const struct nm_function *found =
            bsearch(&key, map->functions.items, map->functions.count, sizeof key, compare_nm_names);
        if (found != NULL && found->object != NULL) {
            VECTOR_PUSH(objects, (struct placed_object){found->object, place});
        }
    }
    VECTOR_FREE(order);

    VECTOR_SORT(objects, compare_objects);
    size_t kept = 0;
    VECTOR_FOR_EACH (const struct placed_object, object, objects) {
        if (kept == 0 || strcmp(objects.items[kept - 1].name, object->name) != 0) {
            objects.items[kept++] = *object;
        }
    }
    objects.count = kept;
    VECTOR_SORT(objects, compare_places);
    VECTOR_FOR_EACH (const struct placed_object, object, objects) {
        text_put(listing->out, object->name);
        text_put_string(listing->out, "\n");
    }
    VECTOR_FREE(objects);
    return kept > 0;
}

bool file_order_put(const struct listing *listing, struct error *error)
{
    const char *path = listing->options->object_map;
    struct nm_list map = {0};
    bool ok = nm_list_read(path, &map, error) &&
              (put_objects(listing, &map) ||
               error_set(error, "%s: no line names an object file; make it with nm -A", path));
    nm_list_free(&map);
    return ok;
}
