#include "match/envelope.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"

/* Costs are in units of the mean squared step. */
static const double negligible = 1e-11; /* times 1 + the cost */
static const double overlap = 1e-6;     /* of neighbouring parabolas, so that rounding leaves no gap */
static const double sliver = 1e-12;     /* an interval that is not worth keeping */

/* The cost of entering at s and leaving at t: ss s^2 + s s + st s t + tt t^2 + t t + one. */
typedef struct {
    double ss, s, st, tt, t, one;
} crossing;

typedef struct {
    crossing cost;
    pp_origin origin;
    pp_parabola *images;
    size_t count;
} image_list;

/* Adds the parabola that results from entering at s = shift + gain t, for t from `low` to `high`. */
static inline void add_image(image_list *list, double shift, double gain, double low, double high)
{
    if (!(high - low > sliver))
        return;
    const crossing *cost = &list->cost;
    list->images[list->count++] =
        (pp_parabola){low,
                      high,
                      (cost->ss * gain + cost->st) * gain + cost->tt,
                      (2 * cost->ss * shift + cost->s) * gain + cost->st * shift + cost->t,
                      (cost->ss * shift + cost->s) * shift + cost->one,
                      .origin = {shift, gain, list->origin.parent, list->origin.turned}};
}

/* Whether a path can gain by entering just where `own` ends and `other` begins, `outward` of it (1 or -1).
 * It cannot if the envelope goes on smoothly there, or bends or jumps down. */
static inline bool is_corner(const pp_parabola *own, const pp_parabola *other, double place, double outward,
                             double curvature)
{
    if (!other || fabs((outward > 0 ? other->low : other->high) - place) > 10 * sliver)
        return true;
    double value = pp_parabola_at(own, place), jump = pp_parabola_at(other, place) - value;
    double bend = outward * (2 * (other->a - own->a) * place + other->b - own->b);
    double slack = 100 * negligible * (1 + fabs(value));
    return jump > slack || (jump > -slack && bend > curvature * overlap);
}

size_t pp_cross_cell(const pp_parabola *edge, size_t count, size_t index, pp_cell_shape shape, bool turn,
                     pp_parabola images[PP_IMAGES])
{
    /* Equation 4.1, with u along the entry edge: |(1 - s) u - t v|^2 for a turn, else |(t - s) u - v|^2. */
    const pp_parabola *own = &edge[index];
    double uu = shape.along, vv = shape.across, uv = shape.mixed;
    image_list list = {turn ? (crossing){own->a + uu, own->b - 2 * uu, 2 * uv, vv, -2 * uv, own->c + uu}
                            : (crossing){own->a + uu, own->b + 2 * uv, -2 * uu, uu, -2 * uv, own->c + vv},
                       {.parent = own->name, .turned = turn},
                       images,
                       0};
    double start = turn ? 0 : own->low; /* a path never goes back */
    if (list.cost.ss < negligible) {    /* a repeated point: all places on the edge are one */
        add_image(&list, own->low, 0, start, 1);
        return list.count;
    }
    bool low_corner = is_corner(own, index > 0 ? own - 1 : NULL, own->low, -1, list.cost.ss);
    bool high_corner = is_corner(own, index + 1 < count ? own + 1 : NULL, own->high, 1, list.cost.ss);
    double low = own->low - (low_corner ? 0 : overlap), high = own->high + (high_corner ? 0 : overlap);

    /* The best entry, were it free, is at shift + gain t (equations 4.5 and 4.10). It meets the two ends of
     * the interval at these values of t. */
    double half = -0.5 / list.cost.ss, shift = half * list.cost.s, gain = half * list.cost.st;
    double per_gain = 1 / (fabs(gain) > sliver ? gain : sliver);
    double at_low = (low - shift) * per_gain, at_high = (high - shift) * per_gain;
    if (per_gain < 0) {
        if (high_corner)
            add_image(&list, high, 0, 0, PP_MIN(at_high, 1.0));
        add_image(&list, shift, gain, PP_MAX(at_high, 0.0), PP_MIN(at_low, 1.0));
        if (low_corner)
            add_image(&list, low, 0, PP_MAX(at_low, 0.0), 1);
        return list.count;
    }
    if (low_corner)
        add_image(&list, low, 0, start, PP_MIN(at_low, 1.0));
    double free_from = PP_MAX(at_low, start);
    if (!turn) {
        /* While the best entry lies ahead of t, the path stands still along this edge. */
        double caught_up = shift / PP_MAX(1 - gain, sliver);
        add_image(&list, 0, 1, start, PP_MIN(caught_up, own->high));
        free_from = PP_MAX(free_from, caught_up);
    }
    add_image(&list, shift, gain, free_from, PP_MIN(at_high, 1.0));
    if (high_corner)
        add_image(&list, high, 0, PP_MAX(at_high, turn ? 0 : high), 1);
    return list.count;
}

