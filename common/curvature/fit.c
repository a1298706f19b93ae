#include "curvature/fit.h"

#include <math.h>
#include <string.h>

#include "base/stats.h"

static void note_convergence(pp_convergence *worst, const double values[PP_DRAWS])
{
    pp_convergence own = pp_convergence_of(values);
    worst->rhat = fmax(worst->rhat, own.rhat);
    worst->effective_draws = fmin(worst->effective_draws, own.effective_draws);
}

static void summarise(pp_posterior_summary *summary, const pp_posterior *posterior)
{
    summary->convergence = (pp_convergence){0, PP_DRAWS};
    for (int at = 0; at < PP_GRID; at++) {
        double values[PP_DRAWS];
        for (int i = 0; i < PP_DRAWS; i++)
            values[i] = posterior->draws[i].curvature[at];
        note_convergence(&summary->convergence, values);
        summary->mean[at] = pp_mean(values, PP_DRAWS);
        summary->low[at] = pp_quantile(values, PP_DRAWS, 0.025);
        summary->high[at] = pp_quantile(values, PP_DRAWS, 0.975);
    }
    for (int i = 0; i < PP_DRAWS; i++) {
        summary->log_likelihood[i] = posterior->draws[i].log_likelihood;
        summary->knots[i] = posterior->draws[i].knots;
        summary->warp_spread[i] = posterior->draws[i].warp_spread;
    }
    note_convergence(&summary->convergence, summary->log_likelihood);
    note_convergence(&summary->convergence, summary->knots);
    note_convergence(&summary->convergence, summary->warp_spread);
    memcpy(summary->acceptance, posterior->acceptance, sizeof summary->acceptance);
}

static void average_curves(pp_curve_draw *means, const pp_posterior *posterior)
{
    for (const pp_draw *draw = posterior->draws; draw < posterior->draws + PP_DRAWS; draw++)
        for (size_t i = 0; i < posterior->curve_count; i++) {
            means[i].noise += draw->curves[i].noise / PP_DRAWS;
            for (int piece = 0; piece <= PP_WARP_PIECES; piece++)
                means[i].warp.at[piece] += draw->curves[i].warp.at[piece] / PP_DRAWS;
        }
}

bool pp_curvature_fit_alloc(pp_curvature_fit *fit, size_t count, pp_error *error)
{
    fit->curves = pp_alloc(count, sizeof *fit->curves, error);
    fit->bootstrap = pp_bootstrap_new(count, error);
    return fit->curves && fit->bootstrap;
}

bool pp_fit_curvature(pp_curvature_fit *fit, const pp_headings *curves, size_t count, int sweeps,
                      unsigned long seed, pp_error *error)
{
    pp_warp *warps = pp_alloc(count, sizeof *warps, error);
    pp_posterior *posterior = NULL;
    if (warps && pp_curvature_fit_alloc(fit, count, error) &&
        pp_curvature_prior_from(&fit->summary.prior, curves, count, warps, error))
        posterior = pp_sample_posterior(&fit->summary.prior, curves, warps, count, sweeps, seed, error);
    bool ok = posterior && pp_bootstrap_simulate(fit->bootstrap, posterior, curves, seed, error);
    if (ok) {
        summarise(&fit->summary, posterior);
        average_curves(fit->curves, posterior);
    }
    free(posterior);
    free(warps);
    return ok;
}

void pp_curvature_fit_free(pp_curvature_fit *fit)
{
    free(fit->curves);
    free(fit->bootstrap);
    fit->curves = NULL;
    fit->bootstrap = NULL;
}
