/* A word as the letter models observe it: a series of frames, each of which describes one place in the word
 * and its surroundings. Ink is framed by distance, and a sensor pen's signals by time (Rohlik 5.2.3). */
#ifndef PP_READ_FRAMES_H
#define PP_READ_FRAMES_H

#include "curve/curve.h"

enum { PP_FRAME_SIZE = 112, PP_MAX_FRAMES = 1500 };

/* A zeroed struct is an empty one. */
typedef struct {
    float *values; /* frame after frame */
    size_t count, capacity;
} pp_word_frames;

/* What a record offers: PP_READS_INK, or the bits of pp_sensor_columns(). */
enum { PP_READS_INK = 0 };
unsigned pp_word_source(const pp_header *header);

/* The record's x and y, or its sensor channels, without the approach and the exit. */
bool pp_word_curve(pp_curve *curve, const pp_record *record, pp_error *error);

/* Appends the word's frames: none if it has no ink, is flat, or would need more than PP_MAX_FRAMES.
 * A `zoom` of 1 gives the standard density of frames. */
bool pp_word_frames_add(pp_word_frames *frames, const pp_curve *curve, unsigned source, double zoom,
                        pp_error *error);
void pp_word_frames_free(pp_word_frames *frames);

#endif
