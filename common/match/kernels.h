/* The ways to compute a match, among which match.c and batch.c choose. All expect pp_match_check() to hold.
 */
#ifndef PP_MATCH_KERNELS_H
#define PP_MATCH_KERNELS_H

#include "match/match.h"

enum {
    PP_LANES = 16,
    PP_FLOAT_POINTS = 2500, /* along a longer path, single-precision sums may drift by more than 1e-4 */
};

/* Whether a distance in single precision is good. `noise` is what the rounding of its input would cost. */
static inline bool pp_float_suffices(const pp_matching *how, double distance, double noise)
{
    return distance > 1e-20 && distance < 1e30 && distance >= noise * (how->cost == PP_L1 ? 2e4 : 1e9);
}

/* One pair, along anti-diagonals. The first gives NAN where single precision does not suffice. */
bool pp_sweep_float(const pp_sequence *a, const pp_sequence *b, const pp_matching *how, double *distance,
                    pp_path *path, pp_error *error);
bool pp_sweep_double(const pp_sequence *a, const pp_sequence *b, const pp_matching *how, double *distance,
                     pp_path *path, pp_error *error);

/* Up to PP_LANES sequences side by side, for one query after another. None is longer than PP_FLOAT_POINTS. */
typedef struct pp_lanes pp_lanes;
pp_lanes *pp_lanes_pack(const pp_sequence *const *members, size_t count, const pp_matching *how,
                        pp_error *error);
void pp_lanes_free(pp_lanes *lanes);
/* A distance is NAN where single precision does not suffice. */
void pp_lanes_match(pp_lanes *lanes, const pp_sequence *query, double distances[PP_LANES]);

/* Each sequence has two points or more. */
bool pp_cdpm(const pp_sequence *a, const pp_sequence *b, const pp_matching *how, double *distance,
             pp_path *path, pp_error *error);

/* For paths, which are found from the end. */
bool pp_path_append(pp_path *path, double a, double b, pp_error *error);
void pp_path_reverse(pp_path *path);

#endif
