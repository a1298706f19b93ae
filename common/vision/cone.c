#include "vision/cone.h"

#include <gsl/gsl_fit.h>

enum { STATIONS = 5, PROFILE = 33, MIDDLE = PROFILE / 2, STEPS_IN_LENGTH = 20 };

static const float least_contrast = 5;

float pp_find_edge(const pp_image *image, pp_spot middle, pp_spot step, int first, int last)
{
    float profile[PROFILE], rise[PROFILE] = {0};
    pp_sample(image, pp_placement_at((pp_placement){middle, step}, (pp_spot){-MIDDLE, 0}), PROFILE, 1,
              profile);
    for (int i = 2; i < PROFILE - 2; i++)
        rise[i] = (profile[i + 2] - profile[i - 2] + 2 * (profile[i + 1] - profile[i - 1])) / 8;
    int best = MIDDLE + first;
    for (int i = best; i <= MIDDLE + last; i++)
        if (rise[i] > rise[best])
            best = i;
    return rise[best] < least_contrast
               ? NAN
               : (float)(best - MIDDLE) + pp_parabola_peak(rise[best - 1], rise[best], rise[best + 1]);
}

/* Fits across = offset + slope * along to one side of the cone, in steps of the pose. */
static bool fit_side(const pp_image *image, pp_placement steps, float side, double *offset, double *slope)
{
    double along[STATIONS], across[STATIONS], unused, squares;
    for (int i = 0; i < STATIONS; i++) {
        along[i] = 5 + 3 * i;
        across[i] = side * pp_find_edge(image, pp_place(steps, (pp_spot){(float)along[i], 0}),
                                        pp_spot_turn(steps.axis, (pp_spot){0, side}), -1, 13);
    }
    gsl_fit_linear(along, 1, across, 1, STATIONS, offset, slope, &unused, &unused, &unused, &squares);
    return squares < STATIONS;
}

bool pp_fit_cone(const pp_image *image, float length, pp_placement *pose)
{
    float step = length / STEPS_IN_LENGTH;
    pp_placement steps = {pose->origin, pp_spot_scale(pose->axis, step)};
    double offsets[2], slopes[2];
    if (!fit_side(image, steps, -1, &offsets[0], &slopes[0]) ||
        !fit_side(image, steps, 1, &offsets[1], &slopes[1]))
        return false;
    double opening = atan(slopes[1]) - atan(slopes[0]), turn = (atan(slopes[1]) + atan(slopes[0])) / 2;
    if (opening < 0.1 || opening > 1.4 || fabs(turn) > 0.5)
        return false;
    pp_spot axis = pp_spot_turn(pose->axis, (pp_spot){(float)cos(turn), (float)sin(turn)});
    pp_spot on_axis = pp_place(steps, (pp_spot){0, (float)(offsets[0] + offsets[1]) / 2});
    pp_spot outward = pp_spot_scale(axis, -step);
    float end = pp_find_edge(image, on_axis, outward, -4, 8);
    if (isnan(end))
        return false;
    *pose = (pp_placement){pp_spot_add(on_axis, pp_spot_scale(outward, end)), axis};
    return true;
}
