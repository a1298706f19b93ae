#include "read/model.h"

#include <math.h>

#include "curve/sensor.h"
#include "learn/embed.h"

/* Fitted by scripts/fit/penread.sh on words collected by Schomaker and Abbink at NICI, Nijmegen, and
 * published by the International Unipen Foundation. */
PP_EMBED(pp_letters_builtin, "common/read/default.model");

static const pp_container_kind kind = {"letter model", 1};

static bool get_whole_numbers(const pp_container *container, const char *name, double *values, size_t count,
                              double low, double high, pp_error *error)
{
    if (!pp_container_get_doubles(container, name, values, count, error))
        return false;
    for (size_t i = 0; i < count; i++)
        if (values[i] < low || values[i] > high || values[i] != floor(values[i]))
            return pp_container_fail(container, name, error);
    return true;
}

static bool get_letters(pp_letter_model *model, const pp_container *container, pp_error *error)
{
    double source, letters[PP_MAX_LETTERS], states[PP_MAX_LETTERS];
    size_t count = pp_container_count(container, "letters", sizeof(double));
    if (count == 0 || count > PP_MAX_LETTERS)
        return pp_container_fail(container, "letters", error);
    if (!get_whole_numbers(container, "source", &source, 1, 0, (1 << PP_SENSOR_CHANNELS) - 1, error) ||
        !get_whole_numbers(container, "letters", letters, count, 1, 0x10FFFF, error) ||
        !get_whole_numbers(container, "states", states, count, 1, PP_MAX_LETTER_STATES, error))
        return false;
    model->source = (unsigned)source;
    model->alphabet.count = count;
    for (size_t i = 0; i < count; i++) {
        model->alphabet.letters[i] = (uint32_t)letters[i];
        model->first_state[i + 1] = model->first_state[i] + (size_t)states[i];
    }
    return true;
}

static bool get_states(pp_letter_model *model, const pp_container *container, pp_error *error)
{
    size_t count = pp_letter_model_states(model);
    if (!pp_container_get_floats(container, "log priors", model->log_prior, count, error) ||
        !pp_container_get_floats(container, "stay", model->stay, count, error) ||
        !pp_network_get(&model->network, container, error))
        return false;
    for (size_t i = 0; i < count; i++) {
        if (model->log_prior[i] < -50 || model->log_prior[i] > 0)
            return pp_container_fail(container, "log priors", error);
        if (model->stay[i] <= 0 || model->stay[i] >= 1)
            return pp_container_fail(container, "stay", error);
    }
    if (model->network.width[0] != PP_FRAME_SIZE || pp_network_outputs(&model->network) < count)
        return pp_container_fail(container, "layers", error);
    return true;
}

bool pp_letter_model_load(pp_letter_model *model, const char *path, pp_error *error)
{
    pp_container container = {0};
    bool ok = path ? pp_container_load(&container, &kind, path, error)
                   : pp_container_parse(&container, &kind, "the built-in model", pp_letters_builtin,
                                        (size_t)(pp_letters_builtin_end - pp_letters_builtin), error);
    ok = ok && get_letters(model, &container, error) && get_states(model, &container, error);
    pp_container_free(&container);
    return ok;
}

bool pp_letter_model_write(const pp_letter_model *model, FILE *stream, pp_error *error)
{
    double source = model->source, letters[PP_MAX_LETTERS], states[PP_MAX_LETTERS];
    size_t count = model->alphabet.count, state_count = pp_letter_model_states(model);
    for (size_t i = 0; i < count; i++) {
        letters[i] = model->alphabet.letters[i];
        states[i] = (double)pp_letter_states(model, i);
    }
    pp_container container = {0};
    bool ok = pp_container_put_doubles(&container, "source", &source, 1, error) &&
              pp_container_put_doubles(&container, "letters", letters, count, error) &&
              pp_container_put_doubles(&container, "states", states, count, error) &&
              pp_container_put_floats(&container, "log priors", model->log_prior, state_count, error) &&
              pp_container_put_floats(&container, "stay", model->stay, state_count, error) &&
              pp_network_put(&model->network, &container, error);
    if (ok)
        pp_container_write(&container, &kind, stream);
    pp_container_free(&container);
    return ok;
}

void pp_letter_model_free(pp_letter_model *model)
{
    pp_network_free(&model->network);
}

float *pp_letter_model_classify(const pp_letter_model *model, pp_network_pass *pass,
                                const pp_word_frames *frames, pp_error *error)
{
    float *scores = pp_network_run(&model->network, pass, frames->values, frames->count, error);
    for (size_t i = 0; scores && i < frames->count; i++)
        pp_log_softmax(scores + i * pp_network_outputs(&model->network), pp_letter_model_states(model));
    return scores;
}
