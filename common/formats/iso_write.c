/* The pen's state is written as a force of 0, since readers disagree on the size of the tip switch. */
#include <stdint.h>
#include <string.h>

#include "base/memory.h"
#include "formats/formats.h"
#include "formats/iso.h"

enum { MAX_STORED = 65535, MAX_SAMPLES = (1 << 24) - 1, MAX_UNIT = 63, GENERAL_HEADER_SIZE = 15 };
enum { REPRESENTATION_HEADER_SIZE = 4 + PP_ISO_DATE_SIZE + PP_ISO_DEVICE_SIZE + 1, HAS_EXTENSION = 0x80 };

typedef struct {
    bool present;
    int column;    /* -1 for a force that only tells the pen's state */
    unsigned code; /* of the scale */
    double factor; /* from our value to the stored one */
} channel_plan;

typedef struct {
    channel_plan channels[PP_ISO_CHANNELS];
    char extension[sizeof PP_ISO_UNIT_MARK + MAX_UNIT];
    size_t size; /* from the mask to the end of the samples */
} plan;

static void put(FILE *stream, size_t value, int size)
{
    while (size-- > 0)
        putc_unlocked((int)(value >> 8 * size & 0xff), stream);
}

static unsigned scale_code(double scale)
{
    int exponent;
    double fraction = frexp(scale, &exponent);
    return (unsigned)(exponent + 15) << 11 | (unsigned)((2 * fraction - 1) * 2048);
}

/* The finest round scale that keeps `largest` within 16 bits. `per` is the format's unit in ours. */
static bool choose_scale(channel_plan *channel, double largest, double room, double per)
{
    static const double scales[] = {50000, 20000, 10000, 5000, 2000, 1000, 500,   200,    100,    50,
                                    20,    10,    5,     2,    1,    0.5,  0.125, 0x1p-6, 0x1p-10};
    for (size_t i = 0; i < PP_COUNT(scales); i++) {
        channel->code = scale_code(scales[i]);
        channel->factor = scales[i] / per;
        if (largest * channel->factor <= room)
            return true;
    }
    return false;
}

static double longest_step(const pp_record *ink)
{
    double longest = 0;
    for (size_t i = 1; i < ink->row_count; i++)
        longest = fmax(longest, pp_record_row(ink, i)[PP_INK_T] - pp_record_row(ink, i - 1)[PP_INK_T]);
    return longest;
}

static bool make_plan(const pp_record *ink, bool edition_2014, plan *result, pp_error *error)
{
    const char *unit = pp_header_get(&ink->header, "unit");
    double mm = pp_mm_in_unit(unit), low, high;
    *result = (plan){.size = 2 + (edition_2014 ? 0 : 2) + 3};
    if (mm == 0)
        snprintf(result->extension, sizeof result->extension, PP_ISO_UNIT_MARK "%s", unit ? unit : "");
    pp_ink_range(ink, PP_INK_T, &low, &high);
    bool is_long = (high - ink->values[PP_INK_T]) * 1000 > MAX_STORED;
    for (int i = 0; i < PP_ISO_CHANNELS; i++) {
        pp_iso_channel kind = pp_iso_describe(i);
        channel_plan *channel = &result->channels[i];
        channel->column = pp_header_column(&ink->header, kind.column);
        channel->present =
            i == PP_ISO_F || (channel->column >= 0 && i != PP_ISO_S && i != (is_long ? PP_ISO_T : PP_ISO_DT));
        if (!channel->present)
            continue;
        result->size += 2 * ink->row_count + (channel->column < 0 ? 5 : 3);
        pp_ink_range(ink, channel->column, &low, &high);
        double largest = i == PP_ISO_DT  ? longest_step(ink)
                         : i == PP_ISO_T ? high - ink->values[PP_INK_T]
                                         : fmax(-low, high);
        double per = kind.is_length ? (edition_2014 ? 1 : 1000) / (mm > 0 ? mm : 1) : 1;
        if (!choose_scale(channel, largest, MAX_STORED - 1 - kind.zero, per) || ink->row_count > MAX_SAMPLES)
            return pp_fail(error, "%s: %s does not fit ISO 19794-7; write another format",
                           pp_header_id(&ink->header),
                           ink->row_count > MAX_SAMPLES ? "the number of rows" : kind.column);
    }
    return true;
}

