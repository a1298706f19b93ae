#include "synth/body.h"

#include <float.h>
#include <math.h>

#include "base/cpu.h"
#include "base/memory.h"

enum { MOST_INSTANTS = 12 };

static const float FAR_AWAY = 1e4F;
static const float CHROMA_SOFTENING = 2;
/* A limb is shaded as if it were at least this many edges thick, or its highlight would alias. */
static const float FINEST_SHADING = 1.5F;
/* A soft edge this many times as wide as a smear is long blurs as much. */
static const float SMEAR_TO_SOFTNESS = 1.53F;

typedef struct {
    int first, end;
} index_range;

/* For each value of a strip. */
typedef struct {
    alignas(32) float distance[PP_STRIP_LENGTH];                      /* outside the outline */
    alignas(32) float out_x[PP_STRIP_LENGTH], out_y[PP_STRIP_LENGTH]; /* from the limb's axis, in radii */
    alignas(32) float cover[PP_STRIP_LENGTH], light[PP_STRIP_LENGTH], shine[PP_STRIP_LENGTH];
} workspace;

PP_INLINE float softness_at(const pp_synth_body *body, float x, float y)
{
    float gain = (x - body->limbs->from.x) * body->soften_x + (y - body->limbs->from.y) * body->soften_y;
    return body->softness + PP_MAX(gain, 0);
}

void pp_synth_body_prepare(pp_synth_body *body)
{
    float smear = hypotf(body->smear_x, body->smear_y), growth = hypotf(body->soften_x, body->soften_y);
    body->instants = body->thin ? (int)PP_CLAMP(ceilf(smear / 2), 1, MOST_INSTANTS) : 1;
    body->top = FLT_MAX;
    body->bottom = -FLT_MAX;
    for (pp_synth_limb *limb = body->limbs; limb < body->limbs + body->limb_count; limb++) {
        pp_synth_joint from = limb->from, to = limb->to;
        float radius = fmaxf(from.radius, to.radius);
        float softness = fmaxf(softness_at(body, from.x, from.y), softness_at(body, to.x, to.y));
        softness += growth * radius + CHROMA_SOFTENING + SMEAR_TO_SOFTNESS * smear;
        limb->reach = radius + body->fillet + softness / (2 - growth);
        limb->left = fminf(from.x, to.x) - limb->reach;
        limb->right = fmaxf(from.x, to.x) + limb->reach;
        limb->top = fminf(from.y, to.y) - limb->reach;
        limb->bottom = fmaxf(from.y, to.y) + limb->reach;
        body->top = fminf(body->top, limb->top);
        body->bottom = fmaxf(body->bottom, limb->bottom);
    }
}

/* The whole groups of the strip that the limb may touch. */
PP_INLINE index_range limb_range(const pp_synth_limb *limb, const pp_synth_strip *strip)
{
    if (strip->y < limb->top || strip->y > limb->bottom)
        return (index_range){0, 0};
    float dx = limb->to.x - limb->from.x, dy = limb->to.y - limb->from.y, left = limb->left,
          right = limb->right;
    if (fabsf(dy) > 1) {
        float crossing = limb->from.x + (strip->y - limb->from.y) * dx / dy;
        float half = limb->reach * sqrtf(dx * dx + dy * dy) / fabsf(dy);
        left = PP_MAX(left, crossing - half);
        right = PP_MIN(right, crossing + half);
    }
    float first = (left - strip->x) / strip->step, end = (right - strip->x) / strip->step + PP_STRIP_GROUP;
    return (index_range){(int)PP_CLAMP(first, 0, (float)strip->length) & -PP_STRIP_GROUP,
                         (int)PP_CLAMP(end, 0, (float)strip->length) & -PP_STRIP_GROUP};
}

/* Joins a limb to the outline by Quilez's polynomial smooth minimum. (x, y) is the strip's first point. */
PP_INLINE void add_limb(workspace *work, const pp_synth_body *body, const pp_synth_limb *limb,
                        index_range range, float x, float y, float step)
{
    float fillet = body->fillet, finest = FINEST_SHADING * body->softness;
    float dx = limb->to.x - limb->from.x, dy = limb->to.y - limb->from.y;
    float radius = limb->from.radius, taper = limb->to.radius - radius;
    float per_length = 1 / (dx * dx + dy * dy + 1e-6F), per_fillet = 0.5F / (fillet + 1e-3F);
    x -= limb->from.x;
    y -= limb->from.y;
#pragma omp simd
    for (int i = range.first; i < range.end; i++) {
        float px = x + step * (float)i, along = (px * dx + y * dy) * per_length;
        along = PP_MAX(along, 0);
        along = PP_MIN(along, 1);
        float ox = px - along * dx, oy = y - along * dy, r = radius + along * taper;
        float length = sqrtf(ox * ox + oy * oy), shaded = PP_MAX(r, finest);
        float per_radius = 1 / PP_MAX(shaded, length);
        float lead = work->distance[i] - (length - r), share = 0.5F + lead * per_fillet;
        share = PP_MAX(share, 0);
        share = PP_MIN(share, 1);
        work->distance[i] = length - r + (1 - share) * (lead - fillet * share);
        work->out_x[i] += share * (ox * per_radius - work->out_x[i]);
        work->out_y[i] += share * (oy * per_radius - work->out_y[i]);
    }
}

