#include "vision/page.h"

#include <string.h>

#include "base/memory.h"

enum {
    CELLS = PP_TILE / PP_CELL,
    RIM = 4,
    RIMMED = PP_TILE + 2 * RIM,
    USABLE_LIGHT = 50,
    DECENT_LIGHT = 65,
    GOOD_LIGHT = 80,
    BETTER = 8,
    SURVEY_TICKS = 6
};

static int border(const pp_page *page)
{
    return 2 * page->line_radius + 2;
}

bool pp_page_create(pp_page *page, const pp_scene *scene, pp_error *error)
{
    int width = (int)(scene->size / 3 / PP_TILE) + 1, margin = width * PP_TILE;
    *page = (pp_page){
        .to_frame = {{(float)-margin, (float)-margin}, {1, 0}},
        .margin = {(float)margin, (float)margin},
        .columns = (scene->fine.width + PP_TILE - 1) / PP_TILE + 2 * width,
        .rows = (scene->fine.height + PP_TILE - 1) / PP_TILE + 2 * width,
        .line_radius = PP_MAX(3, pp_nearest(scene->size / 100)),
        .noise = 3,
    };
    pp_image *planes[] = {&page->now, &page->before, &page->fresh},
             *patches[] = {&page->patch, &page->closed, &page->spare};
    int side = PP_MAX_DARKNESS_SIDE + 2 * border(page);
    for (int i = 0; i < 3; i++)
        if (!pp_image_alloc(planes[i], page->columns * PP_TILE, page->rows * PP_TILE, error) ||
            !pp_image_alloc(patches[i], side, side, error))
            return false;
    size_t tiles = (size_t)page->columns * (size_t)page->rows;
    page->born = pp_alloc(tiles * PP_TILE * PP_TILE, sizeof *page->born, error);
    page->blank = pp_alloc(tiles * PP_TILE * PP_TILE, sizeof *page->blank, error);
    page->cells = pp_alloc(tiles * CELLS * CELLS, sizeof *page->cells, error);
    page->tiles = pp_alloc(tiles, sizeof *page->tiles, error);
    return page->born && page->blank && page->cells && page->tiles;
}

void pp_page_destroy(pp_page *page)
{
    pp_image *images[] = {&page->now, &page->before, &page->fresh, &page->patch, &page->closed, &page->spare};
    for (size_t i = 0; i < PP_COUNT(images); i++)
        pp_image_free(images[i]);
    free(page->born);
    free(page->blank);
    free(page->cells);
    free(page->tiles);
}

void pp_page_clear(pp_page *page)
{
    size_t tiles = (size_t)page->columns * (size_t)page->rows;
    memset(page->now.pixels, 0, tiles * PP_TILE * PP_TILE);
    memset(page->before.pixels, 0, tiles * PP_TILE * PP_TILE);
    memset(page->fresh.pixels, 0, tiles * PP_TILE * PP_TILE);
    memset(page->cells, 0, tiles * CELLS * CELLS * sizeof *page->cells);
    memset(page->tiles, 0, tiles * sizeof *page->tiles);
    page->surveyed = false;
}

static pp_cell *cell_at(const pp_page *page, int column, int row)
{
    return &page->cells[row * page->columns * CELLS + column];
}

void pp_page_touch(pp_page *page, pp_spot spot, float reach, double time)
{
    if (!pp_is_inside(&page->now, spot, reach))
        return;
    float now = pp_page_time(page, time);
    for (int row = (int)(spot.y - reach) / PP_CELL; row <= (int)(spot.y + reach) / PP_CELL; row++) {
        for (int column = (int)(spot.x - reach) / PP_CELL; column <= (int)(spot.x + reach) / PP_CELL;
             column++) {
            pp_cell *cell = cell_at(page, column, row);
            cell->touched = fmaxf(now, cell->touched);
            cell->light = cell->good_views = 0;
            pp_tile *tile = &page->tiles[row / CELLS * page->columns + column / CELLS];
            tile->touched = fmaxf(now, tile->touched);
            tile->whole = tile->finished = false;
        }
    }
}

void pp_page_distrust(pp_page *page, int left, int top)
{
    pp_tile *tile = &page->tiles[top / PP_TILE * page->columns + left / PP_TILE];
    tile->whole = tile->finished = false;
    for (int i = 0; i < CELLS * CELLS; i++) {
        pp_cell *cell = cell_at(page, left / PP_CELL + i % CELLS, top / PP_CELL + i / CELLS);
        if (cell->touched == 0)
            cell->light = cell->good_views = 0;
    }
}

