# tests/e2e/test_cores.py sets the variables.

here := $(dir $(lastword $(MAKEFILE_LIST)))
CFLAGS = $(CPU) -O2 -Wall -Wextra -Werror -ffreestanding -ffunction-sections $(BAREPROF_CFLAGS)
include $(here)../../../target/bareprof.mk

$(ELF): $(here)$(SOURCE) $(BAREPROF_OBJECTS)
	$(BAREPROF_LINK) $(CC) $(CFLAGS) $(FLAGS) -nostdlib -T $(here)app.ld -Wl,--gc-sections \
	    $(BAREPROF_LDFLAGS) $^ -lgcc -o $@
