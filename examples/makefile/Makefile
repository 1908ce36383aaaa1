# A firmware with its own start-up code, linker script and timer, for an MPS2 with a Cortex-M3.
#
#   make
#   gmonpull build/app.elf --qemu mps2-an385 --duration 1s
#   gmonreport build/app.elf

BAREPROF_DIR ?= ../..
BUILD ?= build

CC = arm-none-eabi-gcc
CPU = -mcpu=cortex-m3 -mthumb
CFLAGS = $(CPU) -O2 -Wall -Wextra -ffunction-sections $(BAREPROF_CFLAGS)
LDFLAGS = $(CPU) -nostdlib -T app.ld -Wl,--gc-sections $(BAREPROF_LDFLAGS)

# Only --qemu needs SEMIHOSTING. `make BAREPROF=OFF` builds without the profiler.
BAREPROF = CALLS SEMIHOSTING
BAREPROF_BUILD = $(BUILD)/bareprof
include $(BAREPROF_DIR)/target/bareprof.mk

$(BUILD)/app.elf: $(BUILD)/main.o $(BUILD)/startup.o $(BUILD)/timer.o $(BAREPROF_OBJECTS)
	$(BAREPROF_LINK) $(CC) $(LDFLAGS) $^ -lgcc -o $@

$(BUILD)/%.o: %.c Makefile
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) -c $< -o $@
