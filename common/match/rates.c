#include "match/rates.h"

#include <gsl/gsl_rng.h>
#include <math.h>

#include "base/memory.h"
#include "base/stats.h"

static const double tail = 0.025;

/* Follows an error curve as the threshold rises. Trials may count several times, or not at all. */
typedef struct {
    double genuine, forgeries;
    double genuine_accepted, forgeries_accepted;
    double far, frr; /* at the last operating point */
    double eer;      /* NAN until the curve has crossed */
} tally;

typedef struct {
    const pp_trial *trials;
    size_t count, writer_count;
    tally *writers;
} experiment;

static tally tally_of(double genuine, double forgeries)
{
    return (tally){genuine, forgeries, .frr = 1, .eer = NAN};
}

static void accept(tally *curve, const pp_trial *trial, double weight)
{
    *(trial->genuine ? &curve->genuine_accepted : &curve->forgeries_accepted) += weight;
}

static void close_point(tally *curve)
{
    double far = curve->forgeries_accepted / curve->forgeries;
    double frr = (curve->genuine - curve->genuine_accepted) / curve->genuine;
    if (isnan(curve->eer) && far >= frr) {
        double before = curve->frr - curve->far, after = far - frr;
        curve->eer = curve->far + (far - curve->far) * before / (before + after);
    }
    curve->far = far;
    curve->frr = frr;
}

/* If too many genuine trials can never be accepted, the curve stops short, and their share is the rate. */
static double eer_of(const tally *curve)
{
    return isnan(curve->eer) ? curve->frr : curve->eer;
}

static size_t end_of_tie(const experiment *all, size_t first)
{
    size_t end = first + 1;
    while (end < all->count && all->trials[end].score == all->trials[first].score)
        end++;
    return end;
}

static void follow_curves(pp_rates *rates, experiment *all)
{
    const pp_trial *trials = all->trials;
    tally global = tally_of((double)rates->genuine_count, (double)rates->forgery_count);
    rates->points[rates->point_count++] = (pp_operating_point){-INFINITY, 0, 1};
    for (size_t first = 0, end; first < all->count && trials[first].score < INFINITY; first = end) {
        end = end_of_tie(all, first);
        for (size_t i = first; i < end; i++) {
            accept(&global, &trials[i], 1);
            accept(&all->writers[trials[i].writer], &trials[i], 1);
        }
        close_point(&global);
        for (size_t i = first; i < end; i++)
            close_point(&all->writers[trials[i].writer]);
        double score = trials[first].score, next = end < all->count ? trials[end].score : INFINITY;
        double halfway = score / 2 + next / 2;
        rates->points[rates->point_count++] =
            (pp_operating_point){halfway < next ? halfway : score, global.far, global.frr};
    }
    rates->eer.value = eer_of(&global);
    const pp_operating_point *nearest = &rates->points[rates->point_count > 1];
    for (const pp_operating_point *point = nearest; point < rates->points + rates->point_count; point++)
        if (fabs(point->far - point->frr) < fabs(nearest->far - nearest->frr))
            nearest = point;
    rates->threshold = nearest->threshold;
}

static double weighted_eer(const experiment *all, const double *weights)
{
    tally curve = tally_of(0, 0);
    for (size_t writer = 0; writer < all->writer_count; writer++) {
        curve.genuine += weights[writer] * all->writers[writer].genuine;
        curve.forgeries += weights[writer] * all->writers[writer].forgeries;
    }
    if (curve.genuine == 0 || curve.forgeries == 0)
        return NAN;
    for (size_t i = 0; i < all->count && all->trials[i].score < INFINITY && isnan(curve.eer);) {
        for (size_t end = end_of_tie(all, i); i < end; i++)
            accept(&curve, &all->trials[i], weights[all->trials[i].writer]);
        close_point(&curve);
    }
    return eer_of(&curve);
}

static double mean_writer_eer(const experiment *all, const double *weights)
{
    double sum = 0, count = 0;
    for (size_t writer = 0; writer < all->writer_count; writer++) {
        if (all->writers[writer].genuine > 0 && all->writers[writer].forgeries > 0) {
            double weight = weights ? weights[writer] : 1;
            sum += weight * eer_of(&all->writers[writer]);
            count += weight;
        }
    }
    return count > 0 ? sum / count : NAN;
}

