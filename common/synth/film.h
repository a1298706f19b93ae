/* Footage of a hand that writes given trajectories, each on a new sheet, with the truth about each frame.
 *
 *     pp_synth_film *film = pp_synth_film_open(&scene, records, count, error);
 *     while (film && pp_synth_film_next(film, &frame, &truth))
 *         use(frame, &truth);
 *     pp_synth_film_close(film);
 */
#ifndef PP_SYNTH_FILM_H
#define PP_SYNTH_FILM_H

#include "synth/scene.h"
#include "trace/record.h"
#include "video/frame.h"

typedef struct pp_synth_film pp_synth_film;

/* What a frame shows at the middle of its exposure. */
typedef struct {
    size_t record;
    bool visible, down;    /* the tip is in the frame; it is on the paper */
    double x, y;           /* of the tip, which is where the ink comes out */
    double page_x, page_y; /* the same point of the sheet, where it lay at time 0 */
} pp_synth_truth;

/* `count` is not 0. Nothing that is passed need outlive the call. */
pp_synth_film *pp_synth_film_open(const pp_synth_scene *scene, const pp_record *records, size_t count,
                                  pp_error *error);
void pp_synth_film_close(pp_synth_film *film);

/* With every setting chosen. */
const pp_synth_scene *pp_synth_film_scene(const pp_synth_film *film);

/* The corners of a sheet on a desk at time 0, as x and y, clockwise from the writing's top left; its size in
 * millimetres. */
void pp_synth_film_sheet(const pp_synth_film *film, double corners[8], double size[2]);

/* False at the end. The frame is the film's, and lasts until the next call. */
bool pp_synth_film_next(pp_synth_film *film, const pp_frame **frame, pp_synth_truth *truth);

#endif
