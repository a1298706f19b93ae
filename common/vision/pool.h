/* The tracks that compete to be the pen. While none is writing, new ones start wherever a tip may be; once
 * one writes, it alone is followed, and is looked for again whenever it has left. */
#ifndef PP_VISION_POOL_H
#define PP_VISION_POOL_H

#include "vision/track.h"

enum { PP_MAX_TRACKS = 32 };

/* Starts zeroed. A slot is free if it has no votes. */
typedef struct {
    pp_track tracks[PP_MAX_TRACKS];
    pp_track *leader; /* the likeliest pen among those still followed, or NULL */
    bool has_written; /* some track has been proven */
    bool has_box;
    pp_spot box_first, box_last; /* until something writes, tracks start only in here */
} pp_pool;

void pp_pool_free(pp_pool *pool);

/* Starts a track that is never given up: where the user says the tip is, or with a stored template. */
bool pp_pool_start_at(pp_pool *pool, const pp_scene *scene, pp_spot tip, pp_error *error);
bool pp_pool_start_with(pp_pool *pool, const pp_scene *scene, const pp_tip *tip, pp_error *error);

/* Finds each track's tip in this frame, and starts and ends tracks. */
bool pp_pool_follow(pp_pool *pool, pp_scene *scene, pp_error *error);
bool pp_pool_add_steps(pp_pool *pool, const pp_scene *scene, pp_page *page, pp_error *error);
void pp_pool_vote(pp_pool *pool, const pp_scene *scene, const pp_page *page, double due_time);
void pp_pool_forget(pp_pool *pool, double before);

/* The last time at which a proven pen wrote, or may have. */
double pp_pool_last_writing(const pp_pool *pool, const pp_scene *scene);

pp_pens pp_pool_pens(const pp_pool *pool, const pp_scene *scene);

/* How strongly a track claims to have been the pen at the time. */
float pp_track_claim(const pp_track *track, const pp_scene *scene, double time);

#endif
