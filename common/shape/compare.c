#include "shape/compare.h"

#include <math.h>

#include "base/cpu.h"
#include "base/memory.h"
#include "base/number.h"
#include "base/stats.h"

enum { POINTS = PP_CLOUD_POINTS, BENDINGS = 3, BALANCINGS = 2, TURNS = 30, TURN_STRIDE = 4 };

/* Squared distances, in radii of the signature. The reach shrinks from first to last. */
static const float AXIS_WEIGHT = 0.15F, BEND_WEIGHT = 0.7F, FIRST_REACH = 0.24F, LAST_REACH = 0.032F;
static const float FIELD_REACH = 1.28F, TURN_REACH = 0.5F;
/* The affinity of having no partner, and the pull of the affine map towards the identity. */
static const float SLACK = 0.3F;
static const double STIFFNESS = 0.3;

/* Point i gives row_scale[i] * affinity[i][j] * column_scale[j] of its ink to point j. */
typedef struct {
    float affinity[POINTS][POINTS], row_scale[POINTS], column_scale[POINTS];
    float weight[POINTS], target[2][POINTS];
} pairing;

/* Bell-shaped like a Gaussian, but cheaper, and never 0. */
PP_INLINE float bell(float squared)
{
    float root = 1 / (1 + squared);
    return (root * root) * (root * root);
}

PP_INLINE float squared_gap(const pp_cloud *a, int i, const pp_cloud *b, int j, int channel)
{
    float x = a->channels[channel][i] - b->channels[channel][j];
    float y = a->channels[channel + 1][i] - b->channels[channel + 1][j];
    return x * x + y * y;
}

PP_INLINE float affinity(const pp_cloud *a, int i, const pp_cloud *b, int j, float sharpness)
{
    return bell(sharpness *
                (squared_gap(a, i, b, j, PP_X) + AXIS_WEIGHT * squared_gap(a, i, b, j, PP_AXIS_X) +
                 BEND_WEIGHT * squared_gap(a, i, b, j, PP_BEND_X)));
}

PP_INLINE float weighted_sum(const float *weights, const float *values)
{
    /* Many partial sums keep the additions from waiting for each other. */
    enum { LANES = 32 };
    float partial[LANES] = {0}, sum = 0;
    for (int j = 0; j < POINTS; j += LANES)
#pragma omp simd
        for (int lane = 0; lane < LANES; lane++)
            partial[lane] += weights[j + lane] * values[j + lane];
#pragma omp simd reduction(+ : sum)
    for (int lane = 0; lane < LANES; lane++)
        sum += partial[lane];
    return sum;
}

/* Sinkhorn's scaling, with slack. */
PP_INLINE void pair_points(pairing *restrict pairs, const pp_cloud *a, const pp_cloud *b, float reach)
{
    float sharpness = 1 / reach;
    for (int i = 0; i < POINTS; i++)
        for (int j = 0; j < POINTS; j++)
            pairs->affinity[i][j] = affinity(a, i, b, j, sharpness);
    for (int round = 0; round < BALANCINGS; round++) {
        float columns[POINTS] = {0};
        for (int i = 0; i < POINTS; i++) {
            float scale = 1 / (weighted_sum(pairs->affinity[i], pairs->column_scale) + SLACK);
            pairs->row_scale[i] = scale;
            for (int j = 0; j < POINTS; j++)
                columns[j] += scale * pairs->affinity[i][j];
        }
        for (int j = 0; j < POINTS; j++)
            pairs->column_scale[j] = 1 / (columns[j] + SLACK);
    }
}

PP_INLINE void find_targets(pairing *pairs, const pp_cloud *fixed)
{
    float scaled[2][POINTS];
    for (int axis = 0; axis < 2; axis++)
        for (int j = 0; j < POINTS; j++)
            scaled[axis][j] = pairs->column_scale[j] * fixed->channels[axis][j];
    for (int i = 0; i < POINTS; i++) {
        float total = weighted_sum(pairs->affinity[i], pairs->column_scale);
        pairs->weight[i] = total * pairs->row_scale[i];
        for (int axis = 0; axis < 2; axis++)
            pairs->target[axis][i] = weighted_sum(pairs->affinity[i], scaled[axis]) / total;
    }
}

