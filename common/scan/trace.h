/* A picture of a signature to ordered curves: binarise, thin, and follow the strokes. */
#ifndef PP_SCAN_TRACE_H
#define PP_SCAN_TRACE_H

#include "trace/record.h"
#include "video/frame.h"

/* Fills a record that has no columns yet with t x y pen, in the picture's pixels, and marks it with
 * "#order guessed". A picture that shows no writing gives a record marked #unusable. */
bool pp_trace_scan(const pp_image *picture, pp_record *record, pp_error *error);

/* Whether the record's stroke order, directions and times are guesses. */
bool pp_order_is_guessed(const pp_record *record);

#endif