/* Adds one instant's coverage and shading. */
PP_INLINE void expose(workspace *work, const pp_synth_body *body, index_range range, float x, float y,
                      float step)
{
    const float part = 1 / (float)body->instants, opacity = body->opacity * part;
    const float smear_x = body->smear_x * part * SMEAR_TO_SOFTNESS;
    const float smear_y = body->smear_y * part * SMEAR_TO_SOFTNESS;
    const float light_x = body->light_x, light_y = body->light_y;
    const float roundness = body->roundness, gloss = 255 * body->gloss;
    const float least = body->softness + CHROMA_SOFTENING * (step - 1), growth = body->soften_x * step;
    const float gain =
        (x - body->limbs->from.x) * body->soften_x + (y - body->limbs->from.y) * body->soften_y;
#pragma omp simd
    for (int i = range.first; i < range.end; i++) {
        float ox = work->out_x[i], oy = work->out_y[i], smear = ox * smear_x + oy * smear_y;
        float softness = least + PP_MAX(gain + growth * (float)i, 0);
        float cover =
            opacity * pp_synth_soft_edge(-work->distance[i] / sqrtf(softness * softness + smear * smear));
        float rim = ox * ox + oy * oy, facing = ox * light_x + oy * light_y;
        float highlight = PP_MAX(1 - 5 * (rim - 0.8F * facing), 0);
        work->cover[i] += cover;
        work->light[i] += cover * (1 + roundness * (0.6F * facing - rim * (0.5F + 0.5F * rim)));
        work->shine[i] += cover * gloss * highlight * highlight;
    }
}

/* Two smooth waves that cross at a slant, and move with the body. */
PP_INLINE void mottle(workspace *work, const pp_synth_body *body, index_range range,
                      const pp_synth_strip *strip)
{
    float x = strip->x - body->limbs->from.x, y = strip->y - body->limbs->from.y, depth = body->mottle;
    const float *first = body->mottling + ((int)floorf(x + 0.7F * y) & (PP_MOTTLE_PERIOD - 1));
    const float *second = body->mottling + ((int)floorf(x - 1.3F * y) & (PP_MOTTLE_PERIOD - 1));
#pragma omp simd
    for (int i = range.first; i < range.end; i++)
        work->light[i] *= 1 + depth * first[i] * second[i];
}

PP_INLINE void blend(pp_synth_strip *strip, const workspace *work, const pp_synth_body *body,
                     index_range range)
{
    for (int plane = 0; plane < strip->planes; plane++) {
        float *values = strip->values[plane];
        float colour = body->colour.plane[strip->first_plane + plane], white = strip->first_plane == 0;
#pragma omp simd
        for (int i = range.first; i < range.end; i++)
            values[i] += colour * work->light[i] + white * work->shine[i] - values[i] * work->cover[i];
    }
}

PP_INLINE void paint(const pp_synth_body *body, pp_synth_strip *strip)
{
    index_range ranges[PP_MAX_LIMBS], all = {strip->length, 0};
    const int limb_count = body->limb_count;
    for (int limb = 0; limb < limb_count; limb++) {
        ranges[limb] = limb_range(&body->limbs[limb], strip);
        if (ranges[limb].first < ranges[limb].end)
            all = (index_range){PP_MIN(all.first, ranges[limb].first), PP_MAX(all.end, ranges[limb].end)};
    }
    if (all.first >= all.end)
        return;
    workspace work;
    for (int i = all.first; i < all.end; i++)
        work.cover[i] = work.light[i] = work.shine[i] = work.out_x[i] = work.out_y[i] = 0;
    for (int instant = 0; instant < body->instants; instant++) {
        float when = ((float)instant + 0.5F) / (float)body->instants - 0.5F;
        float x = strip->x - when * body->smear_x, y = strip->y - when * body->smear_y;
        for (int i = all.first; i < all.end; i++)
            work.distance[i] = FAR_AWAY;
        for (int limb = 0; limb < limb_count; limb++)
            if (ranges[limb].first < ranges[limb].end)
                add_limb(&work, body, &body->limbs[limb], ranges[limb], x, y, strip->step);
        expose(&work, body, all, x, y, strip->step);
    }
    if (body->mottling && strip->first_plane == 0)
        mottle(&work, body, all, strip);
    blend(strip, &work, body, all);
}

static PP_AVX2 void paint_avx2(const pp_synth_body *body, pp_synth_strip *strip)
{
    paint(body, strip);
}

void pp_synth_body_paint(const pp_synth_body *body, pp_synth_strip *strip, bool vector)
{
    if (strip->y < body->top || strip->y > body->bottom)
        return;
    if (vector)
        paint_avx2(body, strip);
    else
        paint(body, strip);
}
