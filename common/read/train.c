#include "read/train.h"

#include <gsl/gsl_randist.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/random.h"
#include "read/align.h"
#include "read/distort.h"

enum { BATCH_WORDS = 6, HIDDEN_UNITS = 192 };
static const double frames_per_state = 2.9, peak_rate = 0.003, zoom_spread = 0.15;
static const double memory_batches = 300; /* over which the states' statistics are averaged */

typedef struct {
    pp_letter_model *model;
    const pp_corpus *corpus;
    gsl_rng *random;
    size_t *order, shown, aligned;
    double visits[PP_MAX_STATES],
        entries[PP_MAX_STATES]; /* recent frames in each state, and arrivals there */
    pp_word_frames frames;
    pp_word_alignment alignment;
    pp_network_pass pass;
    pp_network_trainer trainer;
} lesson;

static bool lay_out_model(lesson *work, pp_error *error)
{
    pp_letter_model *model = work->model;
    model->source = work->corpus->source;
    model->alphabet = work->corpus->alphabet;
    double lengths[PP_MAX_LETTERS];
    pp_corpus_letter_lengths(work->corpus, lengths);
    for (size_t letter = 0; letter < model->alphabet.count; letter++) {
        double states = PP_CLAMP(round(lengths[letter] / frames_per_state), 2, PP_MAX_LETTER_STATES);
        model->first_state[letter + 1] = model->first_state[letter] + (size_t)states;
    }
    size_t widths[] = {PP_FRAME_SIZE, HIDDEN_UNITS, HIDDEN_UNITS, pp_letter_model_states(model)};
    return pp_network_create(&model->network, widths, PP_COUNT(widths) - 1, work->random, error);
}

/* Baum-Welch's new priors and transitions, from running sums that slowly forget. */
static void reestimate_states(lesson *work)
{
    pp_letter_model *model = work->model;
    size_t count = pp_letter_model_states(model);
    double total = 0;
    for (size_t i = 0; i < count; i++)
        total += work->visits[i] + 2 * frames_per_state;
    for (size_t i = 0; i < count; i++) {
        double visits = work->visits[i] + 2 * frames_per_state;
        model->log_prior[i] = (float)log(visits / total);
        model->stay[i] = (float)PP_CLAMP(1 - (work->entries[i] + 2) / visits, 0.2, 0.9);
        work->visits[i] *= 1 - 1 / memory_batches;
        work->entries[i] *= 1 - 1 / memory_batches;
    }
}

static const pp_corpus_word *next_word(lesson *work)
{
    size_t place = work->shown++ % work->corpus->count;
    if (place == 0)
        gsl_ran_shuffle(work->random, work->order, work->corpus->count, sizeof *work->order);
    return &work->corpus->words[work->order[place]];
}

/* Replaces a word's log probabilities by the gradient of the cross-entropy with its alignment. */
static void leave_gradient(lesson *work, float *scores, size_t frames)
{
    const pp_word_alignment *alignment = &work->alignment;
    size_t stride = pp_network_outputs(&work->model->network), states = pp_letter_model_states(work->model);
    if (!alignment->posterior) {
        memset(scores, 0, frames * stride * sizeof *scores);
        return;
    }
    for (size_t frame = 0; frame < frames; frame++, scores += stride) {
        for (size_t i = 0; i < stride; i++)
            scores[i] = i < states && scores[i] > -12 ? expf(scores[i]) : 0;
        for (size_t i = 0; i < alignment->length; i++) {
            double share = alignment->posterior[frame * alignment->length + i];
            scores[alignment->states[i]] -= share > 1e-6 ? (float)share : 0;
            work->visits[alignment->states[i]] += share;
        }
    }
    for (size_t i = 0; i < alignment->length; i++)
        work->entries[alignment->states[i]]++;
    work->aligned++;
}

static bool learn_batch(lesson *work, double rate, float trust, pp_error *error)
{
    const pp_corpus_word *words[BATCH_WORDS];
    size_t first_frame[BATCH_WORDS + 1] = {0};
    pp_curve varied = {0};
    bool ok = true;
    work->frames.count = 0;
    for (size_t i = 0; ok && i < BATCH_WORDS; i++) {
        words[i] = next_word(work);
        double zoom = exp(gsl_ran_gaussian_ziggurat(work->random, zoom_spread));
        ok = pp_word_distort(&varied, &words[i]->curve, work->corpus->source, work->random, error) &&
             pp_word_frames_add(&work->frames, &varied, work->corpus->source, zoom, error);
        first_frame[i + 1] = work->frames.count;
    }
    pp_curve_free(&varied);
    if (!ok || work->frames.count == 0)
        return ok;

    float *scores = pp_letter_model_classify(work->model, &work->pass, &work->frames, error);
    if (!scores)
        return false;
    for (size_t i = 0; i < BATCH_WORDS; i++) {
        float *own = scores + first_frame[i] * pp_network_outputs(&work->model->network);
        size_t frames = first_frame[i + 1] - first_frame[i];
        if (!pp_word_align(&work->alignment, work->model, &words[i]->spelling, own, frames, trust, error))
            return false;
        leave_gradient(work, own, frames);
    }
    reestimate_states(work);
    return pp_network_learn(&work->model->network, &work->trainer, &work->pass, rate, error);
}

static bool learn_all(lesson *work, const pp_letter_training *how, pp_error *error)
{
    for (size_t i = 0; i < work->corpus->count; i++)
        work->order[i] = i;
    reestimate_states(work);
    while (work->shown < how->presentations) {
        double done = (double)work->shown / (double)how->presentations;
        double rate = peak_rate * fmin(0.1 + 50 * done, 1 - done), trust = fmin(10 * done, 0.7);
        if (!learn_batch(work, rate, (float)trust, error))
            return false;
        if (how->progress)
            how->progress(done);
    }
    return 2 * work->aligned > work->shown ||
           pp_fail(error, "most words are too short for their labels; check the #label lines");
}

bool pp_letter_model_train(pp_letter_model *model, const pp_corpus *corpus, const pp_letter_training *how,
                           pp_error *error)
{
    if (corpus->count == 0)
        return pp_fail(error, "no record holds a word to train on; give labelled words");
    lesson work = {
        .model = model, .corpus = corpus, .random = pp_random_new(gsl_rng_mt19937, how->seed, error)};
    if (!work.random)
        return false;
    work.order = pp_alloc(corpus->count, sizeof *work.order, error);
    bool ok = work.order && lay_out_model(&work, error) && learn_all(&work, how, error);
    free(work.order);
    gsl_rng_free(work.random);
    pp_word_frames_free(&work.frames);
    pp_word_alignment_free(&work.alignment);
    pp_network_pass_free(&work.pass);
    pp_network_trainer_free(&work.trainer);
    return ok;
}
