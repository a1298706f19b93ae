/* The sheet, what is printed and written on it, and the desk below, as pictures of the undrifted frame. */
#ifndef PP_SYNTH_PAGE_H
#define PP_SYNTH_PAGE_H

#include "synth/strip.h"
#include "synth/view.h"
#include "video/frame.h"

/* A zeroed struct is an empty one. */
typedef struct {
    const pp_synth_scene *scene;
    pp_frame clean, inked, desk; /* full-range, with a margin all round to drift into view */
    int margin;
    double complex size;       /* of the sheet, in millimetres */
    double complex corners[4]; /* in pixels, clockwise from the top left of the writing */
} pp_synth_page;

/* The sheet has room for writing of that size. The scene must outlive the page, which the caller frees
 * whatever the result. */
bool pp_synth_page_init(pp_synth_page *page, const pp_synth_scene *scene, double complex writing_size,
                        gsl_rng *random, pp_error *error);
void pp_synth_page_free(pp_synth_page *page);

/* A short line of ink between two points of the sheet. `flow` is 1 for the usual width and darkness. */
void pp_synth_page_write(pp_synth_page *page, double complex from, double complex to, double flow);
void pp_synth_page_wipe(pp_synth_page *page);

#endif
