#include "learn/matrix.h"

#include <string.h>

#include "base/cpu.h"
#include "base/memory.h"

void pp_multiply_plain(const pp_matrix *left, const float *right, size_t width, float *product)
{
    memset(product, 0, left->rows * width * sizeof *product);
    for (size_t row = 0; row < left->rows; row++) {
        for (size_t k = 0; k < left->columns; k++) {
            float factor = left->values[row * left->row_step + k * left->column_step];
            for (size_t column = 0; column < width; column++)
                product[row * width + column] += factor * right[k * width + column];
        }
    }
}

#if PP_X86
#include <immintrin.h>

/* Six rows of two vectors, and their operands, fill the sixteen registers. */
enum { TILE_ROWS = 6 };

PP_AVX2 static void multiply_tile(const pp_matrix *left, size_t first_row, const float *right, size_t width,
                                  float *product)
{
    size_t rows[TILE_ROWS]; /* past the matrix's end, the last row is done again */
    __m256 low[TILE_ROWS], high[TILE_ROWS];
#pragma GCC unroll 6
    for (int r = 0; r < TILE_ROWS; r++) {
        rows[r] = PP_MIN(first_row + r, left->rows - 1);
        low[r] = high[r] = _mm256_setzero_ps();
    }
    for (size_t k = 0; k < left->columns; k++) {
        __m256 right_low = _mm256_loadu_ps(right + k * width),
               right_high = _mm256_loadu_ps(right + k * width + 8);
#pragma GCC unroll 6
        for (int r = 0; r < TILE_ROWS; r++) {
            __m256 factor = _mm256_set1_ps(left->values[rows[r] * left->row_step + k * left->column_step]);
            low[r] = _mm256_fmadd_ps(factor, right_low, low[r]);
            high[r] = _mm256_fmadd_ps(factor, right_high, high[r]);
        }
    }
#pragma GCC unroll 6
    for (int r = 0; r < TILE_ROWS; r++) {
        _mm256_storeu_ps(product + rows[r] * width, low[r]);
        _mm256_storeu_ps(product + rows[r] * width + 8, high[r]);
    }
}
#endif

void pp_multiply(const pp_matrix *left, const float *right, size_t width, float *product)
{
#if PP_X86
    if (pp_cpu_has_avx2()) {
        for (size_t column = 0; column < width; column += PP_MATRIX_BLOCK)
            for (size_t row = 0; row < left->rows; row += TILE_ROWS)
                multiply_tile(left, row, right + column, width, product + column);
        return;
    }
#endif
    pp_multiply_plain(left, right, width, product);
}
