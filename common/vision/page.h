/* What is drawn on the sheet, pieced together from the moments when each spot is uncovered.
 *
 * Munich (2.3.1) looks for ink at the ballpoint once the hand has left. This also remembers each spot from
 * before the pen came, so that print, ruling and older ink are no evidence. Darkness is measured against
 * the paper close by (a morphological top hat), which takes out shadows and exposure. */
#ifndef PP_VISION_PAGE_H
#define PP_VISION_PAGE_H

#include "vision/scene.h"

enum { PP_CELL = 8, PP_TILE = 32, PP_MAX_DARKNESS_SIDE = 128 };

/* Light is in hundredths of the best that the cell has had. Times count from the page's start. */
typedef struct {
    float touched;             /* when a pen was last near */
    float seen, well_seen;     /* when it last had a usable view, and a good one */
    uint8_t best_light, light; /* the second, of the view that is stored */
    uint8_t good_views;        /* since the touch */
} pp_cell;

typedef struct {
    float touched;
    bool inked;        /* some pixel is freshly dark */
    bool finished;     /* no view could tell more of it */
    bool whole;        /* all its cells have a decent view */
    float slopes[3];   /* sums of xx, xy and yy of the gradient: how well it can anchor the sheet */
    int darkness, ink; /* sums over its pixels: of all lines, and of those that a pen has added */
    pp_spot seen_at;   /* in the frame */
} pp_tile;

typedef struct {
    pp_placement to_frame;
    pp_spot margin; /* the page reaches this far beyond the first frame */
    double start;
    int columns, rows; /* of tiles */
    int line_radius;   /* wider things than twice this are not lines */
    float noise;       /* the darkness of bare paper */
    float moved_time;  /* when the sheet last moved */
    bool surveyed;

    pp_image now, before,
        fresh;           /* darkness: at present, before the pen came (widened; 0 if unseen), and the gain */
    float *born, *blank; /* for each pixel: when its fresh ink was first seen, and last seen missing */
    pp_cell *cells;
    pp_tile *tiles;
    pp_image patch, closed, spare;
} pp_page;

bool pp_page_create(pp_page *page, const pp_scene *scene, pp_error *error);
void pp_page_destroy(pp_page *page);
/* Forgets all that was seen. The place of the sheet stays. */
void pp_page_clear(pp_page *page);

/* A pen is at `spot` on the page, so ink may appear within `reach`. */
void pp_page_touch(pp_page *page, pp_spot spot, float reach, double time);

/* The tips that hide the paper however pale they are, with unit axes, in the frame. */
typedef struct {
    pp_placement poses[8];
    int count;
    bool has_hand;
    pp_placement hand; /* the likeliest of them, behind which a hand lies */
    double inked_time; /* when a proven pen last left ink */
} pp_pens;

/* On a tick: takes in what is uncovered. Ink from before `closed_time` becomes part of the old page. */
void pp_page_observe(pp_page *page, const pp_scene *scene, const pp_pens *pens, double closed_time);

/* Has the tile at this pixel looked at again. */
void pp_page_distrust(pp_page *page, int left, int top);

/* The light on a spot of the page in this frame, from 0 (hidden) to 100. */
int pp_page_light(const pp_page *page, const pp_scene *scene, const pp_pens *pens, pp_spot spot);

/* The darkness, in this frame, of a square of the page. The picture lasts until the next call. */
pp_image pp_page_darkness(pp_page *page, const pp_scene *scene, int left, int top, int side);

typedef enum { PP_UNSEEN, PP_GLIMPSED, PP_WELL_SEEN } pp_view;

/* How well a spot has been seen since the time. */
pp_view pp_page_view(const pp_page *page, pp_spot spot, double time);

/* False if the page near a spot has been seen since the time, and has no new ink. */
bool pp_page_may_have_ink(const pp_page *page, pp_spot spot, float reach, double time);

/* The least fresh darkness that is not noise. */
static inline float pp_page_faintest(const pp_page *page)
{
    return 8 + page->noise;
}

static inline float pp_page_time(const pp_page *page, double time)
{
    return (float)(time - page->start);
}

#endif
