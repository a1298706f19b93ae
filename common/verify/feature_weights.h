/* Written by scripts/fit/features.sh, from half of the writers of SVC2004 (Yeung et al.), SigComp2009
 * (Blankers et al.) and PeterPen (Musolino et al.). */
#ifndef PP_VERIFY_FEATURE_WEIGHTS_H
#define PP_VERIFY_FEATURE_WEIGHTS_H

#include "curve/features.h"

typedef struct {
    double spread; /* how far a genuine signature lies from the mean of five references, on average */
    double weight; /* grows with how much farther an impostor's lies */
} pp_feature_weight;

static const pp_feature_weight pp_trajectory_weights[PP_FEATURES] = {
    {0.0916, 1.74}, /* duration */
    {0.0877, 1.66}, /* ink_time */
    {0.0476, 1.14}, /* air_share */
    {0.0870, 1.02}, /* strokes */
    {0.0358, 0.65}, /* aspect */
    {0.0695, 0.78}, /* ink_length */
    {0.0953, 1.57}, /* speed */
    {0.0467, 1.19}, /* speed_spread */
    {0.0268, 1.15}, /* slow_share */
    {0.0519, 1.63}, /* acceleration */
    {0.0297, 0.84}, /* bend_share */
    {0.1002, 1.17}, /* speed_peaks */
    {0.0301, 0.75}, /* right_share */
    {0.0236, 0.74}, /* down_share */
    {0.0450, 0.53}, /* left_turn_share */
    {0.1049, 1.20}, /* x_reversals */
    {0.0728, 1.14}, /* y_reversals */
    {0.0763, 1.12}, /* total_turn */
    {0.0437, 1.04}, /* flatness */
    {0.0437, 0.76}, /* slant */
    {0.0458, 1.20}, /* advance */
    {0.0357, 0.84}, /* loops */
};

static const pp_feature_weight pp_sensor_weights[PP_FEATURES] = {
    {0.1786, 0.95}, /* duration */
    {0.0537, 0.96}, /* tilt_x */
    {0.0393, 1.38}, /* tilt_y */
    {0.0457, 0.93}, /* tilt_z */
    {0.1474, 1.17}, /* acceleration */
    {0.0850, 1.31}, /* acceleration_jitter */
    {0.1006, 1.13}, /* acceleration_sway */
    {0.1255, 0.88}, /* turn */
    {0.1180, 1.19}, /* turn_jitter */
    {0.1372, 1.01}, /* turn_sway */
    {0.1229, 1.11}, /* turn_cycles */
    {0.0908, 0.98}, /* force */
    {0.0416, 0.91}, /* force_spread */
    {0.3022, 0.82}, /* force_change */
    {0.0761, 1.19}, /* ax_ay */
    {0.0713, 1.02}, /* ax_az */
    {0.0822, 1.13}, /* ay_gz */
    {0.1411, 1.03}, /* gy_gz */
    {0.1113, 1.19}, /* ax_leads_gy */
    {0.1102, 1.25}, /* ax_leads_gz */
    {0.0941, 1.27}, /* ay_leads_gy */
    {0.0730, 1.22}, /* az_leads_gz */
};

#endif
