/* The pen's route through the frames that are still waiting for their ink evidence: which track was the pen
 * in each, the path between them, and the rows that result. */
#ifndef PP_VISION_ROUTE_H
#define PP_VISION_ROUTE_H

#include "vision/inkpath.h"
#include "vision/pool.h"
#include "vision/retrace.h"

typedef enum { PP_EVIDENCE_CHANGE, PP_EVIDENCE_RING, PP_EVIDENCE_NONE } pp_evidence;

typedef struct {
    double time;
    pp_spot in_frame, on_page;
    float confidence, ink;
    bool lifted; /* the track begins or ends here, so no ink joins it to what lies beyond */
} pp_ink_row;

typedef bool pp_row_sink(void *context, const pp_ink_row *row, pp_error *error);

typedef struct {
    double time;
    pp_placement to_frame;
    bool repeated;
    /* Set when the frame is settled. */
    bool found, writes;
    pp_spot spot;
    float match;
} pp_moment;

/* Starts zeroed but for the first three members. */
typedef struct {
    pp_evidence evidence;
    pp_row_sink *sink;
    void *context;

    pp_moment *moments; /* a few that are settled, then those that wait */
    size_t count, capacity, settled;
    pp_node last; /* of the last row, if its run goes on */
    bool continued;
    const pp_track *track;
    pp_spot offset;
    pp_pen_habits habits;
    pp_drawn_ink drawn;
} pp_route;

void pp_route_free(pp_route *route);
bool pp_route_add_frame(pp_route *route, const pp_scene *scene, const pp_page *page, pp_error *error);

/* Gives the rows of the frames that are ready, and of all up to `due_time`. */
bool pp_route_settle(pp_route *route, const pp_pool *pool, const pp_scene *scene, const pp_page *page,
                     double due_time, pp_error *error);

/* The time of the first frame that waits. */
double pp_route_waiting_time(const pp_route *route, const pp_scene *scene);

#endif
