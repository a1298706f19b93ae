/* Shapes are given in millimetres, as a camera above sees them: x runs from the tip up the pen, and y
 * towards the thumb. */
#include "synth/actors.h"

#include <math.h>

#include "base/memory.h"
#include "base/number.h"

enum { PEN_PARTS = 5, FINE_PARTS = 2 };

static const double PEN_SLOPE = 0.9; /* the pen's height against its length as seen */
static const double WRIST = 110;     /* where the lag is complete */
static const double PENUMBRA = 0.55; /* a shadow's softness against the height that casts it */

typedef struct {
    pp_synth_joint from, to;
} segment;

typedef struct {
    float from, from_radius, to, to_radius;
    double colour[3]; /* or else, with a first value below 0, the scene's own */
    float gloss;
} pen_part;

enum { OF_PEN = -1, OF_INK = -2 };

static const pen_part pens[][PEN_PARTS] = {
    [PP_BALLPOINT] = {{0, 0.4F, 3.5F, 1.1F, {52, 50, 50}, 0.08F},
                      {3.6F, 1.2F, 15, 4, {OF_PEN}, 0.15F},
                      {17, 4.3F, 44, 4.8F, {66, 66, 68}, 0.05F},
                      {46, 4.7F, 108, 5.4F, {OF_PEN}, 0.3F},
                      {70, 3.4F, 86, 3.6F, {215, 210, 205}, 0}},
    [PP_PALE_PEN] = {{0, 0.4F, 3.5F, 1, {135, 118, 85}, 0.15F},
                     {3.6F, 1.1F, 14, 3.6F, {228, 222, 205}, 0.05F},
                     {16, 3.9F, 44, 4.1F, {236, 236, 238}, 0.06F},
                     {44, 4.1F, 104, 4.8F, {236, 236, 238}, 0.06F},
                     {100, 4.9F, 110, 4.9F, {OF_PEN}, 0.2F}},
    [PP_METAL_TIP] = {{0, 0.35F, 4.5F, 0.6F, {120, 120, 124}, 0.2F},
                      {4.6F, 0.9F, 16, 3.8F, {150, 152, 158}, 0.4F},
                      {18, 4.2F, 44, 4.6F, {OF_PEN}, 0.2F},
                      {46, 4.8F, 49, 4.8F, {170, 170, 175}, 0.3F},
                      {51, 4.7F, 108, 5.2F, {OF_PEN}, 0.3F}},
    [PP_PENCIL] = {{0, 0.3F, 3.5F, 1, {58, 58, 62}, 0.08F},
                   {4, 1.1F, 16, 3.5F, {215, 180, 135}, 0},
                   {18, 3.7F, 112, 4.4F, {225, 170, 30}, 0.1F},
                   {110, 4.5F, 116, 4.5F, {165, 165, 165}, 0.3F},
                   {118, 4.3F, 121, 4.3F, {220, 130, 130}, 0}},
    [PP_MARKER] = {{0, 0.9F, 4.5F, 2.2F, {OF_INK}, 0},
                   {6, 2.7F, 13, 4.2F, {215, 215, 215}, 0.08F},
                   {19, 6.8F, 92, 8.4F, {228, 228, 230}, 0.1F},
                   {40, 5, 72, 5.6F, {OF_PEN}, 0.1F},
                   {92, 8.8F, 106, 9, {OF_INK}, 0.2F}},
};

