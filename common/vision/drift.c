#include "vision/drift.h"

#include "base/memory.h"
#include "vision/correlate.h"

enum {
    ANCHORS = 10,
    QUICK_ANCHORS = 3,
    ANCHOR_LIGHT = 62,
    INK_CHECK_LIGHT = 80,
    PATIENCE_TICKS = 8,
    INKLESS_TICKS = 6
};

static const float least_match = 0.65F, still_shift = 0.3F;

typedef struct {
    pp_tile *tile;
    int left, top;
    float worth;
    pp_spot shift;
    bool matched;
} anchor;

typedef struct {
    pp_page *page;
    const pp_scene *scene;
    const pp_pens *pens;
    pp_spot focus;
    pp_spot coasted; /* the move that was assumed, which dies away where no anchor confirms it */
    anchor anchors[ANCHORS];
    int count;
} survey;

static pp_spot middle_of(const anchor *a)
{
    return (pp_spot){(float)a->left + PP_TILE / 2.0F, (float)a->top + PP_TILE / 2.0F};
}

static float nearness(const survey *s, const anchor *a)
{
    float distance = pp_spot_distance(middle_of(a), s->focus) / (0.25F * s->scene->size);
    return 1 / (1 + distance * distance);
}

static float noise_slopes(const pp_page *page)
{
    return PP_TILE * PP_TILE * (1 + 0.4F * page->noise * page->noise);
}

/* Only an anchor that stands well clear of the noise says anything by failing to match. */
static bool is_strong(const pp_page *page, const anchor *a)
{
    return a->tile->slopes[0] + a->tile->slopes[2] > 14 * noise_slopes(page);
}

/* Corners are worth more than straight lines, which hold only one direction. */
static float worth_as_anchor(const pp_page *page, const pp_tile *tile)
{
    const float *s = tile->slopes;
    float trace = s[0] + s[2], noise = noise_slopes(page);
    bool is_blot = tile->darkness > 70 * PP_TILE * PP_TILE;
    return trace < 2 * noise || is_blot
               ? 0
               : sqrtf(sqrtf(trace - noise)) * (0.15F + 4 * (s[0] * s[2] - s[1] * s[1]) / (trace * trace));
}

static float worth_as_ink(const pp_page *page, const pp_tile *tile)
{
    return (float)tile->ink > PP_TILE * PP_TILE * (1 + page->noise) ? (float)tile->ink : 0;
}

/* A pale hand can pass for shaded paper, and its creases for lines. On its side of the pen only ink is safe.
 */
static bool may_be_hand(const survey *s, const anchor *a)
{
    pp_spot in_frame = pp_place(s->page->to_frame, middle_of(a));
    pp_placement hand = s->pens->hand;
    bool behind_tip =
        s->pens->has_hand && pp_spot_dot(pp_spot_unit(pp_spot_sub(in_frame, hand.origin)), hand.axis) > 0.3F;
    return behind_tip && (pp_scene_light(s->scene, in_frame) < 0.85F || worth_as_ink(s->page, a->tile) == 0);
}

static bool is_uncovered(const survey *s, const anchor *a, int least_light)
{
    if (may_be_hand(s, a))
        return false;
    for (int y = -PP_CELL; y <= PP_TILE + PP_CELL; y += PP_TILE / 2 + PP_CELL)
        for (int x = -PP_CELL; x <= PP_TILE + PP_CELL; x += PP_TILE / 2 + PP_CELL)
            if (pp_page_light(s->page, s->scene, s->pens,
                              (pp_spot){(float)(a->left + x), (float)(a->top + y)}) < least_light)
                return false;
    return true;
}