static void set_interval(pp_estimate *estimate, double *samples, size_t count)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (!isnan(samples[i]))
            samples[kept++] = samples[i];
    estimate->low = pp_quantile(samples, kept, tail);
    estimate->high = pp_quantile(samples, kept, 1 - tail);
}

static bool bootstrap(pp_rates *rates, const experiment *all, size_t resamples, pp_error *error)
{
    double *global = pp_alloc(2 * resamples + all->writer_count, sizeof *global, error);
    gsl_rng random = {gsl_rng_taus2, pp_alloc(1, gsl_rng_taus2->size, error)};
    bool ok = global && random.state;
    if (ok) {
        double *per_writer = global + resamples, *weights = per_writer + resamples;
        gsl_rng_set(&random, 1);
        for (size_t round = 0; round < resamples; round++) {
            for (size_t writer = 0; writer < all->writer_count; writer++)
                weights[writer] = 0;
            for (size_t draw = 0; draw < all->writer_count; draw++)
                weights[gsl_rng_uniform_int(&random, all->writer_count)]++;
            global[round] = weighted_eer(all, weights);
            per_writer[round] = mean_writer_eer(all, weights);
        }
        set_interval(&rates->eer, global, resamples);
        set_interval(&rates->writer_eer, per_writer, resamples);
    }
    free(global);
    free(random.state);
    return ok;
}

/* Only writers who have a trial take part in the draw, so they are numbered anew. */
static bool count_writers(pp_rates *rates, experiment *all, pp_trial *trials, pp_error *error)
{
    size_t highest = 0;
    for (size_t i = 0; i < all->count; i++)
        highest = PP_MAX(highest, trials[i].writer);
    size_t *number = pp_alloc(highest + 1, sizeof *number, error);
    bool ok = number && (all->writers = pp_alloc(highest + 1, sizeof *all->writers, error));
    for (size_t i = 0; ok && i < all->count; i++) {
        if (!number[trials[i].writer]) {
            all->writers[all->writer_count] = tally_of(0, 0);
            number[trials[i].writer] = ++all->writer_count;
        }
        trials[i].writer = number[trials[i].writer] - 1;
        tally *writer = &all->writers[trials[i].writer];
        ++*(trials[i].genuine ? &writer->genuine : &writer->forgeries);
        ++*(trials[i].genuine ? &rates->genuine_count : &rates->forgery_count);
    }
    free(number);
    if (ok && (rates->genuine_count == 0 || rates->forgery_count == 0))
        return pp_fail(error, "error rates need both genuine signatures and forgeries; there are %zu and %zu",
                       rates->genuine_count, rates->forgery_count);
    return ok;
}

static int by_score(const void *one, const void *other)
{
    const pp_trial *a = one, *b = other;
    return a->score != b->score ? (a->score > b->score) - (a->score < b->score)
                                : (a->writer > b->writer) - (a->writer < b->writer);
}

bool pp_rates_of(pp_rates *rates, pp_trial *trials, size_t count, size_t resamples, pp_error *error)
{
    pp_rates_free(rates);
    if (count > 1)
        qsort(trials, count, sizeof *trials, by_score);
    experiment all = {trials, count, 0, NULL};
    bool ok = count_writers(rates, &all, trials, error) &&
              (rates->points = pp_alloc(count + 1, sizeof *rates->points, error));
    if (ok) {
        follow_curves(rates, &all);
        rates->writer_eer.value = mean_writer_eer(&all, NULL);
        ok = bootstrap(rates, &all, all.writer_count > 1 ? resamples : 0, error);
    }
    free(all.writers);
    return ok;
}

void pp_rates_free(pp_rates *rates)
{
    free(rates->points);
    *rates = (pp_rates){0};
}

pp_operating_point pp_rates_at_far(const pp_rates *rates, double far)
{
    const pp_operating_point *best = rates->points;
    for (size_t i = 1; i < rates->point_count && rates->points[i].far <= far; i++)
        if (rates->points[i].frr < best->frr)
            best = &rates->points[i];
    return *best;
}
