#include "vision/sheet.h"

#include <gsl/gsl_fit.h>
#include <string.h>

#include "base/memory.h"
#include "base/number.h"
#include "vision/cone.h"

enum { RAYS = 180, STATIONS = 32 };

static float cross(pp_spot a, pp_spot b)
{
    return a.x * b.y - a.y * b.x;
}

static bool is_convex_and_clockwise(const pp_spot corners[4])
{
    for (int i = 0; i < 4; i++)
        if (!(cross(pp_spot_sub(corners[(i + 1) % 4], corners[i]),
                    pp_spot_sub(corners[(i + 2) % 4], corners[i])) > 1))
            return false;
    return true;
}

bool pp_sheet_from_corners(pp_sheet *sheet, const pp_spot corners[4], pp_spot size, pp_error *error)
{
    const pp_spot targets[4] = {{0, 0}, {size.x, 0}, size, {0, size.y}};
    double matrix[8][8];
    for (int i = 0; i < 8; i += 2) {
        double x = corners[i / 2].x, y = corners[i / 2].y, u = targets[i / 2].x, v = targets[i / 2].y;
        memcpy(matrix[i], (double[8]){x, y, 1, 0, 0, 0, -u * x, -u * y}, sizeof matrix[i]);
        memcpy(matrix[i + 1], (double[8]){0, 0, 0, x, y, 1, -v * x, -v * y}, sizeof matrix[i]);
        sheet->map[i] = u;
        sheet->map[i + 1] = v;
    }
    return (is_convex_and_clockwise(corners) && pp_solve_linear(matrix[0], sheet->map, 8)) ||
           pp_fail(error, "the corners do not go round a sheet; give them clockwise from its top left");
}

pp_spot pp_sheet_locate(const pp_sheet *sheet, pp_spot p)
{
    const double *m = sheet->map, depth = m[6] * p.x + m[7] * p.y + 1;
    return (pp_spot){(float)((m[0] * p.x + m[1] * p.y + m[2]) / depth),
                     (float)((m[3] * p.x + m[4] * p.y + m[5]) / depth)};
}

/* Where the paper ends along each ray from the middle of the brightest part of the picture. */
static void outline_paper(const pp_scene *scene, pp_spot outline[RAYS])
{
    pp_spot middle = {0, 0};
    float count = 0;
    for (int y = 0; y < scene->bare.height; y += 2) {
        for (int x = 0; x < scene->bare.width; x += 2) {
            if (pp_image_row(&scene->bare, y)[x] >= 0.9F * (float)scene->paper) {
                middle = pp_spot_add(middle, pp_from_shrunk((pp_spot){(float)x, (float)y}, scene->factor));
                count++;
            }
        }
    }
    middle = pp_spot_scale(middle, 1 / fmaxf(count, 1));
    for (int i = 0; i < RAYS; i++) {
        float angle = (float)(2 * PP_PI * i / RAYS), slow_light = pp_scene_light(scene, middle);
        pp_spot step = pp_spot_scale((pp_spot){cosf(angle), sinf(angle)}, (float)scene->factor), at = middle;
        /* Light falls off slowly across a sheet, and at once at its edge. */
        for (float light;
             (light = pp_scene_light(scene, pp_spot_add(at, step))) > fmaxf(0.955F * slow_light, 0.4F);) {
            slow_light += 0.25F * (light - slow_light);
            at = pp_spot_add(at, step);
        }
        outline[i] = at;
    }
}

typedef struct {
    pp_spot point, direction;
} line;

static float distance_from(line l, pp_spot p)
{
    return cross(l.direction, pp_spot_sub(p, l.point));
}

/* The line that most of the remaining outline lies on and little lies beyond. Its points are taken. */
static bool take_edge(const pp_scene *scene, const pp_spot outline[RAYS], bool taken[RAYS], line *edge,
                      int *ray)
{
    float near = 1.5F * (float)scene->factor;
    int most = RAYS / 24;
    *ray = -1;
    for (int i = 0; i < RAYS; i += 2) {
        for (int span = 6; span <= 24 && !taken[i]; span += 6) {
            line l = {outline[i], pp_spot_unit(pp_spot_sub(outline[(i + span) % RAYS], outline[i]))};
            int support = 0;
            for (int k = 0; k < RAYS; k++) {
                float inward = distance_from(l, outline[k]);
                support += (!taken[k] && fabsf(inward) < near) - (inward < -3 * near);
            }
            if (support > most) {
                most = support;
                *edge = l;
                *ray = i;
            }
        }
    }
    for (int k = 0; *ray >= 0 && k < RAYS; k++)
        taken[k] |= fabsf(distance_from(*edge, outline[k])) < 3 * near;
    return *ray >= 0;
}

