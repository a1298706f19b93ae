#include "ink/strokes.h"

#include <math.h>

#include "base/memory.h"

/* The thesis gives its two thresholds in pixels and frames. Here they go by the record's own typical speed,
 * which makes them free of units and rates. */
static const double slow_share = 0.4; /* of the typical speed */
static const double sharp_turn = 60;  /* curvature times the typical speed, in radians a second */
static const double reach = 0.02;     /* seconds each way, over which motion is measured */
static const double shortest = 0.045; /* seconds, of a segment that is not cut by the pen's state */
static const double longest_wait = 4; /* seconds before a stroke that goes on is passed on in part */
enum { MAX_PENDING = 4096, MAX_REACH_ROWS = 32 };

typedef struct pp_stroke_sample {
    double t, x, y, speed, curvature;
    bool starts_segment;
} sample;

bool pp_strokes_begin(pp_strokes *strokes, pp_header *header, pp_error *error)
{
    strokes->progress = (struct pp_stroke_progress){0};
    strokes->t = pp_header_column(header, "t");
    if (!pp_header_position(header, &strokes->x, &strokes->y))
        strokes->x = strokes->y = -1;
    if (strokes->t < 0 && !pp_header_unusable(header))
        return pp_fail(error, "%s: there is no t column, so no speed; use --method importance",
                       pp_header_id(header));
    pp_vote_begin(&strokes->vote, header);
    return (strokes->segment = pp_header_ensure_column(header, "segment", error)) >= 0;
}

static void measure(sample *samples, size_t count, size_t at)
{
    size_t first = at - (at > 0), last = at + (at + 1 < count);
    sample *here = &samples[at];
    while (first > 0 && at - first < MAX_REACH_ROWS && here->t - samples[first - 1].t < 1.01 * reach)
        first--;
    while (last + 1 < count && last - at < MAX_REACH_ROWS && samples[last + 1].t - here->t < 1.01 * reach)
        last++;
    double in_x = here->x - samples[first].x, in_y = here->y - samples[first].y;
    double out_x = samples[last].x - here->x, out_y = samples[last].y - here->y;
    double chord = sqrt((in_x + out_x) * (in_x + out_x) + (in_y + out_y) * (in_y + out_y));
    double turn = atan2(fabs(in_x * out_y - in_y * out_x), in_x * out_x + in_y * out_y);
    here->speed = samples[last].t > samples[first].t ? chord / (samples[last].t - samples[first].t) : NAN;
    here->curvature = first < at && at < last ? 2 * turn / chord : 0;
}

/* Returns the root mean square speed of all rows so far in this pen state. */
static double measure_motion(pp_strokes *strokes, const pp_record *pending, size_t count, bool down)
{
    sample *samples = strokes->samples;
    double clock = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        const double *row = pp_record_row(pending, i);
        clock = strokes->t < 0 ? 0 : fmax(clock, row[strokes->t]); /* some tablets' times step back */
        samples[i] = (sample){.t = clock,
                              .x = strokes->x < 0 ? NAN : row[strokes->x],
                              .y = strokes->y < 0 ? NAN : row[strokes->y]};
    }
    struct pp_stroke_progress *progress = &strokes->progress;
    for (size_t i = 0; i < count; i++) {
        measure(samples, count, i);
        if (isfinite(samples[i].speed)) {
            progress->squared_speeds[down] += samples[i].speed * samples[i].speed;
            progress->speed_count[down]++;
        }
    }
    return sqrt(progress->squared_speeds[down] / progress->speed_count[down]);
}

static bool passes_threshold(const sample *here, double typical_speed)
{
    return here->speed < slow_share * typical_speed || here->curvature * typical_speed > sharp_turn;
}

/* Each run of rows that pass a threshold gives one boundary, at its deepest dip in speed. Returns the last
 * boundary, or 0. */
static size_t mark_boundaries(sample *samples, size_t count, double typical_speed)
{
    size_t latest = 0;
    for (size_t i = 1; i + 1 < count; i++) {
        size_t slowest = 0;
        for (; i + 1 < count && passes_threshold(&samples[i], typical_speed); i++) {
            bool dips = samples[i].speed < samples[i - 1].speed && samples[i].speed <= samples[i + 1].speed;
            bool has_room = samples[i].t - samples[latest].t >= shortest &&
                            samples[count - 1].t - samples[i].t >= shortest;
            if (dips && has_room && (!slowest || samples[i].speed < samples[slowest].speed))
                slowest = i;
        }
        if (slowest) {
            samples[slowest].starts_segment = true;
            latest = slowest;
        }
    }
    return latest;
}

static void label(pp_strokes *strokes, pp_record *pending, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        strokes->progress.number += strokes->samples[i].starts_segment;
        pp_record_row(pending, i)[strokes->segment] = strokes->progress.number;
    }
    pp_vote_by_segment(&strokes->vote, pending, count, strokes->segment);
}

static bool has_waited_enough(const pp_strokes *strokes, const pp_record *pending)
{
    return pending->row_count >= MAX_PENDING ||
           (strokes->t >= 0 &&
            pp_record_row(pending, pending->row_count - 1)[strokes->t] - pending->values[strokes->t] >
                longest_wait);
}

bool pp_strokes_settle(pp_strokes *strokes, pp_record *pending, bool at_end, size_t *settled, pp_error *error)
{
    size_t count = pending->row_count, first;
    *settled = 0;
    if (count == 0)
        return true;
    if (!at_end && !pp_vote_check_row(&strokes->vote, pending, count - 1, error))
        return false;
    bool down = strokes->vote.confident_state != 0;
    bool changed = !at_end && pp_vote_confirms_change(&strokes->vote, pending, count - 1, &first);
    if (changed)
        count = first;
    else if (!at_end && !has_waited_enough(strokes, pending))
        return true;
    if (count == 0) { /* the rows before the change have left already */
        strokes->progress.number++;
        return true;
    }

    if (!pp_reserve(&strokes->samples, &strokes->capacity, count, sizeof(sample), error))
        return false;
    size_t latest = mark_boundaries(strokes->samples, count, measure_motion(strokes, pending, count, down));
    bool keeps_last_segment = !changed && !at_end && latest > count / 2;
    *settled = keeps_last_segment ? latest : count;
    label(strokes, pending, *settled);
    strokes->progress.number += changed || keeps_last_segment;
    return true;
}

void pp_strokes_free(pp_strokes *strokes)
{
    free(strokes->samples);
    strokes->samples = NULL;
    strokes->capacity = 0;
}
