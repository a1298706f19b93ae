#include "vision/correlate.h"

#include <string.h>

#include "base/memory.h"
#include "vision/pixels.h"

#if PP_X86
#include <immintrin.h>
#endif

enum { WINDOW = PP_SURFACE_STRIDE + PP_MAX_PATTERN, PATTERN_GAIN = 8 };

/* A variance added to the window's, so that sensor noise on bare paper matches nothing. */
static const float noise_variance = 4;

PP_WIDE void pp_pattern_set(pp_pattern *pattern, const float *values, int side)
{
    int count = side * side, sum = 0;
    float mean = 0, squares = 0;
#pragma omp simd reduction(+ : mean)
    for (int i = 0; i < count; i++)
        mean += values[i];
    mean /= (float)count;
#pragma omp simd reduction(+ : sum, squares)
    for (int i = 0; i < count; i++) {
        int value = (int)((values[i] - mean) * PATTERN_GAIN);
        pattern->values[i] = (int16_t)value;
        sum += value;
        squares += (float)(value * value);
    }
    pattern->side = side;
    pattern->mean = (float)sum / (float)count;
    pattern->length = sqrtf(squares);
}

void pp_products_plain(const int16_t *window, int stride, const pp_pattern *pattern, int32_t sums[16])
{
    int32_t totals[16] = {0};
    for (int y = 0; y < pattern->side; y++)
        for (int x = 0; x < pattern->side; x++)
#pragma omp simd
            for (int shift = 0; shift < 16; shift++)
                totals[shift] += window[y * stride + x + shift] * pattern->values[y * pattern->side + x];
    memcpy(sums, totals, sizeof totals);
}

#if PP_X86
/* One multiply-add takes two pattern pixels, for eight even or eight odd shifts. */
PP_AVX2 PP_INLINE void products_of_side(const int16_t *window, int stride, const pp_pattern *pattern,
                                        int side, int32_t sums[16])
{
    __m256i even = _mm256_setzero_si256(), odd = even;
    const int16_t *values = pattern->values;
    for (int y = 0; y < side; y++, window += stride) {
#pragma GCC unroll 16
        for (int x = 0; x < side; x += 2, values += 2) {
            int32_t pair;
            memcpy(&pair, values, sizeof pair);
            __m256i pairs = _mm256_set1_epi32(pair);
            even = _mm256_add_epi32(even,
                                    _mm256_madd_epi16(pairs, _mm256_loadu_si256((const void *)(window + x))));
            odd = _mm256_add_epi32(
                odd, _mm256_madd_epi16(pairs, _mm256_loadu_si256((const void *)(window + x + 1))));
        }
    }
    __m256i low = _mm256_unpacklo_epi32(even, odd), high = _mm256_unpackhi_epi32(even, odd);
    _mm256_storeu_si256((void *)sums, _mm256_permute2x128_si256(low, high, 0x20));
    _mm256_storeu_si256((void *)(sums + 8), _mm256_permute2x128_si256(low, high, 0x31));
}

/* The tracker's two sizes are unrolled. */
PP_AVX2 static void products_avx2(const int16_t *window, int stride, const pp_pattern *pattern,
                                  int32_t sums[16])
{
    if (pattern->side == 24)
        products_of_side(window, stride, pattern, 24, sums);
    else if (pattern->side == 32)
        products_of_side(window, stride, pattern, 32, sums);
    else
        products_of_side(window, stride, pattern, pattern->side, sums);
}
#endif

pp_products *pp_fastest_products(void)
{
#if PP_X86
    if (pp_cpu_has_avx2())
        return products_avx2;
#endif
    return pp_products_plain;
}

PP_INLINE void cut_window(const pp_image *image, int left, int top, int width, int height, int16_t *window)
{
    int first = PP_CLAMP(-left, 0, width), end = PP_CLAMP(image->width - left, first, width);
    for (int y = 0; y < height; y++, window += WINDOW) {
        const uint8_t *restrict row = pp_image_row(image, PP_CLAMP(top + y, 0, image->height - 1));
        for (int x = 0; x < first; x++)
            window[x] = row[0];
        for (int x = first; x < end; x++)
            window[x] = row[left + x];
        for (int x = end; x < width; x++)
            window[x] = row[image->width - 1];
    }
}

