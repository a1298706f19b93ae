/* The printed lines of ruled paper. */
#ifndef PP_SCAN_RULES_H
#define PP_SCAN_RULES_H

#include "video/frame.h"

/* Erases straight, roughly level lines that run from edge to edge, except where writing crosses them. The
 * mask holds 0 and 1, and has a border of 0. */
void pp_erase_rules(pp_image *mask);

#endif
