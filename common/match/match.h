/* Elastic distances between sequences of points, by dynamic programming (Munich 2000, chapters 3 and 4).
 *
 *     pp_sequence a = pp_sequence_of(&one), b = pp_sequence_of(&other);
 *     pp_match(&a, &b, &(pp_matching){.method = PP_DTW, .cost = PP_L1}, &distance, NULL, error);
 *
 * A path joins the first points to the last in steps of (1,1), (1,0) and (0,1). The distance is the least sum
 * of costs along one, and is not normalised. It is symmetric, and needs memory linear in the lengths.
 * Short sequences are matched in single precision where that is good to a relative 1e-4. */
#ifndef PP_MATCH_MATCH_H
#define PP_MATCH_MATCH_H

#include "curve/curve.h"

/* Limits, in cells of the warping plane that lie within the band. */
#define PP_MAX_CELLS 4e10
#define PP_MAX_PATH_CELLS 1e9

/* This band leaves only the cells nearest to the straight path. */
#define PP_NARROWEST_BAND 0.5

typedef enum {
    PP_DPM,  /* each step costs the difference between the two displacements (equation 3.1) */
    PP_CDPM, /* the same, but the path may cross the grid between points; squared cost, no weights or penalty
              */
    PP_DTW,  /* each pair of points costs their difference */
} pp_matcher;

typedef enum { PP_SQUARED, PP_L1 } pp_cost;

/* Band and slope are measured from the straight path between the corners, so a path always exists. */
typedef struct {
    pp_matcher method;
    pp_cost cost;
    double band;     /* the greatest shift, in points of the shorter sequence; 0 for any */
    double slope;    /* at least 1: the parallelogram of equation 3.10; 0 for none */
    double penalty;  /* added for each step that is not diagonal */
    bool exhaustive; /* PP_CDPM searches every cell, also those that its forecast rules out; many times slower
                      */
    bool scalar;     /* PP_DPM and PP_DTW use reference.h for a distance */
} pp_matching;

typedef struct {
    size_t length, channels;
    const double *values;  /* finite, channel after channel */
    const double *weights; /* NULL, or one for each point; a cost is multiplied by those of both points */
} pp_sequence;

static inline pp_sequence pp_sequence_of(const pp_curve *curve)
{
    return (pp_sequence){curve->length, curve->channels, curve->values, NULL};
}

/* Positions in the two sequences, from 0. They are whole numbers, except from PP_CDPM. */
typedef struct {
    double a, b;
} pp_link;

/* A zeroed struct is an empty path, and one path can be filled again and again. */
typedef struct {
    pp_link *links;
    size_t count, capacity;
} pp_path;

void pp_path_free(pp_path *path);

/* `path` may be NULL. Empty sequences, unequal channels and a pair past the limits are errors. */
bool pp_match(const pp_sequence *a, const pp_sequence *b, const pp_matching *how, double *distance,
              pp_path *path, pp_error *error);

/* Each of `a` against each of `b`, into distances[i * b_count + j]. The results are those of pp_match(), but
 * pairs share vector lanes where either side has ten or more sequences, and threads where there is much work.
 */
bool pp_match_all(const pp_sequence *a, size_t a_count, const pp_sequence *b, size_t b_count,
                  const pp_matching *how, double *distances, pp_error *error);

/* The errors of pp_match() that can be told without matching. */
bool pp_match_check(const pp_sequence *a, const pp_sequence *b, const pp_matching *how, bool with_path,
                    pp_error *error);

#endif
