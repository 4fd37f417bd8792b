/* A Pico's memory. The flash begins with the address at which the emulator starts. */
ENTRY(reset)
MEMORY {
    FLASH : ORIGIN = 0x10000000, LENGTH = 2M
    RAM : ORIGIN = 0x20000000, LENGTH = 264K
}
SECTIONS {
    .text : { LONG(reset) *(.text*) *(.rodata*) } > FLASH
    .init_array : { constructors_start = .; KEEP(*(.init_array*)) constructors_end = .; } > FLASH
    .data : { data_start = .; *(.data*) data_end = .; } > RAM AT > FLASH
    data_in_flash = LOADADDR(.data);
    .bss : { *(.bss*) } > RAM
    /DISCARD/ : { *(.ARM.exidx*) }
}