pp_view pp_page_view(const pp_page *page, pp_spot spot, double time)
{
    if (!pp_is_inside(&page->now, spot, 0))
        return PP_UNSEEN;
    const pp_cell *cell = cell_at(page, (int)spot.x / PP_CELL, (int)spot.y / PP_CELL);
    float then = pp_page_time(page, time);
    return cell->well_seen > then ? PP_WELL_SEEN : cell->seen > then ? PP_GLIMPSED : PP_UNSEEN;
}

bool pp_page_may_have_ink(const pp_page *page, pp_spot spot, float reach, double time)
{
    for (int row = (int)(spot.y - reach) / PP_TILE; row <= (int)(spot.y + reach) / PP_TILE; row++)
        for (int column = (int)(spot.x - reach) / PP_TILE; column <= (int)(spot.x + reach) / PP_TILE;
             column++)
            if (page->tiles[row * page->columns + column].inked)
                return true;
    return pp_page_view(page, spot, time) != PP_WELL_SEEN;
}

/* Munich's cone (2.3.1), narrowed to the pen: the hand shows by its own darkness. */
static bool is_under_pen(const pp_scene *scene, const pp_pens *pens, pp_spot in_frame)
{
    float clearance = 0.008F * scene->size + 0.7F * PP_CELL;
    for (int i = 0; i < pens->count; i++) {
        pp_spot from_tip = pp_spot_sub(in_frame, pens->poses[i].origin), axis = pens->poses[i].axis;
        float along = pp_spot_dot(from_tip, axis), across = fabsf(from_tip.x * axis.y - from_tip.y * axis.x);
        if (along > -clearance && along < 0.7F * scene->size &&
            across < clearance + PP_CLAMP(0.35F * along, 0, 0.03F * scene->size + 0.06F * along))
            return true;
    }
    return false;
}

/* The light on the scene's scale, which a cell's best is kept in. */
static int raw_light(const pp_page *page, const pp_scene *scene, const pp_pens *pens, pp_spot spot)
{
    pp_spot in_frame = pp_place(page->to_frame, spot);
    int light = (int)(100 * pp_scene_light(scene, in_frame));
    if (light < USABLE_LIGHT / 2)
        return 0;
    /* A bright patch that moves is a label, a nail or a white pen. */
    if (pp_scene_share(scene, &scene->unrest, in_frame) > 0.3F)
        return 0;
    return is_under_pen(scene, pens, in_frame) ? 0 : PP_MIN(light, 100);
}

/* A cell that has always been dim may be under a hand, so its own best counts only so far. */
static int against_best(int light, const pp_cell *cell)
{
    return 100 * light / PP_MAX(PP_MAX(light, 72), cell->best_light);
}

int pp_page_light(const pp_page *page, const pp_scene *scene, const pp_pens *pens, pp_spot spot)
{
    return against_best(raw_light(page, scene, pens, spot),
                        cell_at(page, (int)spot.x / PP_CELL, (int)spot.y / PP_CELL));
}

PP_WIDE static void relate_to_paper(uint8_t *restrict patch, const uint8_t *restrict paper, int count)
{
    for (int i = 0; i < count; i++)
        patch[i] = (uint8_t)(255.0F * (float)PP_MAX(paper[i] - patch[i], 0) / (float)(paper[i] + 8));
}

pp_image pp_page_darkness(pp_page *page, const pp_scene *scene, int left, int top, int side)
{
    int rim = border(page), whole = side + 2 * rim;
    pp_image patch = {page->patch.pixels, whole, whole, whole},
             paper = {page->closed.pixels, whole, whole, whole};
    pp_sample_image(&scene->fine,
                    pp_placement_at(page->to_frame, (pp_spot){(float)(left - rim), (float)(top - rim)}),
                    &patch);
    pp_soften(&patch, 1, page->spare.pixels);
    memcpy(paper.pixels, patch.pixels, (size_t)whole * (size_t)whole);
    pp_dilate(&paper, page->line_radius, page->spare.pixels);
    pp_erode(&paper, page->line_radius, page->spare.pixels);
    relate_to_paper(pp_image_row(&patch, rim), pp_image_row(&paper, rim), side * whole);
    return (pp_image){pp_image_row(&patch, rim) + rim, side, side, whole};
}

typedef enum { KEEP, AS_OLD, AS_NEW, AS_CHECK } view_use;

/* Decides what this frame's view of a cell is good for, and notes it in the cell. */
static view_use plan_cell(pp_cell *cell, int raw, bool open, bool moved, float time)
{
    int light = against_best(raw, cell);
    cell->best_light = (uint8_t)PP_MAX(cell->best_light, raw);
    bool better = light >= cell->light + BETTER, as_good = light + BETTER > cell->light;
    bool wanted = open ? cell->good_views < 2 && light >= GOOD_LIGHT : moved || cell->touched > 0;
    if (light < USABLE_LIGHT || !(better || (as_good && wanted)))
        return KEEP;
    cell->light = (uint8_t)light;
    cell->seen = time;
    cell->well_seen = light >= GOOD_LIGHT ? time : cell->well_seen;
    cell->good_views = (uint8_t)PP_MIN(cell->good_views + (light >= GOOD_LIGHT), 2);
    if (!open)
        cell->touched = 0;
    return !open ? AS_OLD : better || cell->good_views < 2 ? AS_NEW : AS_CHECK;
}

