#include "vision/track.h"

#include <string.h>

#include "base/memory.h"

enum { LEAST_INKED_STEPS = 6, WIDEST_BALLOT = 96 };

static const double longest_stride_seconds = 0.25;

/* The darkness that earns half a vote. */
static const float half_ink = 45;

static int ballot_side(const pp_track *track)
{
    return 2 * track->reach + 1;
}

bool pp_track_start(pp_track *track, const pp_scene *scene, pp_placement pose, pp_error *error)
{
    *track =
        (pp_track){.start = scene->time, .moved_time = scene->time, .reach = (int)(0.02F * scene->size) + 2};
    track->pursuit = pp_alloc(1, sizeof *track->pursuit, error);
    track->votes =
        pp_alloc((size_t)ballot_side(track) * (size_t)ballot_side(track), sizeof *track->votes, error);
    if (!track->pursuit || !track->votes)
        return false;
    pp_pursuit_start(track->pursuit, scene, pose);
    return true;
}

void pp_track_end(pp_track *track)
{
    free(track->pursuit);
    track->pursuit = NULL;
}

void pp_track_free(pp_track *track)
{
    pp_track_end(track);
    free(track->steps);
    free(track->votes);
    *track = (pp_track){0};
}

static void touch_page(const pp_track *track, const pp_step *step, pp_page *page)
{
    /* The longer the stride, the further from it the pen may have gone. */
    float reach = (float)track->reach * (track->writes ? 0.7F : 1);
    reach += track->writes ? fminf(0.7F * pp_spot_length(step->stride), 1.5F * (float)track->reach) : 0;
    int parts = (int)(pp_spot_length(step->stride) / reach) + 1;
    for (int i = 0; i < parts; i++)
        pp_page_touch(page,
                      pp_spot_sub(pp_spot_add(step->spot, track->offset),
                                  pp_spot_scale(step->stride, (float)i / (float)parts)),
                      reach, step->time);
}

bool pp_track_add_step(pp_track *track, const pp_scene *scene, pp_page *page, pp_error *error)
{
    if (!pp_reserve(&track->steps, &track->capacity, track->count + 1, sizeof *track->steps, error))
        return false;
    pp_step *step = &track->steps[track->count++];
    *step = (pp_step){.time = scene->time,
                      .spot = pp_unplace(page->to_frame, track->pursuit->pose.origin),
                      .match = track->pursuit->match};
    if (track->count > 1 && step->time - step[-1].time < longest_stride_seconds)
        step->stride = pp_spot_sub(step->spot, step[-1].spot);
    track->travel += pp_spot_length(step->stride);
    if (pp_spot_distance(step->spot, track->rested_at) > 2 * pp_tip_step(scene)) {
        track->rested_at = step->spot;
        track->moved_time = scene->time;
    }
    /* A track that lies on a mark would keep the page from ever seeing that spot. */
    if (scene->time - track->moved_time < longest_stride_seconds)
        touch_page(track, step, page);
    return true;
}

float pp_track_discord(const pp_track *track, const pp_track *other, const pp_scene *scene)
{
    const pp_step *first = pp_track_step_at(other, track->steps[0].time);
    if (!first)
        return INFINITY;
    float apart = 0, travel = 0, distance = pp_spot_distance(first->spot, track->steps[0].spot);
    for (const pp_step *step = track->steps + 1; step < track->steps + track->count; step++) {
        const pp_step *twin = pp_track_step_at(other, step->time);
        apart += twin ? pp_spot_distance(step->stride, twin->stride) : 0;
        travel += twin ? pp_spot_length(step->stride) : 0;
    }
    return travel > 0.02F * scene->size ? apart / travel + 0.5F * distance / scene->size : INFINITY;
}

