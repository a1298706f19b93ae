/* cmocka, with the headers that it needs before it. For unit tests only. */
#ifndef PP_BASE_UNIT_H
#define PP_BASE_UNIT_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

/* Unlike cmocka's assertions, these tell static analysis that a failure does not return. */
#define require(condition)              \
    do {                                \
        if (!(condition)) {             \
            fail_msg("%s", #condition); \
            abort();                    \
        }                               \
    } while (0)

#define assert_near(value, expected, tolerance)                                                       \
    do {                                                                                              \
        double got_ = (value), wanted_ = (expected);                                                  \
        if (!(fabs(got_ - wanted_) <= (tolerance)))                                                   \
            fail_msg("%s is %.10g, not %.10g within %g", #value, got_, wanted_, (double)(tolerance)); \
    } while (0)

#define assert_contains(text, part)                  \
    do {                                             \
        if (!strstr(text, part))                     \
            fail_msg("'%s' lacks '%s'", text, part); \
    } while (0)

/* Repeatable numbers in [0, 1) for property tests. */
static inline double unit_random(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (double)(*state >> 11) / 9007199254740992.0;
}

#endif
