#include "video/geometry.h"

#include <string.h>

#include "base/memory.h"

enum { TILE = 16 };

pp_orientation pp_orientation_then(pp_orientation first, pp_orientation second)
{
    int turns = second.turns + (second.mirror ? -first.turns : first.turns);
    return (pp_orientation){first.mirror != second.mirror, (turns % 4 + 4) % 4};
}

bool pp_frame_reshape(pp_frame *frame, int width, int height, bool colour, pp_error *error)
{
    if (frame->luma.width == width && frame->luma.height == height && colour == (frame->blue.pixels != NULL))
        return true;
    pp_frame_free(frame);
    return pp_frame_alloc(frame, width, height, colour, error);
}

static pp_image image_region(const pp_image *image, pp_region region)
{
    return (pp_image){pp_image_row(image, region.y) + region.x, region.width, region.height, image->stride};
}

pp_frame pp_frame_region(const pp_frame *frame, pp_region region)
{
    pp_frame view = {.luma = image_region(&frame->luma, region), .time = frame->time};
    if (frame->blue.pixels) {
        pp_region half = {region.x / 2, region.y / 2, (region.width + 1) / 2, (region.height + 1) / 2};
        view.blue = image_region(&frame->blue, half);
        view.red = image_region(&frame->red, half);
    }
    return view;
}

static pp_image upside_down(pp_image image)
{
    return (pp_image){pp_image_row(&image, image.height - 1), image.width, image.height, -image.stride};
}

/* Four perfect shuffles transpose a tile, and compilers turn each into vector interleaves. */
static inline void shuffle_tile(const uint8_t *restrict from, uint8_t *restrict to)
{
    for (int i = 0; i < TILE * TILE / 2; i++) {
        to[2 * i] = from[i];
        to[2 * i + 1] = from[i + TILE * TILE / 2];
    }
}

static void transpose_tile(pp_image from, pp_image to, int x, int y)
{
    uint8_t tile[TILE * TILE], spare[TILE * TILE];
    for (int i = 0; i < TILE; i++)
        memcpy(tile + TILE * i, pp_image_row(&from, x + i) + y, TILE);
    shuffle_tile(tile, spare);
    shuffle_tile(spare, tile);
    shuffle_tile(tile, spare);
    shuffle_tile(spare, tile);
    for (int i = 0; i < TILE; i++)
        memcpy(pp_image_row(&to, y + i) + x, tile + TILE * i, TILE);
}

static void transpose(pp_image from, pp_image to)
{
    if (to.width < TILE || to.height < TILE) {
        for (int y = 0; y < to.height; y++)
            for (int x = 0; x < to.width; x++)
                pp_image_row(&to, y)[x] = pp_image_row(&from, x)[y];
        return;
    }
    /* The last tile of a row or column overlaps its neighbour. */
    for (int y = 0; y < to.height; y += TILE)
        for (int x = 0; x < to.width; x += TILE)
            transpose_tile(from, to, PP_MIN(x, to.width - TILE), PP_MIN(y, to.height - TILE));
}

static void reverse_row(const uint8_t *restrict from, uint8_t *restrict to, int width)
{
    int x = 0;
    for (uint64_t eight; x + 8 <= width; x += 8) {
        memcpy(&eight, from + width - 8 - x, 8);
        eight = __builtin_bswap64(eight);
        memcpy(to + x, &eight, 8);
    }
    for (; x < width; x++)
        to[x] = from[width - 1 - x];
}

static void orient_plane(pp_image from, pp_orientation orientation, pp_image to)
{
    bool flip_x = orientation.mirror != (orientation.turns >= 2),
         flip_y = orientation.turns == 1 || orientation.turns == 2;
    if (flip_y)
        from = upside_down(from);
    if (orientation.turns % 2) {
        transpose(from, flip_x ? upside_down(to) : to);
        return;
    }
    for (int y = 0; y < to.height; y++) {
        if (flip_x)
            reverse_row(pp_image_row(&from, y), pp_image_row(&to, y), to.width);
        else
            memcpy(pp_image_row(&to, y), pp_image_row(&from, y), (size_t)to.width);
    }
}

bool pp_frame_orient(const pp_frame *from, pp_orientation orientation, pp_frame *to, pp_error *error)
{
    bool sideways = orientation.turns % 2, colour = from->blue.pixels;
    int width = from->luma.width, height = from->luma.height;
    if (!pp_frame_reshape(to, sideways ? height : width, sideways ? width : height, colour, error))
        return false;
    orient_plane(from->luma, orientation, to->luma);
    if (colour) {
        orient_plane(from->blue, orientation, to->blue);
        orient_plane(from->red, orientation, to->red);
    }
    to->time = from->time;
    return true;
}

static void field_plane(pp_image from, bool bottom, pp_image to)
{
    for (int y = 0; y < to.height; y++) {
        int reach = y % 2 != bottom && to.height > 1;
        const uint8_t *above = pp_image_row(&from, y >= reach ? y - reach : y + reach),
                      *below = pp_image_row(&from, y + reach < to.height ? y + reach : y - reach);
        uint8_t *restrict row = pp_image_row(&to, y);
        for (int x = 0; x < to.width; x++)
            row[x] = (uint8_t)((above[x] + below[x] + 1) / 2);
    }
}

bool pp_frame_field(const pp_frame *from, bool bottom, pp_frame *to, pp_error *error)
{
    if (!pp_frame_reshape(to, from->luma.width, from->luma.height, from->blue.pixels, error))
        return false;
    field_plane(from->luma, bottom, to->luma);
    field_plane(from->blue, bottom, to->blue);
    field_plane(from->red, bottom, to->red);
    to->time = from->time;
    return true;
}
