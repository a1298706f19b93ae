#include "vision/tip.h"

#include <string.h>

#include "base/memory.h"

enum {
    SIDE = PP_TIP_SIDE,
    AREA = PP_TIP_AREA,
    GLANCE_AREA = PP_GLANCE_SIDE * PP_GLANCE_SIDE,
    MAX_ROUNDS = 5
};

static const pp_spot ballpoint = {8, SIDE / 2.0F};
static const float first_variance = 60, least_variance = 25;

/* Each template pixel's place from the ballpoint, and how surely it lies on a pen's cone. */
static struct {
    float x[AREA], y[AREA], prior[AREA];
} grid;

__attribute__((constructor)) static void lay_grid(void)
{
    for (int i = 0; i < AREA; i++) {
        int column = i % SIDE, row = i / SIDE;
        float x = (float)column - ballpoint.x, y = (float)row - ballpoint.y;
        float outside = fmaxf(0, fabsf(y) * 0.8F - x * 0.6F - 3) / 3, reach = (x * x + y * y) / (20 * 20);
        bool on_border = column == 0 || row == 0 || column == SIDE - 1 || row == SIDE - 1;
        grid.x[i] = x;
        grid.y[i] = y;
        grid.prior[i] = on_border ? 0 : 1 / ((1 + outside * outside) * (1 + reach));
    }
}

float pp_tip_step(const pp_scene *scene)
{
    return fmaxf(0.8F, scene->size / 500);
}

/* Takes off the local mean, and with it the shadows, which do not move with the pen. */
PP_WIDE static void remove_shading(float *picture)
{
    enum { RADIUS = 6, SPAN = 2 * RADIUS + 1 };
    float columns[SIDE][SIDE + 2 * RADIUS], sums[SIDE] = {0};
    for (int y = -SPAN; y < SIDE; y++) {
        const float *entering = picture + PP_CLAMP(y + RADIUS, 0, SIDE - 1) * SIDE,
                    *leaving = picture + PP_MAX(y - RADIUS - 1, 0) * SIDE;
        for (int x = 0; x < SIDE; x++)
            sums[x] += y < 0 ? entering[x] : entering[x] - leaving[x];
        if (y < 0)
            continue;
        memcpy(columns[y] + RADIUS, sums, sizeof sums);
        for (int x = 0; x < RADIUS; x++) {
            columns[y][x] = sums[0];
            columns[y][RADIUS + SIDE + x] = sums[SIDE - 1];
        }
    }
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            float sum = 0;
            for (int i = 0; i < SPAN; i++)
                sum += columns[y][x + i];
            picture[y * SIDE + x] += 128 - sum * (1.0F / (SPAN * SPAN));
        }
    }
}

/* Returns the brightness of the ground before the tip. */
static float take_picture(const pp_scene *scene, pp_placement pose, float *picture)
{
    pp_sample(&scene->fine, pp_placement_at(pose, pp_spot_scale(ballpoint, -1)), SIDE, SIDE, picture);
    float ground = 0;
    for (int y = 0; y < SIDE; y++)
        ground += picture[y * SIDE];
    remove_shading(picture);
    return ground / (float)(SIDE * scene->paper);
}

static void take_glance(const pp_tip *tip, const pp_scene *scene, pp_spot at, float *glance)
{
    pp_spot corner = pp_spot_add(pp_to_shrunk(at, scene->factor), tip->glance_corner);
    const pp_detail *detail =
        pp_scene_detail(scene, (int)floorf(corner.x), (int)floorf(corner.y), PP_GLANCE_SIDE + 1);
    pp_sample(&detail->image,
              (pp_placement){pp_spot_sub(corner, (pp_spot){(float)detail->left, (float)detail->top}), {1, 0}},
              PP_GLANCE_SIDE, PP_GLANCE_SIDE, glance);
}

PP_WIDE void pp_tip_weigh(pp_tip *tip)
{
    for (int i = 0; i < AREA; i++)
        tip->weight[i] = grid.prior[i] / (tip->variance[i] + least_variance);
}

void pp_tip_start(pp_tip *tip, const pp_scene *scene, pp_placement pose)
{
    float half = (PP_GLANCE_SIDE - 1) / 2.0F;
    tip->glance_corner =
        pp_spot_sub(pp_spot_scale(pp_spot_unit(pose.axis), 0.7F * half), (pp_spot){half, half});
    tip->usual_axis = pose.axis;
    tip->views = 0.3F; /* the first is often blurred */
    tip->ground = take_picture(scene, pose, tip->mean);
    take_glance(tip, scene, pose.origin, tip->recent);
    memcpy(tip->lasting, tip->recent, sizeof tip->lasting);
    for (int i = 0; i < AREA; i++)
        tip->variance[i] = first_variance;
    pp_tip_weigh(tip);
}

/* The weighted correlation, and the line that gives the picture the template's brightness and contrast. */
typedef struct {
    float correlation, gain, bias;
} likeness;

