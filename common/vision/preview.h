/* Hands frames to a viewer through a named pipe, from a thread of its own, so that a viewer that is slow,
 * late or gone never holds up the capture. */
#ifndef PP_VISION_PREVIEW_H
#define PP_VISION_PREVIEW_H

#include "video/y4m.h"

typedef struct pp_preview pp_preview;

/* The path must outlive the preview. */
pp_preview *pp_preview_open(const char *path, const pp_video_format *format, pp_error *error);

/* Copies the frame if the viewer is ready for one, and else drops it. */
void pp_preview_offer(pp_preview *preview, const pp_frame *frame);

/* A viewer that has stalled keeps the thread, and what it holds, until the process ends. */
void pp_preview_close(pp_preview *preview);

#endif
