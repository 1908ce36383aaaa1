# Builds a generated program as a user's own project would, in a folder for one board and one set of
# keywords. tests/support/realtime/firmware.py sets the variables.

here := $(dir $(lastword $(MAKEFILE_LIST)))
vpath %.c $(here) $(here)../../../examples/makefile
vpath %.S $(here)

CFLAGS = $(CPU) -O2 -g -Wall -Wextra -ffreestanding -ffunction-sections -I$(here) $(BAREPROF_CFLAGS)
include $(here)../../../target/bareprof.mk

KERNEL = $(addsuffix .o,main tick threads sleep $(PARTS))

.PHONY: kernel
kernel: $(KERNEL) $(BAREPROF_OBJECTS)

$(ELF): $(PROGRAM) $(KERNEL) $(BAREPROF_OBJECTS)
	$(CC) $(CFLAGS) $(PROGRAM_FLAGS) -c $< -o $@.o
	$(BAREPROF_LINK) $(CC) $(CPU) -nostdlib $(LINK_FLAGS) -T $(here)app.ld -Wl,--gc-sections \
	    -Wl,--no-warn-rwx-segments $(BAREPROF_LDFLAGS) $@.o $(filter %.o,$^) -lgcc -o $@

%.o: %.c
	$(CC) $(CFLAGS) -c $< -o $@

%.o: %.S
	$(CC) $(CFLAGS) -c $< -o $@
