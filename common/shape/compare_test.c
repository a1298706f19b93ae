#include "base/unit.h"

#include "base/number.h"
#include "shape/compare.h"

static pp_error error;
enum { STROKES = 3, ROWS = 120 };

typedef struct {
    uint64_t writer;
    double wobble, angle, scale;
    bool backwards;
} take;

static pp_cloud cloud_of(take how)
{
    double phases[STROKES][4];
    for (int i = 0; i < STROKES * 4; i++)
        phases[i / 4][i % 4] = 2 * PP_PI * unit_random(&how.writer);
    pp_record record = {0};
    require(pp_header_add_columns(&record.header, "x y pen", &error));
    for (int i = 0; i < STROKES * ROWS; i++) {
        int at = how.backwards ? STROKES * ROWS - 1 - i : i, stroke = at / ROWS;
        double along = (double)(at % ROWS) / ROWS, *phase = phases[stroke];
        double x = stroke + along + 0.3 * sin(9 * along + phase[0]) + 0.1 * sin(17 * along + phase[1]);
        double y = 0.5 * sin(7 * along + phase[2]) + 0.2 * sin(15 * along + phase[3]);
        y += how.wobble * sin(3 * x);
        x += how.wobble * sin(4 * y);
        double row[] = {500 + how.scale * (x * cos(how.angle) - y * sin(how.angle)),
                        how.scale * (x * sin(how.angle) + y * cos(how.angle)), at % ROWS != 0};
        require(pp_record_append(&record, row, &error));
    }
    pp_cloud cloud;
    require(pp_cloud_from_record(&cloud, &record, &error));
    pp_record_free(&record);
    return cloud;
}

static double mismatch(pp_cloud moving, const pp_cloud *fixed)
{
    pp_cloud_match match;
    pp_cloud_turn_like(&moving, fixed, 1);
    require(pp_cloud_compare(&moving, fixed, &match, &error));
    return match.mismatch;
}

static void order_direction_place_size_and_rotation_play_no_part(void **state)
{
    (void)state;
    for (uint64_t writer = 1; writer < 6; writer++) {
        pp_cloud reference = cloud_of((take){writer, .scale = 1});
        take upright = {writer, .wobble = 0.1, .scale = 1};
        take turned = {writer, .wobble = 0.1, .angle = 1.1 * (double)writer, .scale = 90, .backwards = true};
        assert_near(mismatch(cloud_of(turned), &reference), mismatch(cloud_of(upright), &reference), 0.01);
    }
}

static void a_bent_take_is_nearer_than_another_writer_but_is_no_copy(void **state)
{
    (void)state;
    for (uint64_t writer = 1; writer < 6; writer++) {
        pp_cloud reference = cloud_of((take){writer, .scale = 1});
        pp_cloud bent = cloud_of((take){writer, .wobble = 0.1, .scale = 1});
        pp_cloud copy = cloud_of((take){writer, .angle = 2, .scale = 3, .backwards = true});
        assert_true(mismatch(bent, &reference) + 0.1 <
                    mismatch(cloud_of((take){writer + 9, .scale = 1}), &reference));
        double bent_gap, copy_gap;
        require(pp_cloud_gap(&bent, &reference, &bent_gap, &error));
        require(pp_cloud_gap(&copy, &reference, &copy_gap, &error));
        assert_true(copy_gap < PP_COPY_GAP && PP_COPY_GAP < bent_gap);
    }
}

static void a_cloud_is_centred_and_has_radius_one(void **state)
{
    (void)state;
    pp_cloud cloud = cloud_of((take){7, .scale = 40});
    double x = 0, squares = 0;
    for (int i = 0; i < PP_CLOUD_POINTS; i++) {
        x += cloud.channels[PP_X][i];
        squares += pow(cloud.channels[PP_X][i], 2) + pow(cloud.channels[PP_Y][i], 2);
    }
    assert_near(x / PP_CLOUD_POINTS, 0, 0.01);
    assert_near(squares / PP_CLOUD_POINTS, 1, 0.01);
    assert_near(cloud_of((take){7, .scale = 0}).length, 0, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(order_direction_place_size_and_rotation_play_no_part),
        cmocka_unit_test(a_bent_take_is_nearer_than_another_writer_but_is_no_copy),
        cmocka_unit_test(a_cloud_is_centred_and_has_radius_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
