/* Builds a fitted model's file into the program, so that nothing has to be found at run time.
 * The path starts at the top of the source tree. scripts/fit/models.mk tells make of each use. */
#ifndef PP_LEARN_EMBED_H
#define PP_LEARN_EMBED_H

/* Defines the bytes from `name` up to `name`_end. */
#define PP_EMBED(name, path)                                 \
    __asm__(".pushsection .rodata\n"                         \
            ".globl " #name ", " #name "_end\n"              \
            ".hidden " #name ", " #name "_end\n" #name ":\n" \
            ".incbin \"" path "\"\n" #name "_end:\n"         \
            ".popsection");                                  \
    extern const unsigned char name[], name##_end[] /* NOLINT(bugprone-macro-parentheses) */

#endif
