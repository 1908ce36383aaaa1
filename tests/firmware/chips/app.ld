/* Nothing here is for the profiler. The link defines the two origins and the size of RAM. */
MEMORY
{
    FLASH (rx) : ORIGIN = flash_origin, LENGTH = 128K
    RAM (rw) : ORIGIN = ram_origin, LENGTH = ram_bytes
}

ENTRY(Reset_Handler)
stack_top = ORIGIN(RAM) + LENGTH(RAM);

SECTIONS
{
    .text : { KEEP(*(.vectors)) *(.text*) *(.rodata*) } > FLASH
    .ARM.exidx : { *(.ARM.exidx*) } > FLASH
    .data : ALIGN(4) { data_start = .; *(.data* .ramfunc) . = ALIGN(4); data_end = .; } > RAM AT > FLASH
    data_load = LOADADDR(.data);
    .bss : ALIGN(4) { bss_start = .; *(.bss*) . = ALIGN(4); bss_end = .; } > RAM
    end = .;
}
