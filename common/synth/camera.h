/* Takes one picture: lays the sheet on the desk and the bodies over both, then adds light and noise. */
#ifndef PP_SYNTH_CAMERA_H
#define PP_SYNTH_CAMERA_H

#include "synth/actors.h"
#include "synth/page.h"

enum { PP_NOISE_SIZE = 1 << 14 };

/* A zeroed struct is an empty one. */
typedef struct {
    const pp_synth_scene *scene;
    gsl_rng *random;
    pp_frame frame;     /* Y' from 16 to 235 */
    float *lighting[2]; /* along a row of luma, and of chroma */
    float noise[PP_NOISE_SIZE + PP_STRIP_LENGTH];
} pp_synth_camera;

typedef struct {
    const pp_synth_page *page;
    const pp_synth_cast *cast;
    pp_synth_drift desk, sheet;
    double complex pull; /* how far the written sheet has been pulled off a clean one, in pixels */
    double time, gain;
} pp_synth_shot;

/* The scene and the generator must outlive the camera, which the caller frees whatever the result. */
bool pp_synth_camera_init(pp_synth_camera *camera, const pp_synth_scene *scene, gsl_rng *random,
                          pp_error *error);
void pp_synth_camera_free(pp_synth_camera *camera);

void pp_synth_camera_shoot(pp_synth_camera *camera, const pp_synth_shot *shot);

#endif
