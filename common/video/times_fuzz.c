/* A list of frame times, applied to a short video. */
#include <math.h>

#include "base/fuzz.h"
#include "video/scan.h"

enum { PICTURES = 16 };

static int pictures_left;
static pp_frame blank;

static pp_next read_blank(pp_source *source, pp_picture *picture, pp_error *error)
{
    (void)source, (void)error;
    picture->frame = blank;
    return pictures_left-- > 0 ? PP_ITEM : PP_END;
}

static void close_nothing(pp_source *source)
{
    (void)source;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    pp_error error;
    fuzz_require(blank.luma.pixels || pp_frame_alloc(&blank, 2, 2, false, &error));
    pictures_left = PICTURES;
    pp_source source = {read_blank, .close = close_nothing, .rate = 30};
    pp_scan_settings settings = {.times = fuzz_input(data, size), .keep_repeats = true};
    pp_scan *scan = pp_scan_open(&source, "fuzz", &settings, &error);
    pp_frame frame;
    for (double last_time = -1; scan && pp_scan_read(scan, &frame, &error) == PP_ITEM; last_time = frame.time)
        fuzz_require(isfinite(frame.time) && frame.time > last_time);
    pp_scan_close(scan);
    pp_input_close(settings.times);
    return 0;
}
