/* Run-time choice of instructions and threads. */
#ifndef PP_BASE_CPU_H
#define PP_BASE_CPU_H

#include <stdbool.h>

/* PP_AVX2 marks a function that may be called only when pp_cpu_has_avx2() is true. */
#if defined(__x86_64__)
#define PP_X86 1
#define PP_AVX2 __attribute__((target("avx2,fma")))
#else
#define PP_X86 0
#define PP_AVX2
#endif

/* Has the compiler vectorise a function for each width of vector, and the loader pick the one to run. */
#if PP_X86 && !defined(__clang__)
#define PP_WIDE __attribute__((target_clones("arch=x86-64-v4", "avx2", "default")))
#else
#define PP_WIDE
#endif

/* For a loop that is written once and compiled into callers with different instructions. */
#define PP_INLINE static inline __attribute__((always_inline))

/* False when the environment has PENPIPE_CPU=plain. */
bool pp_cpu_has_avx2(void);

/* The count for OpenMP's num_threads(): what was set, or else the number of processors. */
int pp_threads(void);
void pp_set_threads(int count);

#endif
