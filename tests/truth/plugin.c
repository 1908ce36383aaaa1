/* The ground truth: a QEMU plugin that counts every instruction and follows every call.
 *
 *     -plugin libtruth.so,functions=FILE,out=FILE[,stacks=on]
 *
 * tests/support/truth.py writes the first file and reads the second. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "block.h"
#include "flow.h"
#include "functions.h"
#include "plugin/qemu_api.h"

int qemu_plugin_version = 1;

static FILE *out;
static struct block *running;

/* Of `running`. Counting whole blocks would be wrong, since faults and devices cut them short. */
static uint64_t executed;
static uint64_t executed_before;

/* QEMU 9.0 dropped version 1, and reads the version only after this has run. */
__attribute__((constructor)) static void choose_version(void)
{
    if (qemu_plugin_register_vcpu_insn_exec_inline == NULL) {
        qemu_plugin_version = 2;
    }
}

static void finish_block(void)
{
    if (executed > 0) {
        running->instructions[executed - 1].runs_ended++;
        if (running->function->roles & ROLE_TRACED && running->start == running->function->start) {
            fprintf(out, "entered %" PRIu64 " %" PRIu64 "\n", running->start, executed_before);
        }
        executed_before += executed;
    }
}

static void on_block(unsigned cpu, void *block)
{
    (void)cpu;
    finish_block();
    if (running != NULL) {
        flow_step(running, executed, block);
    }
    running = block;
    executed = 0;
}

static void on_instruction(unsigned cpu, void *data)
{
    (void)cpu;
    (void)data;
    executed++;
}

static void on_jump_buffer(unsigned cpu, uint32_t kind, uint64_t address, void *data)
{
    (void)cpu;
    (void)kind;
    (void)data;
    flow_note_jump_buffer(address);
}

static void instrument(struct qemu_plugin_insn *insn, const struct function *function)
{
    if (qemu_plugin_version == 1) {
        qemu_plugin_register_vcpu_insn_exec_inline(insn, QEMU_INLINE_ADD, &executed, 1);
    } else {
        qemu_plugin_register_vcpu_insn_exec_cb(insn, on_instruction, QEMU_NO_REGISTERS, NULL);
    }
    if (function->roles & (ROLE_SETJMP | ROLE_LONGJMP)) {
        qemu_plugin_register_vcpu_mem_cb(insn, on_jump_buffer, QEMU_NO_REGISTERS,
                                         QEMU_LOADS_AND_STORES, NULL);
    }
}

static void on_translation(uint64_t id, struct qemu_plugin_tb *tb)
{
    (void)id;
    struct block *block = block_create(qemu_plugin_tb_n_insns(tb));
    struct qemu_plugin_insn *insn = qemu_plugin_tb_get_insn(tb, 0);
    uint64_t address = block->start = qemu_plugin_insn_vaddr(insn);
    block->function = function_at(address);

    for (size_t i = 0; i < block->length; i++) {
        insn = qemu_plugin_tb_get_insn(tb, i);
        address = block->instructions[i].address = qemu_plugin_insn_vaddr(insn);
        instrument(insn, block->function);
    }

    enum instruction_set set = instruction_set_at(address);
    const uint8_t *bytes = qemu_plugin_insn_haddr(insn);
    block->ends_in = function_at(address);
    if (bytes != NULL) { /* else a wild jump has led to a device */
        block->end = address + instruction_size(set, bytes);
        block->transfer = decode(set, address, bytes);
    }
    if (block->transfer.kind == TRANSFER_RETURN && block->ends_in->roles & ROLE_VENEER) {
        block->transfer.kind = TRANSFER_INDIRECT_JUMP; /* lld's Thumb-1 veneers jump by a pop */
    }
    qemu_plugin_register_vcpu_tb_exec_cb(tb, on_block, QEMU_NO_REGISTERS, block);
}

static void on_qemu_exit(uint64_t id, void *data)
{
    (void)id;
    (void)data;
    finish_block();
    blocks_write_counts(out);
    functions_write_costs(out);
    flow_write_costs(out);
    fputs("end\n", out);
    fclose(out);
}

static const char *option(int argc, char **argv, const char *prefix)
{
    for (int i = 0; i < argc; i++) {
        if (strncmp(argv[i], prefix, strlen(prefix)) == 0) {
            return argv[i] + strlen(prefix);
        }
    }
    return "";
}

int qemu_plugin_install(uint64_t id, const void *info, int argc, char **argv)
{
    (void)info;
    out = fopen(option(argc, argv, "out="), "w");
    if (out == NULL || !functions_read(option(argc, argv, "functions="))) {
        fputs("truth: needs functions=FILE to read and out=FILE to write\n", stderr);
        return 1;
    }
    flow_start(strcmp(option(argc, argv, "stacks="), "on") == 0 ? out : NULL);
    qemu_plugin_register_vcpu_tb_trans_cb(id, on_translation);
    qemu_plugin_register_atexit_cb(id, on_qemu_exit, NULL);
    return 0;
}
