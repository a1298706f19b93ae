#include "base/stats.h"

#include <math.h>

#include "base/memory.h"

double pp_mean(const double *values, size_t count)
{
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < count; i++)
        sum += values[i];
    return count ? sum / (double)count : NAN;
}

double pp_deviation(const double *values, size_t count)
{
    double mean = pp_mean(values, count), sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < count; i++)
        sum += (values[i] - mean) * (values[i] - mean);
    return count ? sqrt(sum / (double)count) : NAN;
}

static int compare(const void *a, const void *b)
{
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

void pp_sort(double *values, size_t count)
{
    if (count > 1)
        qsort(values, count, sizeof *values, compare);
}

/* Hoare's FIND: nothing before `rank` is left greater, and nothing after it smaller. */
static void place_rank(double *values, ptrdiff_t count, ptrdiff_t rank)
{
    enum { PATIENCE = 64 }; /* rounds, after which the order must be one that defeats the pivot */
    ptrdiff_t low = 0, high = count - 1;
    for (int round = 0; low < high; round++) {
        if (round == PATIENCE) {
            pp_sort(values + low, (size_t)(high - low + 1));
            return;
        }
        double pivot = values[rank];
        ptrdiff_t left = low, right = high;
        while (left <= right) {
            while (values[left] < pivot)
                left++;
            while (pivot < values[right])
                right--;
            if (left <= right) {
                double kept = values[left];
                values[left++] = values[right];
                values[right--] = kept;
            }
        }
        if (right < rank)
            low = left;
        if (rank < left)
            high = right;
    }
}

double pp_quantile(double *values, size_t count, double fraction)
{
    if (count == 0)
        return NAN;
    double position = PP_CLAMP(fraction, 0.0, 1.0) * (double)(count - 1);
    size_t rank = (size_t)position;
    place_rank(values, (ptrdiff_t)count, (ptrdiff_t)rank);
    if (position == (double)rank)
        return values[rank];
    double next = values[rank + 1];
    for (size_t i = rank + 2; i < count; i++)
        next = PP_MIN(next, values[i]);
    return next == values[rank] ? next : values[rank] + (position - (double)rank) * (next - values[rank]);
}

double pp_median(double *values, size_t count)
{
    return pp_quantile(values, count, 0.5);
}

double pp_mad(double *values, size_t count, double centre)
{
    for (size_t i = 0; i < count; i++)
        values[i] = fabs(values[i] - centre);
    return pp_median(values, count);
}
