#include "verify/contrast.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/stats.h"
#include "curve/filter.h"
#include "match/match.h"
#include "verify/method.h"

static const double step_penalty = 0.2 * PP_GUIDES;
static const double band_share = 0.3;  /* of the shorter signature */
static const double widest_band = 100; /* steps */
static const double letter_sigma = 10; /* steps */
static const double favour_power = 6;  /* how strongly the average leans to the nearest references */
static const double least_gap = 1e-3;

typedef struct {
    const pp_motion *motion;
    size_t length;
    pp_path path;
    size_t *partner; /* for each point, the one in the reference */
    double *weights, *axes[2], *residues[2];
    double *blend; /* the weighted sum of the references' probes */
} comparison;

static bool align(comparison *c, const pp_motion *reference, double *cost, pp_error *error)
{
    pp_sequence a = pp_sequence_of(&c->motion->guides), b = pp_sequence_of(&reference->guides);
    pp_matching how = {PP_DTW, PP_L1,
                       .band = fmin(4 + band_share * (double)PP_MIN(a.length, b.length), widest_band),
                       .penalty = step_penalty};
    if (!pp_match(&a, &b, &how, cost, &c->path, error))
        return false;
    *cost = *cost / (double)(a.length + b.length) + least_gap;
    const pp_link *links = c->path.links;
    for (size_t first = 0, last; first < c->path.count; first = last + 1) {
        for (last = first; last + 1 < c->path.count && links[last + 1].a == links[first].a;)
            last++;
        c->partner[(size_t)links[first].a] = (size_t)((links[first].b + links[last].b + 1) / 2);
    }
    return true;
}

static double weighted_product(const comparison *c, const double *one, const double *other)
{
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < c->length; i++)
        sum += c->weights[i] * one[i] * other[i];
    return sum;
}

static double mean_length(const comparison *c, double *const axes[2])
{
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < c->length; i++)
        sum += c->weights[i] * sqrt(axes[0][i] * axes[0][i] + axes[1][i] * axes[1][i]);
    return sum + 1e-9;
}

/* Takes from `values` what a multiple of `basis` explains. */
static void project_out(const comparison *c, double *values, const double *basis)
{
    double factor = weighted_product(c, values, basis) / (weighted_product(c, basis, basis) + 1e-12);
    for (size_t i = 0; i < c->length; i++)
        values[i] -= factor * basis[i];
}

static bool keep_detail(const comparison *c, double *const axes[2], double *scratch, pp_error *error)
{
    for (size_t axis = 0; axis < 2; axis++) {
        memcpy(scratch, axes[axis], c->length * sizeof *scratch);
        if (!pp_smooth(scratch, c->length, letter_sigma, error))
            return false;
        for (size_t i = 0; i < c->length; i++)
            axes[axis][i] -= scratch[i];
    }
    return true;
}

/* Fits the reference's positions as an affine map of the signature's, by Gram-Schmidt. */
static bool compare_shapes(comparison *c, const pp_motion *reference, double *gaps, double *scratch,
                           pp_error *error)
{
    size_t length = c->length;
    const double *contact = pp_curve_channel(&c->motion->path, PP_SIGNATURE_CONTACT);
    const double *other_contact = pp_curve_channel(&reference->path, PP_SIGNATURE_CONTACT);
    double *ones = scratch, *own[] = {scratch + length, scratch + 2 * length};
    for (size_t i = 0; i < length; i++) {
        c->weights[i] = contact[i] * other_contact[c->partner[i]] + PP_AIR_WEIGHT / 2;
        ones[i] = 1;
    }
    for (size_t axis = 0; axis < 2; axis++) {
        memcpy(own[axis], pp_curve_channel(&c->motion->path, axis), length * sizeof *scratch);
        for (size_t i = 0; i < length; i++)
            c->axes[axis][i] = pp_curve_channel(&reference->path, axis)[c->partner[i]];
        project_out(c, own[axis], ones);
        project_out(c, c->axes[axis], ones);
    }
    project_out(c, own[1], own[0]);
    for (size_t axis = 0; axis < 2; axis++) {
        memcpy(c->residues[axis], c->axes[axis], length * sizeof *scratch);
        project_out(c, c->residues[axis], own[0]);
        project_out(c, c->residues[axis], own[1]);
    }
    gaps[PP_GAP_LAYOUT] = mean_length(c, c->residues) / mean_length(c, c->axes) + least_gap;
    if (!keep_detail(c, c->axes, scratch, error) || !keep_detail(c, c->residues, scratch, error))
        return false;
    gaps[PP_GAP_DETAIL] = mean_length(c, c->residues) / mean_length(c, c->axes) + least_gap;
    return true;
}

