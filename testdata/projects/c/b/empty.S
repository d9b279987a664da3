/* Nothing but a mark that the stack need not be executable. */
#ifdef __ELF__
.section .note.GNU-stack, "", %progbits
#endif
