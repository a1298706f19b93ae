/* Frames in, records out: the whole of Munich's pen tracker (chapter 2). See pentrack(1).
 *
 *     pp_capture *capture = pp_capture_open(&settings, format, writer, error);
 *     while (!pp_capture_state_of(capture)->done && next frame)
 *         pp_capture_frame(capture, frame, error);
 *     pp_capture_finish(capture, error);
 *     pp_capture_close(capture); */
#ifndef PP_VISION_CAPTURE_H
#define PP_VISION_CAPTURE_H

#include "trace/writer.h"
#include "video/y4m.h"
#include "vision/route.h"

/* Positions are in pixels of the frame; NAN is "not given". */
typedef struct {
    int evidence;     /* a pp_evidence */
    double wait;      /* the longest that a row waits for its ink to be uncovered, in seconds */
    double pause;     /* so long without writing ends a signature */
    double timeout;   /* gives up if nothing has written by then */
    bool once, split; /* at a pause: stop, or start another record */
    double tip[2], box[4];
    const pp_tip *pen; /* a familiar pen, or NULL */
    bool rectifies;
    double corners[8], sheet_size[2];
    bool annotates; /* draws on each frame */
} pp_capture_settings;

#define PP_CAPTURE_DEFAULTS                                                                     \
    {                                                                                           \
        .wait = 10, .pause = 1.5, .timeout = NAN, .tip = {NAN}, .box = {NAN}, .corners = {NAN}, \
        .sheet_size = {                                                                         \
            210,                                                                                \
            297                                                                                 \
        }                                                                                       \
    }

typedef struct {
    bool done;   /* it wants no more frames */
    bool locked; /* on a pen, of late */
    const char *unusable;
    long frames, repeated_frames, tracked_frames, rows, inked_rows, unjudged_rows, records;
    double seconds, confidence_sum, drift; /* the last, the furthest that the sheet has moved, in pixels */
} pp_capture_state;

typedef struct pp_capture pp_capture;

/* The format and the writer must outlive the capture. */
pp_capture *pp_capture_open(const pp_capture_settings *settings, const pp_video_format *format,
                            pp_writer *writer, pp_error *error);
void pp_capture_close(pp_capture *capture);

bool pp_capture_frame(pp_capture *capture, pp_frame *frame, pp_error *error);

/* Writes the rows that still wait. Only the second closes the record, so a failed source gets the first. */
bool pp_capture_drain(pp_capture *capture, pp_error *error);
bool pp_capture_finish(pp_capture *capture, pp_error *error);

const pp_capture_state *pp_capture_state_of(const pp_capture *capture);

/* The template of the pen that wrote, or NULL. */
const pp_tip *pp_capture_pen(const pp_capture *capture);

#endif
