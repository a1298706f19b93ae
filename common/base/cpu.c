#define _GNU_SOURCE /* for sched_getaffinity */
#include "base/cpu.h"

#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static atomic_int thread_count;

bool pp_cpu_has_avx2(void)
{
#if PP_X86
    static atomic_int known = -1;
    if (known < 0) {
        const char *choice = getenv("PENPIPE_CPU");
        bool plain = choice && strcmp(choice, "plain") == 0;
        known = !plain && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
    }
    return known;
#else
    return false;
#endif
}

/* A batch system or taskset may allow fewer processors than there are. */
static int allowed_processors(void)
{
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return CPU_COUNT(&allowed);
#endif
    return (int)sysconf(_SC_NPROCESSORS_ONLN);
}

int pp_threads(void)
{
    if (thread_count < 1)
        thread_count = allowed_processors();
    return thread_count > 0 ? thread_count : 1;
}

void pp_set_threads(int count)
{
    thread_count = count;
}
