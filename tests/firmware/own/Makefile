# Builds one program as a user's own project would: its own start-up code and linker script, and the
# runtime's defaults. tests/support/own.py sets the variables.

here := $(dir $(lastword $(MAKEFILE_LIST)))
CC = arm-none-eabi-gcc
CPU = -mcpu=cortex-m3 -mthumb
CFLAGS = $(CPU) -O2 -Wall -Wextra -ffreestanding -ffunction-sections -I$(here) $(BAREPROF_CFLAGS)
include $(here)../../../target/bareprof.mk

$(ELF): $(BAREPROF_OBJECTS)
	$(BAREPROF_LINK) $(CC) $(CFLAGS) -nostdlib -T $(SCRIPT) -Wl,--gc-sections $(BAREPROF_LDFLAGS) \
	    $(INPUTS) -lgcc -o $@
