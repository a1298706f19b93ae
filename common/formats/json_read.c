/* The two formats that are JSON arrays: a sensor pen's recordings and signature_pad's strokes. */
#include <jansson.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/number.h"
#include "formats/formats.h"

enum { SENSOR_CHANNELS = 7, MAX_JSON_SIZE = 64 << 20 };

static json_t *load_array(pp_input *input, pp_error *error)
{
    size_t size;
    char *text = pp_input_read_all(input, MAX_JSON_SIZE, &size, error);
    if (!text)
        return NULL;
    size_t mark = strncmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    json_error_t fault;
    json_t *root = json_loadb(text + mark, size - mark, JSON_DECODE_INT_AS_REAL, &fault);
    free(text);
    if (json_array_size(root))
        return root;
    if (root)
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
        pp_import_settle_time(&record, 1 / pp_import_rate(import, PP_USUAL_RATE));
        good = good && import->take(&record, import->context, error);
    }
    pp_record_free(&record);
    return good;
}

bool pp_read_sensor_pen(pp_input *input, const pp_import *import, pp_error *error)
{
    json_t *root = load_array(input, error);
    bool good = root && read_recordings(input, root, import, error);
    json_decref(root);
    return good;
}
