#include "curve/prepare.h"

#include <gsl/gsl_randist.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/number.h"
#include "curve/derive.h"
#include "curve/filter.h"
#include "curve/pose.h"
#include "curve/sensor.h"

enum { TIME_DECIMALS = 6 };

static bool add_noise(pp_curve *curve, const pp_preparation *how, pp_error *error)
{
    gsl_rng random = {gsl_rng_taus2, pp_alloc(1, gsl_rng_taus2->size, error)};
    if (!random.state)
        return false;
    gsl_rng_set(&random, how->seed);
    double deviation = how->noise * pp_curve_pose(curve).radius;
    for (size_t i = 0; i < 2 * curve->length; i++)
        curve->values[i] += gsl_ran_gaussian_ziggurat(&random, deviation);
    free(random.state);
    return true;
}

static void exchange(pp_curve *one, pp_curve *other)
{
    pp_curve kept = *one;
    *one = *other;
    *other = kept;
}

/* The Gaussian runs over even steps, and the result is read off at the curve's own times. */
static bool smooth_in_time(pp_curve *curve, double seconds, pp_error *error)
{
    pp_curve even = {0};
    bool ok = pp_resample(&even, curve, &(pp_resampling){0}, error) &&
              pp_curve_smooth(&even, seconds / pp_curve_step(&even), error);
    for (size_t channel = 0; ok && channel < curve->channels; channel++)
        pp_interpolate(even.t, pp_curve_channel(&even, channel), even.length, curve->t, curve->length,
                       pp_curve_channel(curve, channel));
    pp_curve_free(&even);
    return ok;
}

bool pp_prepare_curve(pp_curve *curve, const pp_preparation *how, pp_error *error)
{
    if (how->trim)
        pp_curve_trim_air(curve);
    if (how->smoothing > 0 && !smooth_in_time(curve, how->smoothing, error))
        return false;
    if (how->rotate || how->scale) {
        pp_pose pose = pp_curve_pose(curve);
        pp_curve_transform(curve, pose.x, pose.y, how->rotate ? -pose.angle : 0,
                           how->scale && pose.radius > 0 ? 1 / pose.radius : 1);
    }
    pp_curve next = {0};
    bool ok = true;
    if (how->duplicate && (ok = pp_duplicate(&next, curve, &how->stretch, how->duplicate, error)))
        exchange(curve, &next);
    if (ok && how->resample && (ok = pp_resample(&next, curve, &how->resampling, error)))
        exchange(curve, &next);
    pp_curve_free(&next);
    return ok && (how->noise == 0 || add_noise(curve, how, error));
}

/* Labels and angles have no meaningful values between two rows. */
static bool is_discrete(const char *column)
{
    static const char *const names[] = {"pen", "segment", "azimuth", "direction", "phase"};
    for (size_t i = 0; i < PP_COUNT(names); i++)
        if (strcmp(column, names[i]) == 0)
            return true;
    return false;
}

/* Gives `to` a row at each time of `curve`, from the rows of `from`, whose repaired times are in `source`. */
static bool carry_rows(pp_record *to, const pp_curve *curve, const pp_record *from, const pp_curve *source,
                       pp_error *error)
{
    size_t columns = from->header.column_count, i = 0;
    int pen = pp_header_column(&from->header, "pen");
    bool discrete[PP_MAX_COLUMNS];
    for (size_t column = 0; column < columns; column++)
        discrete[column] = is_discrete(from->header.columns[column]);
    double row[PP_MAX_COLUMNS], slack = 1e-6 * pp_curve_step(source);
    for (size_t k = 0; k < curve->length; k++) {
        while (i + 1 < source->length && source->t[i + 1] <= curve->t[k] + slack)
            i++;
        const double *before = pp_record_row(from, i), *after = before + columns;
        memcpy(row, before, columns * sizeof *row);
        if (i + 1 < source->length && curve->t[k] > source->t[i] + slack) {
            double part = (curve->t[k] - source->t[i]) / (source->t[i + 1] - source->t[i]);
            for (size_t column = 0; column < columns; column++)
                row[column] =
                    discrete[column]
                        ? (part < 0.5 ? before : after)[column]
                        : pp_round_significant(before[column] + part * (after[column] - before[column]), 7);
        }
        if (pen >= 0 && (curve->pen[k] == 0 || row[pen] == 0))
            row[pen] = curve->pen[k];
        if (!pp_record_append(to, row, error))
            return false;
    }
    int t = pp_record_ensure_column(to, "t", error);
    for (size_t k = 0; t >= 0 && k < curve->length; k++)
        pp_record_row(to, k)[t] = pp_round(curve->t[k], TIME_DECIMALS);
    return t >= 0;
}

static bool needs_position(const pp_preparation *how)
{
    return how->rotate || how->scale || how->duplicate || how->noise > 0 || how->derived ||
           (how->resample && how->resampling.by != PP_BY_TIME);
}

/* The columns that are smoothed and resampled as a curve: the position, or else whatever varies smoothly. */
static size_t choose_columns(const pp_header *header, int *columns)
{
    if (pp_header_position(header, &columns[0], &columns[1]))
        return 2;
    size_t count = 0;
    for (size_t i = 0; i < header->column_count; i++)
        if (strcmp(header->columns[i], "t") != 0 && !is_discrete(header->columns[i]))
            columns[count++] = (int)i;
    return count;
}

bool pp_prepare_record(pp_record *to, const pp_record *from, const pp_preparation *how, pp_error *error)
{
    const pp_header *header = &from->header;
    int columns[PP_MAX_COLUMNS];
    if (needs_position(how) && !pp_header_position(header, &columns[0], &columns[1]))
        return pp_fail(error,
                       "%s: the record has no x and y, so it can only be smoothed and resampled by time",
                       pp_header_id(header));
    size_t count = choose_columns(header, columns);
    pp_curve source = {0}, curve = {0};
    pp_record_free(to);
    bool ok =
        pp_curve_from_columns(&source, from, columns, count, error) && pp_curve_copy(&curve, &source, error);
    if (ok && !pp_prepare_curve(&curve, how, error))
        ok = pp_fail(error, "%s: %s", pp_header_id(header), error->message);
    ok = ok && pp_header_copy(&to->header, header, error) && carry_rows(to, &curve, from, &source, error);
    bool moved =
        how->smoothing > 0 || how->rotate || how->scale || how->duplicate || how->resample || how->noise > 0;
    for (size_t i = 0; ok && moved && i < count; i++)
        ok = pp_store_column(to, header->columns[columns[i]], pp_curve_channel(&curve, i), error);
    pp_curve_free(&source);
    pp_curve_free(&curve);
    if (how->scale)
        pp_header_remove(&to->header, "unit");
    if (ok && to->row_count == 0)
        return pp_header_set(&to->header, "unusable", "the pen never touches the paper", error);
    if (ok && pp_is_sensor(header))
        return pp_sensor_add_columns(to, error);
    return ok && (!how->derived || pp_derive_columns(to, how->derived, how->bandwidth, error));
}