/* The least-squares affine map onto the targets. Axes and bends only turn with it: slant is the writer's. */
static void move_affinely(pp_cloud *moved, const pp_cloud *start, const pairing *pairs)
{
    double total = 0, from[2] = {0}, to[2] = {0};
    for (int i = 0; i < POINTS; i++)
        total += pairs->weight[i];
    for (int axis = 0; axis < 2; axis++) {
        from[axis] = weighted_sum(pairs->weight, start->channels[axis]) / total;
        to[axis] = weighted_sum(pairs->weight, pairs->target[axis]) / total;
    }
    double spread[2][2] = {{STIFFNESS, 0}, {0, STIFFNESS}}, cross[2][2] = {{STIFFNESS, 0}, {0, STIFFNESS}};
    for (int i = 0; i < POINTS; i++)
        for (int column = 0; column < 2; column++) {
            double lever = pairs->weight[i] / total * (start->channels[column][i] - from[column]);
            for (int row = 0; row < 2; row++) {
                spread[row][column] += lever * (start->channels[row][i] - from[row]);
                cross[row][column] += lever * (pairs->target[row][i] - to[row]);
            }
        }
    double map[2][2], determinant = spread[0][0] * spread[1][1] - spread[0][1] * spread[1][0];
    for (int row = 0; row < 2; row++) {
        map[row][0] = (cross[row][0] * spread[1][1] - cross[row][1] * spread[0][1]) / determinant;
        map[row][1] = (cross[row][1] * spread[0][0] - cross[row][0] * spread[0][1]) / determinant;
    }
    pp_cloud_turn(moved, start, atan2(map[1][0] - map[0][1], map[0][0] + map[1][1]));
    for (int row = 0; row < 2; row++)
        for (int i = 0; i < POINTS; i++)
            moved->channels[row][i] = (float)(to[row] + map[row][0] * (start->channels[PP_X][i] - from[0]) +
                                              map[row][1] * (start->channels[PP_Y][i] - from[1]));
}

/* Moves each point by the mean of what its neighbours still lack. */
PP_INLINE void move_smoothly(pp_cloud *moved, const pp_cloud *start, const pairing *pairs)
{
    float pull[2][POINTS], nearness[POINTS];
    for (int axis = 0; axis < 2; axis++)
        for (int i = 0; i < POINTS; i++)
            pull[axis][i] = pairs->weight[i] * (pairs->target[axis][i] - moved->channels[axis][i]);
    for (int i = 0; i < POINTS; i++) {
        for (int j = 0; j < POINTS; j++)
            nearness[j] = bell(squared_gap(start, i, start, j, PP_X) * (1 / FIELD_REACH));
        float total = weighted_sum(nearness, pairs->weight) + 1e-3F;
        for (int axis = 0; axis < 2; axis++)
            moved->channels[axis][i] += weighted_sum(nearness, pull[axis]) / total;
    }
}

PP_INLINE void compare(const pp_cloud *moving, const pp_cloud *fixed, pp_cloud_match *match, pairing *pairs)
{
    match->moved = *moving;
    for (int j = 0; j < POINTS; j++)
        pairs->column_scale[j] = 1;
    for (int round = 0; round <= BENDINGS; round++) {
        pair_points(pairs, &match->moved, fixed,
                    FIRST_REACH * powf(LAST_REACH / FIRST_REACH, (float)round / BENDINGS));
        find_targets(pairs, fixed);
        if (round < BENDINGS) {
            move_affinely(&match->moved, moving, pairs);
            move_smoothly(&match->moved, moving, pairs);
        }
    }
    match->mismatch = 0;
    for (int i = 0; i < POINTS; i++)
        match->mismatch += (1.0 - pairs->weight[i]) / POINTS;
}

