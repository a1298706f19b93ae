#include "curvature/sampler.h"

#include <gsl/gsl_randist.h>
#include <math.h>
#include <string.h>

#include "base/cpu.h"
#include "base/number.h"
#include "base/random.h"
#include "curve/resample.h"

enum { MOST_KNOTS = 128, KNOT_MOVES = 12 };
/* The likelihood sees the heading only every few steps. On a finer grid, the errors of a pen's smooth trace
 * are far from independent, and the posterior breaks up into spikes that no chain can leave. */
enum { SEEN_EVERY = 8, FIRST_SEEN = SEEN_EVERY / 2, SEEN_TURNS = PP_STEPS / SEEN_EVERY - 1 };
/* Curves that are copies of each other would drive both to 0. */
static const double LEAST_NOISE = 0.01, LEAST_WARP_SPREAD = 0.01;
static const double WANTED_ACCEPTANCE = 0.35;

/* In the order of `where`, between two pinned ones at 0 and 1 that are not counted. */
typedef struct {
    double where[MOST_KNOTS + 2], offset[MOST_KNOTS + 2];
    int count;
} knots;

/* The sum of the squared errors of the turns, and the mean angle between a curve and its fit. */
typedef struct {
    double squares, angle;
} misfit;

typedef struct {
    double log_slopes[PP_WARP_PIECES], strides[PP_WARP_PIECES];
    pp_curve_draw draw;
    misfit fit, proposed;
} curve_state;

typedef struct {
    const pp_curvature_prior *prior;
    const pp_headings *curves;
    size_t count;
    gsl_rng *random;
    knots knots;
    double curvature[PP_GRID], warp_spread;
    double heat;       /* the likelihood's exponent: it rises to 1 early in the burn-in */
    double adaptation; /* of the strides; 0 after the burn-in */
    double tried[PP_MOVES], taken[PP_MOVES];
    curve_state states[];
} chain;

gsl_rng *pp_random_stream(unsigned long seed, int stream, pp_error *error)
{
    return pp_random_new(gsl_rng_taus2, (seed * (PP_CHAINS + 1) + stream + 1) * 2654435761U, error);
}

static double normal(const chain *c, double deviation)
{
    return gsl_ran_gaussian_ziggurat(c->random, deviation);
}

static bool accepts(chain *c, pp_move move, double log_ratio)
{
    bool taken = log(gsl_rng_uniform_pos(c->random)) < log_ratio;
    if (c->adaptation == 0) {
        c->tried[move]++;
        c->taken[move] += taken;
    }
    return taken;
}

static misfit measure(const pp_headings *curve, const double *curvature, const pp_warp *warp)
{
    double gaps[PP_STEPS], gap = 0, rotation = 0, squares = 0, angle = 0;
    pp_expected_turns(curvature, warp, gaps);
    for (int i = 1; i < PP_STEPS; i++) {
        gaps[i] = gap += curve->at[i] - curve->at[i - 1] - gaps[i];
        rotation += gap;
    }
    for (int i = FIRST_SEEN + SEEN_EVERY; i < PP_STEPS; i += SEEN_EVERY)
        squares += (gaps[i] - gaps[i - SEEN_EVERY]) * (gaps[i] - gaps[i - SEEN_EVERY]) / SEEN_EVERY;
    rotation /= PP_STEPS;
#pragma omp simd reduction(+ : angle)
    for (int i = 0; i < PP_STEPS; i++) {
        double revolutions = fabs(gaps[i] - rotation) * (0.5 / PP_PI);
        angle += fabs(revolutions - (int)(revolutions + 0.5));
    }
    return (misfit){squares, angle * 2 * PP_PI / PP_STEPS};
}

/* The paper's two terms, of the curvature given the noise and of the noise, add up to this. */
static double log_likelihood(misfit fit, double noise)
{
    return -fit.squares * PP_STEPS / (2 * noise * noise) - SEEN_TURNS * log(noise);
}

static double gain(const chain *c, const curve_state *state)
{
    double noise = state->draw.noise;
    return c->heat * (state->fit.squares - state->proposed.squares) * PP_STEPS / (2 * noise * noise) +
           c->prior->angle_weight * (state->fit.angle - state->proposed.angle);
}

static void curvature_through(const knots *through, const pp_curvature_prior *prior, double *curvature)
{
    double grid[PP_GRID];
    for (int i = 0; i < PP_GRID; i++)
        grid[i] = (double)i / PP_STEPS;
    pp_interpolate(through->where, through->offset, through->count + 2, grid, PP_GRID, curvature);
    for (int i = 0; i < PP_GRID; i++)
        curvature[i] += prior->curvature[i];
}

/* The logarithm of Strauss's density with a further knot at `where`, over that without it. */
static double log_welcome(const knots *others, const pp_curvature_prior *prior, double where)
{
    int close = 0;
    for (int i = 1; i <= others->count; i++)
        close += fabs(others->where[i] - where) < prior->range;
    return log(prior->intensity) + close * log(prior->repulsion);
}

