/* The QEMU plugin that gmonpull loads. With no argument it only makes a sleeping CPU wake on time.
 * With folder=PATH it counts every instruction and follows every call: see pull/plan_format.h.
 *
 * This file is all that speaks to QEMU's plugin interface. */
#include <dlfcn.h>
#include <signal.h>
#include <string.h>

#include "base/memory.h"
#include "qemu_api.h"
#include "run.h"
#include "sleep.h"
#include "tasks.h"

#define FOLDER_OPTION "folder="

int qemu_plugin_version = 1;

static char *folder; /* until the plan in it has been read */
static bool counting;
static uint64_t counter;
static struct qemu_plugin_scoreboard *counters;
static void *const *running_core;
static bool marker_is_next; /* the instruction's first access is still to come */

/* QEMU 9.0 dropped version 1, and reads the version only after this has run. */
__attribute__((constructor)) static void choose_version(void)
{
    if (qemu_plugin_register_vcpu_insn_exec_inline == NULL) {
        qemu_plugin_version = 2;
    }
}

/* One thread runs every core, and this variable of its own says which. */
static void *const *find_running_core(void)
{
    static void *const unknown = NULL;
    void *const *variable =
        qemu_get_cpu != NULL ? dlsym(dlopen(NULL, RTLD_LAZY), "current_cpu") : NULL;
    return variable != NULL ? variable : &unknown;
}

static unsigned number_of_running_core(unsigned slot)
{
    for (int cpu = 0; *running_core != NULL && qemu_get_cpu(cpu) != NULL; cpu++) {
        if (qemu_get_cpu(cpu) == *running_core) {
            return (unsigned)cpu;
        }
    }
    return slot;
}

static void on_instruction(unsigned cpu, void *amount)
{
    (void)cpu;
    counter += (uintptr_t)amount;
}

/* In QEMU 10.0, an inline addition on any core but the first corrupts the firmware's own code. */
static void count_before(struct qemu_plugin_insn *insn, uint64_t amount)
{
    if (counters != NULL) {
        qemu_plugin_register_vcpu_insn_exec_inline_per_vcpu(
            insn, QEMU_INLINE_ADD, (struct qemu_plugin_u64){counters, 0}, amount);
    } else if (qemu_plugin_version == 1) {
        qemu_plugin_register_vcpu_insn_exec_inline(insn, QEMU_INLINE_ADD, &counter, amount);
    } else {
        qemu_plugin_register_vcpu_insn_exec_cb(insn, on_instruction, QEMU_NO_REGISTERS,
                                               (void *)(uintptr_t)amount);
    }
}

static void on_sleep(unsigned cpu, void *data)
{
    (void)cpu;
    (void)data;
    sleep_prepare();
}

static void before_marker(unsigned cpu, void *data)
{
    (void)cpu;
    (void)data;
    marker_is_next = true;
}

static void on_marker(unsigned cpu, uint32_t kind, uint64_t address, void *offset)
{
    (void)cpu;
    if (marker_is_next) {
        marker_is_next = false;
        address += *(const uint8_t *)offset;
        (qemu_plugin_mem_is_store(kind) ? tasks_note_save : tasks_note_restore)(address);
    }
}

static void watch_marker(struct qemu_plugin_insn *insn, uint8_t offset)
{
    static uint8_t offsets[UINT8_MAX + 1];
    offsets[offset] = offset;
    qemu_plugin_register_vcpu_insn_exec_cb(insn, before_marker, QEMU_NO_REGISTERS, NULL);
    qemu_plugin_register_vcpu_mem_cb(insn, on_marker, QEMU_NO_REGISTERS, QEMU_LOADS_AND_STORES,
                                     &offsets[offset]);
}

/* A block can end early only at an instruction that touches memory or faults, so only those, and
 * the last, need to count how far it has got. */