bool pp_track_inherit(pp_track *track, const pp_track *parent, pp_page *page, pp_error *error)
{
    size_t added = pp_track_find(parent, track->steps[0].time);
    if (!pp_reserve(&track->steps, &track->capacity, track->count + added, sizeof *track->steps, error))
        return false;
    pp_spot shift = pp_spot_sub(track->steps[0].spot, parent->steps[added].spot);
    track->steps[0].stride = parent->steps[added].stride;
    memmove(track->steps + added, track->steps, track->count * sizeof *track->steps);
    track->count += added;
    for (size_t i = 0; i < added; i++) {
        const pp_step *step = &parent->steps[i];
        track->steps[i] = (pp_step){step->time, pp_spot_add(step->spot, shift), step->stride, step->match / 2,
                                    .inherited = true};
        touch_page(track, &track->steps[i], page);
    }
    return true;
}

/* Adds to a square of `sums` how much each pixel, or one within `slack` of it, looks like ink laid at the
 * time. */
PP_WIDE static void add_ink(const pp_page *page, pp_spot middle, int reach, int slack, double time,
                            float weight, float *restrict sums)
{
    int side = 2 * reach + 1, whole = side + 2 * slack;
    if (!pp_is_inside(&page->fresh, middle, (float)(reach + slack + 1)))
        return;
    uint8_t laid[WIDEST_BALLOT * WIDEST_BALLOT], spare[WIDEST_BALLOT * WIDEST_BALLOT];
    float then = pp_page_time(page, time);
    int faintest = (int)pp_page_faintest(page), any = 0;
    ptrdiff_t at =
        (pp_nearest(middle.y) - reach - slack) * page->fresh.stride + pp_nearest(middle.x) - reach - slack;
    for (int y = 0; y < whole; y++, at += page->fresh.stride) {
        const uint8_t *restrict fresh = page->fresh.pixels + at, *restrict before = page->before.pixels + at;
        const float *restrict born = page->born + at, *restrict blank = page->blank + at;
#pragma omp simd simdlen(8) reduction(| : any)
        for (int x = 0; x < whole; x++) {
            int gain = fresh[x] * ((fresh[x] >= faintest) & (born[x] >= then) & (blank[x] <= then));
            /* A line on paper that was never seen bare may be an old one. */
            laid[y * whole + x] = (uint8_t)(before[x] ? gain : gain / 2);
            any |= gain;
        }
    }
    if (!any)
        return;
    pp_dilate(&(pp_image){laid, whole, whole, whole}, slack, spare);
    for (int y = 0; y < side; y++) {
#pragma omp simd simdlen(8)
        for (int x = 0; x < side; x++) {
            float gain = laid[(y + slack) * whole + x + slack];
            sums[y * side + x] += weight * gain / (gain + half_ink);
        }
    }
}

/* A fast tip is blurred, and its place less sure. */
static int slack_of(const pp_step *step, const pp_scene *scene)
{
    return (int)fminf(pp_spot_length(step->stride) / 12, 3 * scene->unit);
}

/* Far from a frame's position the path is only guessed, so a long stride counts no more than its end. */
static float weight_of(const pp_step *step, const pp_scene *scene)
{
    float length = pp_spot_length(step->stride);
    return length < 0.4F * scene->unit ? 0 : (step->inherited ? 0.5F : 1) * fminf(length, 12 * scene->unit);
}

/* A view that comes too soon may be of the blank paper beside a pen that has yet to move on. */
bool pp_track_is_uncovered(const pp_track *track, const pp_step *step, const pp_page *page)
{
    /* Half a view would pull the offset toward the side that is seen. */
    float reach = 0.3F * (float)track->reach;
    const pp_spot around[] = {{0, 0}, {reach, 0}, {-reach, 0}, {0, reach}, {0, -reach}};
    for (size_t i = 0; i < PP_COUNT(around); i++)
        if (pp_page_view(page, pp_spot_add(pp_spot_add(step->spot, track->offset), around[i]),
                         step->time + 0.1) < (i ? PP_GLIMPSED : PP_WELL_SEEN))
            return false;
    return true;
}

