/* The payload is the last segment, in memory and in the file, so the packer can grow it without moving anything. */
/* Static glibc has one section that the linker would otherwise put after it. */
SECTIONS { __libc_freeres_ptrs : { *(__libc_freeres_ptrs) } .payload 0x20000000 : { KEEP(*(.payload)) } } INSERT AFTER .bss;
