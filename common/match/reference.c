#include "match/reference.h"

#include <math.h>

#include "base/cpu.h"
#include "base/memory.h"
#include "match/region.h"

/* Point after point: the weight, the cost of moving alone, then the values or, for DPM, the displacements. */
enum { WEIGHT, COST_ALONE, VALUES };

PP_INLINE double cost_of(double difference, pp_cost cost)
{
    return cost == PP_L1 ? fabs(difference) : difference * difference;
}

static double *list_points(const pp_sequence *from, const pp_matching *how, pp_error *error)
{
    double *points = pp_alloc(from->length, (VALUES + from->channels) * sizeof *points, error);
    for (size_t i = 0; points && i < from->length; i++) {
        double *point = points + i * (VALUES + from->channels);
        point[WEIGHT] = from->weights ? from->weights[i] : 1;
        for (size_t channel = 0; channel < from->channels; channel++) {
            const double *value = from->values + channel * from->length + i;
            point[VALUES + channel] = how->method == PP_DTW ? *value : i > 0 ? *value - value[-1] : 0;
            point[COST_ALONE] += cost_of(point[VALUES + channel], how->cost);
        }
    }
    return points;
}

/* Replaces the totals of the row above. Column -1 exists. */
PP_INLINE void relax_row(const pp_matching *how, size_t channels, const double *a, const double *points_of_b,
                         int first, int last, double *totals)
{
    double diagonal = totals[first - 1], left = totals[first - 1] = INFINITY;
    for (int j = first; j <= last; j++) {
        const double *b = points_of_b + (size_t)j * (VALUES + channels);
        double cost = 0, weight = a[WEIGHT] * b[WEIGHT];
        for (size_t channel = 0; channel < channels; channel++)
            cost += cost_of(a[VALUES + channel] - b[VALUES + channel], how->cost);
        double both = diagonal + weight * cost;
        double down = totals[j] + (weight * (how->method == PP_DTW ? cost : a[COST_ALONE]) + how->penalty);
        double across = left + (weight * (how->method == PP_DTW ? cost : b[COST_ALONE]) + how->penalty);
        diagonal = totals[j];
        double early = PP_MIN(down, both);
        totals[j] = left = PP_MIN(early, across);
    }
}

bool pp_match_reference(const pp_sequence *a, const pp_sequence *b, const pp_matching *how, double *distance,
                        pp_error *error)
{
    int *first = pp_alloc(2 * a->length, sizeof *first, error);
    double *totals = pp_alloc(b->length + 1, sizeof *totals, error);
    double *one = list_points(a, how, error), *other = list_points(b, how, error);
    bool ok = first && totals && one && other;
    if (ok) {
        int *last = first + a->length;
        pp_region_bounds(how, (int)a->length, (int)b->length, first, last);
        for (size_t j = 1; j <= b->length; j++)
            totals[j] = INFINITY;
        for (size_t i = 0; i < a->length; i++) {
            const double *point = one + i * (VALUES + a->channels);
            /* With constants, the thesis's case is as quick as a program made for it alone. */
            if (how->method == PP_DPM && how->cost == PP_SQUARED && how->penalty == 0 && a->channels == 2)
                relax_row(&(pp_matching){.method = PP_DPM}, 2, point, other, first[i], last[i], totals + 1);
            else
                relax_row(how, a->channels, point, other, first[i], last[i], totals + 1);
        }
        *distance = totals[b->length];
    }
    free(first);
    free(totals);
    free(one);
    free(other);
    return ok;
}
