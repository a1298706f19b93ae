/* One guess at what the pen is: the path that it took, and how much fresh ink that path explains.
 *
 * Every step votes for the offsets at which it lies on ink that appeared just then (a Hough transform).
 * The height of the peak tells a pen from a finger, and its place tells where the ballpoint really is. */
#ifndef PP_VISION_TRACK_H
#define PP_VISION_TRACK_H

#include "vision/page.h"
#include "vision/pursuit.h"

typedef struct {
    double time;
    pp_spot spot;   /* on the page */
    pp_spot stride; /* from the step before; zero after a gap */
    float match;
    float credit; /* the length of fresh ink that it explains, in pixels */
    bool voted, inherited;
} pp_step;

typedef struct {
    pp_pursuit *pursuit; /* NULL once the track has ended; its steps may still be of use */
    pp_step *steps;
    size_t count, capacity;
    double start, moved_time;
    pp_spot rested_at;
    float travel;   /* the length of its path */
    float likeness; /* to a tip, by its shape */

    float *votes;
    int reach;
    pp_spot hint; /* from its steps to where the shape of the pen has its point */
    float hint_weight;
    pp_spot offset;              /* from its steps to the ink */
    float merit;                 /* the length of ink that it explains beyond chance */
    float dry_length;            /* how far it has gone of late without leaving ink */
    int twinned_frames;          /* for how long it has lain on a stronger track */
    float usual_ink, ink_weight; /* the darkness of its line, and how much that rests on */
    int inked_steps;
    double inked_time;
    bool writes; /* it is likely a pen, and worth keeping */
    bool proven; /* it is one beyond doubt, so its ink counts */
    bool has_inherited;
    bool given; /* by the user */
} pp_track;

/* On failure too, the caller frees the track. `pose` has a unit axis. */
bool pp_track_start(pp_track *track, const pp_scene *scene, pp_placement pose, pp_error *error);
void pp_track_end(pp_track *track);
void pp_track_free(pp_track *track);

static inline bool pp_track_is_seen(const pp_track *track, const pp_scene *scene)
{
    return track->pursuit && track->pursuit->seen_time == scene->time;
}

/* Records where the pursuit has just seen the tip, and has the page watch for ink there. */
bool pp_track_add_step(pp_track *track, const pp_scene *scene, pp_page *page, pp_error *error);

/* How differently two tracks moved while both were seen, against how far they went; INFINITY if unknown. */
float pp_track_discord(const pp_track *track, const pp_track *other, const pp_scene *scene);
/* Puts the parent's earlier steps before the track's own, moved to meet them. */
bool pp_track_inherit(pp_track *track, const pp_track *parent, pp_page *page, pp_error *error);

bool pp_track_is_uncovered(const pp_track *track, const pp_step *step, const pp_page *page);

/* The finder has seen a tip at `place`, close to this track's. */
void pp_track_confirm_shape(pp_track *track, const pp_scene *scene, pp_spot place, float likeness);

/* Lets the steps vote that have been uncovered, and those up to `due_time` in any case. */
void pp_track_vote(pp_track *track, const pp_scene *scene, const pp_page *page, double due_time);

/* The index of the first step at or after the time. */
size_t pp_track_find(const pp_track *track, double time);
/* NULL if the tip was not seen at that time. */
const pp_step *pp_track_step_at(const pp_track *track, double time);
float pp_track_credit(const pp_track *track, double from, double to);
/* The last time at which it wrote, or may have: ink that is still hidden counts. */
double pp_track_last_writing(const pp_track *track, const pp_scene *scene);
void pp_track_forget(pp_track *track, double before);

#endif