static void store_old(pp_page *page, size_t at, const uint8_t *dark, const uint8_t *widened, ptrdiff_t stride,
                      bool had_ink)
{
    for (int y = 0; y < PP_CELL; y++, at += (size_t)page->now.stride) {
        memcpy(page->now.pixels + at, dark + y * stride, PP_CELL);
        for (int x = 0; x < PP_CELL; x++)
            page->before.pixels[at + (size_t)x] = widened[y * RIMMED + x] | 1;
        if (had_ink)
            memset(page->fresh.pixels + at, 0, PP_CELL);
    }
}

/* A check keeps only what both views show, which rids the page of passing shadows and creases. A view that
 * is not `sure` may be of a hand, so it erases nothing. Paper bends as it moves, so a check accepts
 * a line `nearby`, and only a sheet at rest can show that a line is missing. */
PP_WIDE static void store_new(pp_page *page, size_t at, const uint8_t *dark, ptrdiff_t stride,
                              const uint8_t *nearby, view_use use, bool sure, float time)
{
    int faintest = (int)pp_page_faintest(page), floor = (int)page->noise;
    bool at_rest = time - page->moved_time > 1;
    for (int y = 0; y < PP_CELL; y++, at += (size_t)page->now.stride, dark += stride, nearby += RIMMED) {
        uint8_t *restrict now = page->now.pixels + at, *restrict fresh = page->fresh.pixels + at,
                          *restrict before = page->before.pixels + at;
        float *restrict born = page->born + at, *restrict blank = page->blank + at;
#pragma omp simd
        for (int x = 0; x < PP_CELL; x++) {
            int known = now[x], seen = dark[x], near = nearby[x], agreed = PP_MIN(known, near);
            int darkness = use == AS_CHECK ? agreed : sure ? seen : PP_MAX(known, seen);
            int old = PP_MAX(before[x], floor), gain = PP_MAX(darkness - old, 0);
            /* The edge of a line that a later stroke darkens is born again. */
            born[x] = (gain >= faintest) & ((fresh[x] < faintest) | (gain > 2 * fresh[x])) ? time : born[x];
            int missing = (dark[x] - old < faintest) & sure;
            blank[x] = missing & at_rest ? time : blank[x];
            before[x] |= (uint8_t)missing;
            now[x] = (uint8_t)darkness;
            fresh[x] = (uint8_t)gain;
        }
    }
}

PP_WIDE static void describe_tile(pp_page *page, pp_tile *tile, size_t at, bool open)
{
    bool first_view = tile->darkness == 0;
    int xx = 0, xy = 0, yy = 0, darkness = 0, ink = 0, light = 0;
    uint8_t noise = (uint8_t)page->noise;
    uint8_t freshest = 0;
    ptrdiff_t stride = page->now.stride;
    for (int y = 0; y < PP_TILE; y++) {
        const uint8_t *row = page->now.pixels + at + y * stride,
                      *below = y + 1 < PP_TILE ? row + stride : row;

#pragma GCC unroll 1
        for (int x = 0; x < PP_TILE; x++) {
            int16_t dx = (int16_t)(row[x + 1] - row[x]), dy = (int16_t)(below[x] - row[x]);
            xx += dx * dx;
            xy += dx * dy;
            yy += dy * dy;
            darkness += row[x];
            light += row[x] <= noise;
        }
        const uint8_t *fresh = page->fresh.pixels + at + y * stride;
        for (int x = 0; open && x < PP_TILE; x++) {
            ink += fresh[x];
            freshest = PP_MAX(freshest, fresh[x]);
        }
    }
    tile->slopes[0] = (float)xx;
    tile->slopes[1] = (float)xy;
    tile->slopes[2] = (float)yy;
    tile->ink = PP_MIN(PP_MAX(tile->ink, ink), darkness);
    tile->darkness = darkness;
    tile->inked = (float)freshest >= pp_page_faintest(page);
    /* Steps of a fixed ratio settle where two pixels in five are lighter, whatever lines the rest may have.
     */
    if (tile->whole && !open && first_view)
        page->noise = fmaxf(1, page->noise * (light < PP_TILE * PP_TILE * 2 / 5 ? 1.02F : 0.98F));
}

