/* The matrix product behind the perceptron, in single precision. */
#ifndef PP_LEARN_MATRIX_H
#define PP_LEARN_MATRIX_H

#include <stddef.h>

enum { PP_MATRIX_BLOCK = 16 };

/* The element (row, column) is at row * row_step + column * column_step, so a transpose costs nothing. */
typedef struct {
    const float *values;
    size_t rows, columns, row_step, column_step;
} pp_matrix;

/* product = left * right. `right` has left->columns rows, and both it and the product have `width` columns,
 * a multiple of PP_MATRIX_BLOCK. */
void pp_multiply(const pp_matrix *left, const float *right, size_t width, float *product);

/* The reference, which differs only by rounding. */
void pp_multiply_plain(const pp_matrix *left, const float *right, size_t width, float *product);

#endif
