#include "base/unit.h"

#include "video/geometry.h"

static pp_error error;

static pp_frame random_frame(uint64_t *seed)
{
    pp_frame frame;
    require(pp_frame_alloc(&frame, 1 + (int)(70 * unit_random(seed)), 1 + (int)(70 * unit_random(seed)), true,
                           &error));
    const pp_image *planes[] = {&frame.luma, &frame.blue, &frame.red};
    for (int plane = 0; plane < 3; plane++)
        for (int i = 0; i < planes[plane]->width * planes[plane]->height; i++)
            planes[plane]->pixels[i] = (uint8_t)(256 * unit_random(seed));
    return frame;
}

/* Follows each pixel through the mirroring and one quarter turn at a time. */
static void assert_oriented(const pp_image *from, pp_orientation orientation, const pp_image *to)
{
    for (int i = 0; i < from->width * from->height; i++) {
        int width = from->width, height = from->height, x = i % width, y = i / width;
        x = orientation.mirror ? width - 1 - x : x;
        for (int turn = 0; turn < orientation.turns; turn++) {
            int old_x = x, old_width = width;
            x = height - 1 - y;
            y = old_x;
            width = height;
            height = old_width;
        }
        require(to->width == width && to->height == height && pp_image_row(to, y)[x] == from->pixels[i]);
    }
}

static void orientations_move_every_pixel_and_compose(void **state)
{
    (void)state;
    uint64_t seed = 1;
    pp_frame once = {0}, twice = {0};
    for (int i = 0; i < 64; i++) {
        pp_orientation first = {i & 1, i >> 1 & 3}, second = {i >> 3 & 1, i >> 4};
        pp_frame frame = random_frame(&seed);
        require(pp_frame_orient(&frame, first, &once, &error) &&
                pp_frame_orient(&once, second, &twice, &error));
        assert_oriented(&frame.luma, first, &once.luma);
        assert_oriented(&frame.red, first, &once.red);
        assert_oriented(&frame.blue, pp_orientation_then(first, second), &twice.blue);
        pp_frame_free(&frame);
    }
    pp_frame_free(&once);
    pp_frame_free(&twice);
}

static void a_field_keeps_its_rows_in_place_and_none_of_the_others(void **state)
{
    (void)state;
    uint8_t column[] = {10, 200, 30, 220, 50};
    pp_frame frame = {.luma = {column, 1, 5, 1}}, field = {0};
    require(pp_frame_field(&frame, false, &field, &error));
    assert_memory_equal(field.luma.pixels, ((uint8_t[]){10, 20, 30, 40, 50}), 5);
    require(pp_frame_field(&frame, true, &field, &error));
    assert_memory_equal(field.luma.pixels, ((uint8_t[]){200, 200, 210, 220, 220}), 5);
    pp_frame_free(&field);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(orientations_move_every_pixel_and_compose),
        cmocka_unit_test(a_field_keeps_its_rows_in_place_and_none_of_the_others),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
