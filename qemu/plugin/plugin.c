/* The QEMU plugin that gmonpull loads. */
#include <stdio.h>

#include "qemu_api.h"
#include "sleep.h"

int qemu_plugin_version = 1;

/* QEMU 9.0 dropped version 1, and reads the version only after this has run. */
__attribute__((constructor)) static void choose_version(void)
{
    if (qemu_plugin_register_vcpu_insn_exec_inline == NULL) {
        qemu_plugin_version = 2;
    }
}

static void on_sleep(unsigned cpu, void *data)
{
    (void)cpu;
    (void)data;
    sleep_prepare();
}

static void on_translation(uint64_t id, struct qemu_plugin_tb *tb)
{
    (void)id;
    struct qemu_plugin_insn *last = qemu_plugin_tb_get_insn(tb, qemu_plugin_tb_n_insns(tb) - 1);
    const uint8_t *bytes = qemu_plugin_insn_haddr(last);
    if (bytes != NULL && sleep_is_instruction(bytes)) {
        qemu_plugin_register_vcpu_insn_exec_cb(last, on_sleep, QEMU_NO_REGISTERS, NULL);
    }
}

int qemu_plugin_install(uint64_t id, const void *info, int argc, char **argv)
{
    (void)info;
    (void)argc;
    (void)argv;
    if (!sleep_start(NULL)) {
        fputs("bareprof's plugin: this QEMU hides its timers\n", stderr);
        return 1;
    }
    qemu_plugin_register_vcpu_tb_trans_cb(id, on_translation);
    return 0;
}
