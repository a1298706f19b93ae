#include "match/reference.h"

#include <math.h>

#include "base/cpu.h"
#include "base/memory.h"
#include "match/region.h"

PP_INLINE double step_cost(const pp_sequence *a, const pp_sequence *b, const pp_matching *how, int i, int j,
                           int down, int across)
{
    double cost = 0;
    for (size_t channel = 0; channel < a->channels; channel++) {
        const double *x = a->values + channel * a->length, *y = b->values + channel * b->length;
        double difference =
            how->method == PP_DTW ? x[i] - y[j] : (x[i] - x[i - down]) - (y[j] - y[j - across]);
        cost += how->cost == PP_L1 ? fabs(difference) : difference * difference;
    }
    cost *= (a->weights ? a->weights[i] : 1) * (b->weights ? b->weights[j] : 1);
    return down == across ? cost : cost + how->penalty;
}

double pp_step_cost(const pp_sequence *a, const pp_sequence *b, const pp_matching *how, int i, int j,
                    int down, int across)
{
    return step_cost(a, b, how, i, j, down, across);
}

bool pp_match_reference(const pp_sequence *a, const pp_sequence *b, const pp_matching *how, double *distance,
                        pp_error *error)
{
    int rows = (int)a->length, columns = (int)b->length,
        *first = pp_alloc(2 * a->length, sizeof *first, error);
    double *totals = pp_alloc(b->length, sizeof *totals, error);
    bool ok = first && totals;
    if (ok) {
        int *last = first + rows;
        pp_region_bounds(how, rows, columns, first, last);
        for (int i = 0; i < rows; i++) {
            double diagonal = first[i] > 0 ? totals[first[i] - 1] : 0, left = INFINITY;
            for (int j = first[i]; j <= last[i]; j++) {
                double best = i + j == 0 ? step_cost(a, b, how, 0, 0, 0, 0) : INFINITY;
                double both = i > 0 && j > first[i - 1] && j <= last[i - 1] + 1
                                  ? diagonal + step_cost(a, b, how, i, j, 1, 1)
                                  : best;
                double down = i > 0 && j <= last[i - 1] ? totals[j] + step_cost(a, b, how, i, j, 1, 0) : best;
                double across = j > first[i] ? left + step_cost(a, b, how, i, j, 0, 1) : best;
                diagonal = totals[j];
                totals[j] = left = PP_MIN(across, PP_MIN(down, both));
            }
        }
        *distance = totals[columns - 1];
    }
    free(first);
    free(totals);
    return ok;
}