/* The envelope as it is rebuilt: stretches of the same parabola are joined. */
typedef struct {
    pp_parabola *next;
    const pp_parabola *last_source;
} builder;

static inline void emit(builder *out, const pp_parabola *source, double low, double high)
{
    if (!(high - low > sliver))
        return;
    if (source != out->last_source) {
        *out->next = *source;
        out->next++->low = low;
        out->last_source = source;
    }
    out->next[-1].high = high;
}

static void emit_lesser(builder *out, const pp_parabola *old, const pp_parabola *candidate, double low,
                        double high)
{
    double a = candidate->a - old->a, b = candidate->b - old->b, c = candidate->c - old->c;
    double slack = negligible * (1 + fabs(old->c));
    if (pp_least_within(a, b, c, low, high) >= -slack) {
        emit(out, old, low, high);
        return;
    }
    if (pp_least_within(-a, -b, -c, low, high) >= -slack) {
        emit(out, candidate, low, high);
        return;
    }
    /* This form of the roots stays exact as `a` vanishes. */
    double q = -(b + copysign(sqrt(PP_MAX(b * b - 4 * a * c, 0.0)), b)) / 2;
    double one = a != 0 ? q / a : high, other = q != 0 ? c / q : high;
    one = PP_CLAMP(one, low, high);
    other = PP_CLAMP(other, low, high);
    const double cuts[] = {low, PP_MIN(one, other), PP_MAX(one, other), high};
    for (size_t i = 0; i + 1 < PP_COUNT(cuts); i++) {
        double middle = (cuts[i] + cuts[i + 1]) / 2;
        emit(out, (a * middle + b) * middle + c < 0 ? candidate : old, cuts[i], cuts[i + 1]);
    }
}

bool pp_envelope_lower(pp_parabolas *list, size_t first, const pp_parabola *candidate, pp_error *error)
{
    size_t end = list->count, from = end;
    while (from > first && list->items[from - 1].high > candidate->low)
        from--;
    size_t room = end + 4 * (end - from) + 3;
    if (room > list->capacity && !pp_reserve(&list->items, &list->capacity, room, sizeof *list->items, error))
        return false;
    builder out = {list->items + end, NULL};
    double done = candidate->low;
    size_t to = from;
    for (; to < end && list->items[to].low < candidate->high; to++) {
        const pp_parabola *old = &list->items[to];
        emit(&out, old, old->low, done);
        emit(&out, candidate, done, old->low);
        double low = PP_MAX(old->low, done);
        done = PP_MIN(old->high, candidate->high);
        emit_lesser(&out, old, candidate, low, done);
        emit(&out, old, done, old->high);
    }
    emit(&out, candidate, done, candidate->high);
    for (; to < end; to++)
        *out.next++ = list->items[to];
    size_t built = (size_t)(out.next - (list->items + end));
    if (from < end)
        memmove(list->items + from, list->items + end, built * sizeof *list->items);
    list->count = from + built;
    return true;
}
