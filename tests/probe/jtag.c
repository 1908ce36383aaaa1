#include "jtag.h"

#include "debug_port.h"

enum tap_state {
    RESET,
    IDLE,
    SELECT_DR,
    CAPTURE_DR,
    SHIFT_DR,
    EXIT1_DR,
    PAUSE_DR,
    EXIT2_DR,
    UPDATE_DR,
    SELECT_IR,
    CAPTURE_IR,
    SHIFT_IR,
    EXIT1_IR,
    PAUSE_IR,
    EXIT2_IR,
    UPDATE_IR,
};

/* For TMS low and high. */
static const enum tap_state next_state[][2] = {
    [RESET] = {IDLE, RESET},
    [IDLE] = {IDLE, SELECT_DR},
    [SELECT_DR] = {CAPTURE_DR, SELECT_IR},
    [CAPTURE_DR] = {SHIFT_DR, EXIT1_DR},
    [SHIFT_DR] = {SHIFT_DR, EXIT1_DR},
    [EXIT1_DR] = {PAUSE_DR, UPDATE_DR},
    [PAUSE_DR] = {PAUSE_DR, EXIT2_DR},
    [EXIT2_DR] = {SHIFT_DR, UPDATE_DR},
    [UPDATE_DR] = {IDLE, SELECT_DR},
    [SELECT_IR] = {CAPTURE_IR, RESET},
    [CAPTURE_IR] = {SHIFT_IR, EXIT1_IR},
    [SHIFT_IR] = {SHIFT_IR, EXIT1_IR},
    [EXIT1_IR] = {PAUSE_IR, UPDATE_IR},
    [PAUSE_IR] = {PAUSE_IR, EXIT2_IR},
    [EXIT2_IR] = {SHIFT_IR, UPDATE_IR},
    [UPDATE_IR] = {IDLE, SELECT_DR},
};

enum {
    IR_ABORT = 8,
    IR_DP_ACCESS = 10,
    IR_AP_ACCESS = 11,
    IR_IDCODE = 14
};
enum {
    IR_BITS = 4,
    ACCESS_BITS = 35,
    ACKNOWLEDGE_OK = 2,
    IDCODE = 0x4ba00477
};
enum {
    PIN_TDI = 1,
    PIN_TMS = 2,
    PIN_TCK = 4
};

static struct {
    enum tap_state state;
    unsigned pins;
    unsigned instruction;
    uint64_t shifter;
    unsigned shifter_bits;
    uint32_t result; /* of an access; the next scan returns it */
} tap = {.instruction = IR_IDCODE};

static void load(uint64_t value, unsigned bits)
{
    tap.shifter = value;
    tap.shifter_bits = bits;
}

static void capture_data(void)
{
    switch (tap.instruction) {
    case IR_IDCODE:
        load(IDCODE, 32);
        break;
    case IR_ABORT:
    case IR_DP_ACCESS:
    case IR_AP_ACCESS:
        load((uint64_t)tap.result << 3 | ACKNOWLEDGE_OK, ACCESS_BITS);
        break;
    default:
        load(0, 1);
    }
}

static void update_data(void)
{
    bool read = tap.shifter & 1;
    unsigned offset = (unsigned)(tap.shifter & 6) << 1;
    uint32_t value = (uint32_t)(tap.shifter >> 3);
    if (tap.instruction == IR_DP_ACCESS) {
        tap.result = debug_port_access(offset, read, value);
    } else if (tap.instruction == IR_AP_ACCESS) {
        tap.result = access_port_access(offset, read, value);
    }
}

static void clock_edge(bool tms, bool tdi)
{
    if (tap.state == SHIFT_DR || tap.state == SHIFT_IR) {
        tap.shifter = tap.shifter >> 1 | (uint64_t)tdi << (tap.shifter_bits - 1);
    }
    tap.state = next_state[tap.state][tms];
    switch (tap.state) {
    case RESET:
        tap.instruction = IR_IDCODE;
        break;
    case CAPTURE_IR:
        load(1, IR_BITS);
        break;
    case UPDATE_IR:
        tap.instruction = (unsigned)tap.shifter;
        break;
    case CAPTURE_DR:
        capture_data();
        break;
    case UPDATE_DR:
        update_data();
        break;
    default:
        break;
    }
}

size_t jtag_bitbang(const char *commands, size_t count, char *answers)
{
    size_t answered = 0;
    for (size_t i = 0; i < count; i++) {
        if (commands[i] == 'R') {
            answers[answered++] = tap.shifter & 1 ? '1' : '0';
        } else if (commands[i] >= '0' && commands[i] <= '7') {
            unsigned pins = (unsigned)(commands[i] - '0');
            if (pins & ~tap.pins & PIN_TCK) {
                clock_edge(pins & PIN_TMS, pins & PIN_TDI);
            }
            tap.pins = pins;
        }
    }
    return answered;
}
