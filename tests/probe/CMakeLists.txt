# A debug probe and a Cortex-M debug port in software, so that the real OpenOCD can drive QEMU:
#   openocd -> remote_bitbang -> jtag.c -> debug_port.c -> bus.c -> core.c -> qemu.c -> QEMU
add_executable(virtual_probe bus.c core.c debug_port.c jtag.c main.c qemu.c)
