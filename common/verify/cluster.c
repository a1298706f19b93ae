#include "verify/cluster.h"

#include <math.h>

#include "base/memory.h"
#include "base/number.h"
#include "verify/feature_weights.h"

enum { LOCAL_WEIGHTS, GLOBAL_WEIGHTS };

static const double absent = 1e300; /* a container holds no NaN */

/* The least of n differences shrinks as a power of n, for a forgery too, and faster once n is past the usual.
 */
static const double usual_references = 5, sparse_power = 0.4, crowded_power = 0.8;
static const double sensor_scale = 0.8; /* so that the same thresholds serve sensor pens */

static const pp_feature_weight *global_weights(const pp_enrolment *enrolment)
{
    return pp_enrolled_sensors(enrolment) ? pp_sensor_weights : pp_trajectory_weights;
}

static bool find_pattern(double *pattern, const pp_enrolment *enrolment, size_t index, pp_error *error)
{
    pp_gesture gesture = {0};
    pp_features features;
    bool ok = pp_reference_gesture(&gesture, enrolment, index, error) &&
              pp_features_of_gesture(&features, &gesture, error);
    for (size_t f = 0; ok && f < PP_FEATURES; f++)
        pattern[f] = isnan(features.values[f]) ? absent : features.values[f];
    pp_gesture_free(&gesture);
    return ok;
}

bool pp_cluster_enrol(const pp_enrolment *enrolment, pp_container *sections, const char *name,
                      pp_error *error)
{
    double *patterns = pp_alloc(enrolment->count, PP_FEATURES * sizeof *patterns, error);
    bool ok = patterns;
    for (size_t i = 0; ok && i < enrolment->count; i++)
        ok = find_pattern(patterns + i * PP_FEATURES, enrolment, i, error);
    ok = ok && pp_container_put_doubles(sections, name, patterns, enrolment->count * PP_FEATURES, error);
    free(patterns);
    return ok;
}

static bool is_absent(const pp_cluster *cluster, size_t feature)
{
    for (size_t i = 0; i < cluster->enrolment->count; i++)
        if (cluster->patterns[i * PP_FEATURES + feature] == absent)
            return true;
    return false;
}

bool pp_cluster_load(pp_cluster *cluster, const pp_container *sections, const char *name,
                     const pp_enrolment *enrolment, bool local_weights, pp_error *error)
{
    size_t count = enrolment->count;
    *cluster = (pp_cluster){.enrolment = enrolment,
                            .patterns = pp_alloc(count, PP_FEATURES * sizeof(double), error)};
    if (!cluster->patterns ||
        !pp_container_get_doubles(sections, name, cluster->patterns, count * PP_FEATURES, error))
        return false;
    const pp_feature_weight *global = global_weights(enrolment);
    double total = 0;
    for (size_t f = 0; f < PP_FEATURES; f++)
        total += is_absent(cluster, f) ? 0 : global[f].weight;

    /* Algorithm 5.1. Over all pairs, the root mean square difference is the spread times the root of 2. */
    for (size_t f = 0; f < PP_FEATURES; f++) {
        if (is_absent(cluster, f))
            continue;
        cluster->profiles[f] =
            pp_profile_of(cluster->patterns + f, PP_FEATURES, enrolment->ratings, count, global[f].spread);
        double spread = cluster->profiles[f].spread;
        cluster->weights[f] = global[f].weight / total / (local_weights ? spread : global[f].spread);
        cluster->critical += cluster->weights[f] * sqrt(2) * spread;
    }
    return isnormal(cluster->critical) || pp_container_fail(sections, name, error);
}

const char *pp_cluster_unusable(const pp_cluster *cluster, const pp_features *features)
{
    for (size_t f = 0; !features->unusable && f < PP_FEATURES; f++)
        if (cluster->weights[f] > 0 && isnan(features->values[f]))
            return "a sensor that worked in the references is dead; check the pen";
    return features->unusable;
}

double pp_cluster_offset(const pp_cluster *cluster, const pp_features *features)
{
    double sum = 0;
    for (size_t f = 0; f < PP_FEATURES; f++)
        if (cluster->weights[f] > 0)
            sum += cluster->weights[f] * fabs(features->values[f] - cluster->profiles[f].centre);
    return sum;
}