PP_WIDE static likeness compare(const float *mean, const float *picture, const float *weight)
{
    float total = 0, sum_m = 0, sum_p = 0, sum_mm = 0, sum_pp = 0, sum_mp = 0;
#pragma omp simd reduction(+ : total, sum_m, sum_p, sum_mm, sum_pp, sum_mp)
    for (int i = 0; i < AREA; i++) {
        float m = mean[i] - 128, p = picture[i] - 128, w = weight[i];
        total += w;
        sum_m += w * m;
        sum_p += w * p;
        sum_mm += w * m * m;
        sum_pp += w * p * p;
        sum_mp += w * m * p;
    }
    float mean_m = sum_m / total, mean_p = sum_p / total;
    float spread_m = sqrtf(fabsf(sum_mm / total - mean_m * mean_m) + 2);
    float spread_p = sqrtf(fabsf(sum_pp / total - mean_p * mean_p) + 2), gain = spread_m / spread_p;
    return (likeness){(sum_mp / total - mean_m * mean_p) / (spread_m * spread_p), gain,
                      mean_m + 128 - gain * (mean_p + 128)};
}

/* Lightens the thin dark lines that the template does not have. */
PP_WIDE static void erase_ink(const float *mean, likeness light, float *picture)
{
    uint8_t closed[AREA], spare[AREA];
    for (int i = 0; i < AREA; i++)
        closed[i] = (uint8_t)PP_CLAMP(picture[i], 0.0F, 255.0F);
    pp_image square = {closed, SIDE, SIDE, SIDE};
    pp_dilate(&square, 2, spare);
    pp_erode(&square, 2, spare);
    float slack = 4;
    for (int i = 0; i < AREA; i++) {
        float expected = (mean[i] - light.bias) * (1 / light.gain) - slack,
              lifted = PP_MIN(expected, (float)closed[i]);
        picture[i] = PP_MAX(picture[i], lifted);
    }
}

/* Adds the normal equations for a move along and across the pen, a growth and a turn. Updates `trust`. */
PP_WIDE static void add_equations(const pp_tip *tip, const float *picture, likeness light,
                                  float *restrict trust, double matrix[4][4], double vector[4])
{
    enum { LANES = 8 };
    float sums[4][5][LANES] = {{{0}}};
    const float *mean = tip->mean;
    for (int first = SIDE; first < AREA - SIDE; first += LANES) {
#pragma omp simd
        for (int lane = 0; lane < LANES; lane++) {
            int i = first + lane;
            float dx = (mean[i + 1] - mean[i - 1] + light.gain * (picture[i + 1] - picture[i - 1])) / 4;
            float dy =
                (mean[i + SIDE] - mean[i - SIDE] + light.gain * (picture[i + SIDE] - picture[i - SIDE])) / 4;
            float miss = mean[i] - (light.gain * picture[i] + light.bias);
            float expected = 2 * (tip->variance[i] + least_variance + dx * dx + dy * dy);
            float grow = dx * grid.x[i] + dy * grid.y[i], turn = dy * grid.x[i] - dx * grid.y[i];
            float weight = trust[i] = tip->weight[i] * expected / (expected + miss * miss);
#pragma GCC unroll 4
            for (int row = 0; row < 4; row++) {
                float term = weight * (row == 0 ? dx : row == 1 ? dy : row == 2 ? grow : turn);
#pragma GCC unroll 5
                for (int column = row; column < 5; column++)
                    sums[row][column][lane] += term * (column == 0   ? dx
                                                       : column == 1 ? dy
                                                       : column == 2 ? grow
                                                       : column == 3 ? turn
                                                                     : miss);
            }
        }
    }
    for (int row = 0; row < 4; row++) {
        for (int lane = 0; lane < LANES; lane++) {
            vector[row] += sums[row][4][lane];
            for (int column = row; column < 4; column++)
                matrix[column][row] = matrix[row][column] += sums[row][column][lane];
        }
    }
}

void pp_tip_align(const pp_tip *tip, const pp_scene *scene, pp_placement guess, pp_sighting *sighting)
{
    /* Stiffness against growing away from the usual size, and against turning away from the guess. */
    const double stiffness[4] = {0.3, 0.3, 1500, 1500};
    float trust[AREA], *picture = sighting->picture;
    memcpy(trust, tip->weight, sizeof trust);
    pp_placement pose = guess;
    likeness light = {0};
    double turned = 0;
    for (int round = 1;; round++) {
        sighting->ground = take_picture(scene, pose, picture);
        erase_ink(tip->mean, round == 1 ? compare(tip->mean, picture, trust) : light, picture);
        light = compare(tip->mean, picture, trust);
        double grown = pp_spot_length(pose.axis) / pp_spot_length(tip->usual_axis) - 1;
        double matrix[4][4] = {{0}}, move[4] = {0, 0, -stiffness[2] * grown, -stiffness[3] * turned};
        for (int i = 0; i < 4; i++)
            matrix[i][i] = stiffness[i];
        add_equations(tip, picture, light, trust, matrix, move);
        if (!pp_solve_linear(matrix[0], move, 4))
            break;
        pp_spot shift = {(float)PP_CLAMP(move[0], -3, 3), (float)PP_CLAMP(move[1], -3, 3)};
        pp_spot turn = {1 + (float)PP_CLAMP(move[2], -0.1, 0.1), (float)PP_CLAMP(move[3], -0.15, 0.15)};
        pose = (pp_placement){pp_place(pose, shift), pp_spot_turn(pose.axis, turn)};
        turned += turn.y;
        if (pp_spot_length(shift) < 0.12F || round == MAX_ROUNDS)
            break;
    }
    sighting->pose = pose;
    /* A faint copy, such as the shadow, is not the tip; nor is a like shape on the hand. */
    float ground = sighting->ground / (0.8F * tip->ground + 0.01F);
    likeness overall = compare(tip->mean, picture, grid.prior);
    sighting->match = overall.correlation * fminf(1, 1.5F / overall.gain) * fminf(1, ground * ground);
}

