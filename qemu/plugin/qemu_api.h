/* What the plugin uses of QEMU, declared here since Debian's QEMU 7.2 ships no header. A weak
 * function is NULL in a QEMU that lacks it. */
#ifndef PLUGIN_QEMU_API_H
#define PLUGIN_QEMU_API_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define QEMU_EXPORT __attribute__((visibility("default")))
#define QEMU_OPTIONAL __attribute__((weak))

/* ---- The plugin interface ---- */

enum {
    QEMU_NO_REGISTERS = 0,
    QEMU_INLINE_ADD = 0,
    QEMU_LOADS_AND_STORES = 3,
};

struct qemu_plugin_tb;
struct qemu_plugin_insn;
struct qemu_plugin_scoreboard;

struct qemu_plugin_u64 {
    struct qemu_plugin_scoreboard *scoreboard;
    size_t offset;
};

typedef void qemu_translate_fn(uint64_t id, struct qemu_plugin_tb *tb);
typedef void qemu_execute_fn(unsigned cpu, void *data);
typedef void qemu_access_fn(unsigned cpu, uint32_t kind, uint64_t address, void *data);
typedef void qemu_exit_fn(uint64_t id, void *data);

QEMU_EXPORT extern int qemu_plugin_version;
QEMU_EXPORT int qemu_plugin_install(uint64_t id, const void *info, int argc, char **argv);

void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t id, qemu_translate_fn *callback);
void qemu_plugin_register_atexit_cb(uint64_t id, qemu_exit_fn *callback, void *data);
void qemu_plugin_register_vcpu_tb_exec_cb(struct qemu_plugin_tb *tb, qemu_execute_fn *callback,
                                          int flags, void *data);
void qemu_plugin_register_vcpu_insn_exec_cb(struct qemu_plugin_insn *insn,
                                            qemu_execute_fn *callback, int flags, void *data);
void qemu_plugin_register_vcpu_mem_cb(struct qemu_plugin_insn *insn, qemu_access_fn *callback,
                                      int flags, int accesses, void *data);

bool qemu_plugin_mem_is_store(uint32_t kind);
size_t qemu_plugin_tb_n_insns(const struct qemu_plugin_tb *tb);
struct qemu_plugin_insn *qemu_plugin_tb_get_insn(const struct qemu_plugin_tb *tb, size_t index);
uint64_t qemu_plugin_insn_vaddr(const struct qemu_plugin_insn *insn);
void *qemu_plugin_insn_haddr(const struct qemu_plugin_insn *insn);

/* Version 1, up to QEMU 8.2. */
QEMU_OPTIONAL void qemu_plugin_register_vcpu_insn_exec_inline(struct qemu_plugin_insn *insn,
                                                              int operation, void *counter,
                                                              uint64_t amount);

/* From version 2. */
QEMU_OPTIONAL void qemu_plugin_register_vcpu_insn_exec_inline_per_vcpu(
    struct qemu_plugin_insn *insn, int operation, struct qemu_plugin_u64 counter, uint64_t amount);
QEMU_OPTIONAL int qemu_plugin_num_vcpus(void);
QEMU_OPTIONAL struct qemu_plugin_scoreboard *qemu_plugin_scoreboard_new(size_t element_size);
QEMU_OPTIONAL void *qemu_plugin_scoreboard_find(struct qemu_plugin_scoreboard *scoreboard,
                                                unsigned cpu);

/* ---- QEMU's timers ----
 * The plugin interface has no clock. A QEMU that is built with modules, as Linux distributions
 * build it, exports these for them. They have not changed since QEMU 4.2. */

enum {
    QEMU_CLOCK_VIRTUAL = 1,
    QEMU_TIMER_EXTERNAL = 1, /* an attribute of timers that the firmware cannot see */
};

struct qemu_timer {
    uint64_t opaque[32]; /* five times what it needs */
};

QEMU_OPTIONAL void timer_init_full(struct qemu_timer *timer, void *group, int clock, int scale,
                                   int attributes, void (*callback)(void *data), void *data);
QEMU_OPTIONAL void timer_mod_ns(struct qemu_timer *timer, int64_t expiry);
QEMU_OPTIONAL int64_t qemu_clock_get_ns(int clock);
QEMU_OPTIONAL int64_t qemu_clock_deadline_ns_all(int clock, int attributes);

/* ---- QEMU's registers ----
 * Likewise. The plugin interface shows none before QEMU 9. */

/* GLib's GByteArray. */
struct qemu_bytes {
    uint8_t *data;
    unsigned size;
};

typedef int qemu_register_fn(void *cpu, struct qemu_bytes *appended, int number);

QEMU_OPTIONAL qemu_register_fn arm_cpu_gdb_read_register;
QEMU_OPTIONAL qemu_register_fn riscv_cpu_gdb_read_register;
QEMU_OPTIONAL void *qemu_get_cpu(int index);
QEMU_OPTIONAL struct qemu_bytes *g_byte_array_new(void);

#endif
