ENTRY(_start)
SECTIONS
{
    . = ORIGIN_OF_CODE;
    .text : { KEEP(*(.text.start)) *(.text*) }
    .rodata : { *(.srodata*) *(.rodata*) }
    .ARM.exidx : { *(.ARM.exidx*) }
    . = ORIGIN_OF_DATA;
    ram_start = .;
    .data : { *(.sdata*) *(.data*) }
    .bss : { *(.sbss*) *(.bss*) ram_end = .; }
}
