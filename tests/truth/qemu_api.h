/* The part of QEMU's plugin interface that is used here. Debian's QEMU 7.2 ships no header. */
#ifndef PLUGIN_QEMU_API_H
#define PLUGIN_QEMU_API_H

#include <stddef.h>
#include <stdint.h>

#define QEMU_EXPORT __attribute__((visibility("default")))

enum {
    QEMU_NO_REGISTERS = 0,
    QEMU_INLINE_ADD = 0,
    QEMU_LOADS_AND_STORES = 3,
};

struct qemu_plugin_tb;
struct qemu_plugin_insn;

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

/* Only version 1 (up to QEMU 8.2) has this, so it is NULL in later ones. */
__attribute__((weak)) void qemu_plugin_register_vcpu_insn_exec_inline(struct qemu_plugin_insn *insn,
                                                                      int operation, void *counter,
                                                                      uint64_t amount);

size_t qemu_plugin_tb_n_insns(const struct qemu_plugin_tb *tb);
struct qemu_plugin_insn *qemu_plugin_tb_get_insn(const struct qemu_plugin_tb *tb, size_t index);
uint64_t qemu_plugin_insn_vaddr(const struct qemu_plugin_insn *insn);
void *qemu_plugin_insn_haddr(const struct qemu_plugin_insn *insn);

#endif