/* The distance from point i to the line through the nearest point of the other cloud. */
static double gap_across(const pp_cloud *a, int i, const pp_cloud *b)
{
    int nearest = 0;
    float least = INFINITY;
    for (int j = 0; j < POINTS; j++)
        if (squared_gap(a, i, b, j, PP_X) < least) {
            least = squared_gap(a, i, b, j, PP_X);
            nearest = j;
        }
    double angle = atan2f(b->channels[PP_AXIS_Y][nearest], b->channels[PP_AXIS_X][nearest]) / 2;
    double across = (a->channels[PP_Y][i] - b->channels[PP_Y][nearest]) * cos(angle) -
                    (a->channels[PP_X][i] - b->channels[PP_X][nearest]) * sin(angle);
    return fmax(fabs(across), sqrtf(least) - b->length / POINTS);
}

PP_INLINE void superpose(pp_cloud *moving, const pp_cloud *fixed, pairing *pairs)
{
    for (int j = 0; j < POINTS; j++)
        pairs->column_scale[j] = 1;
    for (int round = 0; round <= BENDINGS; round++) {
        pp_cloud start = *moving;
        pair_points(pairs, moving, fixed, LAST_REACH);
        find_targets(pairs, fixed);
        move_affinely(moving, &start, pairs);
    }
}

/* The square root lets a few dense places count for no more than the rest. */
PP_INLINE float overlap(const pp_cloud *a, const pp_cloud *b)
{
    float total = 0;
    for (int i = 0; i < POINTS; i += TURN_STRIDE) {
        float sum = 0;
#pragma omp simd reduction(+ : sum)
        for (int j = 0; j < POINTS; j++)
            sum += affinity(a, i, b, j, 1 / TURN_REACH);
        total += sqrtf(sum);
    }
    return total;
}

PP_AVX2 static void compare_avx2(const pp_cloud *moving, const pp_cloud *fixed, pp_cloud_match *match,
                                 pairing *pairs)
{
    compare(moving, fixed, match, pairs);
}

PP_AVX2 static void superpose_avx2(pp_cloud *moving, const pp_cloud *fixed, pairing *pairs)
{
    superpose(moving, fixed, pairs);
}

PP_AVX2 static float overlap_avx2(const pp_cloud *a, const pp_cloud *b)
{
    return overlap(a, b);
}

bool pp_cloud_compare(const pp_cloud *moving, const pp_cloud *fixed, pp_cloud_match *match, pp_error *error)
{
    pairing *pairs = pp_alloc(1, sizeof *pairs, error);
    if (!pairs)
        return false;
    if (pp_cpu_has_avx2())
        compare_avx2(moving, fixed, match, pairs);
    else
        compare(moving, fixed, match, pairs);
    free(pairs);
    return true;
}

bool pp_cloud_gap(const pp_cloud *moving, const pp_cloud *fixed, double *gap, pp_error *error)
{
    pairing *pairs = pp_alloc(1, sizeof *pairs, error);
    if (!pairs)
        return false;
    pp_cloud moved = *moving;
    pp_cloud_turn_like(&moved, fixed, 1);
    if (pp_cpu_has_avx2())
        superpose_avx2(&moved, fixed, pairs);
    else
        superpose(&moved, fixed, pairs);
    free(pairs);
    double gaps[POINTS];
    for (int i = 0; i < POINTS; i++)
        gaps[i] = gap_across(&moved, i, fixed);
    *gap = pp_quantile(gaps, POINTS, 0.75);
    return true;
}

void pp_cloud_turn_like(pp_cloud *cloud, const pp_cloud *others, size_t count)
{
    double overlaps[TURNS] = {0}, step = 2 * PP_PI / TURNS;
    bool avx2 = pp_cpu_has_avx2();
    int best = 0;
    for (int turn = 0; turn < TURNS; turn++) {
        pp_cloud turned;
        pp_cloud_turn(&turned, cloud, turn * step);
        for (size_t i = 0; i < count; i++)
            overlaps[turn] += avx2 ? overlap_avx2(&turned, others + i) : overlap(&turned, others + i);
        if (overlaps[turn] > overlaps[best])
            best = turn;
    }
    double before = overlaps[(best + TURNS - 1) % TURNS], after = overlaps[(best + 1) % TURNS];
    double bow = 2 * overlaps[best] - before - after;
    pp_cloud_turn(cloud, cloud, step * (best + (bow > 0 ? (after - before) / (2 * bow) : 0)));
}
