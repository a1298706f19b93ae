#include "learn/network.h"

#include <math.h>

#include "base/memory.h"
#include "learn/matrix.h"

/* Each block of PP_MATRIX_BLOCK weights shares a scale, and a weight is a byte with this offset. */
enum { ZERO = 128, LARGEST = 127 };

bool pp_network_put(const pp_network *network, pp_container *container, pp_error *error)
{
    size_t count = network->offset[network->layers], blocks = count / PP_MATRIX_BLOCK;
    unsigned char *bytes = pp_alloc(count, 1, error);
    float *scales = pp_alloc(blocks, sizeof(float), error);
    for (size_t block = 0; bytes && scales && block < blocks; block++) {
        const float *weights = network->weights + block * PP_MATRIX_BLOCK;
        scales[block] = 1e-12F;
        for (size_t i = 0; i < PP_MATRIX_BLOCK; i++)
            scales[block] = fmaxf(scales[block], fabsf(weights[i]) / LARGEST);
        for (size_t i = 0; i < PP_MATRIX_BLOCK; i++)
            bytes[block * PP_MATRIX_BLOCK + i] = (unsigned char)(ZERO + lrintf(weights[i] / scales[block]));
    }
    double widths[PP_MAX_LAYERS + 1];
    for (size_t i = 0; i <= network->layers; i++)
        widths[i] = (double)network->width[i];
    bool ok = bytes && scales &&
              pp_container_put_doubles(container, "layers", widths, network->layers + 1, error) &&
              pp_container_put(container, "weights", bytes, count, error) &&
              pp_container_put_floats(container, "weight scales", scales, blocks, error);
    free(bytes);
    free(scales);
    return ok;
}

static bool get_layers(pp_network *network, const pp_container *container, pp_error *error)
{
    size_t count = pp_container_count(container, "layers", sizeof(double)), widths[PP_MAX_LAYERS + 1];
    double stored[PP_MAX_LAYERS + 1];
    if (count < 2 || count > PP_COUNT(stored))
        return pp_container_fail(container, "layers", error);
    if (!pp_container_get_doubles(container, "layers", stored, count, error))
        return false;
    for (size_t i = 0; i < count; i++) {
        if (stored[i] < 1 || stored[i] > PP_MAX_LAYER_WIDTH)
            return pp_container_fail(container, "layers", error);
        widths[i] = (size_t)stored[i];
    }
    return pp_network_create(network, widths, count - 1, NULL, error);
}

bool pp_network_get(pp_network *network, const pp_container *container, pp_error *error)
{
    if (!get_layers(network, container, error))
        return false;
    size_t count = network->offset[network->layers], blocks;
    const pp_section *section = pp_container_find(container, "weights");
    if (!section || section->size != count)
        return pp_container_fail(container, "weights", error);
    float *scales = pp_container_new_floats(container, "weight scales", &blocks, error);
    if (!scales)
        return false;
    bool ok = blocks == count / PP_MATRIX_BLOCK;
    for (size_t block = 0; ok && block < blocks; block++) {
        const unsigned char *restrict bytes = section->bytes + block * PP_MATRIX_BLOCK;
        float *restrict weights = network->weights + block * PP_MATRIX_BLOCK;
        for (size_t i = 0; i < PP_MATRIX_BLOCK; i++)
            weights[i] = scales[block] * (float)(bytes[i] - ZERO);
        ok = fabsf(scales[block]) < 100;
    }
    free(scales);
    return ok || pp_container_fail(container, "weight scales", error);
}
