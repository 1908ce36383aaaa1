#include "flow.h"

#include <inttypes.h>

#include "base/memory.h"

/* Where control left off. An exception can strike just after an indirect branch, so only its
 * return tells where that branch was going. */
struct departure {
    struct block *block;
    size_t executed;
};

struct frame {
    struct departure from;   /* the call, or the code that an exception broke into */
    struct function *callee; /* as called, or the vector */
    struct block *jumped;    /* the call or tail call whose arc waits for a veneer to finish */
    uint64_t clock;          /* on entry */
    uint64_t exception;      /* a serial number; 0 for a call */
    bool is_sample;
    bool under_sample; /* the code that it broke into is part of a sample's stack */
};

struct stack {
    VECTOR(struct frame) frames;
};

struct jump_buffer {
    uint64_t address;
    size_t depth;
};

static struct stack stack;
static VECTOR(struct stack) switched_out; /* each ends in the exception that suspended it */
static VECTOR(struct jump_buffer) jump_buffers;
static uint64_t lowest_touched = UINT64_MAX;
static uint64_t clock; /* instructions; an exception's return winds it back */
static uint64_t exceptions;
static struct cost sample_cost;
static FILE *stacks_out;

/* The outermost frame is nobody's callee and is never popped. */
static struct block reset_block;
static struct function reset_function;

static void start_stack(void)
{
    stack = (struct stack){0};
    VECTOR_PUSH(stack.frames, (struct frame){.from = {&reset_block, 0}, .callee = &reset_function});
}

void flow_start(FILE *stacks)
{
    stacks_out = stacks;
    start_stack();
}

static struct frame *top_of(const struct stack *some)
{
    return &some->frames.items[some->frames.count - 1];
}

/* The index of the innermost exception's frame, or 0 in thread code. */
static size_t innermost_exception(void)
{
    size_t index = stack.frames.count - 1;
    while (index > 0 && stack.frames.items[index].exception == 0) {
        index--;
    }
    return index;
}

static bool is_indirect(struct departure from)
{
    return from.executed == from.block->length &&
           from.block->transfer.kind >= TRANSFER_INDIRECT_CALL;
}

/* Whether the instruction itself names `pc`. QEMU cuts a block short at an access to a device,
 * which it repeats unseen, and at a fault, which a handler may retry. */
static bool leads_to(struct departure from, uint64_t pc)
{
    const struct block *block = from.block;
    if (from.executed < block->length) {
        return pc == block->instructions[from.executed].address ||
               (from.executed > 0 && pc == block->instructions[from.executed - 1].address);
    }
    return pc == block->end || pc == block->transfer.target ||
           pc == block->instructions[block->length - 1].address;
}

static bool starts_function(const struct block *block)
{
    return block->start == block->function->start;
}

static bool starts_vector(const struct block *block)
{
    return starts_function(block) && block->function->roles & ROLE_VECTOR;
}

/* ---- Calls ---- */

static void arrive(struct block *site, const struct block *next)
{
    if (next->function->roles & ROLE_VENEER) {
        top_of(&stack)->jumped = site;
    } else {
        block_count_arc(site, next->start);
    }
}

static void call(struct departure from, const struct block *next)
{
    /* Thumb-1 uses bl as a long jump. */
    if (next->function == from.block->ends_in && !starts_function(next)) {
        return;
    }
    VECTOR_PUSH(stack.frames,
                (struct frame){.from = from, .callee = next->function, .clock = clock});
    arrive(from.block, next);
}

static void jump(struct block *site, const struct block *next)
{
    struct frame *top = top_of(&stack);
    if (next->function == site->ends_in || !starts_function(next)) {
        return;
    }
    if (site->ends_in->roles & ROLE_VENEER && top->jumped != NULL) {
        site = top->jumped;
        top->callee = top->callee->roles & ROLE_VENEER ? next->function : top->callee;
    }
    arrive(site, next);
}

