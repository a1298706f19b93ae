#include "vision/route.h"

#include <string.h>

#include "base/memory.h"
#include "vision/detour.h"

enum { KEPT_FRAMES = 4, MOST_NODES_IN_STEP = 128 };

/* Seconds: the least that a frame waits, the least and most settled at once, how far the search looks past
 * them, and the longest run of missing frames that is bridged. */
static const double least_wait = 1.2, least_batch = 1.5, largest_batch = 3, look_ahead = 0.7,
                    longest_gap = 0.24;

void pp_route_free(pp_route *route)
{
    free(route->moments);
}

bool pp_route_add_frame(pp_route *route, const pp_scene *scene, const pp_page *page, pp_error *error)
{
    if (!pp_reserve(&route->moments, &route->capacity, route->count + 1, sizeof *route->moments, error))
        return false;
    route->moments[route->count++] =
        (pp_moment){.time = scene->time, .to_frame = page->to_frame, .repeated = scene->repeated};
    return true;
}

double pp_route_waiting_time(const pp_route *route, const pp_scene *scene)
{
    return route->settled < route->count ? route->moments[route->settled].time : scene->time;
}

/* Whether the track saw its tip at the time, or just before and after. */
static bool spans(const pp_track *track, double time)
{
    size_t index = pp_track_find(track, time);
    if (index == track->count)
        return false;
    const pp_step *next = &track->steps[index];
    return (next->time == time || (index > 0 && next->time - next[-1].time <= longest_gap));
}

/* Before anything has written, the shape of a tip has to do. */
static bool may_be_pen(const pp_pool *pool, const pp_track *track, const pp_scene *scene)
{
    return track->writes || track->given ||
           (track->count > 5 && track->likeness > 0.2F &&
            (!pool->has_written || track->merit > 0.01F * scene->size));
}

static const pp_track *choose_track(const pp_pool *pool, const pp_scene *scene, double time,
                                    const pp_track *former)
{
    const pp_track *chosen = NULL;
    float best = 0;
    for (const pp_track *track = pool->tracks; track < pool->tracks + PP_MAX_TRACKS; track++) {
        if (!may_be_pen(pool, track, scene) || !spans(track, time))
            continue;
        float claim = pp_track_claim(track, scene, time) * (track == former ? 1.2F : 1);
        if (claim > best) {
            best = claim;
            chosen = track;
        }
    }
    return chosen;
}

static bool has_pen_left(const pp_pool *pool, const pp_scene *scene)
{
    for (const pp_track *track = pool->tracks; track < pool->tracks + PP_MAX_TRACKS; track++)
        if (track->writes && track->pursuit && scene->time - track->pursuit->seen_time <= longest_gap)
            return false;
    return pool->has_written;
}

static bool is_ready(const pp_pool *pool, const pp_scene *scene, const pp_page *page, double time)
{
    const pp_track *chosen = choose_track(pool, scene, time, NULL);
    if (chosen && chosen->proven) {
        const pp_step *step = pp_track_step_at(chosen, time);
        /* Early on, the ballpoint's offset is worth waiting for. */
        bool calibrated = chosen->merit > 0.15F * scene->size || scene->time - time > 3 * least_wait;
        return calibrated && (!step || (step->voted && pp_track_is_uncovered(chosen, step, page)));
    }
    for (const pp_track *track = pool->tracks; track < pool->tracks + PP_MAX_TRACKS; track++)
        if (pp_track_step_at(track, time) && (track->pursuit || scene->time - time < 3 * least_wait))
            return false;
    return true;
}

static void assign(pp_route *route, pp_moment *moment, const pp_pool *pool, const pp_scene *scene)
{
    const pp_track *track = choose_track(pool, scene, moment->time, route->track);
    const pp_step *step = track ? pp_track_step_at(track, moment->time) : NULL;
    moment->found = step;
    if (!step)
        return;
    /* An offset that changed with every vote would show as steps in the path. */
    bool moves = pp_spot_length(step->stride) > 0.4F * scene->unit;
    if (track != route->track ||
        (moves && pp_spot_distance(track->offset, route->offset) > 0.25F * scene->unit))
        route->offset = track->offset;
    route->track = track;
    if (track->usual_ink > 0)
        route->habits.darkness = track->usual_ink;
    moment->spot = pp_spot_add(step->spot, route->offset);
    moment->match = step->match;
    moment->writes = track->proven || track->given;
}

