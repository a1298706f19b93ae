#include "vision/tip_file.h"

#include "base/memory.h"

const pp_container_kind pp_tip_kind = {"pen tip", 1};

/* A loaded template has earned some trust, and still learns today's light. */
static const float loaded_views = 8;

bool pp_tip_write(const pp_tip *tip, FILE *stream, pp_error *error)
{
    pp_spot axis = pp_spot_unit(tip->usual_axis);
    const float layout[] = {axis.x, axis.y, tip->glance_corner.x, tip->glance_corner.y};
    pp_container container = {0};
    bool good =
        pp_container_put_floats(&container, "layout", layout, PP_COUNT(layout), error) &&
        pp_container_put_floats(&container, "mean", tip->mean, PP_COUNT(tip->mean), error) &&
        pp_container_put_floats(&container, "variance", tip->variance, PP_COUNT(tip->variance), error) &&
        pp_container_put_floats(&container, "glance", tip->lasting, PP_COUNT(tip->lasting), error);
    if (good)
        pp_container_write(&container, &pp_tip_kind, stream);
    pp_container_free(&container);
    return good;
}

static bool get_within(const pp_container *container, const char *name, float *values, size_t count,
                       float low, float high, pp_error *error)
{
    if (!pp_container_get_floats(container, name, values, count, error))
        return false;
    for (size_t i = 0; i < count; i++)
        if (values[i] < low || values[i] > high)
            return pp_container_fail(container, name, error);
    return true;
}

bool pp_tip_read(pp_tip *tip, const pp_container *container, pp_error *error)
{
    float layout[4];
    if (!get_within(container, "layout", layout, PP_COUNT(layout), -PP_GLANCE_SIDE, PP_GLANCE_SIDE, error) ||
        !get_within(container, "mean", tip->mean, PP_COUNT(tip->mean), -1e4F, 1e4F, error) ||
        !get_within(container, "variance", tip->variance, PP_COUNT(tip->variance), 0, 1e9F, error) ||
        !get_within(container, "glance", tip->lasting, PP_COUNT(tip->lasting), 0, 256, error))
        return false;
    for (size_t i = 0; i < PP_COUNT(tip->recent); i++)
        tip->recent[i] = tip->lasting[i];
    tip->usual_axis = pp_spot_unit((pp_spot){layout[0], layout[1]});
    tip->glance_corner = (pp_spot){layout[2], layout[3]};
    tip->views = loaded_views;
    tip->ground = 0.8F;
    pp_tip_weigh(tip);
    return true;
}