PP_WIDE void pp_tip_learn(pp_tip *tip, const pp_scene *scene, const pp_sighting *sighting, float worth)
{
    tip->views += worth;
    float rate = fminf(0.7F, worth * fmaxf(0.04F, 1 / tip->views)), glance[GLANCE_AREA];
    for (int i = 0; i < AREA; i++) {
        float miss = sighting->picture[i] - tip->mean[i];
        tip->mean[i] += rate * miss;
        tip->variance[i] += rate * (miss * miss - tip->variance[i]);
    }
    tip->ground += rate * (sighting->ground - tip->ground);
    pp_tip_weigh(tip);
    take_glance(tip, scene, sighting->pose.origin, glance);
    for (int i = 0; i < GLANCE_AREA; i++) {
        tip->recent[i] += fminf(0.5F, 2 * worth) * (glance[i] - tip->recent[i]);
        tip->lasting[i] += rate * (glance[i] - tip->lasting[i]);
    }
    pp_spot direction = pp_spot_unit(pp_spot_mix(tip->usual_axis, sighting->pose.axis, rate));
    tip->usual_axis = pp_spot_scale(direction, pp_spot_length(tip->usual_axis));
}

/* Moves a square's contents so that what was at `by` comes to the origin. Its edge is repeated outward. */
static void slide(float *square, int side, pp_spot by)
{
    float old[AREA], last = (float)side - 1.001F;
    memcpy(old, square, (size_t)(side * side) * sizeof *old);
    for (int row = 0; row < side; row++) {
        for (int column = 0; column < side; column++) {
            float x = PP_CLAMP((float)column + by.x, 0, last), y = PP_CLAMP((float)row + by.y, 0, last);
            const float *at = old + (int)y * side + (int)x;
            float right = x - floorf(x), top = at[0] + right * (at[1] - at[0]);
            float bottom = at[side] + right * (at[side + 1] - at[side]);
            square[row * side + column] = top + (y - floorf(y)) * (bottom - top);
        }
    }
}

PP_WIDE static void smear(const float *sharp, int side, pp_spot blur, float *restrict smeared)
{
    int copies = 1 + (int)fminf(pp_spot_length(blur), 12);
    float share = 1 / (float)copies, padded[3 * SIDE];
    memset(smeared, 0, (size_t)(side * side) * sizeof *smeared);
    for (int y = 0; y < side; y++, smeared += side) {
        for (int copy = 0; copy < copies; copy++) {
            pp_spot shift = pp_spot_scale(blur, ((float)copy + 0.5F) * share - 0.5F);
            const float *row = sharp + PP_CLAMP(y + pp_nearest(shift.y), 0, side - 1) * side;
            int dx = PP_CLAMP(pp_nearest(shift.x), -side, side);
            for (int x = 0; x < side; x++) {
                padded[x] = row[0];
                padded[side + x] = row[x];
                padded[2 * side + x] = row[side - 1];
            }
            for (int x = 0; x < side; x++)
                smeared[x] += share * padded[side + dx + x];
        }
    }
}

void pp_tip_smear(const pp_tip *tip, const pp_scene *scene, pp_placement pose, pp_spot blur, pp_tip *smeared)
{
    pp_spot in_template = pp_unplace(pose, pp_spot_add(pose.origin, blur)),
            in_coarse = pp_spot_scale(blur, 1 / (float)scene->factor);
    *smeared = *tip;
    smear(tip->mean, SIDE, in_template, smeared->mean);
    smear(tip->recent, PP_GLANCE_SIDE, in_coarse, smeared->recent);
    smear(tip->lasting, PP_GLANCE_SIDE, in_coarse, smeared->lasting);
}

void pp_tip_recentre(pp_tip *tip, const pp_scene *scene, pp_placement pose, pp_spot shift)
{
    pp_spot in_template = pp_unplace(pose, pp_spot_add(pose.origin, shift));
    pp_spot in_coarse = pp_spot_scale(shift, 1 / (float)scene->factor);
    slide(tip->mean, SIDE, in_template);
    slide(tip->variance, SIDE, in_template);
    slide(tip->recent, PP_GLANCE_SIDE, in_coarse);
    slide(tip->lasting, PP_GLANCE_SIDE, in_coarse);
    pp_tip_weigh(tip);
}
