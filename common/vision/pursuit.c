#include "vision/pursuit.h"

#include "base/memory.h"

enum { PEAKS = 3, LEAST_REACH = 7, REGAIN_REACH = 7, HAND_REACH = 31 };

/* Scores are means of the coarse and the fine correlation. */
static const float sure_score = 0.8F, regained_score = 0.68F, followed_score = 0.46F;
/* What a coarse pixel away from the expected place takes off a score. */
static const float pull = 0.003F;
static const double longest_prediction = 0.1, longest_guess = 0.25, return_seconds = 0.6;

static void restart(pp_pursuit *pursuit, const pp_scene *scene)
{
    pp_kalman_start(&pursuit->filter, scene->time, pursuit->pose.origin, scene->size);
}

/* Samples of the coarse picture at half its scale, with the hand in the middle of a glance. */
static pp_placement hand_view(const pp_pursuit *pursuit, const pp_scene *scene, pp_spot tip, int rim)
{
    pp_spot middle = pp_spot_add(pp_to_shrunk(tip, scene->factor),
                                 pp_spot_scale(pursuit->hand_axis, 0.6F * PP_GLANCE_SIDE));
    float half = (float)(PP_GLANCE_SIDE + 2 * rim);
    return (pp_placement){{middle.x - half, middle.y - half}, {2, 0}};
}

static void remember_hand(pp_pursuit *pursuit, const pp_scene *scene)
{
    float samples[PP_GLANCE_SIDE * PP_GLANCE_SIDE];
    pursuit->hand_axis = pp_spot_unit(pursuit->pose.axis);
    pp_sample(&scene->coarse, hand_view(pursuit, scene, pursuit->pose.origin, 0), PP_GLANCE_SIDE,
              PP_GLANCE_SIDE, samples);
    pp_pattern_set(&pursuit->hand, samples, PP_GLANCE_SIDE);
}

void pp_pursuit_start(pp_pursuit *pursuit, const pp_scene *scene, pp_placement pose)
{
    pursuit->pose = (pp_placement){pose.origin, pp_spot_scale(pose.axis, pp_tip_step(scene))};
    pursuit->match = pursuit->usual_match = pursuit->score = 1;
    pursuit->surprise = INFINITY;
    pursuit->return_time = -INFINITY;
    pursuit->seen_time = pursuit->sure_time = scene->time;
    pursuit->learnt_at = pursuit->sure_spot = pose.origin;
    remember_hand(pursuit, scene);
    pp_tip_start(&pursuit->tip, scene, pursuit->pose);
    restart(pursuit, scene);
}

typedef struct {
    pp_sighting sighting;
    float score, worth; /* the worth is less for a place far from the expected one */
    bool blurred;
} finding;

/* The likeliest places in the coarse picture, as shifts from `around` in the fine one. */
static int glance(const pp_tip *tip, const pp_scene *scene, pp_spot around, int reach, float recency,
                  pp_peak *peaks, int wanted)
{
    float blend[PP_COUNT(tip->recent)];
    for (size_t i = 0; i < PP_COUNT(blend); i++)
        blend[i] = tip->lasting[i] + recency * (tip->recent[i] - tip->lasting[i]);
    pp_pattern pattern;
    pp_pattern_set(&pattern, blend, PP_GLANCE_SIDE);

    pp_spot corner = pp_spot_add(pp_to_shrunk(around, scene->factor), tip->glance_corner);
    pp_spot whole = {rintf(corner.x), rintf(corner.y)}, fraction = pp_spot_sub(corner, whole);
    pp_surface surface;
    const pp_detail *detail =
        pp_scene_detail(scene, (int)whole.x - reach, (int)whole.y - reach, PP_GLANCE_SIDE + 2 * reach);
    pp_correlate(&detail->image, &pattern, (int)whole.x - detail->left, (int)whole.y - detail->top, reach,
                 &surface);
    int count = pp_find_peaks(&surface, fraction, pull, peaks, wanted);
    for (int i = 0; i < count; i++)
        peaks[i].shift = pp_spot_scale(pp_spot_sub(peaks[i].shift, fraction), (float)scene->factor);
    return count;
}

static void examine(const pp_tip *tip, const pp_scene *scene, pp_placement expected, pp_peak peak,
                    bool blurred, finding *best)
{
    float penalty = pull * pp_spot_length(peak.shift) / (float)scene->factor;
    if ((peak.score + 1) / 2 - penalty < fmaxf(best->worth + 0.03F, followed_score))
        return;
    finding next;
    pp_tip_align(tip, scene, (pp_placement){pp_spot_add(expected.origin, peak.shift), expected.axis},
                 &next.sighting);
    next.score = (peak.score + next.sighting.match) / 2;
    next.worth = next.score - penalty - (blurred ? 0.04F : 0);
    next.blurred = blurred;
    if (next.worth > best->worth && pp_is_inside(&scene->fine, next.sighting.pose.origin, 0))
        *best = next;
}

