/* Identification among all enrolled writers by a multi-layer perceptron (Rohlik, section 5.2.3).
 *
 * A network that knows only its writers gives every stranger to one of them. This one has a further class,
 * "nobody", which it learns from patchworks of several writers' features. Since it is also sure of itself far
 * from all examples, the score adds the distance from the chosen writer's references. */
#include <gsl/gsl_randist.h>
#include <math.h>

#include "base/memory.h"
#include "base/number.h"
#include "base/random.h"
#include "curve/features.h"
#include "learn/network.h"
#include "verify/feature_weights.h"
#include "verify/profile.h"

enum {
    FEATURES = PP_FEATURES + PP_COUPLINGS,
    HIDDEN_UNITS = 64,
    HOME = 2 * PP_FEATURES,
    BATCH = 32,
    MAX_WRITERS = 1000,
    NOISE_VALUES = 4096,
    FEWEST_BATCHES = 300,
    BATCHES_A_WRITER = 30,
};

static const double coupling_spread = 0.07; /* among one writer's signatures */
static const float input_limit = 6;
static const float input_scale = 0.4F;   /* of one writer's spread */
static const float noise_size = 1;       /* in one writer's spreads */
static const double doubt_weight = 0.3;  /* of -log probability in the score */
static const double sensor_scale = 0.85; /* so that the same thresholds serve sensor pens */
static const double nobody_share = 0.3, first_rate = 0.01;

typedef struct {
    const pp_enrolment *enrolment;
    double centre[FEATURES];
    pp_network network;
    double *homes; /* for each writer, the centres of the PP_FEATURES and then their spreads */
} mlp_model;

/* In units of one writer's usual spread; 0 where the pen lacks a sensor. */
static bool find_features(double *values, const pp_gesture *gesture, pp_error *error)
{
    const pp_feature_weight *usual = gesture->sensors ? pp_sensor_weights : pp_trajectory_weights;
    pp_features features;
    if (!pp_features_of_gesture(&features, gesture, error))
        return false;
    for (size_t f = 0; f < PP_FEATURES; f++)
        values[f] = isnan(features.values[f]) ? 0 : features.values[f] / usual[f].spread;
    for (size_t f = 0; f < PP_COUPLINGS; f++)
        values[PP_FEATURES + f] = features.couplings[f] / coupling_spread;
    return true;
}

static void encode(float *input, const mlp_model *model, const double *values)
{
    for (size_t f = 0; f < FEATURES; f++) {
        float value = input_scale * (float)(values[f] - model->centre[f]);
        input[f] = PP_CLAMP(value, -input_limit, input_limit);
    }
}

typedef struct {
    const mlp_model *model;
    const double *patterns;
    gsl_rng *random;
    float noise[NOISE_VALUES + FEATURES]; /* drawing each value afresh would cost more than the training */
} teacher;

static size_t pick_reference(teacher *source)
{
    const pp_enrolment *enrolment = source->model->enrolment;
    size_t index = gsl_rng_uniform_int(source->random, enrolment->count);
    for (int tries = 0; tries < 10 && gsl_rng_uniform(source->random) >= enrolment->ratings[index]; tries++)
        index = gsl_rng_uniform_int(source->random, enrolment->count);
    return index;
}

static const float *pick_noise(teacher *source)
{
    return source->noise + gsl_rng_uniform_int(source->random, NOISE_VALUES);
}

/* Returns the class. */
static size_t next_example(float *input, teacher *source)
{
    const pp_enrolment *enrolment = source->model->enrolment;
    size_t index = pick_reference(source), writer = enrolment->writers[index];
    encode(input, source->model, source->patterns + index * FEATURES);
    float size = noise_size * input_scale;
    if (gsl_rng_uniform(source->random) < nobody_share) {
        size_t other = pick_reference(source);
        float patch[FEATURES];
        encode(patch, source->model, source->patterns + other * FEATURES);
        const float *coins = pick_noise(source);
        for (size_t f = 0; f < FEATURES; f++)
            input[f] = coins[f] > 0 ? input[f] : patch[f];
        size *= enrolment->writers[other] == writer ? 3 : 1;
        writer = enrolment->writer_count;
    }
    const float *noise = pick_noise(source);
    for (size_t f = 0; f < FEATURES; f++)
        input[f] += size * noise[f];
    return writer;
}

/* Makes a row of scores into the gradient of its cross-entropy. */
static void find_gradient(float *scores, size_t width, size_t classes, size_t truth)
{
    pp_log_softmax(scores, classes);
    for (size_t k = 0; k < width; k++)
        scores[k] = k < classes && scores[k] > -16 ? expf(scores[k]) : 0;
    scores[truth] -= 1;
}

