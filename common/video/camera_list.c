#include "video/device.h"

#include <errno.h>
#include <string.h>

#include "base/bytes.h"
#include "base/memory.h"
#include "base/text.h"

enum { MAX_NODES = 256 }; /* the kernel's limit */

typedef struct {
    char path[24];
    pp_device device;
} node;

static bool has_colour(const pp_device *device)
{
    for (size_t i = 0; i < device->mode_count; i++)
        if (device->modes[i].format != V4L2_PIX_FMT_GREY)
            return true;
    return false;
}

/* A laptop's infrared sensor shows as a grey camera in the same housing as a colour one. */
static bool is_infrared(const pp_device *device, const node *nodes, int count)
{
    for (int i = 0; i < count && !has_colour(device); i++)
        if (has_colour(&nodes[i].device) &&
            memcmp(nodes[i].device.identity.bus_info, device->identity.bus_info,
                   sizeof device->identity.bus_info) == 0)
            return true;
    return false;
}

static bool differ_only_in_rate(const pp_camera_mode *a, const pp_camera_mode *b)
{
    return a->format == b->format && a->width == b->width && a->height == b->height;
}

static void describe(const pp_device *device, FILE *stream)
{
    char name[sizeof device->identity.card + 1] = "";
    memcpy(name, device->identity.card, sizeof device->identity.card);
    pp_blank_controls(name);
    const pp_camera_mode *best = pp_device_best_mode(device, &(pp_camera_settings){0}), *mode = device->modes,
                         *end = mode + device->mode_count;
    while (mode < end) {
        const pp_camera_mode *first = mode;
        char format[5] = "";
        pp_store_u32(format, mode->format);
        fprintf(stream, "%s\t%s\t%dx%d\t%s", device->path, name, mode->width, mode->height, format);
        for (; mode < end && differ_only_in_rate(mode, first); mode++)
            fprintf(stream, "%c%.4g", mode == first ? '\t' : ' ', pp_mode_rate(mode));
        fputs(differ_only_in_rate(best, first) ? "\tdefault\n" : "\n", stream);
    }
}

bool pp_camera_list(FILE *stream, pp_error *error)
{
    node *nodes = pp_alloc(MAX_NODES, sizeof *nodes, error);
    if (!nodes)
        return false;
    pp_error_set(error, "no camera was found; plug one in");
    int count = 0;
    for (int number = 0; number < MAX_NODES; number++) {
        node *next = &nodes[count];
        snprintf(next->path, sizeof next->path, "/dev/video%d", number);
        pp_error reason;
        if (pp_device_open(&next->device, next->path, &reason)) {
            count++;
            continue;
        }
        if (next->device.open_error == EACCES || next->device.open_error == EPERM)
            *error = reason;
        pp_device_close(&next->device);
    }
    for (int i = 0; i < count; i++)
        if (!is_infrared(&nodes[i].device, nodes, count))
            describe(&nodes[i].device, stream);
    for (int i = 0; i < count; i++)
        pp_device_close(&nodes[i].device);
    free(nodes);
    return count > 0;
}
