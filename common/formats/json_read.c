/* The two formats that are JSON arrays: a sensor pen's recordings and signature_pad's strokes. */
#include <jansson.h>
#include <math.h>

#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"
#include "formats/formats.h"

enum { SENSOR_CHANNELS = 7, MAX_JSON_SIZE = 64 << 20 };

static json_t *load_array(pp_input *input, pp_error *error)
{
    size_t size;
    char *text = pp_input_read_all(input, MAX_JSON_SIZE, &size, error);
    if (!text)
        return NULL;
    size_t mark = pp_byte_order_mark(text);
    json_error_t fault;
    json_t *root = json_loadb(text + mark, size - mark, JSON_DECODE_INT_AS_REAL, &fault);
    free(text);
    if (json_array_size(root))
        return root;
    if (!root && (!*fault.text || json_error_code(&fault) == json_error_out_of_memory))
        pp_error_set(error, "%s: out of memory; give a smaller input or allow more memory",
                     pp_input_name(input));
    else if (root)
        pp_error_set(error, "%s: holds no ink; give a JSON array of strokes or recordings",
                     pp_input_name(input));
    else
        pp_error_set(error, "%s:%d: this is not JSON (%s); give a whole UTF-8 file", pp_input_name(input),
                     fault.line, fault.text);
    json_decref(root);
    return NULL;
}

/* Numbers sometimes arrive as strings. */
static bool get_number(const json_t *value, double *number)
{
    *number = json_number_value(value);
    return json_is_number(value) ||
           (json_is_string(value) && pp_parse_number(json_string_value(value), number));
}

static bool add_samples(const pp_input *input, const json_t *samples, size_t number, pp_record *record,
                        pp_error *error)
{
    if (!json_is_array(samples))
        return pp_fail(
            error,
            "%s: recording %zu is not an array of samples; check the file, or name its format with --from",
            pp_input_name(input), number);
    for (size_t i = 0; i < json_array_size(samples); i++) {
        const json_t *sample = json_array_get(samples, i);
        double row[1 + SENSOR_CHANNELS] = {(double)i};
        bool good = json_array_size(sample) == SENSOR_CHANNELS;
        for (size_t channel = 0; good && channel < SENSOR_CHANNELS; channel++)
            good = get_number(json_array_get(sample, channel), &row[1 + channel]);
        if (!good)
            return pp_fail(error,
                           "%s: recording %zu, sample %zu: needs the seven numbers ax ay az force gx gy gz",
                           pp_input_name(input), number, i + 1);
        if (!pp_record_append(record, row, error))
            return false;
    }
    return true;
}

static bool read_recordings(const pp_input *input, const json_t *root, const pp_import *import,
                            pp_error *error)
{
    pp_record record = {0};
    bool good = true;
    for (size_t i = 0; good && i < json_array_size(root); i++) {
        good = pp_import_begin(&record, input, i + 1, "t ax ay az force gx gy gz", error) &&
               add_samples(input, json_array_get(root, i), i + 1, &record, error);
        pp_import_settle_time(&record, 1 / pp_import_rate(import, PP_USUAL_RATE), false);
        good = good && import->take(&record, import->context, error);
    }
    pp_record_free(&record);
    return good;
}

/* Our own files say how their ink was placed on the canvas. */
typedef struct {
    double scale, x, y;
    const char *unit;
} placement;

static placement read_placement(const json_t *stroke)
{
    const json_t *ours = json_object_get(stroke, "penpipe");
    placement at = {.unit = json_string_value(json_object_get(ours, "unit"))};
    bool is_ours = at.unit && get_number(json_object_get(ours, "scale"), &at.scale) && at.scale > 0 &&
                   get_number(json_object_get(ours, "x"), &at.x) &&
                   get_number(json_object_get(ours, "y"), &at.y);
    return is_ours ? at : (placement){1, 0, 0, "px"};
}

/* The oldest files have bare arrays of points for strokes. */
static const json_t *points_of(const json_t *stroke)
{
    return json_is_array(stroke) ? stroke : json_object_get(stroke, "points");
}

/* A mouse or a finger reports one pressure throughout, which is no measurement. */
static bool pressure_varies(const json_t *strokes)
{
    double low = NAN, high = NAN, pressure;
    for (size_t i = 0; i < json_array_size(strokes); i++) {
        const json_t *points = points_of(json_array_get(strokes, i));
        for (size_t j = 0; j < json_array_size(points); j++) {
            if (get_number(json_object_get(json_array_get(points, j), "pressure"), &pressure)) {
                low = fmin(low, pressure);
                high = fmax(high, pressure);
            }
        }
    }
    return low < high;
}

static bool add_stroke(const json_t *points, const placement *at, pp_record *record, pp_error *error)
{
    if (!json_is_array(points))
        return pp_fail(error, "has no points; give what signature_pad's toData() returns");
    for (size_t i = 0; i < json_array_size(points); i++) {
        const json_t *point = json_array_get(points, i);
        double time, x, y, pressure;
        if (!get_number(json_object_get(point, "time"), &time) ||
            !get_number(json_object_get(point, "x"), &x) || !get_number(json_object_get(point, "y"), &y))
            return pp_fail(error, "point %zu lacks a number for x, y or time; give all three", i + 1);
        if (!get_number(json_object_get(point, "pressure"), &pressure))
            pressure = NAN;
        int decimals = at->scale == 1 ? 6 : 5;
        double row[] = {time, pp_round((x - at->x) / at->scale, decimals),
                        pp_round((y - at->y) / at->scale, decimals), 1, pressure};
        if (!pp_import_point(record, row, i == 0, error))
            return false;
    }
    return true;
}

static bool read_strokes(const pp_input *input, const json_t *strokes, const pp_import *import,
                         pp_error *error)
{
    placement at = read_placement(json_array_get(strokes, 0));
    pp_record record = {0};
    bool good = pp_import_begin(&record, input, 0,
                                pressure_varies(strokes) ? "t x y pen pressure" : "t x y pen", error) &&
                (!*at.unit || pp_header_add(&record.header, "unit", at.unit, error));
    for (size_t i = 0; good && i < json_array_size(strokes); i++)
        good = add_stroke(points_of(json_array_get(strokes, i)), &at, &record, error) ||
               pp_fail(error, "%s: stroke %zu: %s", pp_input_name(input), i + 1, error->message);
    pp_import_settle_time(&record, 1e-3, false);
    good = good &&
           (record.row_count || pp_fail(error, "%s: holds no ink; sign first", pp_input_name(input))) &&
           import->take(&record, import->context, error);
    pp_record_free(&record);
    return good;
}

/* Both formats end in .json, so this one knows the other by its arrays of arrays of arrays. */
bool pp_read_signature_pad(pp_input *input, const pp_import *import, pp_error *error)
{
    json_t *root = load_array(input, error);
    bool is_sensor = json_is_array(json_array_get(json_array_get(root, 0), 0));
    bool good = root && (is_sensor ? read_recordings : read_strokes)(input, root, import, error);
    json_decref(root);
    return good;
}

bool pp_read_sensor_pen(pp_input *input, const pp_import *import, pp_error *error)
{
    json_t *root = load_array(input, error);
    bool good = root && read_recordings(input, root, import, error);
    json_decref(root);
    return good;
}