static void instrument(struct qemu_plugin_tb *tb, size_t length)
{
    uint32_t bits[BLOCK_MOST_INSTRUCTIONS] = {0};
    size_t counted = 0;
    for (size_t i = 0; i < length; i++) {
        struct qemu_plugin_insn *insn = qemu_plugin_tb_get_insn(tb, i);
        uint64_t address = qemu_plugin_insn_vaddr(insn);
        const uint8_t *bytes = qemu_plugin_insn_haddr(insn);
        bits[i] = bytes != NULL ? decode_bits(address, bytes) : 0; /* else it is in a device */

        const struct function *function = program_function_at(address);
        struct decoded decoded = decode(function, address, bits[i]);
        if (!decoded.harmless || i == length - 1) {
            count_before(insn, i + 1 - counted);
            counted = i + 1;
        }
        if (decoded.marker != MARKER_UNMOVED && (function->roles & PLAN_SWITCHER)) {
            watch_marker(insn, decoded.marker_offset);
        }
    }
    uint64_t start = qemu_plugin_insn_vaddr(qemu_plugin_tb_get_insn(tb, 0));
    qemu_plugin_register_vcpu_tb_exec_cb(tb, run_on_block, QEMU_NO_REGISTERS,
                                         (void *)block_of(start, bits, length));
}

/* gmonpull writes the plan once QEMU has told it the CPU, and before the machine starts. */
static void start_counting(void)
{
    struct error error;
    running_core = find_running_core();
    if (qemu_plugin_version > 1 && qemu_plugin_num_vcpus() == 1) {
        counters = qemu_plugin_scoreboard_new(sizeof counter);
    }
    struct run_cores cores = {counters != NULL ? qemu_plugin_scoreboard_find(counters, 0)
                                               : &counter,
                              running_core, number_of_running_core};
    if (!run_start(folder, cores, &error)) {
        fprintf(stderr, "bareprof's plugin: %s\n", error.message);
        exit(EXIT_FAILURE);
    }
    free(folder);
    folder = NULL;
    counting = true;
}

static void on_translation(uint64_t id, struct qemu_plugin_tb *tb)
{
    (void)id;
    size_t length = MIN(qemu_plugin_tb_n_insns(tb), BLOCK_MOST_INSTRUCTIONS);
    if (length == 0) {
        return;
    }
    if (folder != NULL) {
        start_counting();
    }
    if (counting) {
        instrument(tb, length);
    }

    /* On RISC-V a wfi need not end its block. */
    for (size_t i = 0; i < length; i++) {
        struct qemu_plugin_insn *insn = qemu_plugin_tb_get_insn(tb, i);
        const uint8_t *bytes = qemu_plugin_insn_haddr(insn);
        if (bytes != NULL && sleep_is_at(bytes)) {
            qemu_plugin_register_vcpu_insn_exec_cb(insn, on_sleep, QEMU_NO_REGISTERS, NULL);
        }
    }
}

static void on_qemu_exit(uint64_t id, void *data)
{
    (void)id;
    (void)data;
    run_finish();
}

/* QEMU aborts when the CPU locks up. It does so between instructions, from our own thread, so this
 * may do what a handler of another signal must not. */
static void on_abort(int signal_number)
{
    signal(signal_number, SIG_DFL);
    run_abort(); /* NOLINT(bugprone-signal-handler,cert-sig30-c) */
}

int qemu_plugin_install(uint64_t id, const void *info, int argc, char **argv)
{
    (void)info;
    if (argc > 0 && strncmp(argv[0], FOLDER_OPTION, strlen(FOLDER_OPTION)) == 0) {
        folder = string_copy(argv[0] + strlen(FOLDER_OPTION));
        qemu_plugin_register_atexit_cb(id, on_qemu_exit, NULL);
        signal(SIGABRT, on_abort);
    } else if (!sleep_start(NULL)) {
        fputs("bareprof's plugin: this QEMU hides its timers\n", stderr);
        return 1;
    }
    qemu_plugin_register_vcpu_tb_trans_cb(id, on_translation);
    return 0;
}
