#include "base/number.h"

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Up to 15 digits and these powers are exact doubles, so one division rounds correctly (Clinger, 1990). */
enum { EXACT_DIGITS = 15 };
static const double power_of_ten[] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                      1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};

static const char *scan_digits(const char *text, uint64_t *number)
{
    for (; (unsigned)(*text - '0') < 10; text++)
        *number = *number * 10 + (unsigned)(*text - '0');
    return text;
}

const char *pp_scan_number(const char *text, double *value)
{
    bool negative = *text == '-';
    const char *first = text + (negative || *text == '+');
    uint64_t mantissa = 0;
    const char *end = scan_digits(first, &mantissa);
    long digits = end - first, decimals = 0;
    if (*end == '.') {
        const char *fraction = end + 1;
        end = scan_digits(fraction, &mantissa);
        decimals = end - fraction;
        digits += decimals;
    }
    if (digits == 0) {
        *value = NAN;
        return strncasecmp(first, "nan", 3) == 0 ? first + 3 : NULL;
    }
    if (digits > EXACT_DIGITS || *end == 'e' || *end == 'E') {
        char *stop;
        *value = strtod(text, &stop);
        return isfinite(*value) ? stop : NULL;
    }
    double size = (double)(int64_t)mantissa / power_of_ten[decimals];
    *value = negative ? -size : size;
    return end;
}

bool pp_parse_number(const char *text, double *value)
{
    const char *end = pp_scan_number(text, value);
    return end && !*end;
}

static char *print_whole(char *text, uint64_t number)
{
    char *end = text + 1;
    for (uint64_t limit = 10; number >= limit; limit *= 10)
        end++;
    for (char *digit = end; digit > text; number /= 10)
        *--digit = (char)('0' + number % 10);
    return end;
}

/* Prints scaled / 10^decimals without trailing zeros. Inlined, so that it divides by constants. */
static inline char *print_scaled(char *text, uint64_t scaled, int decimals)
{
    uint64_t unit = (uint64_t)power_of_ten[decimals], fraction = scaled % unit;
    text = print_whole(text, scaled / unit);
    if (fraction) {
        *text++ = '.';
        for (; fraction; fraction %= unit) {
            fraction *= 10;
            *text++ = (char)('0' + fraction / unit);
        }
    }
    return text;
}

static inline bool fits(double size, int decimals, uint64_t *scaled)
{
    double product = size * power_of_ten[decimals];
    if (product >= power_of_ten[EXACT_DIGITS])
        return false;
    *scaled = (uint64_t)(int64_t)(product + 0.5);
    return (double)(int64_t)*scaled / power_of_ten[decimals] == size;
}

char *pp_print_number(char *text, double value)
{
    if (!isfinite(value))
        return stpcpy(text, "nan");
    *text = '-';
    text += value < 0;
    double size = fabs(value);
    uint64_t scaled;
    if (fits(size, 0, &scaled))
        return print_whole(text, scaled);
    if (fits(size, 6, &scaled))
        return print_scaled(text, scaled, 6);
    if (fits(size, 12, &scaled))
        return print_scaled(text, scaled, 12);
    int length = snprintf(text, PP_NUMBER_SIZE - 1, "%.15g", size);
    if (strtod(text, NULL) != size)
        length = snprintf(text, PP_NUMBER_SIZE - 1, "%.17g", size);
    return text + length;
}

double pp_round(double value, int decimals)
{
    if (decimals < 0 || decimals > EXACT_DIGITS || !(fabs(value) * power_of_ten[decimals] < 0x1p53))
        return value;
    return nearbyint(value * power_of_ten[decimals]) / power_of_ten[decimals] + 0.0;
}

double pp_round_significant(double value, int digits)
{
    int decimals = digits - 1;
    for (double size = fabs(value); size >= 10 && decimals > 0; decimals--)
        size *= 0.1;
    for (double size = fabs(value); size < 1 && decimals <= EXACT_DIGITS; decimals++)
        size *= 10;
    return pp_round(value, decimals);
}
