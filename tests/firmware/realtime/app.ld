/* Nothing here is for the profiler. The link defines flash_origin and ram_origin. */
MEMORY
{
    FLASH (rx) : ORIGIN = flash_origin, LENGTH = 256K
    RAM (rw) : ORIGIN = ram_origin, LENGTH = 128K
}

SECTIONS
{
    .text : { KEEP(*(.vectors)) *(.text*) *(.rodata* .srodata*) } > FLASH
    .ARM.exidx : { *(.ARM.exidx*) } > FLASH

    .stack (NOLOAD) :
    {
        stack_bottom = .;
        . += 8K;
        stack_top = .;
    } > RAM

    /* QEMU is slow to write to a page that holds code. */
    .data : ALIGN(4)
    {
        data_start = .;
        *(.ramfunc)
        . = ALIGN(4K);
        *(.data* .sdata*)
        . = ALIGN(4);
        data_end = .;
    } > RAM AT > FLASH
    data_load = LOADADDR(.data);

    .bss (NOLOAD) : ALIGN(4)
    {
        bss_start = .;
        *(.sbss* .bss* COMMON)
        . = ALIGN(4);
        bss_end = .;
    } > RAM AT > RAM

    .stacks (NOLOAD) : { *(.stacks) } > RAM AT > RAM
    .noinit (NOLOAD) : { *(.noinit*) } > RAM AT > RAM
}