/* One past the last found frame of the run that starts at `first`. */
static size_t end_of_run(const pp_route *route, size_t first, size_t end, const pp_scene *scene)
{
    const pp_moment *moments = route->moments;
    size_t last = first;
    for (size_t i = first + 1; i < end; i++) {
        double gap = moments[i].time - moments[last].time;
        if (gap > longest_gap)
            break;
        if (!moments[i].found)
            continue;
        if (pp_spot_distance(moments[i].spot, moments[last].spot) > (0.15F + 4 * (float)gap) * scene->size)
            break;
        last = i;
    }
    return last + 1;
}

typedef struct {
    pp_node *items;
    size_t count, capacity;
} node_list;

/* A cubic through two fixes with their velocities. */
static pp_spot between(const pp_fix *from, const pp_fix *to, float s)
{
    float span = (float)(to->time - from->time);
    pp_spot bend = pp_spot_sub(pp_spot_scale(from->velocity, 1 - s), pp_spot_scale(to->velocity, s));
    return pp_spot_add(pp_spot_mix(from->position, to->position, s * s * (3 - 2 * s)),
                       pp_spot_scale(bend, span * s * (1 - s)));
}

static float haste_at(const pp_moment *moment, const pp_fix *fix, float span, const pp_scene *scene)
{
    return pp_spot_length(fix->velocity) * span / (20 * scene->unit) +
           (moment->found ? 3 * (1 - moment->match) : 3);
}

static bool add_nodes(node_list *nodes, const pp_moment *moment, const pp_fix *fix, size_t frame,
                      bool has_next, const pp_scene *scene, pp_error *error)
{
    const pp_fix *next = fix + has_next;
    float span = (float)(next->time - fix->time),
          swerve = pp_spot_distance(fix->velocity, next->velocity) * span;
    int parts = PP_MIN(
        1 + (int)((pp_spot_distance(fix->position, next->position) + 0.3F * swerve) / (1.8F * scene->unit)),
        MOST_NODES_IN_STEP);
    if (!pp_reserve(&nodes->items, &nodes->capacity, nodes->count + (size_t)parts, sizeof *nodes->items,
                    error))
        return false;
    float first = haste_at(moment, fix, span, scene), last = haste_at(moment + has_next, next, span, scene);
    float wander = 0.2F * swerve + 0.03F * pp_spot_distance(fix->position, next->position);
    for (int i = 0; i < parts; i++) {
        float s = (float)i / (float)parts;
        nodes->items[nodes->count++] = (pp_node){
            .time = fix->time + (next->time - fix->time) * s,
            .spot = between(fix, next, s),
            .haste = first + s * (last - first),
            .wander = 4 * s * (1 - s) * wander,
            .frame = frame,
            .at_frame = i == 0,
        };
    }
    return true;
}

/* The path through the frames from `first` to `end`. Those from `context` on shape its start. */
static bool trace_path(const pp_route *route, size_t context, size_t first, size_t end, const pp_scene *scene,
                       node_list *nodes, pp_error *error)
{
    pp_fix *fixes = pp_alloc(end - context, sizeof *fixes, error);
    if (!fixes)
        return false;
    for (size_t i = context; i < end; i++) {
        const pp_moment *moment = &route->moments[i];
        fixes[i - context] = (pp_fix){.time = moment->time,
                                      .position = moment->spot,
                                      .deviation = moment->found ? 0.3F * scene->unit : INFINITY};
    }
    bool good = pp_kalman_smooth(fixes, end - context, scene->size, error);
    for (size_t i = first; good && i < end; i++)
        good = add_nodes(nodes, &route->moments[i], &fixes[i - context], i, i + 1 < end, scene, error);
    free(fixes);
    return good;
}