/* The hand's x is counted from the grip. */
static const segment curled_fingers[] = {{{5, 0, 6.5F}, {30, -5, 9}}, {{24, 16, 9}, {58, 14, 17}}};
static const segment hand[] = {
    {{4, -7.5F, 6.3F}, {20, -15, 7.5F}}, {{20, -15, 7.5F}, {41, -18, 9}}, {{41, -18, 9}, {72, -3, 12.5F}},
    {{72, 6, 17}, {84, 46, 29}},         {{17, 22, 8.6F}, {40, 41, 14}},  {{40, 41, 14}, {76, 52, 22}},
    {{88, 52, 27}, {116, 88, 25}},       {{116, 88, 25}, {170, 165, 31}},
};
static const segment thumb[] = {{{7, 7, 6.6F}, {17, 22, 8.6F}}};
static const segment thumbnail[] = {{{6, 6, 3.8F}, {9, 10.5F, 4.4F}}};
static const segment creases[] = {{{17, -20, 0.2F}, {21, -10, 0.3F}}, {{40, -24, 0.2F}, {40, -13, 0.3F}},
                                  {{43, -24, 0.2F}, {42, -14, 0.2F}}, {{12, 26, 0.2F}, {23, 18, 0.3F}},
                                  {{14, 28, 0.2F}, {23, 21, 0.2F}},   {{50, 29, 0.5F}, {68, 25, 0.1F}}};
static const segment sleeve[] = {{{172, 168, 36}, {420, 520, 48}}};
static const segment hand_shadow[] = {{{12, 2, 11}, {62, 26, 36}}, {{70, 34, 36}, {200, 205, 33}}};

/* Lying flat, with x from the tip of the middle finger. */
static const segment resting_hand[] = {{{12, 24, 7}, {85, 19, 10}},     {{3, 2, 7.3F}, {85, 0, 10}},
                                       {{10, -19, 7}, {85, -17, 9.5F}}, {{32, -42, 6}, {92, -31, 9}},
                                       {{72, 58, 8}, {130, 26, 15}},    {{112, -4, 37}, {175, -2, 27}},
                                       {{175, -2, 27}, {600, 0, 42}}};

/* Turns the millimetres of a shape into pixels. */
typedef struct {
    pp_synth_cast *cast;
    const pp_synth_scene *scene;
    pp_synth_stance stance;
    double mirror;      /* -1 for a left hand */
    double start, size; /* x is scaled by the size, then counted from the start */
} placing;

static double handedness(const pp_synth_scene *scene)
{
    return scene->hand == PP_LEFT_HAND ? -1 : 1;
}

/* An angle of the right-handed writer's, as the frame shows it. */
static double complex writer_direction(const pp_synth_scene *scene, double degrees)
{
    return pp_synth_direction(scene->turn + (scene->hand == PP_LEFT_HAND ? 180 - degrees : degrees));
}

double complex pp_synth_pen_axis(const pp_synth_scene *scene)
{
    return writer_direction(scene, scene->pen_angle);
}

double complex pp_synth_exit_direction(const pp_synth_scene *scene)
{
    return writer_direction(scene, scene->pen_angle + 20);
}

static double complex shadow_direction(const pp_synth_scene *scene)
{
    return writer_direction(scene, scene->pen_angle + scene->shadow_angle);
}

void pp_synth_cast_init(pp_synth_cast *cast, const pp_synth_scene *scene)
{
    cast->count = 0;
    for (size_t i = 0; i < PP_COUNT(cast->mottling); i++)
        cast->mottling[i] =
            (float)pp_synth_scene_wander(scene, 1, (double)(i % PP_MOTTLE_PERIOD) / (14 * scene->scale));
}

static pp_synth_joint place(const placing *at, pp_synth_joint joint, double complex offset)
{
    double x = at->start + at->size * joint.x, y = at->mirror * at->size * joint.y;
    double complex pixel = at->stance.tip + at->stance.scale * ((x + I * y) * at->stance.axis +
                                                                at->stance.lag * fmin(1, x / WRIST) + offset);
    return (pp_synth_joint){(float)creal(pixel), (float)cimag(pixel),
                            (float)(joint.radius * at->size * at->stance.scale)};
}

