#include "vision/pool.h"

#include "base/memory.h"
#include "vision/cone.h"
#include "vision/finder.h"

enum { CANDIDATES = 3, MOST_FOLLOWED = 4, MOST_KNOWN_PENS = 2 };

static const double patience_seconds = 0.3, resting_seconds = 0.5, trial_seconds = 0.25;

/* NOLINTBEGIN(bugprone-macro-parentheses): `track` is being declared */
#define FOR_EACH_TRACK(track, pool) \
    for (pp_track * (track) = (pp_track *)(pool)->tracks; (track) < (pool)->tracks + PP_MAX_TRACKS; (track)++)

/* NOLINTEND(bugprone-macro-parentheses) */

void pp_pool_free(pp_pool *pool)
{
    FOR_EACH_TRACK (track, pool)
        pp_track_free(track);
}

float pp_track_claim(const pp_track *track, const pp_scene *scene, double time)
{
    return pp_track_credit(track, time - 0.5F, time + 0.5F) + 0.1F * fminf(track->merit, 0.2F * scene->size) +
           0.01F * scene->size * (track->likeness + (float)track->writes);
}

static bool is_kept(const pp_track *track)
{
    return track->writes || track->given;
}

static void end_track(pp_pool *pool, pp_track *track)
{
    pp_track_end(track);
    if (pool->leader == track)
        pool->leader = NULL;
}

static float worth_keeping(const pp_track *track)
{
    return track->merit + track->likeness * (float)track->count + (track->pursuit ? 1e6F : 0);
}

/* A free slot, or else that of the track that has ended, or is lost, and promises least. */
static pp_track *take_slot(pp_pool *pool, const pp_scene *scene)
{
    pp_track *slot = NULL;
    FOR_EACH_TRACK (track, pool) {
        if (!track->votes)
            return track;
        bool spare = !track->pursuit || (!is_kept(track) && !pp_track_is_seen(track, scene));
        if (spare && (!slot || worth_keeping(track) < worth_keeping(slot)))
            slot = track;
    }
    if (slot) {
        end_track(pool, slot);
        pp_track_free(slot);
    }
    return slot;
}

static pp_track *start_track(pp_pool *pool, const pp_scene *scene, pp_placement pose, float likeness,
                             pp_error *error)
{
    pp_track *track = take_slot(pool, scene);
    if (!track)
        pp_error_set(error, "too many pens are being followed");
    if (!track || !pp_track_start(track, scene, pose, error))
        return NULL;
    track->likeness = likeness;
    track->hint_weight = likeness * likeness;
    return track;
}

static float cone_length(const pp_scene *scene)
{
    return 0.04F * scene->size;
}

bool pp_pool_start_at(pp_pool *pool, const pp_scene *scene, pp_spot tip, pp_error *error)
{
    pp_placement pose = {tip, pp_guess_pen_axis(scene, tip)};
    pp_fit_cone(&scene->fine, cone_length(scene), &pose);
    pp_track *track = start_track(pool, scene, (pp_placement){tip, pose.axis}, 1, error);
    if (track)
        track->given = true;
    return track;
}

bool pp_pool_start_with(pp_pool *pool, const pp_scene *scene, const pp_tip *tip, pp_error *error)
{
    pp_track *track = start_track(pool, scene, PP_IDENTITY, 1, error);
    if (track) {
        track->given = true;
        track->pursuit->tip = *tip;
        track->pursuit->tip.usual_axis = pp_spot_scale(tip->usual_axis, pp_tip_step(scene));
        track->pursuit->seen_time = track->pursuit->sure_time = -INFINITY;
    }
    return track;
}

static pp_spot ballpoint(const pp_track *track)
{
    return pp_spot_add(track->pursuit->pose.origin, track->offset);
}

static bool is_resting(const pp_track *track, const pp_scene *scene)
{
    return scene->time - track->moved_time > resting_seconds;
}

/* Whether the leader is so plainly the pen that no other need be tried. */
static bool is_settled(const pp_pool *pool, const pp_scene *scene)
{
    const pp_track *leader = pool->leader;
    return leader && leader->writes && pp_track_is_seen(leader, scene) &&
           leader->pursuit->usual_match > 0.75F && !is_resting(leader, scene) &&
           leader->dry_length < 0.15F * scene->size &&
           (leader->likeness > 0.1F || leader->merit > 0.2F * scene->size);
}

/* What an unproven track may yet be worth. One that lies still is most likely on a mark on the page. */
static float promise(const pp_track *track, const pp_scene *scene)
{
    float lively = 1 / (1 + (float)((scene->time - track->moved_time) / 0.1));
    return lively * (track->likeness * (1 + fminf(1, track->travel / (0.1F * scene->size))) +
                     track->merit / (0.03F * scene->size));
}