static void unwind_to(size_t depth)
{
    while (stack.frames.count > depth) {
        const struct frame *frame = &stack.frames.items[--stack.frames.count];
        cost_add(&frame->callee->calls, clock - frame->clock);
    }
}

void flow_note_jump_buffer(uint64_t address)
{
    lowest_touched = MIN(lowest_touched, address);
}

/* Of the setjmp or longjmp that is returning. */
static struct jump_buffer *take_jump_buffer(void)
{
    uint64_t address = lowest_touched;
    lowest_touched = UINT64_MAX;
    VECTOR_FOR_EACH (struct jump_buffer, buffer, jump_buffers) {
        if (buffer->address == address) {
            return buffer;
        }
    }
    VECTOR_PUSH(jump_buffers, (struct jump_buffer){address, stack.frames.count});
    return &jump_buffers.items[jump_buffers.count - 1];
}

static void branch_indirectly(struct block *site, const struct block *next)
{
    if (site->ends_in->roles & ROLE_LONGJMP) {
        unwind_to(take_jump_buffer()->depth);
        return;
    }
    if (site->ends_in->roles & ROLE_SETJMP) {
        take_jump_buffer()->depth = stack.frames.count - 1;
    }

    const struct frame *top = top_of(&stack);
    if (top->exception == 0 && top->from.block->end == next->start && stack.frames.count > 1) {
        unwind_to(stack.frames.count - 1);
    } else if (next->function == site->ends_in || starts_function(next)) {
        jump(site, next);
    } else {
        /* A C++ throw, or a helper that returns to a case of its caller's switch. */
        for (size_t i = stack.frames.count - 1; i > 0 && stack.frames.items[i].exception == 0;
             i--) {
            if (stack.frames.items[i].from.block->ends_in == next->function) {
                unwind_to(i);
                return;
            }
        }
    }
}

static void follow(struct departure from, const struct block *next)
{
    struct transfer transfer = from.block->transfer;
    if (from.executed < from.block->length) {
        return;
    }
    bool taken = is_indirect(from) ? next->start != from.block->end || starts_function(next)
                                   : next->start == transfer.target;
    if (transfer.kind == TRANSFER_NONE || !taken) {
        return;
    }
    if (transfer.kind == TRANSFER_CALL || transfer.kind == TRANSFER_INDIRECT_CALL) {
        call(from, next);
    } else if (transfer.kind == TRANSFER_JUMP) {
        jump(from.block, next);
    } else {
        branch_indirectly(from.block, next);
    }
}

/* ---- Exceptions ---- */

static void mark_sample(void)
{
    struct frame *frame = &stack.frames.items[innermost_exception()];
    if (frame->exception != 0 && !frame->is_sample) {
        frame->is_sample = frame->under_sample = true;
        if (stacks_out != NULL) {
            fprintf(stacks_out, "sample %" PRIu64 "\n", frame->exception);
        }
    }
}

/* One level of a stack: the exception that broke into it, the one that it runs in and that one's
 * vector, then its PC and its return addresses. */
static void write_level(uint64_t exception, uint64_t pc)
{
    size_t base = innermost_exception();
    struct frame *outer = &stack.frames.items[base];
    outer->under_sample = true;

    fprintf(stacks_out, "level %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64, exception,
            outer->exception, outer->callee->start, pc);
    for (size_t i = stack.frames.count - 1; i > base; i--) {
        fprintf(stacks_out, " %" PRIu64, stack.frames.items[i].from.block->end);
    }
    fputc('\n', stacks_out);
}

