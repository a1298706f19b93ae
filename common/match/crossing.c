#include "match/crossing.h"

#include <math.h>

enum { FIRST_END, STANDING, FREE, LAST_END };
enum { LANES = 4 };

static const double overlap = 1e-6; /* of neighbouring parabolas, so that rounding leaves no gap */
static const double flat = 1e-13;   /* stands in for 0 as a divisor, as at a repeated point */

/* Whether a path can gain by entering just where `own` ends and `other` begins, `outward` of it (1 or -1).
 * It cannot if the envelope goes on smoothly there, or bends or jumps down. `other` is `own` if there is
 * none. */
static inline bool is_corner(const pp_parabola *own, const pp_parabola *other, double place, double outward,
                             double curvature)
{
    bool alone = (other == own) | (fabs((outward > 0 ? other->low : other->high) - place) > 10 * PP_SLIVER);
    double value = pp_parabola_at(own, place), jump = pp_parabola_at(other, place) - value;
    double bend = outward * (2 * (other->a - own->a) * place + other->b - own->b);
    double slack = 100 * PP_NEGLIGIBLE * (1 + fabs(value));
    return alone | (jump > slack) | ((jump > -slack) & (bend > curvature * overlap));
}

void pp_crossings_add(pp_crossings *batch, const pp_parabola *edge, size_t count, size_t index,
                      pp_cell_shape shape, bool turn, const pp_arc ahead[PP_GUIDE_ARCS])
{
    /* Equation 4.1, with u along the entry edge: |(1 - s) u - t v|^2 for a turn, else |(t - s) u - v|^2. */
    const pp_parabola *own = &edge[index];
    double uu = shape.along, vv = shape.across, uv = shape.mixed, curvature = own->a + uu;
    size_t k = batch->count++;
    batch->ss[k] = curvature;
    batch->s[k] = own->b + 2 * (turn ? -uu : uv);
    batch->st[k] = 2 * (turn ? uv : -uu);
    batch->tt[k] = turn ? vv : uu;
    batch->t[k] = -2 * uv;
    batch->one[k] = own->c + (turn ? uu : vv);
    batch->from[k] = own->low;
    batch->to[k] = own->high;
    batch->turn[k] = turn;
    batch->from_is_corner[k] = is_corner(own, own - (index > 0), own->low, -1, curvature);
    batch->to_is_corner[k] = is_corner(own, own + (index + 1 < count), own->high, 1, curvature);
    batch->parent[k] = own->name;
    for (int arc = 0; arc < PP_GUIDE_ARCS; arc++) {
        batch->ahead[arc][0][k] = ahead[arc].a;
        batch->ahead[arc][1][k] = ahead[arc].b;
        batch->ahead[arc][2][k] = ahead[arc].c;
    }
}

PP_INLINE void set_image(pp_crossings *batch, size_t k, int image, double shift, double gain, double low,
                         double high)
{
    batch->shift[image][k] = shift;
    batch->gain[image][k] = gain;
    batch->low[image][k] = low;
    batch->high[image][k] = PP_MIN(high, 1.0);
}

PP_INLINE void find_images(pp_crossings *batch, size_t k)
{
    double from_is_corner = batch->from_is_corner[k], to_is_corner = batch->to_is_corner[k];
    double from = batch->from[k] - (1 - from_is_corner) * overlap,
           to = batch->to[k] + (1 - to_is_corner) * overlap;
    double straight = 1 - batch->turn[k], start = straight * batch->from[k]; /* a path never goes back */

    /* The best entry, were it free, is at shift + gain t (equations 4.5 and 4.10). Before `enters` and after
     * `leaves` that lies beyond an end of the interval, and the end must do. */
    double half = -0.5 / PP_MAX(batch->ss[k], flat), shift = half * batch->s[k], gain = half * batch->st[k];
    double per_gain = 1 / (fabs(gain) > flat ? gain : flat);
    bool rises = per_gain > 0;
    double first_end = rises ? from : to, last_end = rises ? to : from;
    double enters = (first_end - shift) * per_gain, leaves = (last_end - shift) * per_gain;

    /* While the best entry lies ahead of t, a path that goes straight stands still along this edge. */
    double caught_up = straight * shift / PP_MAX(1 - gain, flat), begins = PP_MAX(enters, start);
    set_image(batch, k, FIRST_END, first_end, 0, start, enters * (rises ? from_is_corner : to_is_corner));
    set_image(batch, k, STANDING, 0, 1, start, PP_MIN(caught_up, batch->to[k]));
    set_image(batch, k, FREE, shift, gain, PP_MAX(begins, caught_up), leaves);
    set_image(batch, k, LAST_END, last_end, 0, PP_MAX(leaves, straight * to),
              rises ? to_is_corner : from_is_corner);
}

PP_INLINE void find_prospect(pp_crossings *batch, size_t k, int image)
{
    pp_parabola own = pp_crossings_image(batch, k, image);
    double best = INFINITY;
#pragma GCC unroll 8
    for (int arc = 0; arc < PP_GUIDE_ARCS; arc++) {
        double low = PP_MAX(own.low, (double)arc / PP_GUIDE_ARCS),
               high = PP_MIN(own.high, (arc + 1.0) / PP_GUIDE_ARCS);
        double a = own.a + batch->ahead[arc][0][k], b = own.b + batch->ahead[arc][1][k];
        double t = PP_MAX(-0.5 * b / (fabs(a) + flat), low);
        t = PP_MIN(t, high);
        double total = (a * t + b) * t + own.c + batch->ahead[arc][2][k];
        best = (high - low > PP_SLIVER) & (total < best) ? total : best;
    }
    batch->prospect[image][k] = best;
}

PP_INLINE void solve(pp_crossings *batch)
{
    size_t count = (batch->count + LANES - 1) / LANES * LANES;
#pragma GCC ivdep
    for (size_t k = 0; k < count; k++)
        find_images(batch, k);
    for (int image = 0; image < PP_IMAGES; image++) {
#pragma GCC ivdep
        for (size_t k = 0; k < count; k++)
            find_prospect(batch, k, image);
    }
}

PP_AVX2 static void solve_avx2(pp_crossings *batch)
{
    solve(batch);
}

void pp_crossings_solve(pp_crossings *batch)
{
    if (pp_cpu_has_avx2())
        solve_avx2(batch);
    else
        solve(batch);
}
