/* Cuts a trajectory into segments where the pen is slow or turns sharply (Munich 2.3.3), as the rows arrive.
 * A confident change of pen state is a boundary too. Each segment then votes on its doubtful rows. */
#ifndef PP_INK_STROKES_H
#define PP_INK_STROKES_H

#include "ink/vote.h"

/* Zero it and set the vote's settings. */
typedef struct {
    pp_vote vote;
    int t, x, y, segment;
    struct pp_stroke_progress {
        double number;                            /* of the segment that the first pending row belongs to */
        double squared_speeds[2], speed_count[2]; /* so far, in the air and on the paper */
    } progress;
    struct pp_stroke_sample *samples;
    size_t capacity;
} pp_strokes;

/* These two work as pp_ink_begin() and pp_ink_settle() do. */
bool pp_strokes_begin(pp_strokes *strokes, pp_header *header, pp_error *error);
bool pp_strokes_settle(pp_strokes *strokes, pp_record *pending, bool at_end, size_t *settled,
                       pp_error *error);

void pp_strokes_free(pp_strokes *strokes);

#endif
