#include "vision/diagnosis.h"

#include "base/memory.h"

enum { TICKS_IN_LOOK = 4 };

/* The steepest step between neighbours, against the steepest over four pixels: low only if all is blurred. */
static double sharpness(const pp_image *image)
{
    int narrow = 0, wide = 8;
    for (int y = image->height / 8; y < image->height * 7 / 8; y += 3) {
        const uint8_t *row = pp_image_row(image, y);
        for (int x = image->width / 8; x + 4 < image->width * 7 / 8; x++) {
            narrow = PP_MAX(narrow, abs(row[x + 1] - row[x]));
            wide = PP_MAX(wide, abs(row[x + 4] - row[x]));
        }
    }
    return (double)narrow / wide;
}

static double paper_share(const pp_scene *scene)
{
    int area = scene->bare.width * scene->bare.height, bright = 0, count = 0;
    for (int i = 0; i < area; i += 23, count++)
        bright += 4 * scene->bare.pixels[i] > 3 * scene->paper;
    return (double)bright / count;
}

static bool is_murky(double paper, double share)
{
    return paper < 100 && share < 0.3;
}

void pp_diagnosis_watch(pp_diagnosis *diagnosis, const pp_scene *scene, const pp_pool *pool)
{
    if (!diagnosis->looks)
        diagnosis->first_time = scene->time;
    diagnosis->last_time = scene->time;
    if (!scene->tick || scene->ticks % TICKS_IN_LOOK != 1)
        return;
    diagnosis->looks++;
    diagnosis->paper += scene->paper;
    double share = paper_share(scene);
    diagnosis->paper_share += share;
    diagnosis->is_murky = is_murky(scene->paper, share);
    if (scene->changed > 0.0001F) {
        diagnosis->moving_looks++;
        diagnosis->sharpness += sharpness(&scene->coarse);
    }
    diagnosis->tip_looks +=
        pool->leader && pool->leader->likeness > 0.22F && pp_track_is_seen(pool->leader, scene);
}

const char *pp_diagnosis_cause(const pp_diagnosis *diagnosis)
{
    double looks = (double)diagnosis->looks, moving_looks = (double)diagnosis->moving_looks;
    if (diagnosis->last_time - diagnosis->first_time < 0.5)
        return "too short: under half a second of video; record the whole of the writing";
    if (diagnosis->paper < 45 * looks)
        return "no pen found: the picture is too dark; light the sheet";
    if (diagnosis->paper_share < 0.1 * looks ||
        is_murky(diagnosis->paper / looks, diagnosis->paper_share / looks))
        return "no pen found: little lit paper is in view, as from the side or from afar; look down on a "
               "well-lit sheet";
    if (!diagnosis->moving_looks)
        return "no pen found: nothing moves in the picture; aim the camera at the sheet and write";
    if (diagnosis->sharpness < 0.4 * moving_looks)
        return "no pen found: the picture is blurred; focus the camera on the sheet";
    if ((double)diagnosis->tip_looks > 0.4 * moving_looks)
        return "no ink found: something like a pen moves, but no line appears; use a darker pen, or move the "
               "camera closer";
    return "no pen found: the tip may be too far away, hidden or lost in dense print; move the camera "
           "closer, so that it sees the tip and the line";
}
