/* --openocd, --openocd-config and --gdb: reaching the target. */
#include <string.h>

#include "base/memory.h"
#include "os/file.h"
#include "os/replace.h"
#include "os/temporary.h"
#include "pull/probe_earlier.h"
#include "transport/gdb.h"
#include "transport/openocd.h"
#include "transport/openocd_server.h"

static bool find_family(const struct pull *pull, enum debug_family *family, struct error *error)
{
    const struct image_facts *facts = image_facts(pull->image);
    if (pull->options->stacks && pull->has_runtime) {
        return error_set(error,
                         "--stacks is for firmware with no runtime: %s has one, so build it "
                         "with bareprof_enable(... STACKS)",
                         facts->path);
    }
    if (facts->machine == IMAGE_ARM) {
        *family = facts->cortex_m ? DEBUG_CORTEX_M : DEBUG_CORTEX_A;
    } else {
        *family = facts->address_bytes == 8 ? DEBUG_RISCV64 : DEBUG_RISCV32;
    }
    return (facts->is_firmware && !facts->big_endian) ||
           error_set(error, "%s is not for little-endian 32-bit ARM or for RISC-V", facts->path);
}

/* OpenOCD's `program` pastes the name into a script, and has a working folder of its own. So it
 * gets a copy with a plain name, which also cannot be rebuilt under it. */
static bool flash(struct probe *probe, struct error *error)
{
    struct temporary_folder folder = {0};
    struct file_view elf = {0};
    char *copy = NULL;
    pull_status(probe->pull, "programming the chip");
    bool ok = temporary_folder_create(&folder, error) &&
              file_view_open(&elf, probe->pull->options->elf_path, IMAGE_MAX_BYTES, error);
    if (ok) {
        copy = string_format("%s/firmware.elf", folder.path);
        ok = strpbrk(copy, "{}") == NULL ||
             error_set(error, "%s: OpenOCD cannot take a path with braces; set TMPDIR", copy);
    }
    ok = ok && file_replace(copy, elf.data, elf.size, error) &&
         openocd_flash(probe->link, copy, error);
    free(copy);
    file_view_close(&elf);
    temporary_folder_remove(&folder);
    probe->flashed = ok;
    return ok;
}

/* QEMU halts where the host's time goes, which is far from where a chip's would. */
static bool check_halting(const struct probe *probe, struct error *error)
{
    const char *elf = probe->pull->options->elf_path;
    return probe->pull->has_runtime || !probe->link->emulated ||
           error_set(error,
                     "that GDB server is QEMU, and to sample it by halting would measure the "
                     "host's time, not the firmware's. Count every instruction instead: gmonpull "
                     "%s --qemu MACHINE",
                     elf);
}

static bool pull_through(struct debug_link *link, struct pull *pull, struct error *error)
{
    if (link == NULL) {
        return false;
    }
    struct probe probe;
    probe_begin(&probe, pull, link);
    bool ok = check_halting(&probe, error) &&
              (!pull->options->flash ||
               (probe_prepare_to_flash(&probe, error) && flash(&probe, error))) &&
              (pull->has_runtime ? probe_drain(&probe, error) : probe_sample(&probe, error));
    probe_end(&probe);
    return ok;
}

bool pull_from_openocd(struct pull *pull, struct error *error)
{
    const struct pull_options *options = pull->options;
    enum debug_family family = DEBUG_CORTEX_M;
    struct server_address address;
    if (!find_family(pull, &family, error)) {
        return false;
    }
    if (options->openocd_configs.count == 0) {
        const char *text = options->argument != NULL ? options->argument : "";
        return server_address_parse(text, OPENOCD_TCL_PORT, &address, error) &&
               pull_through(openocd_connect(&address, family, error), pull, error);
    }

    pull_status(pull, "starting OpenOCD");
    struct openocd_server *server =
        openocd_server_start(options->openocd_configs.items, options->openocd_configs.count,
                             pull->observer->output, &address, error);
    bool ok = server != NULL && pull_through(openocd_connect(&address, family, error), pull, error);
    if (server != NULL && !ok) {
        openocd_server_explain(server, error);
    }
    openocd_server_stop(server);
    return ok;
}

bool pull_from_gdb(struct pull *pull, struct error *error)
{
    enum debug_family family = DEBUG_CORTEX_M;
    struct server_address address;
    return find_family(pull, &family, error) &&
           server_address_parse(pull->options->argument, GDB_PORT, &address, error) &&
           pull_through(gdb_connect(&address, family, pull->observer->output, error), pull, error);
}