static double stored_value(const pp_record *ink, size_t index, int kind, const channel_plan *channel)
{
    const double *row = pp_record_row(ink, index);
    if (channel->column < 0)
        return row[PP_INK_PEN];
    if (kind == PP_ISO_T || kind == PP_ISO_DT) {
        double origin = ink->values[PP_INK_T],
               last = kind == PP_ISO_DT && index ? *pp_record_row(ink, index - 1) : origin;
        return (row[PP_INK_T] - origin) * channel->factor - nearbyint((last - origin) * channel->factor);
    }
    double value = row[channel->column] * channel->factor + pp_iso_describe(kind).zero;
    return kind != PP_ISO_F ? value : row[PP_INK_PEN] != 0 ? fmax(value, 1) : 0;
}

static void write_descriptions(FILE *stream, const plan *layout)
{
    unsigned mask = 0;
    for (int i = 0; i < PP_ISO_CHANNELS; i++)
        mask |= layout->channels[i].present ? 0x8000U >> i : 0;
    put(stream, mask, 2);
    for (const channel_plan *channel = layout->channels; channel < layout->channels + PP_ISO_CHANNELS;
         channel++) {
        if (channel->present && channel->column >= 0) {
            put(stream, PP_ISO_SCALE, 1);
            put(stream, channel->code, 2);
        } else if (channel->present) {
            put(stream, PP_ISO_MINIMUM | PP_ISO_MAXIMUM, 1);
            put(stream, 0, 2);
            put(stream, 1, 2);
        }
    }
}

static void write_body(FILE *stream, const pp_record *ink, const plan *layout, pp_export *export)
{
    write_descriptions(stream, layout);
    if (!export->iso_2014)
        put(stream, *layout->extension ? HAS_EXTENSION : 0, 2);
    put(stream, ink->row_count, 3);
    bool rounded[PP_ISO_CHANNELS] = {false};
    for (size_t row = 0; row < ink->row_count; row++) {
        for (int i = 0; i < PP_ISO_CHANNELS; i++) {
            if (!layout->channels[i].present)
                continue;
            double exact = stored_value(ink, row, i, &layout->channels[i]);
            double stored =
                isnan(exact) ? pp_iso_describe(i).zero : PP_CLAMP(nearbyint(exact), 0, MAX_STORED);
            rounded[i] |= !(fabs(stored - exact) < 1e-3);
            put(stream, (size_t)stored, 2);
        }
    }
    for (int i = 0; i < PP_ISO_CHANNELS; i++)
        if (rounded[i])
            pp_export_lose(export, "%s finer than %g", pp_iso_describe(i).column,
                           1 / layout->channels[i].factor);
    if (export->iso_2014 || *layout->extension)
        put(stream, strlen(layout->extension), 2);
    fputs(layout->extension, stream);
}

static size_t representation_size(const plan *layout)
{
    return REPRESENTATION_HEADER_SIZE + layout->size + 2 + strlen(layout->extension);
}

bool pp_write_iso(FILE *stream, const pp_record *records, size_t count, pp_export *export, pp_error *error)
{
    plan layout;
    size_t total = GENERAL_HEADER_SIZE;
    for (size_t i = 0; i < count; i++) {
        if (!make_plan(&records[i], export->iso_2014, &layout, error))
            return false;
        total += representation_size(&layout);
    }
    if (count > (export->iso_2014 ? UINT16_MAX : 1) || total > UINT32_MAX)
        return pp_fail(error, "%zu records are too many for one ISO 19794-7 file; give --split DIR%s", count,
                       export->iso_2014 ? "" : " or --edition 2014");
    if (count > 1)
        pp_export_lose(export, "#id");
    fwrite(export->iso_2014 ? PP_ISO_2014_MAGIC : PP_ISO_2007_MAGIC, 1, PP_ISO_MAGIC_SIZE, stream);
    if (export->iso_2014) {
        put(stream, total, 4);
        put(stream, count, 2);
        put(stream, 0, 1); /* no certification */
    }
    for (size_t i = 0; i < count && make_plan(&records[i], export->iso_2014, &layout, error); i++) {
        if (export->iso_2014) {
            put(stream, representation_size(&layout), 4);
            for (int byte = 0; byte < PP_ISO_DATE_SIZE; byte++)
                put(stream, 0xff, 1);               /* an unknown date */
            put(stream, 0, PP_ISO_DEVICE_SIZE + 1); /* an unknown device, and no quality blocks */
        }
        write_body(stream, &records[i], &layout, export);
    }
    return true;
}