static void add_knot(knots *to, double where, double offset)
{
    int at = ++to->count + 1;
    for (; to->where[at - 1] > where; at--) {
        to->where[at] = to->where[at - 1];
        to->offset[at] = to->offset[at - 1];
    }
    to->where[at] = where;
    to->offset[at] = offset;
}

static void remove_knot(knots *from, int at)
{
    for (; at <= from->count; at++) {
        from->where[at] = from->where[at + 1];
        from->offset[at] = from->offset[at + 1];
    }
    from->count--;
}

/* Changes the knots, and returns the log of the prior and proposal ratios: -INFINITY if it cannot. */
static double propose_knots(const chain *c, pp_move move, knots *next)
{
    const pp_curvature_prior *prior = c->prior;
    if (next->count == (move == PP_BIRTH ? MOST_KNOTS : 0))
        return -INFINITY;
    if (move == PP_BIRTH) {
        double where = gsl_rng_uniform_pos(c->random);
        double log_ratio = log_welcome(next, prior, where) - log(next->count + 1);
        add_knot(next, where, gsl_ran_flat(c->random, -prior->buffer, prior->buffer));
        return log_ratio;
    }
    int chosen = 1 + (int)gsl_rng_uniform_int(c->random, next->count);
    double where = next->where[chosen], offset = next->offset[chosen];
    remove_knot(next, chosen);
    double log_ratio = -log_welcome(next, prior, where);
    if (move == PP_DEATH)
        return log_ratio + log(next->count + 1);

    where += normal(c, prior->range / 2);
    offset += normal(c, prior->buffer / 2);
    if (where <= 0 || where >= 1 || fabs(offset) > prior->buffer)
        return -INFINITY;
    log_ratio += log_welcome(next, prior, where);
    add_knot(next, where, offset);
    return log_ratio;
}

static void update_knots(chain *c)
{
    pp_move move = (pp_move)gsl_rng_uniform_int(c->random, PP_SHIFT + 1);
    knots next = c->knots;
    double curvature[PP_GRID], log_ratio = propose_knots(c, move, &next);
    curvature_through(&next, c->prior, curvature);
    for (size_t i = 0; i < c->count && log_ratio > -INFINITY; i++) {
        c->states[i].proposed = measure(c->curves + i, curvature, &c->states[i].draw.warp);
        log_ratio += gain(c, c->states + i);
    }
    if (!accepts(c, move, log_ratio))
        return;
    c->knots = next;
    memcpy(c->curvature, curvature, sizeof curvature);
    for (size_t i = 0; i < c->count; i++)
        c->states[i].fit = c->states[i].proposed;
}

static double sum_of_squares(const double log_slopes[PP_WARP_PIECES])
{
    double sum = 0;
    for (int piece = 0; piece < PP_WARP_PIECES; piece++)
        sum += log_slopes[piece] * log_slopes[piece];
    return sum;
}

/* One slope gains what the next loses, so their logarithms keep a sum of 0 and distant pieces hardly move. */
static void update_slope(chain *c, size_t curve, int piece)
{
    curve_state *state = c->states + curve;
    double log_slopes[PP_WARP_PIECES], step = normal(c, state->strides[piece]);
    memcpy(log_slopes, state->log_slopes, sizeof log_slopes);
    log_slopes[piece] += step;
    log_slopes[(piece + 1) % PP_WARP_PIECES] -= step;
    pp_warp warp;
    pp_warp_from_log_slopes(&warp, log_slopes);
    state->proposed = measure(c->curves + curve, c->curvature, &warp);
    double strain = sum_of_squares(log_slopes) - sum_of_squares(state->log_slopes);
    bool taken = accepts(c, PP_SLOPE, gain(c, state) - strain / (2 * c->warp_spread * c->warp_spread));
    state->strides[piece] *= 1 + c->adaptation * (taken - WANTED_ACCEPTANCE);
    if (taken) {
        memcpy(state->log_slopes, log_slopes, sizeof log_slopes);
        state->draw.warp = warp;
        state->fit = state->proposed;
    }
}

/* The prior is flat in the logarithm, where the walk is. */
static void update_noise(chain *c, curve_state *state)
{
    double noise = state->draw.noise * exp(normal(c, 1.7 / sqrt(SEEN_TURNS)));
    double log_ratio = log_likelihood(state->fit, noise) - log_likelihood(state->fit, state->draw.noise);
    if (accepts(c, PP_NOISE, noise < LEAST_NOISE ? -INFINITY : log_ratio))
        state->draw.noise = noise;
}

/* A Gibbs step, under a prior that is worth one slope of the least spread and ends at 1. */
static void update_warp_spread(chain *c)
{
    double squares = LEAST_WARP_SPREAD * LEAST_WARP_SPREAD;
    for (size_t i = 0; i < c->count; i++)
        squares += sum_of_squares(c->states[i].log_slopes);
    double spread = sqrt(squares / gsl_ran_chisq(c->random, (double)c->count * (PP_WARP_PIECES - 1) + 1));
    if (spread < 1)
        c->warp_spread = spread;
}

