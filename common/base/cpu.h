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

/* For a loop that is written once and compiled into both a plain and a PP_AVX2 caller. */
#define PP_INLINE static inline __attribute__((always_inline))

/* False when the environment has PENPIPE_CPU=plain. */
bool pp_cpu_has_avx2(void);

/* The count for OpenMP's num_threads(): what was set, or else the number of processors. */
int pp_threads(void);
void pp_set_threads(int count);

#endif
