/* Turns a source's pictures into upright frames of one size, whose times rise from 0. */
#ifndef PP_VIDEO_SCAN_H
#define PP_VIDEO_SCAN_H

#include "video/source.h"

enum { PP_FIELDS_AUTO, PP_FIELDS_TOP, PP_FIELDS_BOTTOM, PP_FIELDS_NONE };

/* Zeroed settings change nothing. They apply in this order. */
typedef struct {
    double rate;       /* replaces the source's times by even ones */
    pp_input *times;   /* replaces them by seconds, one a line; it stays the caller's */
    int fields;        /* which field comes first */
    double start, end; /* seconds from the source's first picture */
    bool grey;
    pp_orientation orientation; /* after the source's own */
    pp_region crop;
    double scale;      /* a factor, or else */
    int width, height; /* a size */
    bool keep_repeats; /* see video/repeats.h */
    const char *name;  /* replaces the source's */
} pp_scan_settings;

typedef struct pp_scan pp_scan;

/* Takes the source over, also on failure; NULL gives NULL. `path` is for messages and the default name. */
pp_scan *pp_scan_open(pp_source *source, const char *path, const pp_scan_settings *settings, pp_error *error);
void pp_scan_close(pp_scan *scan);

/* The frame lasts until the next call. A source that gives none fails. */
pp_next pp_scan_read(pp_scan *scan, pp_frame *frame, pp_error *error);

/* Complete once a frame has been read. */
const pp_video_format *pp_scan_format(const pp_scan *scan);

#endif
