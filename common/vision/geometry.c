#include "vision/geometry.h"

#include <gsl/gsl_linalg.h>

bool pp_solve_linear(double *matrix, double *vector, int size)
{
    size_t order[8], count = (size_t)size;
    gsl_permutation permutation = {count, order};
    gsl_matrix_view factors = gsl_matrix_view_array(matrix, count, count);
    gsl_vector_view solution = gsl_vector_view_array(vector, count);
    int sign;
    gsl_linalg_LU_decomp(&factors.matrix, &permutation, &sign);
    /* GSL aborts on a singular matrix. */
    return isnormal(gsl_linalg_LU_det(&factors.matrix, sign)) &&
           gsl_linalg_LU_svx(&factors.matrix, &permutation, &solution.vector) == 0;
}
