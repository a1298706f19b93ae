/* How a signature's motion divides among octaves, from the fast wavelet transform by the Daubechies wavelet
 * of order 5 (Rohlik, section 5.2.2). Each signal is stretched to one length first, so an octave counts
 * cycles in the signature, not in a second. */
#ifndef PP_CURVE_WAVELET_H
#define PP_CURVE_WAVELET_H

#include "curve/gesture.h"

enum { PP_OCTAVES = 6, PP_WAVELET_SIGNALS = 7, PP_MAX_WAVELET_FEATURES = PP_OCTAVES * PP_WAVELET_SIGNALS };

/* How many values pp_wavelet_features() gives for a gesture with these sensors. */
size_t pp_wavelet_feature_count(unsigned sensors);

/* For each signal, slowest octave first, the log of the mean size of the coefficients. The signals are those
 * of the sensors, or else a trajectory's velocity and acceleration, each as x, y and length. The gesture must
 * be usable. */
bool pp_wavelet_features(double *features, const pp_gesture *gesture, pp_error *error);

#endif
