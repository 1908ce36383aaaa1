#include "tree.h"

#include "base/memory.h"

/* Past either, a recursive call is counted under the outer call of its function. Past twice as
 * much, a new stack is counted under the cut root. That bounds the memory of any firmware. */
#define MOST_VISITS 250000U
#define MOST_DEPTH 250U

#define POOL_BYTES (1U << 20)

struct tree tree;

static struct index_map link_index;
static struct index_map visit_index;
static struct index_map recursion_index;
static struct index_map cut_index;

/* Zeroed, and never freed. What is made together is used together, and so shares the cache. */
static void *allocate(size_t size)
{
    static char *pool;
    static size_t left;
    if (left < size) {
        left = POOL_BYTES;
        pool = memory_allocate(1, left);
    }
    left -= size;
    pool += size;
    return pool - size;
}

void tree_start(void)
{
    capture_init(&tree.places);
}

static uint32_t add_node(struct node node, uint64_t address, enum capture_frame_kind kind)
{
    uint32_t outer = node.parent != NO_INDEX ? tree.nodes.items[node.parent].frame : NO_INDEX;
    bool has_frame = kind != CAPTURE_FRAME_CALL || node.parent != NO_INDEX;
    node.frame = has_frame
                     ? capture_add_frame(&tree.places, (struct capture_frame){address, outer, kind})
                     : NO_INDEX;
    VECTOR_PUSH(tree.nodes, node);
    return (uint32_t)tree.nodes.count - 1;
}

/* Returns NULL, having added a blank link, if the key is new. */
static struct link *find_link(uint64_t first, uint64_t second)
{
    uint32_t index = index_map_intern(&link_index, first, second, (uint32_t)tree.links.count);
    if (index < tree.links.count) {
        return tree.links.items[index];
    }
    struct link *link = allocate(sizeof *link);
    VECTOR_PUSH(tree.links, link);
    return NULL;
}

static struct link *fill_link(struct link link)
{
    struct link *blank = tree.links.items[tree.links.count - 1];
    *blank = link;
    return blank;
}

static struct function *timed_family(const struct function *callee)
{
    return callee->roles & ROLE_OUTSIDE ? NULL : callee->family;
}

struct link *tree_root(const struct capture_context *context, const struct block *first)
{
    uint32_t index = capture_add_context(&tree.places, context);
    struct link *link = find_link(UINT64_MAX - index, first->start);
    if (link != NULL) {
        return link;
    }
    bool handler = context->kind == CAPTURE_HANDLER;
    struct node node = {.function = first->function, .parent = NO_INDEX, .context = index};
    return fill_link((struct link){
        .site = handler ? CAPTURE_CALLER_INTERRUPT : CAPTURE_CALLER_TASK,
        .target = first->start,
        .first = first,
        .is_arc = context->kind != CAPTURE_MAIN_THREAD,
        .timed = context->kind != CAPTURE_MAIN_THREAD ? timed_family(first->function) : NULL,
        .node = add_node(node, 0, handler ? CAPTURE_FRAME_INTERRUPTED : CAPTURE_FRAME_CALL),
    });
}

uint32_t tree_cut_root(uint32_t context)
{
    uint32_t index = index_map_intern(&cut_index, context, 0, (uint32_t)tree.nodes.count);
    if (index == tree.nodes.count) {
        struct node node = {program_function_at(UINT64_MAX), NO_INDEX, .context = context};
        add_node(node, 0, CAPTURE_FRAME_CUT);
    }
    return index;
}

/* Gives the node for a call that is new under its stack. */
static uint32_t place_call(const struct visit *from, struct function *callee, bool *folded)
{
    uint32_t parent = from->node;
    uint64_t site = from->block->end;
    uint32_t outer_call = NO_INDEX;
    bool recursive = false;
    for (uint32_t at = parent; at != NO_INDEX; at = tree.nodes.items[at].parent) {
        const struct node *node = &tree.nodes.items[at];
        outer_call = outer_call == NO_INDEX && node->function == callee ? at : outer_call;
        recursive |= node->function->family == callee->family;
    }

    const struct node caller = tree.nodes.items[parent];
    size_t fullness = MAX(tree.visits.count / MOST_VISITS, caller.depth / MOST_DEPTH);
    *folded = fullness > 1 || (fullness == 1 && outer_call != NO_INDEX);
    if (*folded) {
        return outer_call != NO_INDEX ? outer_call : tree_cut_root(caller.context);
    }

    /* A function that calls itself from two places would double its stacks at each level. So from
     * the third level on, one of the places in the caller stands for the others. */
    uint32_t fresh = (uint32_t)tree.nodes.count;
    if (caller.recursive && recursive) {
        uint64_t functions = (uintptr_t)callee ^ program_function_at(site - 1)->address << 40;
        uint32_t first = index_map_intern(&recursion_index, parent, functions, fresh);
        if (first != fresh) {
            return first;
        }
    }
    enum branch branch = from->block->last.branch;
    bool keeps_frame = branch == BRANCH_CALL || branch == BRANCH_INDIRECT_CALL;
    uint32_t frame_bytes = keeps_frame ? program_frame_bytes(block_last_address(from->block)) : 0;
    return add_node((struct node){callee, parent, caller.context, .depth = caller.depth + 1,
                                  .stack_bytes = caller.stack_bytes + frame_bytes,
                                  .recursive = recursive},
                    site, CAPTURE_FRAME_CALL);
}

struct link *tree_link(const struct visit *from, const struct block *callee)
{
    uint64_t site = from->block->end;
    struct link *known = find_link((uint64_t)from->node << 32 | (uint32_t)site, callee->start);
    if (known != NULL) {
        return known;
    }
    struct function *function = callee->function;
    struct link link = {.site = site, .target = callee->start, .first = callee};
    bool continues = (function->roles & PLAN_FRAGMENT) &&
                     function->family == from->block->ends_in->family &&
                     !(from->block->ends_in->roles & PLAN_FRAGMENT);
    link.is_arc = !continues && !(function->roles & PLAN_VENEER);
    link.timed = link.is_arc ? timed_family(function) : NULL;
    link.node = place_call(from, function, &link.folded);
    return fill_link(link);
}

struct visit *tree_visit(uint32_t node, const struct block *block)
{
    uint32_t index =
        index_map_intern(&visit_index, node, (uintptr_t)block, (uint32_t)tree.visits.count);
    if (index == tree.visits.count) {
        struct visit *visit = allocate(sizeof *visit);
        *visit = (struct visit){block->length, block->cycles, .block = block, .node = node};
        visit->stack_bytes = tree.nodes.items[node].stack_bytes + block->frame_bytes;
        visit->returns =
            block->last.branch == BRANCH_RETURN && !(block->ends_in->roles & PLAN_SWITCHER);
        VECTOR_PUSH(tree.visits, visit);
    }
    return tree.visits.items[index];
}

void tree_forget_steps_to(uint64_t address)
{
    for (size_t i = 0; i < tree.visits.count; i++) {
        struct step *steps = tree.visits.items[i]->steps;
        for (size_t j = 0; j < COUNT_OF(tree.visits.items[i]->steps); j++) {
            if (steps[j].block != NULL && steps[j].block->start == address) {
                steps[j].block = NULL;
            }
        }
    }
}