static pp_synth_body *add_body(const placing *at, const segment *segments, size_t count,
                               const double colour[3])
{
    double complex light = -shadow_direction(at->scene);
    pp_synth_body *body = &at->cast->bodies[at->cast->count++];
    *body = (pp_synth_body){.limb_count = (int)count,
                            .colour = pp_synth_colour_of(colour),
                            .opacity = 1,
                            .roundness = 0.3F,
                            .light_x = (float)creal(light),
                            .light_y = (float)cimag(light),
                            .softness = (float)(PP_EDGE_WIDTH * at->scene->defocus),
                            .smear_x = (float)creal(at->stance.smear),
                            .smear_y = (float)cimag(at->stance.smear)};
    for (size_t i = 0; i < count; i++)
        body->limbs[i] =
            (pp_synth_limb){.from = place(at, segments[i].from, 0), .to = place(at, segments[i].to, 0)};
    return body;
}

/* The shape is `height` above the paper where x is 0, and rises by `slope` from there. */
static void add_shadow(const placing *at, const segment *segments, size_t count, double height, double slope)
{
    static const double shade[3] = {0, 0, 12};
    if (at->scene->shadow == 0)
        return;
    double complex fall = at->scene->shadow_length * shadow_direction(at->scene);
    pp_synth_body *body = add_body(at, segments, count, shade);
    for (size_t i = 0; i < count; i++) {
        body->limbs[i].from = place(at, segments[i].from, fall * (height + slope * segments[i].from.x));
        body->limbs[i].to = place(at, segments[i].to, fall * (height + slope * segments[i].to.x));
    }
    double complex run = at->stance.axis + fall * slope,
                   softening = PENUMBRA * slope * run / fmax(1, cabs(run));
    body->opacity = (float)at->scene->shadow;
    body->softness += (float)(PENUMBRA * height * at->stance.scale);
    body->soften_x = (float)creal(softening);
    body->soften_y = (float)cimag(softening);
}

static void add_pen(const placing *at, int kind)
{
    for (int i = 0; i < PEN_PARTS; i++) {
        const pen_part *part = &pens[kind][i];
        const double *colour = part->colour[0] == OF_PEN   ? at->scene->pen_colour
                               : part->colour[0] == OF_INK ? at->scene->ink_colour
                                                           : part->colour;
        segment shape = {{part->from, 0, part->from_radius}, {part->to, 0, part->to_radius}};
        pp_synth_body *body = add_body(at, &shape, 1, colour);
        body->gloss = part->gloss;
        body->thin = i < FINE_PARTS;
    }
}

static void add_pen_shadow(const placing *at, int kind, double slope)
{
    const pen_part *parts = pens[kind];
    pp_synth_joint tip = {0, 0, parts[0].from_radius}, shoulder = {parts[2].from, 0, parts[2].from_radius};
    segment shapes[] = {{tip, shoulder}, {shoulder, {slope > 0 ? 50 : 108, 0, shoulder.radius}}};
    add_shadow(at, shapes, PP_COUNT(shapes), at->stance.height, slope);
}

/* `lightness` is below 1 in a fold, and above 1 for a nail. */
static pp_synth_body *add_skin(const placing *at, const segment *segments, size_t count, double lightness)
{
    static const double palest[3] = {238, 192, 168}, middle[3] = {190, 132, 96}, darkest[3] = {84, 54, 42};
    double tone = 2 * at->scene->skin, colour[3];
    for (int i = 0; i < 3; i++)
        colour[i] = lightness * (middle[i] + fabs(tone - 1) * ((tone < 1 ? palest : darkest)[i] - middle[i]));
    pp_synth_body *body = add_body(at, segments, count, colour);
    body->fillet = (float)(4 * at->stance.scale);
    body->softness *= 1.3F;
    body->gloss = 0.012F;
    body->mottle = 0.12F;
    body->mottling = at->cast->mottling;
    return body;
}