static void cast_vote(pp_track *track, const pp_step *step, const pp_scene *scene, const pp_page *page)
{
    /* A spot that was only glimpsed may show the pen itself. */
    float weight = weight_of(step, scene) * (pp_track_is_uncovered(track, step, page) ? 1 : 0.25F);
    add_ink(page, step->spot, track->reach, slack_of(step, scene), step->time, weight, track->votes);
}

static void count_votes(pp_track *track, const pp_scene *scene, float length, float seconds)
{
    int side = ballot_side(track), reach = track->reach;
    float *votes = track->votes, total = 0, best = 0, peak = 0, near = 1.2F / (float)(reach * reach);
    /* One straight stroke fits at any offset along it, so the shape of the pen has a say. */
    pp_spot expected =
        track->merit > 0.15F * scene->size && track->likeness < 0.15F ? track->offset : track->hint;
    int best_x = 0, best_y = 0;
    for (int y = 0; y < side; y++) {
        for (int x = 0; x < side; x++) {
            float vote = votes[y * side + x];
            total += vote;
            if (vote <= best)
                continue;
            pp_spot away = {(float)(x - reach) - expected.x, (float)(y - reach) - expected.y};
            float worth = vote / (1 + near * pp_spot_dot(away, away));
            if (worth > best) {
                best = worth;
                peak = vote;
                best_x = x;
                best_y = y;
            }
        }
    }
    track->merit = fmaxf(0, best - 1.1F * total / (float)(side * side));
    /* Old votes fade: so that the offset follows a grip that changes, and so that chance never adds up to
     * proof. */
    float fade = track->writes ? fminf(1, 0.5F * scene->size / (peak + 1))
                               : expf(-length / (0.5F * scene->size) - seconds / 1.5F);
    for (int i = 0; fade < 1 && i < side * side; i++)
        votes[i] *= fade;
    peak *= fade;
    if (track->merit < 8 * scene->unit) {
        track->offset = track->writes ? track->offset : track->hint;
        return;
    }
    pp_spot sum = {0, 0};
    float mass = 0;
    int span = (int)(3 * scene->unit);
    for (int y = PP_MAX(0, best_y - span); y <= PP_MIN(side - 1, best_y + span); y++) {
        for (int x = PP_MAX(0, best_x - span); x <= PP_MIN(side - 1, best_x + span); x++) {
            float above = fmaxf(0, votes[y * side + x] - 0.8F * peak);
            sum = pp_spot_add(sum, pp_spot_scale((pp_spot){(float)(x - reach), (float)(y - reach)}, above));
            mass += above;
        }
    }
    track->offset = pp_spot_scale(sum, 1 / mass);
}

static void give_credit(pp_track *track, pp_step *step, const pp_scene *scene, const pp_page *page)
{
    enum { REACH = 2 };
    float around[(2 * REACH + 1) * (2 * REACH + 1)] = {0}, weight = weight_of(step, scene);
    add_ink(page, pp_spot_add(step->spot, track->offset), REACH, slack_of(step, scene), step->time, weight,
            around);
    for (size_t i = 0; i < PP_COUNT(around); i++)
        step->credit = fmaxf(step->credit, around[i]);
    if (step->credit > 0) {
        float share = step->credit / weight;
        track->ink_weight = fminf(track->ink_weight + step->credit * share, 0.3F * scene->size);
        track->usual_ink +=
            (half_ink * share / (1 - share) - track->usual_ink) * step->credit * share / track->ink_weight;
    }
    track->inked_steps += step->credit > 0;
    if (step->credit > 0)
        track->inked_time = fmax(track->inked_time, step->time);
    track->dry_length = fmaxf(0, track->dry_length + weight - 6 * step->credit);
}

