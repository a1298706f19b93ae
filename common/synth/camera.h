/* Takes one picture: lays the sheet on the desk and the bodies over both, then adds light and noise. */
#ifndef PP_SYNTH_CAMERA_H
#define PP_SYNTH_CAMERA_H

#include "synth/actors.h"
#include "synth/page.h"

enum { PP_NOISE_SIZE = 1 << 14 };

/* A zeroed struct is an empty one. */
typedef struct {
    const pp_scene *scene;
    gsl_rng *random;
    pp_frame frame;     /* Y' from 16 to 235 */
    float *lighting[2]; /* along a row of luma, and of chroma */
    float noise[PP_NOISE_SIZE + PP_STRIP_LENGTH];
} pp_camera;

typedef struct {
    const pp_page *page;
    const pp_cast *cast;
    pp_drift desk, sheet;
    double complex pull; /* how far the written sheet has been pulled off a clean one, in pixels */
    double time, gain;
} pp_shot;

/* The scene and the generator must outlive the camera, which the caller frees whatever the result. */
bool pp_camera_init(pp_camera *camera, const pp_scene *scene, gsl_rng *random, pp_error *error);
void pp_camera_free(pp_camera *camera);

void pp_camera_shoot(pp_camera *camera, const pp_shot *shot);

#endif