static void intersect_edges(const line edges[4], pp_spot corners[4])
{
    for (int i = 0; i < 4; i++) {
        line before = edges[(i + 3) % 4];
        float along = distance_from(edges[i], before.point) / cross(before.direction, edges[i].direction);
        corners[i] = pp_spot_add(before.point, pp_spot_scale(before.direction, along));
    }
}

/* Fits the edge again in the fine picture. Stations that a hand covers disagree, and are dropped. */
static bool sharpen_edge(const pp_scene *scene, pp_spot from, pp_spot to, line *edge)
{
    pp_spot along = pp_spot_sub(to, from),
            inward = pp_spot_turn(pp_spot_unit(along), (pp_spot){0, 0.5F * (float)scene->factor});
    double places[STATIONS], depths[STATIONS], weights[STATIONS], offset = -4, slope = 0, unused;
    for (int i = 0; i < STATIONS; i++) {
        places[i] = (i + 1.0) / (STATIONS + 1);
        pp_spot station = pp_spot_add(from, pp_spot_scale(along, (float)places[i]));
        float depth = pp_is_inside(&scene->fine, station, 0)
                          ? pp_find_edge(&scene->fine, station, inward, -13, 4)
                          : NAN;
        depths[i] = isnan(depth) ? 100 : depth;
    }
    for (int tolerance = 8; tolerance >= 1; tolerance /= 2) {
        int agreeing = 0;
        for (int i = 0; i < STATIONS; i++)
            agreeing += (weights[i] = fabs(depths[i] - offset - slope * places[i]) < tolerance) > 0;
        if (agreeing < STATIONS / 3)
            return false;
        gsl_fit_wlinear(places, 1, weights, 1, depths, 1, STATIONS, &offset, &slope, &unused, &unused,
                        &unused, &unused);
    }
    *edge = (line){pp_spot_add(from, pp_spot_scale(inward, (float)offset)),
                   pp_spot_unit(pp_spot_add(along, pp_spot_scale(inward, (float)slope)))};
    return true;
}

bool pp_find_sheet(pp_scene *scene, pp_spot corners[4])
{
    pp_spot outline[RAYS], found[4];
    outline_paper(scene, outline);
    bool taken[RAYS] = {false};
    line edges[4];
    int rays[4];
    for (int i = 0; i < 4; i++) {
        line edge;
        int ray, place = i;
        if (!take_edge(scene, outline, taken, &edge, &ray))
            return false;
        for (; place > 0 && rays[place - 1] > ray; place--) {
            edges[place] = edges[place - 1];
            rays[place] = rays[place - 1];
        }
        edges[place] = edge;
        rays[place] = ray;
    }
    intersect_edges(edges, found);
    for (int i = 0; i < 4; i++)
        if (!pp_is_inside(&scene->fine, found[i], -scene->size) ||
            !pp_is_inside(&scene->fine, found[(i + 1) % 4], -scene->size) ||
            !sharpen_edge(scene, found[i], found[(i + 1) % 4], &edges[i]))
            return false;
    intersect_edges(edges, found);
    int first = 0;
    for (int i = 1; i < 4; i++)
        first = edges[i].direction.x > edges[first].direction.x ? i : first;
    for (int i = 0; i < 4; i++)
        corners[i] = found[(first + i) % 4];
    return is_convex_and_clockwise(corners);
}

bool pp_sheet_lies_across(const pp_spot corners[4])
{
    float top = pp_spot_distance(corners[0], corners[1]), bottom = pp_spot_distance(corners[3], corners[2]);
    float left = pp_spot_distance(corners[0], corners[3]), right = pp_spot_distance(corners[1], corners[2]);
    /* A sheet that recedes is shortened that way, by about as much as its far edge is. */
    return (top + bottom) * fmaxf(left / right, right / left) >
           (left + right) * fmaxf(top / bottom, bottom / top);
}