static void choose_leader(pp_pool *pool, const pp_scene *scene)
{
    const pp_track *former = pool->leader;
    float best = 0;
    pool->leader = NULL;
    FOR_EACH_TRACK (track, pool) {
        if (!track->pursuit)
            continue;
        float claim = (is_kept(track) ? pp_track_claim(track, scene, scene->time - 0.5)
                                      : 0.01F * scene->size * promise(track, scene)) *
                      (track == former ? 1.3F : 1);
        claim *= scene->time - track->pursuit->seen_time > patience_seconds ? 0.1F : 1;
        if (claim > best) {
            best = claim;
            pool->leader = track;
        }
    }
}

static bool is_in_box(const pp_pool *pool, pp_spot p)
{
    return !pool->has_box || pool->has_written ||
           (p.x >= pool->box_first.x && p.x <= pool->box_last.x && p.y >= pool->box_first.y &&
            p.y <= pool->box_last.y);
}

/* Gives a candidate to the track that is on it, or to a pen that was lost, or starts a track. */
static bool place_candidate(pp_pool *pool, const pp_scene *scene, pp_candidate candidate, pp_error *error)
{
    pp_track *weakest = NULL;
    int followed = 0;
    float best_likeness = 0;
    pp_fit_cone(&scene->fine, cone_length(scene), &candidate.pose);
    FOR_EACH_TRACK (track, pool)
        if (track->pursuit && (is_kept(track) || track == pool->leader))
            pp_pursuit_regain(track->pursuit, scene, candidate.pose.origin);
    FOR_EACH_TRACK (track, pool) {
        if (!pp_track_is_seen(track, scene))
            continue;
        if (pp_spot_distance(ballpoint(track), candidate.pose.origin) < 0.8F * (float)track->reach) {
            pp_track_confirm_shape(track, scene, candidate.pose.origin, candidate.likeness);
            return true;
        }
        followed++;
        best_likeness = fmaxf(best_likeness, track->likeness);
        if (!is_kept(track) && (!weakest || promise(track, scene) < promise(weakest, scene)))
            weakest = track;
    }
    if (!is_in_box(pool, candidate.pose.origin) || candidate.likeness < fmaxf(0.15F, 0.4F * best_likeness))
        return true;
    if (followed >= MOST_FOLLOWED) {
        if (!weakest || candidate.likeness < 2 * promise(weakest, scene))
            return true;
        end_track(pool, weakest);
    }
    return start_track(pool, scene, candidate.pose, 0.5F * candidate.likeness, error);
}

static bool search(pp_pool *pool, pp_scene *scene, pp_error *error)
{
    pp_candidate candidates[CANDIDATES];
    int count = pp_find_tips(scene, candidates, CANDIDATES);
    FOR_EACH_TRACK (track, pool)
        if (count && pp_track_is_seen(track, scene))
            track->likeness *= 0.8F;
    for (int i = 0; i < count; i++)
        if (!place_candidate(pool, scene, candidates[i], error))
            return false;
    return true;
}

static bool has_stronger_twin(const pp_pool *pool, const pp_track *track, const pp_scene *scene)
{
    FOR_EACH_TRACK (other, pool)
        if (other != track && pp_track_is_seen(other, scene) &&
            pp_spot_distance(ballpoint(other), ballpoint(track)) < 0.3F * (float)track->reach &&
            is_kept(other) >= is_kept(track) &&
            pp_track_claim(other, scene, scene->time) >= pp_track_claim(track, scene, scene->time))
            return true;
    return false;
}

static bool is_hopeless(const pp_pool *pool, const pp_track *track, const pp_scene *scene)
{
    if (track->twinned_frames > 4)
        return true;
    const pp_track *leader = pool->leader;
    if (is_kept(track))
        return track != leader && is_settled(pool, scene) && pp_track_is_seen(track, scene) &&
               2 * track->likeness < leader->likeness && track->merit < leader->merit;
    if (scene->time - track->pursuit->seen_time > patience_seconds)
        return true;
    if (!leader || track == leader || scene->time - track->start < trial_seconds)
        return false;
    /* A leader that has slipped up the pen lives on old merit, so a far better tip gets its chance. */
    if (!is_resting(track, scene) && track->likeness > 0.15F + 2 * leader->likeness)
        return false;
    return (is_settled(pool, scene) && track->likeness < leader->likeness) ||
           (promise(track, scene) < 0.12F * promise(leader, scene));
}

