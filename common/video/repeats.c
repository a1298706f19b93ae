#include "video/repeats.h"

#include <string.h>

#include "base/memory.h"

enum {
    SAMPLED_ROWS = 120,
    NOISE = 12,         /* grey levels that a coder may add to a copy */
    LEAST_MOTION = 400, /* the change that counts as motion */
    COPY_RATIO = 100,   /* a copy changes this many times less than the motion before it */
};

/* Seconds. */
static const double LONGEST_PADDING = 0.095, STUTTER_WINDOW = 1;

void pp_repeats_free(pp_repeats *repeats)
{
    pp_image_free(&repeats->rows);
}

static unsigned row_change(const uint8_t *row, const uint8_t *before, int width)
{
    unsigned sum = 0;
    for (int x = 0; x < width; x++) {
        uint8_t difference = (uint8_t)(PP_MAX(row[x], before[x]) - PP_MIN(row[x], before[x]));
        sum += (uint8_t)(PP_MAX(difference, NOISE) - NOISE);
    }
    return sum;
}

static double take_sample(pp_image *rows, const pp_image *luma)
{
    double change = 0;
    for (int i = 0; i < rows->height; i++) {
        const uint8_t *row = pp_image_row(luma, i * luma->height / rows->height);
        change += row_change(row, pp_image_row(rows, i), rows->width);
        memcpy(pp_image_row(rows, i), row, (size_t)rows->width);
    }
    return change;
}

bool pp_repeats_check(pp_repeats *repeats, const pp_frame *frame, bool *is_copy, pp_error *error)
{
    bool first = !repeats->rows.pixels;
    if (first &&
        !pp_image_alloc(&repeats->rows, frame->luma.width, PP_MIN(frame->luma.height, SAMPLED_ROWS), error))
        return false;
    double change = take_sample(&repeats->rows, &frame->luma), since = frame->time - repeats->motion_time;
    bool stopped =
        repeats->motion >= LEAST_MOTION && change * COPY_RATIO < repeats->motion && since < LONGEST_PADDING;
    if (!stopped) {
        if (repeats->stopped && change >= LEAST_MOTION)
            repeats->stutter_times[repeats->stutter_count++ % PP_STUTTERS_NEEDED] = frame->time;
        repeats->motion = first ? 0 : change;
        repeats->motion_time = frame->time;
    }
    repeats->stopped = stopped;
    *is_copy =
        stopped && repeats->stutter_count >= PP_STUTTERS_NEEDED &&
        frame->time - repeats->stutter_times[repeats->stutter_count % PP_STUTTERS_NEEDED] < STUTTER_WINDOW;
    return true;
}
