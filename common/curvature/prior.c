#include "curvature/model.h"

#include <math.h>
#include <string.h>

#include "curve/curvature.h"
#include "curve/resample.h"

/* Warps are searched on a lattice of this many levels, with slopes from 1/2 to 2. */
enum { LEVELS = 128, RISE = LEVELS / PP_WARP_PIECES, PROBES = 16, REGISTRATIONS = 2, BANDWIDTHS = 5 };
static const double REGISTRATION_BANDWIDTH = 0.04, LEAST_BANDWIDTH = 0.008;
/* The cost of a slope that is off by 1, as a share of the mean square curvature. */
static const double WARP_STIFFNESS = 0.2;

typedef struct {
    double at[PP_GRID];
} profile;

static void fill_grid(double *grid, int intervals)
{
    for (int i = 0; i <= intervals; i++)
        grid[i] = (double)i / intervals;
}

static void estimate(const pp_headings *curve, double bandwidth, profile *curvature)
{
    double grid[PP_GRID], turns[PP_GRID];
    fill_grid(grid, PP_STEPS);
    for (int i = 1; i < PP_STEPS; i++)
        turns[i] = curve->at[i] - curve->at[i - 1];
    turns[0] = turns[1] / 2;
    turns[PP_STEPS] = turns[PP_STEPS - 1] / 2;
    pp_smooth_turns(grid, turns, PP_GRID, bandwidth, curvature->at);
}

static double piece_cost(const profile *own, const profile *common, int piece, int from, int to)
{
    double sum = 0;
    for (int probe = 0; probe < PROBES; probe++) {
        double along = (probe + 0.5) / PROBES;
        double gap = pp_table_at(own->at, PP_STEPS, (piece + along) / PP_WARP_PIECES) -
                     pp_table_at(common->at, PP_STEPS, (from + along * (to - from)) / LEVELS);
        sum += gap * gap;
    }
    return sum / PROBES;
}

/* The warp under which the common curvature is most like the curve's own, by dynamic programming. */
static double find_warp(const profile *own, const profile *common, pp_warp *warp)
{
    double power = 1e-9, cost[PP_WARP_PIECES + 1][LEVELS + 1];
    for (int i = 0; i < PP_GRID; i++)
        power += own->at[i] * own->at[i] / PP_GRID;
    int came_from[PP_WARP_PIECES + 1][LEVELS + 1] = {{0}};
    for (int piece = 0; piece <= PP_WARP_PIECES; piece++)
        for (int level = 0; level <= LEVELS; level++)
            cost[piece][level] = piece || level ? INFINITY : 0;
    for (int piece = 0; piece < PP_WARP_PIECES; piece++)
        for (int from = 0; from <= LEVELS; from++)
            for (int rise = RISE / 2;
                 cost[piece][from] < INFINITY && rise <= 2 * RISE && from + rise <= LEVELS; rise++) {
                double strain = (double)rise / RISE - 1;
                double total = cost[piece][from] + piece_cost(own, common, piece, from, from + rise) +
                               WARP_STIFFNESS * power * strain * strain;
                if (total < cost[piece + 1][from + rise]) {
                    cost[piece + 1][from + rise] = total;
                    came_from[piece + 1][from + rise] = from;
                }
            }
    for (int piece = PP_WARP_PIECES, level = LEVELS; piece >= 0; level = came_from[piece--][level])
        warp->at[piece] = (double)level / LEVELS;
    return cost[PP_WARP_PIECES][LEVELS] / power;
}

/* Warps are known only up to a common one; this makes their mean the identity. */
static void centre_warps(pp_warp *warps, size_t count)
{
    double mean[PP_WARP_PIECES + 1] = {0}, identity[PP_WARP_PIECES + 1];
    fill_grid(identity, PP_WARP_PIECES);
    for (size_t i = 0; i < count; i++)
        for (int piece = 0; piece <= PP_WARP_PIECES; piece++)
            mean[piece] += warps[i].at[piece] / (double)count;
    for (size_t i = 0; i < count; i++) {
        pp_warp old = warps[i];
        pp_interpolate(mean, identity, PP_WARP_PIECES + 1, old.at, PP_WARP_PIECES + 1, warps[i].at);
    }
}