/* Tries a place again with the blur that the way there would have caused, at a usual shutter. */
static void examine_blurred(const pp_pursuit *pursuit, const pp_scene *scene, pp_placement expected,
                            pp_spot shift, finding *best)
{
    pp_spot place = pp_spot_add(expected.origin, shift);
    float share = 0.5F * (float)(scene->interval / (scene->time - pursuit->seen_time));
    pp_spot blur = pp_spot_scale(pp_spot_sub(place, pursuit->pose.origin), share);
    if (pp_spot_length(blur) < 4 * pp_tip_step(scene))
        return;
    pp_tip smeared;
    pp_tip_smear(&pursuit->tip, scene, expected, blur, &smeared);
    pp_peak peak;
    if (glance(&smeared, scene, place, LEAST_REACH, 0, &peak, 1)) {
        peak.shift = pp_spot_add(peak.shift, shift);
        examine(&smeared, scene, expected, peak, true, best);
    }
}

static void search(const pp_pursuit *pursuit, const pp_scene *scene, pp_placement expected, int reach,
                   float recency, finding *best)
{
    pp_peak peaks[PEAKS];
    int count = glance(&pursuit->tip, scene, expected.origin, reach, recency, peaks, PEAKS);
    for (int i = 0; i < count && best->score < sure_score; i++) {
        examine(&pursuit->tip, scene, expected, peaks[i], false, best);
        if (best->score < sure_score && (i == 0 || peaks[i].score > 0.8F * peaks[0].score))
            examine_blurred(pursuit, scene, expected, peaks[i].shift, best);
    }
}

/* A fast stroke blurs the tip away, but not the hand, which then says where to look. */
static void follow_hand(const pp_pursuit *pursuit, pp_scene *scene, pp_placement expected, finding *best)
{
    enum { SIDE = PP_GLANCE_SIDE + 2 * HAND_REACH };
    uint8_t pixels[SIDE * SIDE];
    pp_image window = {pixels, SIDE, SIDE, SIDE};
    pp_scene_survey(scene);
    pp_sample_image(&scene->coarse, hand_view(pursuit, scene, expected.origin, HAND_REACH), &window);
    pp_surface surface;
    pp_correlate(&window, &pursuit->hand, HAND_REACH, HAND_REACH, HAND_REACH, &surface);
    pp_peak hand, tip;
    if (!pp_find_peaks(&surface, (pp_spot){0, 0}, pull / 2, &hand, 1) || hand.score < 0.8F)
        return;
    pp_spot shift = pp_spot_scale(hand.shift, 2 * (float)scene->factor),
            place = pp_spot_add(expected.origin, shift);
    if (best->worth > 0 && pp_spot_distance(best->sighting.pose.origin, place) > 0.04F * scene->size)
        best->worth -= 0.2F;
    pp_placement there = {place, expected.axis};
    if (glance(&pursuit->tip, scene, place, LEAST_REACH, 0.6F, &tip, 1))
        examine(&pursuit->tip, scene, there, tip, false, best);
    examine_blurred(pursuit, scene, there, (pp_spot){0, 0}, best);
    if (best->worth < followed_score && hand.score > 0.88F &&
        pp_is_inside(&scene->fine, place, 0.02F * scene->size))
        *best = (finding){
            .sighting = {.pose = there, .match = 0.3F}, followed_score, followed_score, .blurred = true};
}

/* While the pen moves steadily the prediction is a better start than the coarse search, and cheaper. */
static bool is_as_predicted(const pp_pursuit *pursuit, const pp_scene *scene, pp_spot predicted,
                            finding *found)
{
    if (pursuit->surprise > 1)
        return false;
    /* For a pen at rest, the prediction only magnifies the noise. */
    bool rests = pp_spot_distance(predicted, pursuit->pose.origin) < 0.2F * pp_tip_step(scene);
    pp_tip_align(&pursuit->tip, scene, rests ? pursuit->pose : (pp_placement){predicted, pursuit->pose.axis},
                 &found->sighting);
    bool good = found->sighting.match > fmaxf(0.85F, pursuit->usual_match - 0.03F) &&
                pp_is_inside(&scene->fine, found->sighting.pose.origin, 0);
    found->score = found->worth = good ? found->sighting.match : 0;
    return good;
}

