/* Points, and the similarity transforms that relate a pen or a sheet to the frame. */
#ifndef PP_VISION_GEOMETRY_H
#define PP_VISION_GEOMETRY_H

#include <math.h>
#include <stdbool.h>

typedef struct {
    float x, y;
} pp_spot;

/* Takes p to origin + p.x * axis + p.y * (axis turned a quarter). */
typedef struct {
    pp_spot origin, axis;
} pp_placement;

#define PP_IDENTITY ((pp_placement){{0, 0}, {1, 0}})

static inline pp_spot pp_spot_add(pp_spot a, pp_spot b)
{
    return (pp_spot){a.x + b.x, a.y + b.y};
}

static inline pp_spot pp_spot_sub(pp_spot a, pp_spot b)
{
    return (pp_spot){a.x - b.x, a.y - b.y};
}

static inline pp_spot pp_spot_scale(pp_spot a, float factor)
{
    return (pp_spot){a.x * factor, a.y * factor};
}

static inline pp_spot pp_spot_mix(pp_spot a, pp_spot b, float share_of_b)
{
    return pp_spot_add(a, pp_spot_scale(pp_spot_sub(b, a), share_of_b));
}

static inline float pp_spot_dot(pp_spot a, pp_spot b)
{
    return a.x * b.x + a.y * b.y;
}

static inline float pp_spot_length(pp_spot a)
{
    return sqrtf(pp_spot_dot(a, a));
}

static inline float pp_spot_distance(pp_spot a, pp_spot b)
{
    return pp_spot_length(pp_spot_sub(a, b));
}

static inline pp_spot pp_spot_unit(pp_spot a)
{
    float length = pp_spot_length(a);
    return length > 0 ? pp_spot_scale(a, 1 / length) : (pp_spot){1, 0};
}

/* The product of complex numbers: a, turned and scaled by `by`. */
static inline pp_spot pp_spot_turn(pp_spot a, pp_spot by)
{
    return (pp_spot){a.x * by.x - a.y * by.y, a.x * by.y + a.y * by.x};
}

static inline pp_spot pp_place(pp_placement pose, pp_spot p)
{
    return pp_spot_add(pose.origin, pp_spot_turn(p, pose.axis));
}

static inline pp_spot pp_unplace(pp_placement pose, pp_spot p)
{
    pp_spot inverse =
        pp_spot_scale((pp_spot){pose.axis.x, -pose.axis.y}, 1 / pp_spot_dot(pose.axis, pose.axis));
    return pp_spot_turn(pp_spot_sub(p, pose.origin), inverse);
}

/* The same pose, with its origin at its own point p. */
static inline pp_placement pp_placement_at(pp_placement pose, pp_spot p)
{
    return (pp_placement){pp_place(pose, p), pose.axis};
}

/* Where the parabola through three evenly spaced values peaks, from -0.5 to 0.5. */
static inline float pp_parabola_peak(float before, float middle, float after)
{
    float bend = before - 2 * middle + after, at = bend < 0 ? 0.5F * (before - after) / bend : 0;
    return at < -0.5F ? -0.5F : at > 0.5F ? 0.5F : at;
}

static inline int pp_nearest(float value)
{
    return (int)lrintf(value);
}

/* Solves matrix * x = vector, for up to 8 unknowns. Both are overwritten, the vector with x. */
bool pp_solve_linear(double *matrix, double *vector, int size);

#endif
