/* A pen's template in a file, for Munich's "familiar pen" (2.2.1). See pentemplate(5). */
#ifndef PP_VISION_TIP_FILE_H
#define PP_VISION_TIP_FILE_H

#include "base/container.h"
#include "vision/tip.h"

extern const pp_container_kind pp_tip_kind;

/* A template that was read has a unit axis, and serves at any resolution. */
bool pp_tip_write(const pp_tip *tip, FILE *stream, pp_error *error);
bool pp_tip_read(pp_tip *tip, const pp_container *container, pp_error *error);

#endif
