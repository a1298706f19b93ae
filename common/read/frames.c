#include "read/frames.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "curve/filter.h"
#include "curve/resample.h"
#include "curve/sensor.h"
#include "read/shape.h"

/* Both give about a dozen frames a letter. */
static const double ink_step = 0.33, sensor_step = 0.03;

/* The neighbours whose channels a frame holds. */
static const int context[] = {-9, -7, -5, -4, -3, -2, -1, 0, 1, 2, 3, 4, 5, 7, 9};

enum { HEADING_X, HEADING_Y, TURN, HEIGHT, ADVANCE, IN_AIR, INK_CHANNELS };

/* A coarse picture of the word shows a frame what lies above and below it, whenever that was written. */
enum { BODY_BANDS = 5, MARK_BANDS = 2, BANDS = BODY_BANDS + MARK_BANDS, VIEW_COLUMNS = 3, MAX_COLUMNS = 512 };
static const double column_width = 0.6;

typedef struct {
    double left;
    float ink[MAX_COLUMNS][BANDS];
} picture;

_Static_assert(PP_COUNT(context) * INK_CHANNELS + (size_t)VIEW_COLUMNS * BANDS <= PP_FRAME_SIZE, "ink fits");
_Static_assert(PP_COUNT(context) * PP_SENSOR_CHANNELS <= PP_FRAME_SIZE, "sensors fit");

unsigned pp_word_source(const pp_header *header)
{
    return pp_is_sensor(header) ? pp_sensor_columns(header) : PP_READS_INK;
}

bool pp_word_curve(pp_curve *curve, const pp_record *record, pp_error *error)
{
    if (!(pp_is_sensor(&record->header) ? pp_sensor_channels(curve, record, error)
                                        : pp_curve_from_record(curve, record, "x,y", error)))
        return false;
    pp_curve_trim_air(curve);
    return true;
}

/* Appends a frame for each point, filled with its context. Returns the first, or NULL. */
static float *add_contexts(pp_word_frames *frames, const pp_curve *curve, pp_error *error)
{
    if (!pp_reserve(&frames->values, &frames->capacity, (frames->count + curve->length + 1) * PP_FRAME_SIZE,
                    sizeof(float), error))
        return NULL;
    float *first = frames->values + frames->count * PP_FRAME_SIZE;
    memset(first, 0, curve->length * PP_FRAME_SIZE * sizeof *first);
    for (size_t i = 0; i < curve->length; i++) {
        for (size_t k = 0; k < PP_COUNT(context); k++) {
            size_t at = i + (size_t)context[k]; /* wraps round before the start */
            for (size_t channel = 0; at < curve->length && channel < curve->channels; channel++)
                first[i * PP_FRAME_SIZE + k * curve->channels + channel] =
                    (float)pp_curve_channel(curve, channel)[at];
        }
    }
    frames->count += curve->length;
    return first;
}

static bool add_sensor_frames(pp_word_frames *frames, const pp_curve *curve, double step, pp_error *error)
{
    if (pp_curve_duration(curve) > step * (PP_MAX_FRAMES - 1))
        return true;
    pp_curve smooth = {0}, even = {0};
    bool ok = pp_curve_copy(&smooth, curve, error) &&
              pp_curve_smooth(&smooth, fmin(0.3 * step / pp_curve_step(curve), 20), error) &&
              pp_resample(&even, &smooth, &(pp_resampling){.step = step}, error);
    for (size_t i = 0; ok && i < even.length; i++)
        pp_curve_channel(&even, PP_SENSOR_FORCE)[i] *=
            4; /* matching wants it faint, but lifts tell letters */
    ok = ok && add_contexts(frames, &even, error);
    pp_curve_free(&smooth);
    pp_curve_free(&even);
    return ok;
}

/* A camera's rows are far apart. Points on a spline between them round the letters again. */
static bool refine(pp_curve *fine, const pp_curve *curve, pp_error *error)
{
    size_t pieces = (size_t)PP_CLAMP(round(pp_curve_step(curve) / PP_DEFAULT_STEP), 1, 6);
    if (pieces == 1 || curve->length < 2)
        return pp_curve_copy(fine, curve, error);
    size_t count = (curve->length - 1) * pieces + 1;
    double *times = pp_alloc(count, sizeof *times, error);
    for (size_t k = 0; times && k < count; k++) {
        const double *t = curve->t + k / pieces;
        times[k] = t[0] + (k % pieces ? (t[1] - t[0]) * (double)(k % pieces) / (double)pieces : 0);
    }
    bool ok = times && pp_resample_at(fine, curve, times, count, PP_SPLINE, error);
    free(times);
    return ok;
}