static void choose(survey *s, float (*worth_of)(const pp_page *, const pp_tile *), int least_light)
{
    const pp_page *page = s->page;
    s->count = 0;
    for (int i = 0; i < page->columns * page->rows; i++) {
        anchor next = {.tile = &page->tiles[i],
                       .worth = page->tiles[i].whole ? worth_of(page, &page->tiles[i]) : 0};
        if (next.worth == 0 || i < page->columns || i >= page->columns * (page->rows - 1) ||
            (i + 1) % page->columns < 2)
            continue;
        next.left = i % page->columns * PP_TILE;
        next.top = i / page->columns * PP_TILE;
        next.worth *= nearness(s, &next);
        if ((s->count == ANCHORS && next.worth <= s->anchors[ANCHORS - 1].worth) ||
            !is_uncovered(s, &next, least_light))
            continue;
        int place = s->count < ANCHORS ? s->count++ : ANCHORS - 1;
        for (; place > 0 && s->anchors[place - 1].worth < next.worth; place--)
            s->anchors[place] = s->anchors[place - 1];
        s->anchors[place] = next;
    }
}

static bool match(const survey *s, anchor *a, int reach)
{
    float stored[PP_TILE * PP_TILE];
    pp_sample(&s->page->now, (pp_placement){{(float)a->left, (float)a->top}, {1, 0}}, PP_TILE, PP_TILE,
              stored);
    pp_pattern pattern;
    pp_pattern_set(&pattern, stored, PP_TILE);
    pp_image dark = pp_page_darkness(s->page, s->scene, a->left - reach, a->top - reach, PP_TILE + 2 * reach);
    pp_surface surface;
    pp_correlate(&dark, &pattern, reach, reach, reach, &surface);
    /* The pull makes one peak of the ridge that a straight line gives, and picks the nearest of a ruling. */
    for (int y = -reach; y <= reach; y++)
        for (int x = -reach; x <= reach; x++)
            surface.scores[(y + reach) * PP_SURFACE_STRIDE + x + reach] -=
                0.03F * (float)(x * x + y * y) / (float)(reach * reach);
    pp_peak peak;
    a->matched = pp_find_peaks(&surface, (pp_spot){0, 0}, 0, &peak, 1) && peak.score > least_match;
    a->shift = a->matched ? peak.shift : (pp_spot){0, 0};
    return a->matched;
}

/* The square of a miss, counted only in the directions that the anchor holds. */
static float held_square(const anchor *a, pp_spot miss)
{
    const float *s = a->tile->slopes;
    return (s[0] * miss.x * miss.x + 2 * s[1] * miss.x * miss.y + s[2] * miss.y * miss.y) / (s[0] + s[2]);
}

/* The shift at the focus that most anchors agree with. Returns how many do. */
static int find_consensus(const survey *s, pp_spot *shift)
{
    int most = 0;
    for (int i = 0; i < s->count; i++) {
        int agreeing = 0;
        for (int j = 0; s->anchors[i].matched && j < s->count; j++)
            agreeing +=
                s->anchors[j].matched &&
                held_square(&s->anchors[j], pp_spot_sub(s->anchors[j].shift, s->anchors[i].shift)) < 2;
        if (agreeing > most) {
            most = agreeing;
            *shift = s->anchors[i].shift;
        }
    }
    return most;
}

