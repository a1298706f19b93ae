#include "ink/model.h"

#include "base/container.h"
#include "learn/embed.h"

/* Fitted by scripts/fit/penink.sh. */
PP_EMBED(pp_ink_builtin, "common/ink/default.model");

static const pp_container_kind kind = {"ink model", 1};
static const char *const output_names[PP_PEN_STATES] = {"output up", "output down"};

static bool get_within(const pp_container *container, const char *name, double *values, size_t count,
                       double high, pp_error *error)
{
    if (!pp_container_get_doubles(container, name, values, count, error))
        return false;
    for (size_t i = 0; i < count; i++)
        if (values[i] < 1e-6 || values[i] > high)
            return pp_container_fail(container, name, error);
    return true;
}

bool pp_ink_model_load(pp_ink_model *model, const char *path, pp_error *error)
{
    pp_container container = {0};
    bool ok = path ? pp_container_load(&container, &kind, path, error)
                   : pp_container_parse(&container, &kind, "the built-in model", pp_ink_builtin,
                                        (size_t)(pp_ink_builtin_end - pp_ink_builtin), error);
    ok = ok && get_within(&container, "leaving rates", model->leaving_rate, PP_PEN_STATES, 1e4, error);
    for (int state = 0; ok && state < PP_PEN_STATES; state++)
        ok = get_within(&container, output_names[state], model->output[state], PP_INK_LEVELS, 1, error);
    pp_container_free(&container);
    return ok;
}

bool pp_ink_model_write(const pp_ink_model *model, FILE *stream, pp_error *error)
{
    pp_container container = {0};
    bool ok =
        pp_container_put_doubles(&container, "leaving rates", model->leaving_rate, PP_PEN_STATES, error);
    for (int state = 0; ok && state < PP_PEN_STATES; state++)
        ok = pp_container_put_doubles(&container, output_names[state], model->output[state], PP_INK_LEVELS,
                                      error);
    if (ok)
        pp_container_write(&container, &kind, stream);
    pp_container_free(&container);
    return ok;
}