static void add_hand_details(const placing *at)
{
    add_skin(at, thumb, PP_COUNT(thumb), 1);
    pp_synth_body *nail = add_skin(at, thumbnail, PP_COUNT(thumbnail), 1.12);
    nail->colour.plane[1] *= 0.6F;
    nail->gloss = 0.04F;
    for (size_t half = 0; half < 2; half++) {
        pp_synth_body *lines =
            add_skin(at, creases + half * PP_COUNT(creases) / 2, PP_COUNT(creases) / 2, 0.55);
        lines->fillet = 0;
        lines->opacity = 0.3F;
    }
    add_body(at, sleeve, PP_COUNT(sleeve), at->scene->sleeve_colour);
}

void pp_synth_cast_add_writer(pp_synth_cast *cast, const pp_synth_scene *scene, const pp_synth_stance *stance)
{
    placing pen = {cast, scene, *stance, handedness(scene), 0, 1}, fingers = pen;
    fingers.start = scene->grip;
    fingers.size = scene->hand_size;
    if (scene->pen != PP_NO_PEN)
        add_pen_shadow(&pen, scene->pen, PEN_SLOPE);
    if (scene->hand != PP_NO_HAND) {
        add_shadow(&fingers, hand_shadow, PP_COUNT(hand_shadow), 26 + stance->height, 0);
        add_skin(&fingers, curled_fingers, PP_COUNT(curled_fingers), 0.62);
        add_skin(&fingers, hand, PP_COUNT(hand), 1);
    }
    if (scene->pen != PP_NO_PEN)
        add_pen(&pen, scene->pen);
    if (scene->hand != PP_NO_HAND)
        add_hand_details(&fingers);
}

/* The point that lies a fraction of the way from the middle of the frame to its edge. */
static double complex towards_edge(const pp_synth_scene *scene, double complex direction, double fraction)
{
    double complex centre = pp_synth_view_centre(scene);
    return centre + fraction * direction /
                        fmax(fabs(creal(direction)) / creal(centre), fabs(cimag(direction)) / cimag(centre));
}

void pp_synth_cast_add_idle_pens(pp_synth_cast *cast, const pp_synth_scene *scene, pp_synth_drift drift)
{
    static const double bearings[PP_MAX_IDLE_PENS] = {-115, 160, -60, 100};
    for (int i = 0; i < scene->idle_pens; i++) {
        double complex outward =
            writer_direction(scene, bearings[i] + 15 * pp_synth_scene_wander(scene, 30, i));
        pp_synth_stance stance = {.tip = pp_synth_drift_apply(drift, towards_edge(scene, outward, 0.75)),
                                  .axis =
                                      drift.turn * outward *
                                      pp_synth_direction(pp_synth_scene_wander(scene, 31, i) < 0 ? -70 : 70),
                                  .scale = scene->scale,
                                  .height = 4};
        placing at = {cast, scene, stance, 1, 0, 1};
        int kind = ((int)scene->phase + i) % PP_NO_PEN;
        add_pen_shadow(&at, kind, 0);
        add_pen(&at, kind);
    }
}

void pp_synth_cast_add_second_hand(pp_synth_cast *cast, const pp_synth_scene *scene, pp_synth_drift drift,
                                   double time)
{
    double complex outward = writer_direction(scene, 140 + 12 * pp_synth_scene_wander(scene, 32, 0));
    double complex fidget =
        pp_synth_scene_wander(scene, 33, 0.3 * time) + I * pp_synth_scene_wander(scene, 34, 0.3 * time);
    pp_synth_stance stance = {.tip = pp_synth_drift_apply(drift, towards_edge(scene, outward, 0.62)) +
                                     scene->scale * fidget,
                              .axis = drift.turn * outward,
                              .scale = scene->scale};
    placing at = {cast, scene, stance, -handedness(scene), 0, scene->hand_size};
    add_shadow(&at, resting_hand, PP_COUNT(resting_hand), 8, 0);
    add_skin(&at, resting_hand, PP_COUNT(resting_hand), 1)->fillet /= 2;
}
