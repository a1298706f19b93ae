/* Little-endian numbers in byte buffers, for the project's binary formats. */
#ifndef PP_BASE_BYTES_H
#define PP_BASE_BYTES_H

#include <stdint.h>
#include <string.h>

static inline uint32_t pp_load_u32(const void *from)
{
    const uint8_t *b = from;
    return b[0] | (uint32_t)b[1] << 8 | (uint32_t)b[2] << 16 | (uint32_t)b[3] << 24;
}

static inline void pp_store_u32(void *to, uint32_t value)
{
    const uint8_t b[4] = {(uint8_t)value, (uint8_t)(value >> 8), (uint8_t)(value >> 16),
                          (uint8_t)(value >> 24)};
    memcpy(to, b, sizeof b);
}

static inline double pp_load_f64(const void *from)
{
    uint64_t bits = pp_load_u32(from) | (uint64_t)pp_load_u32((const uint8_t *)from + 4) << 32;
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline void pp_store_f64(void *to, double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    pp_store_u32(to, (uint32_t)bits);
    pp_store_u32((uint8_t *)to + 4, (uint32_t)(bits >> 32));
}

#endif
