/* A chip with flash at FLASH and RAM at RAM, which the command line defines. */
ENTRY(start)
SECTIONS {
    .text FLASH : { KEEP(*(.first)) *(.literal*) *(.text*) *(.*rodata*) *(.irom*) }
    .init_array : ALIGN(4) { constructors_start = .; KEEP(*(.init_array* .ctors*)) constructors_end = .; }
    data_in_flash = .;
    .data RAM : AT(data_in_flash) { data_start = .; *(.data* .sdata*) data_end = .; }
    .bss (NOLOAD) : { *(.bss* .sbss*) . = ALIGN(16) + 4K; stack_top = .; }
    /DISCARD/ : { *(.ARM.exidx* .eh_frame*) }
}
