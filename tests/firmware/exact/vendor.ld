/* As a chip vendor's tool writes one. The test gives FLASH_ORIGIN. */
MEMORY
{
    FLASH (rx) : ORIGIN = FLASH_ORIGIN, LENGTH = 64K
    RAM (rw) : ORIGIN = 0x20000000, LENGTH = 8K
}

ENTRY(Reset_Handler)
_estack = ORIGIN(RAM) + LENGTH(RAM);

SECTIONS
{
    .isr_vector : { KEEP(*(.isr_vector)) } > FLASH
    .text : { *(.text*) *(.rodata*) } > FLASH
    .bss : { *(.bss*) } > RAM
}
