SECTIONS
{
    . = ORIGIN_OF_CODE;
    .text : { *(.text.start) *(.text*) *(.rodata*) }
    .bss ORIGIN_OF_DATA : { *(.sbss*) *(.bss*) }
}