/* Whether the stack, which ends in an exception, could go on at `next`. */
static bool resumes_at(const struct stack *some, const struct block *next, bool surely)
{
    const struct frame *top = top_of(some);
    if (leads_to(top->from, next->start)) {
        return true;
    }
    if (!is_indirect(top->from)) {
        return false;
    }
    const struct block *caller = top[-1].from.block;
    enum transfer_kind kind = top->from.block->transfer.kind;
    const struct function *from = top->from.block->ends_in;
    if (kind != TRANSFER_INDIRECT_CALL && caller->end == next->start) {
        return true;
    }
    if (surely) {
        return false;
    }
    if (kind == TRANSFER_RETURN) {
        return from->roles & ROLE_LONGJMP || next->function == from ||
               next->function == caller->ends_in;
    }
    return starts_function(next) || next->function == from || from->roles & ROLE_LONGJMP;
}

/* Makes current the task that goes on at `next`. False if it is a new one. */
static bool choose_task(const struct block *next)
{
    if (resumes_at(&stack, next, true)) {
        return true;
    }
    for (int surely = 1; surely >= 0; surely--) {
        if (resumes_at(&stack, next, surely)) {
            return true;
        }
        VECTOR_FOR_EACH (struct stack, other, switched_out) {
            if (resumes_at(other, next, surely)) {
                struct stack chosen = *other;
                *other = stack;
                stack = chosen;
                return true;
            }
        }
    }
    VECTOR_PUSH(switched_out, stack);
    start_stack();
    return false;
}

static void leave_exception(const struct block *next)
{
    unwind_to(innermost_exception() + 1);
    struct frame *frame = top_of(&stack);
    cost_add(frame->is_sample ? &sample_cost : &frame->callee->exceptions, clock - frame->clock);
    clock = frame->clock;

    if (starts_vector(next)) {
        frame->callee = next->function; /* tail-chained */
        frame->is_sample = false;
    } else if (choose_task(next)) {
        struct frame left = stack.frames.items[--stack.frames.count];
        clock = left.clock;
        follow(left.from, next);
        if (left.under_sample && stacks_out != NULL) {
            write_level(left.exception, next->start);
        }
    }
}

static bool leaves_exception(struct departure from, const struct block *next)
{
    if (!is_indirect(from)) {
        return false;
    }
    enum transfer_kind kind = from.block->transfer.kind;
    if (kind == TRANSFER_EXCEPTION_RETURN) {
        return innermost_exception() > 0;
    }
    if (top_of(&stack)->exception == 0 || kind == TRANSFER_INDIRECT_CALL) {
        return false;
    }
    if (kind == TRANSFER_RETURN) {
        return next->start != from.block->end || resumes_at(&stack, next, true) ||
               starts_function(next);
    }
    return resumes_at(&stack, next, true) ||
           (next->function != from.block->ends_in && !starts_function(next));
}

static bool enters_exception(struct departure from, const struct block *next)
{
    if (starts_vector(next) && from.block->transfer.kind != TRANSFER_NONE) {
        return from.executed < from.block->length || next->start != from.block->transfer.target;
    }
    return !is_indirect(from) && !leads_to(from, next->start);
}

static void start_counting(struct function *origin)
{
    origin->roles &= ~(unsigned)ROLE_ORIGIN;
    blocks_forget_counts();
    functions_forget_costs();
}

void flow_step(struct block *previous, size_t executed, const struct block *next)
{
    struct departure from = {previous, executed};
    struct function *function = next->function;
    clock += executed;

    /* Most steps are a loop or a condition. */
    if (function == previous->ends_in && previous->transfer.kind <= TRANSFER_JUMP &&
        leads_to(from, next->start)) {
        return;
    }

    if (function->roles & ROLE_ORIGIN) {
        start_counting(function);
    }
    if (leaves_exception(from, next)) {
        leave_exception(next);
    } else if (enters_exception(from, next)) {
        VECTOR_PUSH(stack.frames, (struct frame){.from = from,
                                                 .callee = function,
                                                 .clock = clock,
                                                 .exception = ++exceptions});
    } else {
        follow(from, next);
    }
    if (function->roles & ROLE_SAMPLER && starts_function(next)) {
        mark_sample();
    }
}

void flow_write_costs(FILE *out)
{
    cost_write(out, "sample_cost", 0, &sample_cost);
}
