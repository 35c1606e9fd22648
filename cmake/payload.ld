/* The payload is the last segment, in memory and in the file, so the packer can grow it without moving anything. */
SECTIONS { .payload 0x20000000 : { KEEP(*(.payload)) } } INSERT AFTER .bss;
