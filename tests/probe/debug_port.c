#include "debug_port.h"

#include "bus.h"
#include "qemu.h"

enum {
    DP_CTRL_STAT = 4,
    DP_SELECT = 8
};
enum {
    AP_CSW = 0,
    AP_TAR = 4,
    AP_DRW = 0xc,
    AP_BANKED = 0x10,
    AP_BASE = 0xf8,
    AP_IDR = 0xfc
};

#define STICKY_ERROR 0x20U
#define POWER_REQUESTS 0x50000000U /* each is acknowledged in the next bit up */
#define CSW_SIZE 7U
#define CSW_INCREMENT 0x10U
#define CSW_PACKED 0x20U
#define CSW_DEVICE_ENABLED 0x40U
#define AHB_AP_IDR 0x24770011U
#define ROM_TABLE 0xe00ff003U
#define INCREMENT_WRAP 0xfffU

static struct {
    uint32_t power;
    uint32_t errors;
    uint32_t select;
    uint32_t csw;
    uint32_t tar;
} port;

uint32_t debug_port_access(unsigned offset, bool read, uint32_t value)
{
    if (offset == DP_CTRL_STAT && !read) {
        port.power = value & POWER_REQUESTS;
        port.errors &= ~value;
    } else if (offset == DP_SELECT && !read) {
        port.select = value;
    }
    if (offset == DP_CTRL_STAT) {
        qemu_end_transfer(); /* a debugger ends each by looking for errors */
        return port.power | port.power << 1 | port.errors;
    }
    return offset == DP_SELECT ? port.select : 0;
}

static uint32_t access_memory(uint32_t address, unsigned bytes, bool read, uint32_t value)
{
    if (!read) {
        /* Narrow data travels in the byte lanes of its address. */
        uint32_t mask = UINT32_MAX >> (32 - 8 * bytes);
        bus_write(address, value >> 8 * (address & 3) & mask, bytes);
    } else if (!bus_read(address & ~3U, &value)) {
        port.errors |= STICKY_ERROR;
    }
    return value;
}

uint32_t access_port_access(unsigned offset, bool read, uint32_t value)
{
    if (port.select >> 24 != 0 || port.errors != 0) {
        return 0;
    }
    unsigned address = (port.select & 0xf0) | offset;
    if ((address & 0xf0) == AP_BANKED) {
        return access_memory((port.tar & ~0xfU) | offset, 4, read, value);
    }
    switch (address) {
    case AP_CSW:
        port.csw = read ? port.csw : value & ~CSW_PACKED;
        return port.csw | CSW_DEVICE_ENABLED;
    case AP_TAR:
        port.tar = read ? port.tar : value;
        return port.tar;
    case AP_DRW: {
        unsigned bytes = 1U << (port.csw & CSW_SIZE);
        value = access_memory(port.tar, bytes, read, value);
        if (port.csw & CSW_INCREMENT) {
            port.tar = (port.tar & ~INCREMENT_WRAP) | ((port.tar + bytes) & INCREMENT_WRAP);
        }
        return value;
    }
    case AP_BASE:
        return ROM_TABLE;
    case AP_IDR:
        return AHB_AP_IDR;
    default:
        return 0;
    }
}