static bool descend(pp_network *network, teacher *source, pp_error *error)
{
    size_t writers = source->model->enrolment->writer_count, width = pp_network_outputs(network);
    size_t batches = FEWEST_BATCHES + BATCHES_A_WRITER * writers, truths[BATCH];
    pp_network_pass pass = {0};
    pp_network_trainer trainer = {0};
    float inputs[BATCH * FEATURES];
    bool ok = true;
    for (size_t batch = 0; ok && batch < batches; batch++) {
        for (size_t row = 0; row < BATCH; row++)
            truths[row] = next_example(inputs + row * FEATURES, source);
        float *scores = pp_network_run(network, &pass, inputs, BATCH, error);
        for (size_t row = 0; scores && row < BATCH; row++)
            find_gradient(scores + row * width, width, writers + 1, truths[row]);
        double rate = first_rate * (double)(batches - batch) / (double)batches;
        ok = scores && pp_network_learn(network, &trainer, &pass, rate, error);
    }
    pp_network_pass_free(&pass);
    pp_network_trainer_free(&trainer);
    return ok;
}

static bool train(mlp_model *model, const double *patterns, pp_error *error)
{
    const pp_enrolment *enrolment = model->enrolment;
    for (size_t i = 0; i < enrolment->count * FEATURES; i++)
        model->centre[i % FEATURES] += patterns[i] / (double)enrolment->count;
    teacher source = {model, patterns, pp_random_new(gsl_rng_taus2, 0, error), {0}};
    if (!source.random)
        return false;
    for (size_t i = 0; i < PP_COUNT(source.noise); i++)
        source.noise[i] = (float)gsl_ran_gaussian_ziggurat(source.random, 1);
    size_t widths[] = {FEATURES, HIDDEN_UNITS, enrolment->writer_count + 1};
    bool ok = pp_network_create(&model->network, widths, 2, source.random, error) &&
              descend(&model->network, &source, error);
    gsl_rng_free(source.random);
    return ok;
}

static bool save_homes(const pp_enrolment *enrolment, const double *patterns, pp_container *sections,
                       pp_error *error)
{
    size_t count = enrolment->count, size = enrolment->writer_count * HOME;
    double *homes = pp_alloc(size + count, sizeof *homes, error);
    if (!homes)
        return false;
    double *ratings = homes + size;
    for (size_t writer = 0; writer < enrolment->writer_count; writer++) {
        for (size_t i = 0; i < count; i++)
            ratings[i] = enrolment->writers[i] == writer ? enrolment->ratings[i] : 0;
        for (size_t f = 0; f < PP_FEATURES; f++) {
            pp_profile profile = pp_profile_of(patterns + f, FEATURES, ratings, count, 1);
            homes[writer * HOME + f] = profile.centre;
            homes[writer * HOME + PP_FEATURES + f] = profile.spread;
        }
    }
    bool ok = pp_container_put_doubles(sections, "mlp.homes", homes, size, error);
    free(homes);
    return ok;
}

static bool start_model(mlp_model *model, const pp_enrolment *enrolment, pp_error *error)
{
    *model = (mlp_model){.enrolment = enrolment};
    if (enrolment->writer_count >= 2 && enrolment->writer_count <= MAX_WRITERS)
        return true;
    return pp_fail(error,
                   "mlp tells 2 to %d writers apart, not %zu; name them by #writer or a manifest, or choose "
                   "another method",
                   MAX_WRITERS, enrolment->writer_count);
}

static bool enrol(const pp_enrolment *enrolment, pp_container *sections, pp_error *error)
{
    mlp_model model;
    if (!start_model(&model, enrolment, error))
        return false;
    double *patterns = pp_alloc(enrolment->count, FEATURES * sizeof *patterns, error);
    bool ok = patterns;
    for (size_t i = 0; ok && i < enrolment->count; i++)
        ok = pp_describe_reference(find_features, patterns + i * FEATURES, enrolment, i, error);
    ok = ok && train(&model, patterns, error) && save_homes(enrolment, patterns, sections, error) &&
         pp_container_put_doubles(sections, "mlp.centre", model.centre, FEATURES, error) &&
         pp_network_put(&model.network, sections, error);
    pp_network_free(&model.network);
    free(patterns);
    return ok;
}

static void release(void *loaded)
{
    mlp_model *model = loaded;
    if (model) {
        pp_network_free(&model->network);
        free(model->homes);
    }
    free(model);
}