static void accept(pp_pursuit *pursuit, const pp_scene *scene, const finding *found)
{
    pp_spot at = found->sighting.pose.origin;
    float step = pp_tip_step(scene), stride = pp_spot_distance(at, pursuit->pose.origin) / step;
    pursuit->pose = found->sighting.pose;
    pursuit->score = found->score;
    pursuit->match = found->sighting.match;
    pursuit->usual_match += 0.3F * (pursuit->match - pursuit->usual_match);
    if (scene->time - pursuit->seen_time > longest_guess)
        pursuit->return_time = scene->time;
    pursuit->seen_time = scene->time;

    if (found->score >= regained_score) {
        pursuit->sure_time = scene->time;
        pursuit->sure_spot = at;
        if (scene->coarse_time == scene->time)
            remember_hand(pursuit, scene);
    }
    /* A resting tip would teach the template its background, and a fast or half hidden one a wrong look. */
    if (!found->blurred && pp_spot_distance(at, pursuit->learnt_at) > 1.5F * step &&
        pp_is_inside(&scene->fine, pp_place(pursuit->pose, (pp_spot){PP_TIP_SIDE / 2.0F, 0}), 0)) {
        float sharpness = 1 / (1 + stride * stride / 100),
              trust = PP_CLAMP((found->score - followed_score) / 0.15F, 0.1F, 1);
        pp_tip_learn(&pursuit->tip, scene, &found->sighting, sharpness * trust);
        pursuit->learnt_at = at;
    }
}

bool pp_pursuit_follow(pp_pursuit *pursuit, pp_scene *scene, bool keenly)
{
    int widest = keenly ? PP_MAX_REACH : 23;
    bool fresh = scene->time - pursuit->seen_time < longest_prediction;
    pp_kalman predicted = pursuit->filter;
    pp_kalman_predict(&predicted, scene->time);
    /* Writing turns sharply, so the search covers both the prediction and a dead stop. */
    pp_placement expected = pursuit->pose;
    if (fresh)
        expected.origin = pp_spot_mix(expected.origin, pp_kalman_position(&predicted), 0.6F);
    float doubt = 1 * sqrtf((float)predicted.covariance[0][0]) +
                  pp_spot_distance(expected.origin, pursuit->pose.origin);
    int reach = (int)PP_CLAMP(doubt / (float)scene->factor, LEAST_REACH, (float)widest) | 7;

    finding best = {.score = 0, .worth = 0};
    if (fresh && !is_as_predicted(pursuit, scene, pp_kalman_position(&predicted), &best) &&
        pursuit->surprise < 8)
        search(pursuit, scene, expected, LEAST_REACH, 0.6F, &best);
    if (best.score < sure_score)
        search(pursuit, scene, expected, reach, 0.6F, &best);

    if (keenly && best.score < regained_score && scene->time - pursuit->sure_time < longest_guess)
        follow_hand(pursuit, scene, expected, &best);
    if (best.worth < regained_score - 0.1F && reach < widest)
        search(pursuit, scene, expected, widest, 0.6F, &best);
    if (best.worth < (fresh ? followed_score : regained_score - 0.05F))
        return false;
    accept(pursuit, scene, &best);
    pursuit->surprise =
        pp_spot_distance(pursuit->pose.origin, pp_kalman_position(&predicted)) / pp_tip_step(scene);
    pp_kalman_correct(&predicted, pursuit->pose.origin, 0.3F * scene->unit);
    pursuit->filter = predicted;
    if (!fresh)
        restart(pursuit, scene);
    return true;
}

bool pp_pursuit_regain(pp_pursuit *pursuit, const pp_scene *scene, pp_spot place)
{
    bool seen = pursuit->seen_time == scene->time;
    /* A pen that comes back fast is blurred, and may have been taken up at the wrong part of its cone. */
    bool has_returned = scene->time - pursuit->return_time < return_seconds;
    float good_enough = has_returned ? 0.88F : 0.75F, least_gain = has_returned ? 0.03F : 0.08F;
    float distance = pp_spot_distance(place, pursuit->sure_spot);
    if (distance > (0.1 + 4 * (scene->time - pursuit->sure_time)) * scene->size ||
        (seen && (pursuit->score > good_enough ||
                  pp_spot_distance(place, pursuit->pose.origin) < 10 * pp_tip_step(scene))))
        return false;
    finding best = {.score = 0, .worth = 0};
    search(pursuit, scene, (pp_placement){place, pursuit->tip.usual_axis}, REGAIN_REACH, 0, &best);
    if (best.score < fmaxf(regained_score, seen ? pursuit->score + least_gain : 0))
        return false;
    accept(pursuit, scene, &best);
    restart(pursuit, scene);
    return true;
}

void pp_pursuit_recentre(pp_pursuit *pursuit, const pp_scene *scene, pp_spot shift)
{
    pp_tip_recentre(&pursuit->tip, scene, pursuit->pose, shift);
    pursuit->pose.origin = pp_spot_add(pursuit->pose.origin, shift);
    pursuit->filter.state[0][0] += shift.x;
    pursuit->filter.state[1][0] += shift.y;
}