static bool weigh_evidence(pp_route *route, node_list *nodes, bool open_end, const pp_scene *scene,
                           const pp_page *page, pp_error *error)
{
    if (route->continued && nodes->count) {
        nodes->items[0].down = route->last.down;
        nodes->items[0].shift = route->last.shift;
        nodes->items[0].bias = route->last.bias;
        nodes->items[0].correction = route->last.correction;
    }
    if (route->evidence == PP_EVIDENCE_CHANGE &&
        !(pp_lay_on_ink(page, scene, nodes->items, nodes->count, route->continued, &route->habits, error) &&
          pp_lift_retraces(nodes->items, nodes->count, route->continued, open_end, &route->drawn, scene,
                           error)))
        return false;
    bool writes = false;
    for (pp_node *node = nodes->items; node < nodes->items + nodes->count; node++) {
        writes = route->moments[node->frame].found ? route->moments[node->frame].writes : writes;
        if (route->evidence == PP_EVIDENCE_CHANGE)
            node->ink = pp_change_evidence(page, node, &route->habits);
        else
            node->ink = route->evidence == PP_EVIDENCE_RING ? pp_ring_evidence(page, scene, node) : NAN;
        if (!writes && route->evidence != PP_EVIDENCE_NONE) {
            node->down = false;
            node->bias = node->shift = (pp_spot){0, 0};
            node->ink = 0;
        }
    }
    pp_correct_path(nodes->items, nodes->count, route->continued, scene->unit);
    return true;
}

static bool give_row(const pp_route *route, const pp_node *node, bool lifted, pp_error *error)
{
    const pp_moment *moment = &route->moments[node->frame];
    pp_ink_row row = {.time = node->time,
                      .on_page = pp_spot_add(node->spot, node->correction),
                      .confidence = moment->found ? moment->match : 0,
                      .ink = lifted ? NAN : node->ink,
                      .lifted = lifted};
    row.in_frame = pp_place(moment->to_frame, row.on_page);
    if (!node->at_frame)
        row.in_frame = pp_spot_mix(row.in_frame, pp_place(moment[1].to_frame, row.on_page),
                                   (float)((node->time - moment->time) / (moment[1].time - moment->time)));
    return route->sink(route->context, &row, error);
}

/* A frozen picture counts as missing, and shows as a pen that leaps from a dead stop. */
static bool is_near_a_missing_frame(const pp_route *route, size_t frame, float unit)
{
    for (size_t i = PP_MAX(frame, (size_t)4) - 2; i <= frame + 6 && i < route->count; i++) {
        const pp_moment *moment = &route->moments[i];
        bool leaps = moment->found && pp_spot_distance(moment->spot, moment[-1].spot) > 25 * unit &&
                     pp_spot_distance(moment[-1].spot, moment[-2].spot) < unit;
        if (moment->repeated || leaps)
            return true;
    }
    return false;
}

/* Gives rows out along any ink that hangs on the node, and back, before the time of the next node. */
static bool give_detour(pp_route *route, const pp_inked_path *path, const pp_node *node, pp_error *error)
{
    pp_spot spots[PP_LONGEST_DETOUR];
    size_t count = node[1].time - node->time > 1e-3 && is_near_a_missing_frame(route, node->frame, path->unit)
                       ? pp_find_detour(path, node, spots)
                       : 0;
    for (size_t i = 1; count && i <= 2 * count; i++) {
        pp_node added = {.time =
                             node->time + (node[1].time - node->time) * (double)i / (double)(2 * count + 1),
                         .frame = node->frame,
                         .down = true,
                         .ink = node->ink};
        added.spot = i < 2 * count ? spots[i <= count ? i - 1 : 2 * count - 1 - i]
                                   : pp_spot_add(node->spot, node->correction);
        pp_drawn_ink_add(&route->drawn, &added);
        if (!give_row(route, &added, false, error))
            return false;
    }
    return true;
}

/* Between frames, only the ink and both sides of each change of state get rows. */
static bool deserves_row(const pp_node *node, size_t index)
{
    return node->at_frame || node->down != node[-1].down || node->down != node[1].down ||
           (node->down && index % 2 == 0);
}