static void blend_in(comparison *c, const pp_motion *reference, double share)
{
    for (size_t probe = 0; probe < PP_PROBES; probe++) {
        const double *from = pp_curve_channel(&reference->probes, probe);
        double *to = c->blend + probe * c->length;
        for (size_t i = 0; i < c->length; i++)
            to[i] += share * from[c->partner[i]];
    }
}

static void compare_probes(const comparison *c, double total_share, double *gaps, double *misfit)
{
    const double *contact = pp_curve_channel(&c->motion->path, PP_SIGNATURE_CONTACT);
    for (size_t probe = 0; probe < PP_PROBES; probe++) {
        const double *own = pp_curve_channel(&c->motion->probes, probe),
                     *blend = c->blend + probe * c->length;
        double sum = 0, total = 0;
        for (size_t i = 0; i < c->length; i++) {
            double difference = fabs(own[i] - blend[i] / total_share);
            sum += (contact[i] + PP_AIR_WEIGHT) * difference;
            total += contact[i] + PP_AIR_WEIGHT;
            if (misfit && probe < PP_PROBE_PRESSURE)
                misfit[i] += difference / PP_PROBE_PRESSURE;
        }
        gaps[PP_GAP_PROBES + probe] = log(sum / total + least_gap);
    }
}

static void compare_traits(pp_contrast *contrast, const pp_motion *motion, const pp_references *references)
{
    for (size_t trait = 0; trait < PP_TRAITS; trait++) {
        double values[PP_MAX_REFERENCES];
        size_t count = 0;
        for (size_t k = 0; k < references->count; k++)
            if (references->motions + k != motion)
                values[count++] = references->motions[k].traits[trait];
        contrast->traits[trait] = motion->traits[trait] - pp_median(values, count);
    }
}

static bool compare(comparison *c, const pp_references *references, double *gaps, double *misfit,
                    double *scratch, pp_error *error)
{
    double sums[PP_GAP_PROBES] = {0}, least[PP_GAP_PROBES] = {INFINITY, INFINITY, INFINITY};
    double total_rating = 0, total_share = 0;
    for (size_t k = 0; k < references->count; k++) {
        const pp_motion *reference = references->motions + k;
        double pair[PP_GAP_PROBES], rating = references->ratings[k];
        if (reference == c->motion)
            continue;
        if (!align(c, reference, pair + PP_GAP_WARP, error) ||
            !compare_shapes(c, reference, pair, scratch, error))
            return false;
        /* Being near a reference that the signer doubts is worth less. */
        for (size_t gap = 0; gap < PP_GAP_PROBES; gap++) {
            sums[gap] += rating * pair[gap];
            least[gap] = fmin(least[gap], pair[gap] * (2 - rating));
        }
        double share = rating * pow(pair[PP_GAP_WARP] * (2 - rating), -favour_power);
        blend_in(c, reference, share);
        total_share += share;
        total_rating += rating;
    }
    for (size_t gap = 0; gap < PP_GAP_PROBES; gap++)
        gaps[gap] = log(fmin(least[gap], sums[gap] / total_rating) * sums[gap] / total_rating) / 2;
    compare_probes(c, total_share, gaps, misfit);
    return true;
}

bool pp_contrast_of(pp_contrast *contrast, const pp_motion *motion, const pp_references *references,
                    double *misfit, pp_error *error)
{
    size_t length = motion->path.length;
    comparison c = {
        .motion = motion, .length = length, .partner = pp_alloc(length, sizeof *c.partner, error)};
    double *block = pp_alloc((8 + PP_PROBES) * length, sizeof *block, error);
    bool ok = block && c.partner;
    if (ok) {
        double **parts[] = {&c.weights, c.axes, c.axes + 1, c.residues, c.residues + 1};
        for (size_t i = 0; i < PP_COUNT(parts); i++)
            *parts[i] = block + (3 + i) * length;
        c.blend = block + 8 * length;
        ok = compare(&c, references, contrast->gaps, misfit, block, error);
        compare_traits(contrast, motion, references);
    }
    pp_path_free(&c.path);
    free(c.partner);
    free(block);
    return ok;
}
