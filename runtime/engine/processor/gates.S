// The gates of the static runtime's deferred code: docs/payload.md. cmake/link assembles this, and writes gate_list.inc.
//
// A gate stands in for a function of any signature. If one of that function's parts is missing, it first calls
// evpack_restore_deferred(parts), and keeps each register that may hold an argument.

#ifdef __x86_64__

.macro gate name, parts
  .section .gates.\name, "ax", @progbits
  .globl __wrap_\name
__wrap_\name:
  mov $\parts, %r11d
  test %r11d, evpack_missing_parts(%rip)
  jz __real_\name
  call restore
  jmp __real_\name
.endm

.section .gates, "ax", @progbits
restore:
  .irp register, rdi, rsi, rdx, rcx, r8, r9, rax
    push %\register
  .endr
  sub $136, %rsp  // With the two return addresses, that aligns the stack.
  .irp n, 0, 1, 2, 3, 4, 5, 6, 7
    movups %xmm\n, 16 * \n(%rsp)
  .endr
  mov %r11d, %edi
  call evpack_restore_deferred
  .irp n, 0, 1, 2, 3, 4, 5, 6, 7
    movups 16 * \n(%rsp), %xmm\n
  .endr
  add $136, %rsp
  .irp register, rax, r9, r8, rcx, rdx, rsi, rdi
    pop %\register
  .endr
  ret

#else

.macro gate name, parts
  .section .gates.\name, "ax", @progbits
  .balign 4
  .globl __wrap_\name
__wrap_\name:
  movz w9, (\parts) & 0xffff
  movk w9, (\parts) >> 16, lsl 16
  adrp x10, evpack_missing_parts
  add x10, x10, :lo12:evpack_missing_parts
  ldar w10, [x10]
  tst w9, w10
  b.eq 1f
  stp x29, x30, [sp, -16]!
  bl restore
  ldp x29, x30, [sp], 16
1:
  b __real_\name
.endm

.macro each_pair instruction
  \instruction x0, x1, [sp]
  \instruction x2, x3, [sp, 16]
  \instruction x4, x5, [sp, 32]
  \instruction x6, x7, [sp, 48]
  \instruction x8, x30, [sp, 64]
  \instruction q0, q1, [sp, 80]
  \instruction q2, q3, [sp, 112]
  \instruction q4, q5, [sp, 144]
  \instruction q6, q7, [sp, 176]
.endm

.section .gates, "ax", @progbits
.balign 4
restore:
  sub sp, sp, 208
  each_pair stp
  mov w0, w9
  bl evpack_restore_deferred
  each_pair ldp
  add sp, sp, 208
  ret

#endif

.macro part index
  // This makes even a part without code executable, so that all share a segment.
  .section .deferred.\index, "axR", @progbits
  .zero 4
  .section evpack_deferred_parts, "aR", @progbits
  .balign 8
  .quad evpack_part_\index, evpack_part_\index\()_end
.endm

#include "gate_list.inc"

.section .note.GNU-stack, "", @progbits
