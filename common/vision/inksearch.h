/* A Viterbi search that picks, for each small step of a path, either "in the air" or a place on the page
 * close to the guess. Ink that merely crosses the path is too short to pay for putting the pen down. */
#ifndef PP_VISION_INKSEARCH_H
#define PP_VISION_INKSEARCH_H

#include "vision/inkpath.h"

typedef struct {
    const pp_page *page;
    int spacing; /* pixels between the places that are tried: 1 or 2 */
    float unit;
    pp_pen_habits habits;
} pp_ink_search;

static inline float pp_node_deviation(const pp_ink_search *search, const pp_node *node)
{
    return search->habits.scatter * (1 + node->haste) + node->wander;
}

/* Sets each node's `down` and `shift`; with `continued`, those of the first are given. */
bool pp_search_ink(const pp_ink_search *search, pp_node *nodes, size_t count, bool continued,
                   pp_error *error);

#endif