/* A robust least-squares fit of the shift, growth and turn about the focus. */
static pp_placement fit(const survey *s, pp_spot shift)
{
    pp_placement move = {shift, {0, 0}};
    for (int round = 0; round < 3; round++) {
        double stiffness = 0.02 * s->scene->size * s->scene->size;
        double matrix[4][4] = {{0.15}, {0, 0.15}, {0, 0, stiffness}, {0, 0, 0, stiffness}},
               vector[4] = {-0.15 * 0.5 * s->coasted.x, -0.15 * 0.5 * s->coasted.y};
        for (const anchor *a = s->anchors; a < s->anchors + s->count; a++) {
            pp_spot arm = pp_spot_sub(middle_of(a), s->focus);
            const float *slopes = a->tile->slopes;
            float weight = a->matched
                               ? nearness(s, a) * 4 /
                                     (1 + 2 * held_square(a, pp_spot_sub(a->shift, pp_place(move, arm)))) /
                                     (slopes[0] + slopes[2])
                               : 0;
            /* Noise lends a straight line some hold along itself, which is taken off. */
            float spurious = 0.1F * (slopes[0] + slopes[2]) + noise_slopes(s->page) / 2;
            float xx = fmaxf(0, slopes[0] - spurious), yy = fmaxf(0, slopes[2] - spurious);
            float xy = PP_CLAMP(slopes[1], -sqrtf(xx * yy), sqrtf(xx * yy));
            const pp_spot effects[4] = {{1, 0}, {0, 1}, arm, {-arm.y, arm.x}};
            for (int i = 0; i < 4; i++) {
                pp_spot held = {weight * (xx * effects[i].x + xy * effects[i].y),
                                weight * (xy * effects[i].x + yy * effects[i].y)};
                vector[i] += pp_spot_dot(held, a->shift);
                for (int j = 0; j < 4; j++)
                    matrix[i][j] += pp_spot_dot(held, effects[j]);
            }
        }
        if (pp_solve_linear(matrix[0], vector, 4))
            move = (pp_placement){{(float)vector[0], (float)vector[1]}, {(float)vector[2], (float)vector[3]}};
    }
    return move;
}

static bool is_at_rest(survey *s)
{
    for (int i = 0; i < PP_MIN(s->count, QUICK_ANCHORS); i++)
        if (!match(s, &s->anchors[i], 2) ||
            held_square(&s->anchors[i], s->anchors[i].shift) > still_shift * still_shift / 2)
            return false;
    return true;
}

static bool realign(survey *s, bool search_widely)
{
    static const int reaches[] = {3, 15, PP_MAX_REACH};
    for (int level = 0; level < (search_widely ? 3 : 2); level++) {
        int matched = 0;
        for (int i = 0; i < s->count; i++)
            matched += match(s, &s->anchors[i], reaches[level]);
        pp_spot shift = {0, 0};
        /* The wider the search, the more anchors must agree, since a lone line matches many others. */
        if (find_consensus(s, &shift) < PP_MAX(level + 1, (matched + s->count) / 4))
            continue;
        /* What does not match now was something that passed over the sheet. */
        for (int i = 0; i < s->count; i++)
            if (!s->anchors[i].matched && is_strong(s->page, &s->anchors[i]) &&
                worth_as_ink(s->page, s->anchors[i].tile) == 0)
                pp_page_distrust(s->page, s->anchors[i].left, s->anchors[i].top);
        pp_placement move = fit(s, shift), *to_frame = &s->page->to_frame;
        if (pp_spot_length(move.origin) > still_shift ||
            pp_spot_length(move.axis) * 0.1F * s->scene->size > still_shift) {
            pp_spot focus_in_frame = pp_place(*to_frame, pp_spot_add(s->focus, move.origin));
            to_frame->axis = pp_spot_turn(to_frame->axis, (pp_spot){1 + move.axis.x, move.axis.y});
            to_frame->origin = pp_spot_sub(focus_in_frame, pp_spot_turn(s->focus, to_frame->axis));
            s->page->moved_time = pp_page_time(s->page, s->scene->time);
        }
        return true;
    }
    return false;
}

/* A pad that bends under the hand moves its ink but keeps it, so the darkness is summed with a rim. */
static bool still_has_ink(const survey *s, anchor *a)
{
    int rim = PP_CLAMP(pp_nearest(0.012F * s->scene->size), 3, 15), left = a->left - rim, top = a->top - rim;
    pp_image dark = pp_page_darkness(s->page, s->scene, left, top, PP_TILE + 2 * rim);
    int change = 0, fresh = 0;
    for (int y = 0; y < dark.height; y++) {
        for (int x = 0; x < dark.width; x++) {
            change += pp_image_row(&dark, y)[x] - pp_image_row(&s->page->now, top + y)[left + x];
            fresh += pp_image_row(&s->page->fresh, top + y)[left + x];
        }
    }
    float share = (float)change / (float)PP_MAX(fresh, a->tile->ink);
    /* Another sheet's print may be about as dark, but does not match. */
    return fabsf(share) < 0.15F || (share > -0.4F && share < 0.8F && match(s, a, rim));
}