/* The tile's picture must have a rim round it. */
static pp_image widen(const pp_image *tile, int radius, uint8_t buffer[RIMMED * RIMMED])
{
    uint8_t spare[RIMMED * RIMMED];
    for (int y = 0; y < RIMMED; y++)
        memcpy(buffer + y * RIMMED, pp_image_row(tile, y - RIM) - RIM, RIMMED);
    pp_dilate(&(pp_image){buffer, RIMMED, RIMMED, RIMMED}, radius, spare);
    return (pp_image){buffer + RIM * RIMMED + RIM, PP_TILE, PP_TILE, RIMMED};
}

static void observe_tile(pp_page *page, const pp_scene *scene, const pp_pens *pens, int column, int row,
                         float closed)
{
    pp_tile *tile = &page->tiles[row * page->columns + column];
    int left = column * PP_TILE, top = row * PP_TILE;
    pp_spot middle =
        pp_place(page->to_frame, (pp_spot){(float)left + PP_TILE / 2.0F, (float)top + PP_TILE / 2.0F});
    if (!pp_is_inside(&scene->fine, middle, -PP_TILE / 2.0F))
        return;
    /* A camera that has moved far sees the same lines in another focus. */
    bool moved = pp_spot_distance(middle, tile->seen_at) > 0.01F * scene->size;
    bool closing = tile->touched > 0 && tile->touched <= closed;
    if (tile->finished && !moved && !closing)
        return;
    view_use uses[CELLS * CELLS];
    bool any = false, any_old = false, any_new = false, whole = true, finished = true, touched = false;
    for (int i = 0; i < CELLS * CELLS; i++) {
        int x = left + i % CELLS * PP_CELL, y = top + i / CELLS * PP_CELL;
        pp_cell *cell = cell_at(page, x / PP_CELL, y / PP_CELL);
        int raw =
            raw_light(page, scene, pens, (pp_spot){(float)x + PP_CELL / 2.0F, (float)y + PP_CELL / 2.0F});
        uses[i] = plan_cell(cell, raw, cell->touched > closed, moved, pp_page_time(page, scene->time));
        any |= uses[i] != KEEP;
        any_old |= uses[i] == AS_OLD;
        any_new |= uses[i] > AS_OLD;
        whole &= cell->light >= DECENT_LIGHT;
        finished &= cell->touched > closed ? cell->good_views == 2 && cell->light + BETTER >= 100
                                           : cell->light >= GOOD_LIGHT;
        touched |= cell->touched > 0;
    }
    tile->whole = whole;
    tile->finished = finished;
    bool had_ink = tile->touched > 0;
    tile->touched = touched ? tile->touched : 0;
    if (!any)
        return;
    uint8_t buffers[2][RIMMED * RIMMED];
    pp_image dark = pp_page_darkness(page, scene, left - RIM, top - RIM, RIMMED);
    dark.pixels += RIM * dark.stride + RIM;
    pp_image widened = any_old ? widen(&dark, 1, buffers[0]) : dark;
    pp_image lenient = any_new ? widen(&dark, PP_MIN(2.5F * scene->unit, RIM), buffers[1]) : dark;
    size_t corner = (size_t)top * (size_t)page->now.stride + (size_t)left;
    for (int i = 0; i < CELLS * CELLS; i++) {
        int x = i % CELLS * PP_CELL, y = i / CELLS * PP_CELL;
        size_t at = corner + (size_t)(y * page->now.stride + x);
        if (uses[i] == AS_OLD)
            store_old(page, at, pp_image_row(&dark, y) + x, pp_image_row(&widened, y) + x, dark.stride,
                      had_ink);
        else if (uses[i] != KEEP)
            store_new(page, at, pp_image_row(&dark, y) + x, dark.stride, pp_image_row(&lenient, y) + x,
                      uses[i], cell_at(page, (left + x) / PP_CELL, (top + y) / PP_CELL)->light >= GOOD_LIGHT,
                      pp_page_time(page, scene->time));
    }
    tile->seen_at = middle;
    describe_tile(page, tile, corner, tile->touched > closed);
}

void pp_page_observe(pp_page *page, const pp_scene *scene, const pp_pens *pens, double closed_time)
{
    /* At the very start there is no telling what moves, and a pen that is already there is still to be found.
     */
    if (scene->ticks < (pens->has_hand || scene->changed == 0 ? 3 : 5))
        return;
    float closed = fmaxf(0, pp_page_time(page, closed_time));
    for (int row = 0; row < page->rows; row++) {
        bool its_turn = !page->surveyed || (row + scene->ticks) % SURVEY_TICKS == 0;
        for (int column = 0; column < page->columns; column++)
            if (its_turn || (page->tiles[row * page->columns + column].touched > closed &&
                             !page->tiles[row * page->columns + column].finished))
                observe_tile(page, scene, pens, column, row, closed);
    }
    page->surveyed = true;
}