/* Sums of the window's pixels and of their squares, down each column over the pattern's height. */
typedef struct {
    int32_t plain[WINDOW], squared[WINDOW];
} column_sums;

PP_INLINE void add_row(column_sums *columns, const int16_t *row, int width, int sign)
{
    for (int x = 0; x < width; x++) {
        columns->plain[x] += sign * row[x];
        columns->squared[x] += sign * row[x] * row[x];
    }
}

PP_INLINE void normalise(const int32_t products[16], const column_sums *columns, int first,
                         const pp_pattern *pattern, float *scores)
{
    int32_t plain[16] = {0}, squared[16] = {0};
    for (int x = first; x < first + pattern->side; x++) {
#pragma omp simd
        for (int i = 0; i < 16; i++) {
            plain[i] += columns->plain[x + i];
            squared[i] += columns->squared[x + i];
        }
    }
    float count = (float)(pattern->side * pattern->side), mean = pattern->mean, length = pattern->length + 1;
#pragma omp simd
    for (int i = 0; i < 16; i++) {
        float sum = (float)plain[i], spread = (float)squared[i] - sum * sum / count + noise_variance * count;
        scores[i] = ((float)products[i] - mean * sum) / (length * sqrtf(spread));
    }
}

PP_WIDE void pp_correlate(const pp_image *image, const pp_pattern *pattern, int left, int top, int reach,
                          pp_surface *surface)
{
    _Alignas(64) int16_t window[WINDOW * WINDOW];

    int shifts = 2 * reach + 1, side = pattern->side, width = (shifts + 15) / 16 * 16 + side;
    memset(window, 0, (size_t)(shifts + side) * WINDOW * sizeof *window);
    cut_window(image, left - reach, top - reach, width, shifts + side - 1, window);
    surface->reach = reach;

    pp_products *multiply = pp_fastest_products();
    column_sums columns = {{0}, {0}};
    for (int y = 0; y < side - 1; y++)
        add_row(&columns, window + y * WINDOW, width, 1);
    for (int y = 0; y < shifts; y++) {
        add_row(&columns, window + (y + side - 1) * WINDOW, width, 1);
        for (int x = 0; x < shifts; x += 16) {
            int32_t products[16];
            multiply(window + y * WINDOW + x, WINDOW, pattern, products);
            normalise(products, &columns, x, pattern, surface->scores + y * PP_SURFACE_STRIDE + x);
        }
        add_row(&columns, window + y * WINDOW, width, -1);
    }
}

static bool is_local_maximum(const float *score)
{
    for (int y = -1; y <= 1; y++)
        for (int x = -1; x <= 1; x++)
            if (score[y * PP_SURFACE_STRIDE + x] > *score)
                return false;
    return true;
}

int pp_find_peaks(const pp_surface *surface, pp_spot expected, float pull, pp_peak *peaks, int wanted)
{
    int count = 0, reach = surface->reach;
    float least = 0.2F; /* below the worth of any peak that is still of interest */
    for (int y = 1; y < 2 * reach; y++) {
        for (int x = 1; x < 2 * reach; x++) {
            const float *score = surface->scores + y * PP_SURFACE_STRIDE + x;
            if (*score <= least || !is_local_maximum(score))
                continue;
            pp_peak peak = {{(float)(x - reach) + pp_parabola_peak(score[-1], *score, score[1]),
                             (float)(y - reach) + pp_parabola_peak(score[-PP_SURFACE_STRIDE], *score,
                                                                   score[PP_SURFACE_STRIDE])},
                            *score};
            float worth = peak.score - pull * pp_spot_distance(peak.shift, expected);
            if (worth <= least)
                continue;
            int place = count < wanted ? count++ : count - 1;
            for (; place > 0 &&
                   worth > peaks[place - 1].score - pull * pp_spot_distance(peaks[place - 1].shift, expected);
                 place--)
                peaks[place] = peaks[place - 1];
            peaks[place] = peak;
            if (count == wanted)
                least = peaks[count - 1].score - pull * pp_spot_distance(peaks[count - 1].shift, expected);
        }
    }
    return count;
}