static void weed(pp_pool *pool, const pp_scene *scene)
{
    pp_track *stalest = NULL;
    int known = 0;
    FOR_EACH_TRACK (track, pool) {
        bool twinned = pp_track_is_seen(track, scene) && has_stronger_twin(pool, track, scene);
        track->twinned_frames = twinned ? track->twinned_frames + 1 : 0;
        if (track->pursuit && is_hopeless(pool, track, scene))
            end_track(pool, track);
        if (track->pursuit && track->writes && track != pool->leader) {
            known++;
            stalest = !stalest || track->merit < stalest->merit ? track : stalest;
        }
    }
    if (known >= MOST_KNOWN_PENS)
        end_track(pool, stalest);
}

bool pp_pool_follow(pp_pool *pool, pp_scene *scene, pp_error *error)
{
    FOR_EACH_TRACK (track, pool)
        if (track->pursuit && !pp_track_is_seen(track, scene) &&
            scene->time - track->pursuit->seen_time <= patience_seconds)
            pp_pursuit_follow(track->pursuit, scene,
                              track == pool->leader || is_kept(track) || track->likeness > 0.3F);
    bool leader_lost = !pool->leader || !pp_track_is_seen(pool->leader, scene);
    if (scene->changed > 0 &&
        (leader_lost || (scene->tick && (!is_settled(pool, scene) || scene->ticks % 8 == 0))) &&
        !search(pool, scene, error))
        return false;
    choose_leader(pool, scene);
    weed(pool, scene);
    scene->relaxed = is_settled(pool, scene);
    return true;
}

/* A tip that was found late went much the way of any older track that it now moves with. */
static bool inherit(pp_pool *pool, pp_track *track, const pp_scene *scene, pp_page *page, pp_error *error)
{
    const pp_track *parent = NULL;
    float least = 0.3F;
    FOR_EACH_TRACK (other, pool) {
        float discord = other->count && other->steps[0].time < track->steps[0].time
                            ? pp_track_discord(track, other, scene)
                            : INFINITY;
        if (discord < least) {
            least = discord;
            parent = other;
        }
    }
    return !parent || pp_track_inherit(track, parent, page, error);
}

bool pp_pool_add_steps(pp_pool *pool, const pp_scene *scene, pp_page *page, pp_error *error)
{
    FOR_EACH_TRACK (track, pool)
        if (pp_track_is_seen(track, scene) && !pp_track_add_step(track, scene, page, error))
            return false;
    FOR_EACH_TRACK (track, pool) {
        if (track->has_inherited || !track->count || track->travel < 0.05F * scene->size ||
            scene->time - track->start < trial_seconds)
            continue;
        track->has_inherited = true;
        if (!inherit(pool, track, scene, page, error))
            return false;
    }
    return true;
}

void pp_pool_vote(pp_pool *pool, const pp_scene *scene, const pp_page *page, double due_time)
{
    FOR_EACH_TRACK (track, pool) {
        if (track->count)
            pp_track_vote(track, scene, page, due_time);
        pool->has_written |= track->proven;
    }
}

void pp_pool_forget(pp_pool *pool, double before)
{
    FOR_EACH_TRACK (track, pool) {
        pp_track_forget(track, before);
        if (!track->pursuit && !track->count)
            pp_track_free(track);
    }
}

double pp_pool_last_writing(const pp_pool *pool, const pp_scene *scene)
{
    double last = -INFINITY;
    FOR_EACH_TRACK (track, pool)
        if (track->writes)
            last = fmax(last, pp_track_last_writing(track, scene));
    return last;
}

pp_pens pp_pool_pens(const pp_pool *pool, const pp_scene *scene)
{
    pp_pens pens = {.inked_time = -INFINITY};
    float best_likeness = 0.15F;
    FOR_EACH_TRACK (track, pool) {
        if (track->proven)
            pens.inked_time = fmax(pens.inked_time, track->inked_time);
        if (!track->pursuit || scene->time - track->pursuit->seen_time > patience_seconds / 2)
            continue;
        pp_placement pen = {ballpoint(track), pp_spot_unit(track->pursuit->pose.axis)};
        if ((track == pool->leader || scene->time - track->moved_time < patience_seconds / 3) &&
            pens.count < (int)PP_COUNT(pens.poses))
            pens.poses[pens.count++] = pen;
        float likeness = track->likeness + (float)track->proven;
        if (likeness > best_likeness) {
            best_likeness = likeness;
            pens.has_hand = true;
            pens.hand = pen;
        }
    }
    return pens;
}
