/* Nothing here is for the profiler. The link defines the two origins, the size of RAM, and the size
 * of a stack at its start. If that is 0, the stack is at its end. */
MEMORY
{
    FLASH (rx) : ORIGIN = flash_origin, LENGTH = 128K
    RAM (rw) : ORIGIN = ram_origin + low_stack_bytes, LENGTH = ram_bytes - low_stack_bytes
}

ENTRY(Reset_Handler)
ram_end = ORIGIN(RAM) + LENGTH(RAM);
stack_top = low_stack_bytes ? ORIGIN(RAM) : ram_end;

SECTIONS
{
    .text : { KEEP(*(.vectors)) *(.text*) *(.rodata*) } > FLASH
    .init_array : { constructors = .; KEEP(*(.init_array)) constructors_end = .; } > FLASH
    .ARM.exidx : { *(.ARM.exidx*) } > FLASH
    .data : ALIGN(4) { data_start = .; *(.data* .ramfunc) . = ALIGN(4); data_end = .; } > RAM AT > FLASH
    data_load = LOADADDR(.data);
    .bss : ALIGN(4) { bss_start = .; *(.bss*) . = ALIGN(4); bss_end = .; } > RAM
    end = .;
}