/* Gives the rows of one run, up to the frame `limit`, and moves `settled` past them. */
static bool settle_run(pp_route *route, size_t first, size_t end, size_t limit, bool closes,
                       const pp_scene *scene, const pp_page *page, pp_error *error)
{
    size_t context = first;
    while (route->continued && context > 0 && route->moments[context - 1].found &&
           end_of_run(route, context - 1, first + 1, scene) > first)
        context--;
    size_t last = PP_MIN(end, limit) - 1;
    while (!route->moments[last].found)
        last--;
    node_list nodes = {0};
    bool good = trace_path(route, context, first, end, scene, &nodes, error) &&
                weigh_evidence(route, &nodes, !closes, scene, page, error);
    const pp_inked_path path = {page,          nodes.items, nodes.count,
                                &route->drawn, scene->unit, route->habits.darkness};
    for (size_t i = route->continued;
         good && i < nodes.count && nodes.items[i].time <= route->moments[last].time; i++) {
        const pp_node *node = &nodes.items[i];
        bool lifted = i == 0 || (closes && i + 1 == nodes.count);
        bool inked = !lifted && node->down && node->ink > 0.5F && i + 1 < nodes.count;
        if (lifted || deserves_row(node, i))
            good = give_row(route, node, lifted, error) && (!inked || give_detour(route, &path, node, error));
        route->last = *node;
        pp_drawn_ink_add(&route->drawn, node);
    }
    free(nodes.items);
    route->settled = last + 1;
    route->continued = !closes;
    return good;
}

static bool settle_batch(pp_route *route, size_t limit, bool is_last, const pp_pool *pool,
                         const pp_scene *scene, const pp_page *page, pp_error *error)
{
    size_t end = route->settled;
    for (; end < route->count && route->moments[end].time <= route->moments[limit - 1].time + look_ahead;
         end++)
        assign(route, &route->moments[end], pool, scene);
    while (route->settled < limit) {
        size_t first = route->settled - route->continued;
        if (!route->moments[first].found) {
            route->settled++;
            continue;
        }
        size_t run_end = end_of_run(route, first, end, scene);
        bool closes =
            run_end <= limit &&
            (is_last || route->moments[end - 1].time - route->moments[run_end - 1].time > longest_gap ||
             (run_end < end && route->moments[end - 1].found));
        if (!settle_run(route, first, run_end, limit, closes, scene, page, error))
            return false;
        if (!closes)
            break;
    }
    return true;
}

bool pp_route_settle(pp_route *route, const pp_pool *pool, const pp_scene *scene, const pp_page *page,
                     double due_time, pp_error *error)
{
    /* Once the pen has left, the sheet may be taken away next, so its ink is judged without delay. */
    bool hurries = has_pen_left(pool, scene);
    double ripe_time = scene->time - (hurries ? longest_gap : least_wait);
    while (route->settled < route->count) {
        const pp_moment *moments = route->moments;
        double start = moments[route->settled].time;
        /* Frames that fall due after a long wait leave in batches too, a little early. */
        double forced_time = start <= due_time && due_time < scene->time - least_wait
                                 ? fmax(due_time, start + least_batch / 2)
                                 : due_time;
        size_t limit = route->settled, before = route->settled;
        while (limit < route->count && moments[limit].time - start < largest_batch &&
               (moments[limit].time <= forced_time ||
                (moments[limit].time <= ripe_time && is_ready(pool, scene, page, moments[limit].time))))
            limit++;
        if (limit == before)
            break;
        double last = moments[limit - 1].time;
        bool ends_writing = hurries && last >= pp_pool_last_writing(pool, scene);
        if (start > due_time && last - start < least_batch && !ends_writing)
            break;
        if (!settle_batch(route, limit, limit == route->count && due_time > scene->time, pool, scene, page,
                          error))
            return false;
        if (route->settled == before)
            break;
    }
    size_t gone = route->settled - PP_MIN(route->settled, (size_t)KEPT_FRAMES);
    route->settled -= gone;
    route->count -= gone;
    if (gone)
        memmove(route->moments, route->moments + gone, route->count * sizeof *route->moments);
    return true;
}
