#include "base/unit.h"

#include <string.h>

#include "base/cpu.h"
#include "base/memory.h"
#include "base/number.h"
#include "synth/body.h"
#include "synth/film.h"

enum { SIDE = 96, PROBE_REACH = 6 };

static pp_error error;

static pp_synth_scene plain_scene(void)
{
    pp_synth_scene scene = pp_synth_scene_default();
    scene.width = scene.height = SIDE;
    scene.grey = scene.exact = true;
    scene.scale = 4;
    scene.hand = PP_NO_HAND;
    scene.paper = PP_BLANK;
    scene.noise = scene.sway = scene.shadow = scene.auto_exposure = 0;
    return scene;
}

static pp_synth_film *film_rows(const pp_synth_scene *scene, const double rows[][4], size_t count)
{
    pp_record record = {0};
    require(pp_header_add_columns(&record.header, "t x y pen", &error));
    require(pp_header_set(&record.header, "id", "test", &error));
    for (size_t i = 0; i < count; i++)
        require(pp_record_append(&record, rows[i], &error));
    pp_synth_film *film = pp_synth_film_open(scene, &record, 1, &error);
    pp_record_free(&record);
    require(film);
    return film;
}

/* How much darker than the empty page the frame is round a point. The Gaussian makes it a smooth function. */
static double darkness(const pp_image *frame, const uint8_t *empty, double x, double y)
{
    double sum = 0;
    for (int row = (int)y - PROBE_REACH; row <= (int)y + PROBE_REACH + 1; row++) {
        for (int column = (int)x - PROBE_REACH; column <= (int)x + PROBE_REACH + 1; column++) {
            double light = (pp_image_row(frame, row)[column] - 16.0) / (empty[row * SIDE + column] - 16.0);
            sum += (1 - light) * exp(-((column - x) * (column - x) + (row - y) * (row - y)) / 4.5);
        }
    }
    return sum;
}

/* Steps along a line from the true tip to where the darkness has a given level, by Newton's method. */
static double way_to_level(const pp_image *frame, const uint8_t *empty, const pp_synth_truth *truth,
                           double dx, double dy)
{
    double way = 0;
    for (int step = 0; step < 6; step++) {
        double x = truth->x + way * dx, y = truth->y + way * dy, here = darkness(frame, empty, x, y);
        double slope = (darkness(frame, empty, x + 0.01 * dx, y + 0.01 * dy) - here) / 0.01;
        way += PP_CLAMP((4 - here) / slope, -1, 1);
    }
    return way;
}

/* The pen hovers along a line, so that the tip takes every phase of the pixel grid. */
static void the_tip_is_drawn_where_the_truth_says(void **state)
{
    (void)state;
    static const double rows[][4] = {{0, 40, 44, 0}, {2, 47.3, 49.1, 0}};
    for (int seed = 1; seed <= 4; seed++) {
        pp_synth_scene scene = plain_scene();
        scene.seed = seed;
        scene.pen_angle = seed == 1 ? 0 : NAN;
        scene.end = PP_WRITING;
        pp_synth_film *film = film_rows(&scene, rows, PP_COUNT(rows));
        double angle = pp_synth_film_scene(film)->pen_angle * PP_PI / 180, sum = 0, squares = 0, count = 0;
        uint8_t empty[SIDE * SIDE];
        const pp_frame *frame;
        pp_synth_truth truth;
        require(pp_synth_film_next(film, &frame, &truth) && !truth.visible);
        memcpy(empty, frame->luma.pixels, sizeof empty);
        while (pp_synth_film_next(film, &frame, &truth)) {
            if (frame->time < 0.9 || frame->time > 2.7)
                continue;
            double way = way_to_level(&frame->luma, empty, &truth, cos(angle), sin(angle));
            sum += way;
            squares += way * way;
            count++;
        }
        require(count > 50);
        assert_near(sum / count, 0, 1.5);
        assert_near(sqrt(squares / count - sum * sum / count / count), 0, 0.007);
        pp_synth_film_close(film);
    }
}

static void ink_lies_under_the_touches_and_nowhere_else(void **state)
{
    (void)state;
    static const double rows[][4] = {
        {0, 20, 30, 1}, {0.4, 70, 30, 1}, {0.5, 45, 50, 0}, {0.6, 20, 70, 1}, {1, 70, 70, 1}};
    pp_synth_scene scene = plain_scene();
    pp_synth_film *film = film_rows(&scene, rows, PP_COUNT(rows));
    uint8_t empty[SIDE * SIDE];
    const pp_frame *frame;
    pp_synth_truth truth;
    require(pp_synth_film_next(film, &frame, &truth));
    memcpy(empty, frame->luma.pixels, sizeof empty);
    int touches = 0;
    while (pp_synth_film_next(film, &frame, &truth)) {
        touches += truth.down;
        if (truth.down)
            assert_near(fabs(truth.y - 50), 20, 0.1);
    }
    assert_in_range(touches, 23, 26);
    for (int y = 10; y <= 70; y += 20)
        assert_true(y % 40 == 30 ? darkness(&frame->luma, empty, 45, y) > 3
                                 : darkness(&frame->luma, empty, 45, y) == 0);
    assert_near(darkness(&frame->luma, empty, 45, 29), darkness(&frame->luma, empty, 45, 31), 0.05);
    pp_synth_film_close(film);
}

static pp_synth_joint random_joint(uint64_t *seed)
{
    return (pp_synth_joint){200 * unit_random(seed), 40 * unit_random(seed) - 20,
                            0.5 + 20 * unit_random(seed)};
}

static pp_synth_body random_body(uint64_t *seed)
{
    pp_synth_body body = {.limb_count = 3, .colour = {{200}}, .opacity = 1, .roundness = 0.3F, .gloss = 0.2F};
    for (int i = 0; i < body.limb_count; i++)
        body.limbs[i] = (pp_synth_limb){.from = random_joint(seed), .to = random_joint(seed)};
    body.fillet = 1 + 5 * unit_random(seed);
    body.softness = 2 + 5 * unit_random(seed);
    body.soften_x = 0.3 * unit_random(seed);
    body.smear_x = 12 * unit_random(seed);
    body.thin = unit_random(seed) < 0.5;
    pp_synth_body_prepare(&body);
    return body;
}

static void vector_and_plain_painting_agree(void **state)
{
    (void)state;
    uint64_t seed = 3;
    double painted = 0;
    for (int trial = 0; trial < 200; trial++) {
        pp_synth_body body = random_body(&seed);
        pp_synth_strip plain = {.length = 200, .planes = 1, .step = 1}, vector = plain;
        pp_synth_body_paint(&body, &plain, false);
        pp_synth_body_paint(&body, &vector, pp_cpu_has_avx2());
        for (int i = 0; i < plain.length; i++) {
            assert_near(vector.values[0][i], plain.values[0][i], 0.05);
            painted += plain.values[0][i] > 0;
        }
    }
    assert_true(painted > 10000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tip_is_drawn_where_the_truth_says),
        cmocka_unit_test(ink_lies_under_the_touches_and_nowhere_else),
        cmocka_unit_test(vector_and_plain_painting_agree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