/* Each curve's kernel estimate in common time, and their mean. */
static void unwarp_all(const pp_headings *curves, const pp_warp *warps, size_t count, double bandwidth,
                       profile *each, profile *mean)
{
    double grid[PP_GRID], warped[PP_GRID];
    fill_grid(grid, PP_STEPS);
    *mean = (profile){0};
    for (size_t i = 0; i < count; i++) {
        profile own;
        estimate(curves + i, bandwidth, &own);
        for (int j = 0; j < PP_GRID; j++)
            warped[j] = pp_table_at(warps[i].at, PP_WARP_PIECES, grid[j]);
        pp_interpolate(warped, own.at, PP_GRID, grid, PP_GRID, each[i].at);
        for (int j = 0; j < PP_GRID; j++)
            mean->at[j] += each[i].at[j] / (double)count;
    }
}

/* How badly each curve's turns are foretold by the mean of the others. */
static double prediction_error(const pp_headings *curves, const pp_warp *warps, size_t count,
                               const profile *each, const profile *mean)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        double others[PP_GRID], turns[PP_STEPS];
        for (int j = 0; j < PP_GRID; j++)
            others[j] = ((double)count * mean->at[j] - each[i].at[j]) / (double)(count - 1);
        pp_expected_turns(others, warps + i, turns);
        for (int j = 1; j < PP_STEPS; j++)
            sum += pow(curves[i].at[j] - curves[i].at[j - 1] - turns[j], 2);
    }
    return sum;
}

/* Of the first few curves, the one that the others of those are most like. */
static size_t most_central(const profile *own, size_t count)
{
    enum { CANDIDATES = 5 };
    size_t best = 0;
    double least = INFINITY;
    count = PP_MIN(count, CANDIDATES);
    for (size_t i = 0; i < count; i++) {
        double sum = 0;
        pp_warp unused;
        for (size_t j = 0; j < count; j++)
            sum += i == j ? 0 : find_warp(own + j, own + i, &unused);
        if (sum < least) {
            least = sum;
            best = i;
        }
    }
    return best;
}

bool pp_curvature_prior_from(pp_curvature_prior *prior, const pp_headings *curves, size_t count,
                             pp_warp *warps, pp_error *error)
{
    profile *own = pp_alloc(2 * count, sizeof *own, error);
    if (!own)
        return false;
    profile *each = own + count;
    for (size_t i = 0; i < count; i++)
        estimate(curves + i, REGISTRATION_BANDWIDTH, own + i);
    profile mean = own[most_central(own, count)];
    for (int round = 0; round < REGISTRATIONS; round++) {
        for (size_t i = 0; i < count; i++)
            find_warp(own + i, &mean, warps + i);
        centre_warps(warps, count);
        unwarp_all(curves, warps, count, REGISTRATION_BANDWIDTH, each, &mean);
    }

    *prior = (pp_curvature_prior){.intensity = 30, .repulsion = 0.3, .range = 0.03, .angle_weight = 10};
    double least = INFINITY;
    for (int doubling = 0; doubling < BANDWIDTHS; doubling++) {
        double bandwidth = ldexp(LEAST_BANDWIDTH, doubling), squares = 0;
        unwarp_all(curves, warps, count, bandwidth, each, &mean);
        double missed = prediction_error(curves, warps, count, each, &mean);
        if (missed >= least)
            continue;
        least = missed;
        for (size_t i = 0; i < count; i++)
            for (int j = 0; j < PP_GRID; j++)
                squares += pow(each[i].at[j] - mean.at[j], 2);
        memcpy(prior->curvature, mean.at, sizeof mean.at);
        prior->bandwidth = bandwidth;
        /* Three standard errors of the mean. */
        prior->buffer = 3 * sqrt(squares / PP_GRID / (double)(count * (count - 1))) + 1e-3;
    }
    free(own);
    return true;
}