static bool restore(mlp_model *model, const pp_container *sections, pp_error *error)
{
    size_t size = model->enrolment->writer_count * HOME;
    model->homes = pp_alloc(size, sizeof *model->homes, error);
    if (!model->homes || !pp_container_get_doubles(sections, "mlp.homes", model->homes, size, error) ||
        !pp_container_get_doubles(sections, "mlp.centre", model->centre, FEATURES, error) ||
        !pp_network_get(&model->network, sections, error))
        return false;
    return (model->network.width[0] == FEATURES &&
            pp_network_outputs(&model->network) > model->enrolment->writer_count) ||
           pp_container_fail(sections, "layers", error);
}

static void *load(const pp_container *sections, const pp_enrolment *enrolment, pp_error *error)
{
    mlp_model *model = pp_alloc(1, sizeof *model, error);
    if (model && start_model(model, enrolment, error) && restore(model, sections, error))
        return model;
    release(model);
    return NULL;
}

/* The log probability of each writer and then of nobody, which live in the pass; NULL on failure. */
static const float *classify(const mlp_model *model, const double *values, pp_network_pass *pass,
                             pp_error *error)
{
    float input[FEATURES];
    encode(input, model, values);
    float *scores = pp_network_run(&model->network, pass, input, 1, error);
    if (scores)
        pp_log_softmax(scores, model->enrolment->writer_count + 1);
    return scores;
}

/* The mean distance of the global features from a writer's, in that writer's spreads. */
static double distance_from_home(const mlp_model *model, size_t writer, const double *values)
{
    const double *centre = model->homes + writer * HOME, *spread = centre + PP_FEATURES;
    double sum = 0, used = 0;
    for (size_t f = 0; f < PP_FEATURES; f++) {
        sum += fabs((values[f] - centre[f]) / spread[f]);
        used += values[f] != 0 || centre[f] != 0;
    }
    return sum / used;
}

/* The network alone ranks the writers. */
static void fill_scores(const mlp_model *model, const double *values, const float *chances, pp_score *results)
{
    size_t writers = model->enrolment->writer_count, best = 0;
    for (size_t writer = 1; writer < writers; writer++)
        best = chances[writer] > chances[best] ? writer : best;
    double distance = distance_from_home(model, best, values);
    double scale = pp_enrolled_sensors(model->enrolment) ? sensor_scale : 1;
    for (size_t writer = 0; writer < writers; writer++) {
        results[writer].score = scale * (distance - doubt_weight * chances[writer]);
        pp_score_add_field(results + writer, "probability", expf(chances[writer]));
    }
}

static bool score(const void *loaded, const pp_record *record, pp_score *results, pp_error *error)
{
    const mlp_model *model = loaded;
    pp_gesture gesture = {0};
    pp_network_pass pass = {0};
    double values[FEATURES];
    const float *chances = NULL;
    bool ok = pp_questioned_gesture(&gesture, model->enrolment, record, error);
    if (ok && !gesture.unusable && find_features(values, &gesture, error))
        chances = classify(model, values, &pass, error);
    for (size_t writer = 0; writer < model->enrolment->writer_count; writer++)
        results[writer] = (pp_score){.score = NAN, .unusable = gesture.unusable};
    if (chances)
        fill_scores(model, values, chances, results);
    pp_network_pass_free(&pass);
    pp_gesture_free(&gesture);
    return ok && (chances || gesture.unusable);
}

static bool add_confidence(pp_record *points, const mlp_model *model, size_t index, pp_error *error)
{
    const pp_enrolment *enrolment = model->enrolment;
    pp_network_pass pass = {0};
    double values[FEATURES];
    const float *chances = pp_describe_reference(find_features, values, enrolment, index, error)
                               ? classify(model, values, &pass, error)
                               : NULL;
    bool ok = chances;
    if (ok) {
        size_t writer = enrolment->writers[index];
        double row[] = {(double)index + 1, pp_round(expf(chances[writer]), 4),
                        pp_round(expf(chances[enrolment->writer_count]), 4), (double)writer + 1};
        ok = pp_record_append(points, row, error);
    }
    pp_network_pass_free(&pass);
    return ok;
}

/* For each reference, the probability that the network gives to its writer and to nobody. */
static bool export_view(const void *loaded, const char *view, pp_records *records, pp_error *error)
{
    (void)view;
    const mlp_model *model = loaded;
    pp_record *points = pp_records_add(records, "probability", "reference own_writer nobody writer", error);
    bool ok = points && pp_header_set(&points->header, "plot", "points reference own_writer nobody", error);
    for (size_t i = 0; ok && i < model->enrolment->count; i++)
        ok = add_confidence(points, model, i, error);
    return ok;
}

const pp_method pp_mlp_method = {
    .name = "mlp",
    .joint = true,
    .thresholds = {1.3, 1.13, 1},
    .enrol = enrol,
    .load = load,
    .release = release,
    .score = score,
    .views = "confidence",
    .export_view = export_view,
};
