/* See runtime/engine/processor/processor.h. */
ENTRY(evpack_start)

/* --small compresses the constants after .rodata.early, and the code from .packed on. So all that runs before
   runtime/payload/unpack.cc has restored those comes first: libc, whose start also calls into libm, and zstd's decoder. */
SECTIONS {
  .entry : {
    KEEP(*(.entry))
    *crt1.o(.text .text.*)
    *lib[cm][.-]*a:*(.text .text.*)
    *libgcc.a:*(.text .text.*)
    */unpack.cc.o(.text .text.*)
    *libzstd.a:*decompress*(.text .text.*)
    *libzstd.a:*_common.o(.text .text.*)
    *libzstd.a:zstd_ddict.o(.text .text.*)
    *libzstd.a:error_private.o(.text .text.*)
    *libzstd.a:xxhash.o(.text .text.*)
    */zstd_without_legacy.c.o(.text .text.*)
  }
  .init : { KEEP(*(.init)) }
  .fini : { KEEP(*(.fini)) }
  .plt : { *(.plt) }
  .iplt : { *(.iplt) }
} INSERT AFTER .note.gnu.build-id;
SECTIONS {
  .checksum : { KEEP(*(.checksum)) }
  .rodata.early : {
    *lib[cm][.-]*a:*(.rodata .rodata.*)
    *libgcc.a:*(.rodata .rodata.*)
    */unpack.cc.o(.rodata .rodata.*)
    *libzstd.a:*(.rodata .rodata.*)
    . = ALIGN(CONSTANT(MAXPAGESIZE));
  }
  /* Or the linker would scatter these among the strings that a start reads. */
  .rodata.cold : {
    *libcrypto.a:*(.rodata.str*)
    *libssl.a:*(.rodata.str*)
  }
} INSERT BEFORE .gcc_except_table;
/* The constants that a start reads: ours, and those that cmake/link/constants.py has found. */
SECTIONS {
  .rodata.start : {
    *libc++*.a:*(.rodata .rodata.*)
    *libxxhash.a:*(.rodata .rodata.*)
    :*.cc.o(.rodata .rodata.*)
    *(SORT(.rodata.start.*))
  }
} INSERT BEFORE .rodata;
SECTIONS { .packed ALIGN(CONSTANT(MAXPAGESIZE)) : { KEEP(*(.packed)) } } INSERT BEFORE .text;
/* The linker sorts this table wrongly if it has code on both sides. */
SECTIONS { .eh_frame_hdr : { *(.eh_frame_hdr) } } INSERT BEFORE .tdata;

/* The kernel clears the rest of the data's last page, and kills a truncated file for lacking it. So leave no rest. */
SECTIONS { .data.end : { QUAD(0) . = ALIGN(CONSTANT(MAXPAGESIZE)); } } INSERT BEFORE .bss;

/* The payload is the last segment, in memory and in the file, so the packer can grow it without moving anything. */
/* Static glibc has one section that the linker would otherwise put after it. */
SECTIONS { __libc_freeres_ptrs : { *(__libc_freeres_ptrs) } .payload 0x20000000 : { KEEP(*(.payload)) } } INSERT AFTER .bss;
