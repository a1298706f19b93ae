#include "match/envelope.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"

/* The least of a t^2 + b t + c from `low` to `high`. */
static inline double least_within(double a, double b, double c, double low, double high)
{
    double t = a * (low + high) + b > 0 ? low : high;
    if (2 * a * low + b < 0 && 2 * a * high + b > 0)
        t = -b / (2 * a);
    return (a * t + b) * t + c;
}

/* The envelope as it is rebuilt: stretches of the same parabola are joined. */
typedef struct {
    pp_parabola *next;
    const pp_parabola *last_source;
} builder;

static inline void emit(builder *out, const pp_parabola *source, double low, double high)
{
    if (!(high - low > PP_SLIVER))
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
    double slack = PP_NEGLIGIBLE * (1 + fabs(old->c));
    if (least_within(a, b, c, low, high) >= -slack) {
        emit(out, old, low, high);
        return;
    }
    if (least_within(-a, -b, -c, low, high) >= -slack) {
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

/* Whether the candidate lies after `last`, but for a small overlap in which the two agree. */
static bool follows_on(const pp_parabola *last, const pp_parabola *candidate)
{
    double seam = last->high, jump = pp_parabola_at(candidate, seam) - pp_parabola_at(last, seam);
    bool agrees = (seam - candidate->low < 1e-4) & (fabs(jump) < PP_NEGLIGIBLE * (1 + fabs(last->c)));
    return (seam <= candidate->low) |
           (agrees & (candidate->low >= last->low) & (candidate->high - seam > PP_SLIVER));
}

bool pp_envelope_lower(pp_parabolas *list, size_t first, const pp_parabola *candidate, pp_error *error)
{
    /* The new envelope is built behind the old one, each of whose parabolas may be cut into four. */
    size_t end = list->count, room = end + 4 * (end - first) + 3;
    if (room > list->capacity && !pp_reserve(&list->items, &list->capacity, room, sizeof *list->items, error))
        return false;
    if (end == first || follows_on(&list->items[end - 1], candidate)) {
        pp_parabola *added = &list->items[list->count++];
        *added = *candidate;
        added->low = end == first ? added->low : PP_MAX(added[-1].high, added->low);
        return true;
    }
    size_t from = end;
    while (from > first && list->items[from - 1].high > candidate->low)
        from--;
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