/* Chains start apart, so that their agreement means something. */
static void start(chain *c, const pp_warp *warps)
{
    c->knots.where[1] = 1;
    for (int i = 0; i < PP_MIN(c->prior->intensity / 2, MOST_KNOTS); i++) {
        double where = gsl_rng_uniform_pos(c->random);
        add_knot(&c->knots, where, gsl_ran_flat(c->random, -c->prior->buffer, c->prior->buffer));
    }
    curvature_through(&c->knots, c->prior, c->curvature);
    c->warp_spread = 0.2;
    for (size_t i = 0; i < c->count; i++) {
        curve_state *state = c->states + i;
        double mean = 0;
        for (int piece = 0; piece < PP_WARP_PIECES; piece++) {
            state->log_slopes[piece] = log(warps[i].at[piece + 1] - warps[i].at[piece]) + normal(c, 0.03);
            state->strides[piece] = 0.03;
            mean += state->log_slopes[piece] / PP_WARP_PIECES;
        }
        for (int piece = 0; piece < PP_WARP_PIECES; piece++)
            state->log_slopes[piece] -= mean;
        pp_warp_from_log_slopes(&state->draw.warp, state->log_slopes);
        state->fit = measure(c->curves + i, c->curvature, &state->draw.warp);
        state->draw.noise = sqrt(state->fit.squares * SEEN_EVERY) + LEAST_NOISE;
    }
}

static void sweep(chain *c)
{
    for (int i = 0; i < KNOT_MOVES; i++)
        update_knots(c);
    for (size_t i = 0; i < c->count; i++) {
        for (int piece = 0; piece < PP_WARP_PIECES; piece++)
            update_slope(c, i, piece);
        update_noise(c, c->states + i);
    }
    update_warp_spread(c);
}

static void keep(const chain *c, pp_draw *draw)
{
    memcpy(draw->curvature, c->curvature, sizeof c->curvature);
    draw->knots = c->knots.count;
    draw->warp_spread = c->warp_spread;
    for (size_t i = 0; i < c->count; i++) {
        draw->curves[i] = c->states[i].draw;
        draw->log_likelihood += log_likelihood(c->states[i].fit, c->states[i].draw.noise);
    }
}

static void run(chain *c, const pp_warp *warps, int sweeps, pp_draw *draws)
{
    int thinning = sweeps / 2 / PP_CHAIN_DRAWS, burn_in = sweeps - thinning * PP_CHAIN_DRAWS;
    start(c, warps);
    c->adaptation = 0.1;
    for (int i = 1; i <= burn_in; i++) {
        c->heat = fmin(0.5 + (double)i / burn_in, 1);
        sweep(c);
    }
    c->adaptation = 0;
    for (int kept = 0; kept < PP_CHAIN_DRAWS; kept++) {
        for (int i = 0; i < thinning; i++)
            sweep(c);
        keep(c, draws + kept);
    }
}

static void gather(pp_posterior *posterior, chain *const *chains, const pp_warp *warps, int sweeps)
{
    for (int i = 0; i < PP_DRAWS; i++)
        posterior->draws[i].curves = posterior->storage + i * posterior->curve_count;
#pragma omp parallel for num_threads(PP_MIN(pp_threads(), PP_CHAINS))
    for (int i = 0; i < PP_CHAINS; i++)
        run(chains[i], warps, sweeps, posterior->draws + i * PP_CHAIN_DRAWS);
    for (int move = 0; move < PP_MOVES; move++)
        for (int i = 0; i < PP_CHAINS; i++)
            posterior->acceptance[move] +=
                chains[i]->taken[move] / fmax(chains[i]->tried[move], 1) / PP_CHAINS;
}

pp_posterior *pp_sample_posterior(const pp_curvature_prior *prior, const pp_headings *curves,
                                  const pp_warp *warps, size_t count, int sweeps, unsigned long seed,
                                  pp_error *error)
{
    chain *chains[PP_CHAINS] = {0};
    bool ok = true;
    for (int i = 0; ok && i < PP_CHAINS; i++) {
        ok = (chains[i] = pp_alloc(1, sizeof(chain) + count * sizeof(curve_state), error)) != NULL;
        if (ok) {
            *chains[i] = (chain){.prior = prior, .curves = curves, .count = count};
            ok = (chains[i]->random = pp_random_stream(seed, i, error)) != NULL;
        }
    }
    pp_posterior *posterior =
        ok ? pp_alloc(1, sizeof *posterior + PP_DRAWS * count * sizeof(pp_curve_draw), error) : NULL;
    if (posterior) {
        posterior->curve_count = count;
        gather(posterior, chains, warps, sweeps);
    }
    for (int i = 0; i < PP_CHAINS && chains[i]; i++) {
        gsl_rng_free(chains[i]->random);
        free(chains[i]);
    }
    return posterior;
}