/* Algorithm 5.2. A reference that its signer trusts less lies farther from everything. */
static double sum_least_differences(const pp_cluster *cluster, const pp_features *features)
{
    const pp_enrolment *enrolment = cluster->enrolment;
    double sum = 0, trust = 0;
    for (size_t i = 0; i < enrolment->count; i++)
        trust += enrolment->ratings[i];
    for (size_t f = 0; f < PP_FEATURES; f++) {
        double least = INFINITY;
        for (size_t i = 0; i < enrolment->count; i++)
            least = fmin(least, fabs(features->values[f] - cluster->patterns[i * PP_FEATURES + f]) /
                                    enrolment->ratings[i]);
        if (cluster->weights[f] > 0)
            sum += cluster->weights[f] * least;
    }
    return sum *
           pow(fmax(trust, 1) / usual_references, trust < usual_references ? sparse_power : crowded_power);
}

static bool enrol(const pp_enrolment *enrolment, pp_container *sections, pp_error *error)
{
    return pp_cluster_enrol(enrolment, sections, "cluster.patterns", error);
}

static void release(void *model)
{
    pp_cluster *cluster = model;
    if (cluster)
        free(cluster->patterns);
    free(cluster);
}

static void *load(const pp_container *sections, const pp_enrolment *enrolment, pp_error *error)
{
    pp_cluster *cluster = pp_alloc(1, sizeof *cluster, error);
    if (cluster && pp_cluster_load(cluster, sections, "cluster.patterns", enrolment,
                                   enrolment->settings[0] == LOCAL_WEIGHTS, error))
        return cluster;
    release(cluster);
    return NULL;
}

static bool score(const void *model, const pp_record *record, pp_score *result, pp_error *error)
{
    const pp_cluster *cluster = model;
    pp_gesture gesture = {0};
    pp_features features;
    bool ok = pp_questioned_gesture(&gesture, cluster->enrolment, record, error) &&
              pp_features_of_gesture(&features, &gesture, error);
    *result = (pp_score){.score = NAN, .unusable = ok ? pp_cluster_unusable(cluster, &features) : NULL};
    if (ok && !result->unusable) {
        double distance = sum_least_differences(cluster, &features);
        result->score = distance / cluster->critical * (gesture.sensors ? sensor_scale : 1);
        pp_score_add_field(result, "distance", distance);
        pp_score_add_field(result, "critical", cluster->critical);
    }
    pp_gesture_free(&gesture);
    return ok;
}

/* A line for each reference through its features, as departures from the centre in usual spreads. */
static bool export_view(const void *model, const char *view, pp_records *records, pp_error *error)
{
    (void)view;
    const pp_cluster *cluster = model;
    const pp_feature_weight *global = global_weights(cluster->enrolment);
    for (size_t i = 0; i < cluster->enrolment->count; i++) {
        pp_record *line = pp_records_add(records, pp_header_id(&cluster->enrolment->references[i].header),
                                         "feature departure weight", error);
        if (!line || !pp_header_set(&line->header, "figure", "Global features of the references", error) ||
            !pp_header_set(&line->header, "plot", "lines feature departure", error))
            return false;
        for (size_t f = 0; f < PP_FEATURES; f++) {
            double departure =
                (cluster->patterns[i * PP_FEATURES + f] - cluster->profiles[f].centre) / global[f].spread;
            double row[] = {(double)f + 1, pp_round(departure, 3),
                            pp_round(cluster->weights[f] * global[f].spread, 4)};
            if (cluster->weights[f] > 0 && !pp_record_append(line, row, error))
                return false;
        }
    }
    return true;
}

const pp_method pp_cluster_method = {
    .name = "cluster",
    .settings =
        (const pp_setting[]){{.name = "weights",
                              .argument = "local|global",
                              .help = "weigh features by this writer's steadiness, or as for all writers"},
                             {0}},
    .thresholds = {0.5, 0.37, 0.29},
    .enrol = enrol,
    .load = load,
    .release = release,
    .score = score,
    .views = "features",
    .export_view = export_view,
};