/* Moves the template onto the ballpoint, and with it everything that is measured from there. */
static void recentre(pp_track *track, const pp_scene *scene)
{
    int dx = pp_nearest(track->offset.x), dy = pp_nearest(track->offset.y), side = ballot_side(track);
    pp_spot shift = {(float)dx, (float)dy};
    pp_pursuit_recentre(track->pursuit, scene, pp_spot_turn(shift, scene->sheet.axis));
    track->offset = pp_spot_sub(track->offset, shift);
    track->hint = pp_spot_sub(track->hint, shift);
    track->rested_at = pp_spot_add(track->rested_at, shift);
    for (size_t i = 0; i < track->count; i++)
        track->steps[i].spot = pp_spot_add(track->steps[i].spot, shift);
    for (int n = 0, forward = dy * side + dx > 0; n < side * side; n++) {
        int i = forward ? n : side * side - 1 - n, x = i % side + dx, y = i / side + dy;
        track->votes[i] = x >= 0 && x < side && y >= 0 && y < side ? track->votes[y * side + x] : 0;
    }
}

void pp_track_confirm_shape(pp_track *track, const pp_scene *scene, pp_spot place, float likeness)
{
    track->likeness += 0.2F * likeness;
    float weight = likeness * likeness * track->pursuit->match;
    if (weight <= 0)
        return;
    track->hint_weight = 0.85F * track->hint_weight + weight;
    track->hint = pp_spot_mix(track->hint, pp_spot_sub(place, track->pursuit->pose.origin),
                              weight / track->hint_weight);
    if (track->merit >= 8 * scene->unit || track->writes)
        return;
    track->offset = track->hint;
    if (pp_spot_length(track->offset) > 0.3F * (float)track->reach)
        recentre(track, scene);
}

static bool is_ripe(const pp_track *track, const pp_step *step, const pp_page *page, double due_time)
{
    if (step->voted || step->time <= due_time)
        return !step->voted;
    return pp_track_is_uncovered(track, step, page);
}

void pp_track_vote(pp_track *track, const pp_scene *scene, const pp_page *page, double due_time)
{
    float length = 0, seconds = 0;
    for (pp_step *step = track->steps; step < track->steps + track->count; step++) {
        if (!is_ripe(track, step, page, due_time))
            continue;
        step->voted = true;
        if (weight_of(step, scene) > 0) {
            cast_vote(track, step, scene, page);
            step->credit = -1; /* given below, once the offset is known */
            length += weight_of(step, scene);
            seconds += (float)scene->interval;
        }
    }
    if (length == 0)
        return;
    count_votes(track, scene, length, seconds);
    for (pp_step *step = track->steps; step < track->steps + track->count; step++)
        if (step->credit < 0)
            give_credit(track, step, scene, page);
    track->writes |= track->merit > 0.025F * scene->size && track->inked_steps >= LEAST_INKED_STEPS &&
                     track->likeness > 0.03F;
    track->proven |= track->writes && track->merit > 0.04F * scene->size;
    if (track->pursuit && track->merit > 0.08F * scene->size &&
        pp_spot_length(track->offset) > 3 * pp_tip_step(scene))
        recentre(track, scene);
}

size_t pp_track_find(const pp_track *track, double time)
{
    size_t low = 0, high = track->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (track->steps[middle].time < time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const pp_step *pp_track_step_at(const pp_track *track, double time)
{
    size_t index = pp_track_find(track, time);
    return index < track->count && track->steps[index].time == time ? &track->steps[index] : NULL;
}

float pp_track_credit(const pp_track *track, double from, double to)
{
    float credit = 0;
    for (size_t i = pp_track_find(track, from); i < track->count && track->steps[i].time <= to; i++)
        credit += track->steps[i].credit;
    return credit;
}

double pp_track_last_writing(const pp_track *track, const pp_scene *scene)
{
    for (size_t i = track->count; i-- > 0 && track->steps[i].time > track->inked_time;)
        if (!track->steps[i].voted && weight_of(&track->steps[i], scene) > 0)
            return fmax(track->inked_time, fmin(track->steps[i].time, track->moved_time));
    return track->inked_time;
}

void pp_track_forget(pp_track *track, double before)
{
    size_t gone = pp_track_find(track, before);
    track->count -= gone;
    if (gone)
        memmove(track->steps, track->steps + gone, track->count * sizeof *track->steps);
}