/* The share of the most inked tiles that are plainly without their ink now. */
static float share_of_ink_gone(survey *s)
{
    choose(s, worth_as_ink, INK_CHECK_LIGHT);
    int gone = 0;
    for (anchor *a = s->anchors; a < s->anchors + s->count; a++) {
        bool present = still_has_ink(s, a);
        if (present && a == s->anchors + 1 && !gone)
            return 0;
        gone += !present;
    }
    return s->count >= 3 ? (float)gone / (float)s->count : 0;
}

/* A camera that pans along a page leaves ink behind slowly; a sheet that is taken away takes all at once. */
static float share_of_ink_left(pp_drift *drift, survey *s)
{
    const pp_page *page = s->page;
    float ink = 0;
    for (int i = 0; i < page->columns * page->rows; i++) {
        anchor tile = {.left = i % page->columns * PP_TILE, .top = i / page->columns * PP_TILE};
        if (page->tiles[i].ink &&
            pp_is_inside(&s->scene->fine, pp_place(page->to_frame, middle_of(&tile)), 0))
            ink += worth_as_ink(page, &page->tiles[i]);
    }
    drift->ink_in_view = fmaxf(ink, (drift->inkless_ticks ? 1 : 0.97F) * drift->ink_in_view);
    return drift->ink_in_view > 0 ? ink * (1 - share_of_ink_gone(s)) / drift->ink_in_view : 1;
}

/* The pen may be back within half a second, so a plainly blank sheet counts double. */
static int count_inkless(int ticks, float ink_left)
{
    return ink_left < 0.15F ? ticks + 2 : ink_left < 0.3F ? ticks + 1 : ticks / 2;
}

void pp_drift_follow(pp_drift *drift, pp_page *page, const pp_scene *scene, const pp_pens *pens,
                     pp_spot focus)
{
    bool moving = drift->velocity.x != 0 || drift->velocity.y != 0;
    if (scene->repeated || !(scene->tick || moving))
        return;
    float step = (float)(scene->time - drift->time);
    drift->time = scene->time;
    pp_spot before = pp_place(page->to_frame, focus), coasted = pp_spot_scale(drift->velocity, step);
    page->to_frame.origin = pp_spot_add(page->to_frame.origin, coasted);

    survey s = {.page = page, .scene = scene, .pens = pens, .focus = focus, .coasted = coasted};
    choose(&s, worth_as_anchor, ANCHOR_LIGHT);
    bool found = (!moving && is_at_rest(&s)) || realign(&s, scene->tick && drift->doubtful_ticks % 3 == 1);
    pp_spot moved = pp_spot_sub(pp_place(page->to_frame, focus), before);
    drift->velocity = pp_spot_scale(
        pp_spot_mix(drift->velocity, pp_spot_scale(moved, 1 / fmaxf(step, 1e-3F)), 0.5F), found ? 1 : 0.7F);
    if (pp_spot_length(drift->velocity) < 4)
        drift->velocity = (pp_spot){0, 0};
    if (!scene->tick)
        return;
    int strong = 0;
    for (int i = 0; i < s.count; i++)
        strong += is_strong(page, &s.anchors[i]);
    drift->doubtful_ticks = found || strong < 3 ? 0 : drift->doubtful_ticks + 1;
    drift->is_written |= pens->inked_time > drift->start;
    if (drift->is_written &&
        (drift->inkless_ticks || drift->doubtful_ticks || moving || scene->ticks % 4 == 0))
        drift->inkless_ticks = count_inkless(drift->inkless_ticks, share_of_ink_left(drift, &s));
    drift->state = drift->inkless_ticks >= INKLESS_TICKS           ? PP_SHEET_NEW
                   : drift->doubtful_ticks > PATIENCE_TICKS        ? PP_SHEET_LOST
                   : drift->doubtful_ticks || drift->inkless_ticks ? PP_SHEET_DOUBTFUL
                                                                   : PP_SHEET_KNOWN;
}
