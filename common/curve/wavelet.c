#include "curve/wavelet.h"

#include <gsl/gsl_errno.h>
#include <gsl/gsl_wavelet.h>
#include <math.h>

#include "curve/resample.h"

enum { POINTS = 256, TAPS = 10, TRAJECTORY_SIGNALS = 6 };

static const double silence = 1e-4; /* of a signal's size: an octave with less counts as that */

size_t pp_wavelet_feature_count(unsigned sensors)
{
    size_t signals = sensors ? 0 : TRAJECTORY_SIGNALS;
    for (; sensors; sensors >>= 1)
        signals += sensors & 1;
    return signals * PP_OCTAVES;
}

static double mean_size(const double *values, size_t count)
{
    double total = 0;
    for (size_t i = 0; i < count; i++)
        total += fabs(values[i]);
    return total / (double)count;
}

/* Overwrites the signal. Returns where the next features go. */
static double *add_octaves(double *features, double *signal, const gsl_wavelet *wavelet,
                           gsl_wavelet_workspace *work)
{
    double least = silence * mean_size(signal, POINTS) + 1e-30;
    gsl_wavelet_transform_forward(wavelet, signal, 1, POINTS, work);
    for (size_t first = 0, end = POINTS >> (PP_OCTAVES - 1); end <= POINTS; first = end, end *= 2)
        *features++ = log(least + mean_size(signal + first, end - first));
    return features;
}

static void transform(double *features, pp_curve *even, unsigned sensors, const gsl_wavelet *wavelet,
                      gsl_wavelet_workspace *work)
{
    for (size_t channel = 0; channel < PP_WAVELET_SIGNALS; channel++)
        if (sensors >> channel & 1)
            features = add_octaves(features, pp_curve_channel(even, channel), wavelet, work);
    for (size_t channel = PP_GESTURE_VELOCITY; !sensors && channel < PP_GESTURE_CHANNELS; channel += 2) {
        double *x = pp_curve_channel(even, channel), *y = x + POINTS, length[POINTS];
        for (size_t i = 0; i < POINTS; i++)
            length[i] = sqrt(x[i] * x[i] + y[i] * y[i]);
        features = add_octaves(features, x, wavelet, work);
        features = add_octaves(features, y, wavelet, work);
        features = add_octaves(features, length, wavelet, work);
    }
}

bool pp_wavelet_features(double *features, const pp_gesture *gesture, pp_error *error)
{
    gsl_set_error_handler_off();
    gsl_wavelet *wavelet = gsl_wavelet_alloc(gsl_wavelet_daubechies, TAPS);
    gsl_wavelet_workspace *work = gsl_wavelet_workspace_alloc(POINTS);
    pp_curve even = {0};
    bool ok = wavelet && work
                  ? pp_resample(&even, &gesture->signals, &(pp_resampling){.count = POINTS}, error)
                  : pp_fail(error, "out of memory");
    if (ok)
        transform(features, &even, gesture->sensors, wavelet, work);
    pp_curve_free(&even);
    gsl_wavelet_workspace_free(work);
    gsl_wavelet_free(wavelet);
    return ok;
}
