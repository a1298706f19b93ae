/* Replay detection (Rohlik, section 5.2.4): nobody signs twice alike, so a record that follows another one
 * point for point is a copy. An imprint is a record at a few even times, smoothed so that jitter cancels. */
#ifndef PP_VERIFY_IMPRINT_H
#define PP_VERIFY_IMPRINT_H

#include "trace/record.h"

enum { PP_IMPRINT_POINTS = 128, PP_IMPRINT_VALUES = 3 * PP_IMPRINT_POINTS };

/* x, then y, then the share of time on the paper. All zero for a record that does not move. */
typedef struct {
    float values[PP_IMPRINT_VALUES];
} pp_imprint;

bool pp_imprint_of(pp_imprint *imprint, const pp_record *record, pp_error *error);

/* What is left of `original` after the best affine map of `suspect`, in space and in time, as a share of the
 * original's radius. */
double pp_imprint_distance(const pp_imprint *suspect, const pp_imprint *original);

/* The distance below which a record is a copy. It is less for a writer whose references are very alike,
 * and tiny for fragments, which an affine map can nearly always match. */
double pp_copy_limit(const pp_imprint *references, size_t count, bool fragments);

/* Another picture of the same ink may be traced in another order, which hides it from the imprints. */
bool pp_is_same_scan(const pp_record *one, const pp_record *other, bool *same, pp_error *error);

#endif
