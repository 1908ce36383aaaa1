/* QEMU loads and clears each section where it runs. */
ENTRY(secure_reset)
secure_stack_top = 0x38001000;

SECTIONS
{
    .text 0x00200000 : { KEEP(*(.vectors)) *(.text*) }
    .rodata : { *(.rodata*) }
    .data : { *(.data*) }
    .bss : { *(.bss*) }
    .secure 0x10000000 : { KEEP(*(.secure_vectors)) *(.secure) . = ALIGN(32); *(.gateway) }
}