static bool describe_path(pp_curve *channels, const pp_curve *path, pp_error *error)
{
    size_t length = path->length;
    if (!pp_curve_alloc(channels, length, INK_CHANNELS, error))
        return false;
    const double *x = pp_curve_channel(path, 0), *y = pp_curve_channel(path, 1);
    double *dx = pp_curve_channel(channels, HEADING_X), *dy = pp_curve_channel(channels, HEADING_Y);
    double *advance = pp_curve_channel(channels, ADVANCE);
    memcpy(advance, x, length * sizeof *x);
    if (!pp_smooth(advance, length, 5, error))
        return false;
    for (size_t i = 0; i < length; i++) {
        size_t from = i ? i - 1 : 0;
        dx[i] = (x[i] - x[from]) / ink_step;
        dy[i] = (y[i] - y[from]) / ink_step;
        pp_curve_channel(channels, TURN)[from] = dx[from] * dy[i] - dy[from] * dx[i];
        pp_curve_channel(channels, HEIGHT)[i] = PP_CLAMP(y[i], -3, 3);
        pp_curve_channel(channels, IN_AIR)[i] = path->pen[i] == 0;
        advance[i] = PP_CLAMP(2 * (x[i] - advance[i]), -3, 3);
    }
    return true;
}

/* Splits a position on a grid of `count` lines into the line before it and the fraction past that. */
static size_t locate(double position, size_t count, float *fraction)
{
    position = PP_CLAMP(position, 0, (double)count - 1.001);
    size_t line = (size_t)position;
    *fraction = (float)(position - (double)line);
    return line;
}

static void draw(picture *view, const pp_curve *curve, size_t first_band, size_t bands, double top,
                 double band_height)
{
    const double *x = pp_curve_channel(curve, 0), *y = pp_curve_channel(curve, 1);
    for (size_t i = 0; i < curve->length; i++) {
        if (curve->pen[i] == 0)
            continue;
        bool lands = i == 0 || curve->pen[i - 1] == 0; /* a dot has no length, but must show */
        double dx = lands ? ink_step : x[i] - x[i - 1], dy = lands ? 0 : y[i] - y[i - 1];
        float amount = (float)sqrt(dx * dx + dy * dy), across, down;
        size_t column = locate((x[i] - view->left) / column_width, MAX_COLUMNS, &across);
        size_t band = first_band + locate((y[i] - top) / band_height, bands, &down);
        for (size_t side = 0; side < 2; side++) {
            float share = amount * (side ? across : 1 - across);
            view->ink[column + side][band] += share * (1 - down);
            view->ink[column + side][band + 1] += share * down;
        }
    }
}

static void add_views(float *frames, const pp_curve *path, const pp_word_shape *shape)
{
    const double *x = pp_curve_channel(path, 0);
    picture view = {.left = x[0] - 10 * column_width};
    draw(&view, &shape->body, 0, BODY_BANDS, -1.5, 0.75);
    draw(&view, &shape->marks, BODY_BANDS, MARK_BANDS, -1.3, 1.3);
    for (size_t i = 0; i < path->length; i++) {
        float *out = frames + i * PP_FRAME_SIZE + PP_COUNT(context) * INK_CHANNELS, across;
        size_t first = locate((x[i] - view.left) / column_width - 1, MAX_COLUMNS - VIEW_COLUMNS, &across);
        for (size_t column = first; column < first + VIEW_COLUMNS; column++) {
            for (size_t band = 0; band < BANDS; band++) {
                float ink = (1 - across) * view.ink[column][band] + across * view.ink[column + 1][band];
                *out++ = 2 * ink / (ink + 0.5F);
            }
        }
    }
}

static bool add_shape_frames(pp_word_frames *frames, const pp_word_shape *shape, pp_error *error)
{
    pp_curve path = {0}, channels = {0};
    bool ok = pp_resample(&path, &shape->body, &(pp_resampling){.by = PP_BY_ARC, .step = ink_step}, error);
    if (ok && path.length > 0 && path.length <= PP_MAX_FRAMES) {
        float *first = describe_path(&channels, &path, error) ? add_contexts(frames, &channels, error) : NULL;
        if ((ok = first))
            add_views(first, &path, shape);
    }
    pp_curve_free(&path);
    pp_curve_free(&channels);
    return ok;
}

bool pp_word_frames_add(pp_word_frames *frames, const pp_curve *curve, unsigned source, double zoom,
                        pp_error *error)
{
    if (source != PP_READS_INK)
        return add_sensor_frames(frames, curve, sensor_step / zoom, error);
    pp_curve fine = {0};
    pp_word_shape shape = {0};
    bool ok = refine(&fine, curve, error) && pp_word_shape_find(&shape, &fine, zoom, error) &&
              add_shape_frames(frames, &shape, error);
    pp_curve_free(&fine);
    pp_word_shape_free(&shape);
    return ok;
}

void pp_word_frames_free(pp_word_frames *frames)
{
    free(frames->values);
    *frames = (pp_word_frames){0};
}
