#include <ctype.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/number.h"
#include "formats/import.h"
#include "formats/inkml.h"

static const struct {
    const char *channel, *column;
} reserved[] = {{"T", "t"},         {"X", "x"},        {"Y", "y"},        {"Z", "z"},
                {"S", "pen"},       {"F", "pressure"}, {"OA", "azimuth"}, {"OE", "altitude"},
                {"OR", "rotation"}, {"OTx", "tilt_x"}, {"OTy", "tilt_y"}};

const char *pp_inkml_column_of(const char *channel)
{
    for (size_t i = 0; i < PP_COUNT(reserved); i++)
        if (strcmp(channel, reserved[i].channel) == 0)
            return reserved[i].column;
    return channel;
}

const char *pp_inkml_channel_of(const char *column)
{
    for (size_t i = 0; i < PP_COUNT(reserved); i++)
        if (strcmp(column, reserved[i].column) == 0)
            return reserved[i].channel;
    return column;
}

static const char *skip_space(const char *text)
{
    while (*text == ' ' || *text == '\n' || *text == '\t' || *text == '\r')
        text++;
    return text;
}

static const char *scan_value(const char *text, double *value)
{
    if (*text == 'T' || *text == 'F' || *text == '?') {
        *value = *text == '?' ? NAN : *text == 'T' ? 1.0 : 0.0;
        return text + 1;
    }
    bool negative = *text == '-';
    if (text[negative] != '#' || !isxdigit((unsigned char)text[negative + 1]))
        return pp_scan_number(text, value);
    char *end;
    *value = (negative ? -1.0 : 1.0) * (double)strtoull(text + negative + 1, &end, 16);
    return end;
}

/* A prefix sets the channel's order of differences until the next one. A star repeats the last value given.
 */
static bool decode_value(pp_inkml_decoder *decoder, size_t channel)
{
    char *order = &decoder->order[channel];
    if (*decoder->text == '!' || *decoder->text == '\'' || *decoder->text == '"') {
        *order = *decoder->text;
        decoder->text = skip_space(decoder->text + 1);
    }
    double *value = &decoder->value[channel], *velocity = &decoder->velocity[channel];
    double given = *order == '"' ? decoder->acceleration[channel] : *order == '\'' ? *velocity : *value;
    const char *end = *decoder->text == '*' ? decoder->text + 1 : scan_value(decoder->text, &given);
    if (!end)
        return false;
    double step = *order == '"' ? *velocity + given : *order == '\'' ? given : given - *value;
    decoder->acceleration[channel] = step - *velocity;
    *velocity = step;
    *value = *order == '"' || *order == '\'' ? *value + step : given;
    decoder->text = skip_space(end);
    return true;
}

pp_next pp_inkml_next_point(pp_inkml_decoder *decoder, const pp_inkml_format *format, pp_error *error)
{
    const char *start = decoder->text = skip_space(decoder->text);
    if (!*start)
        return PP_END;
    size_t count = 0;
    for (; *decoder->text && *decoder->text != ','; count++) {
        if (count == format->count)
            return pp_fail_next(
                error, "the point '%.*s' has more values than the %zu channels; correct the traceFormat",
                (int)PP_MIN(strcspn(start, ","), (size_t)40), start, format->count);
        if (!decode_value(decoder, count))
            return pp_fail_next(error, "'%.20s' is not a value of a trace; check the file", decoder->text);
    }
    if (count < format->regular_count)
        return pp_fail_next(
            error, "the point '%.*s' has %zu values for %zu channels; correct the traceFormat",
            (int)PP_MIN(strcspn(start, ","), (size_t)40), start, count, format->regular_count);
    decoder->text += *decoder->text == ',';
    return PP_ITEM;
}

/* Gives each channel's column, and the index of the time channel or -1. */
static bool find_columns(pp_record *record, const pp_inkml_format *format, int *columns, int *time,
                         pp_error *error)
{
    bool has_x = false, has_y = false;
    *time = -1;
    for (size_t i = 0; i < format->count; i++) {
        columns[i] = pp_record_ensure_column(record, pp_inkml_column_of(format->channels[i].name), error);
        if (columns[i] < 0)
            return false;
        has_x |= columns[i] == PP_INK_X;
        has_y |= columns[i] == PP_INK_Y;
        *time = columns[i] == PP_INK_T ? (int)i : *time;
    }
    return (has_x && has_y) || pp_fail(error, "the traceFormat lacks the channel X or Y; name both");
}

bool pp_inkml_add_trace(pp_inkml_ink *ink, const pp_inkml_trace *trace, const char *text, double rate,
                        pp_error *error)
{
    const pp_inkml_format *format = trace->format;
    int columns[PP_MAX_CHANNELS], time;
    if (!find_columns(&ink->record, format, columns, &time, error))
        return false;
    ink->untimed |= time < 0;
    double row[PP_MAX_COLUMNS] = {0},
           start = time >= 0 && format->channels[time].has_own_clock ? 0 : trace->offset;
    for (size_t i = 0; i < ink->record.header.column_count; i++)
        row[i] = NAN;
    pp_inkml_decoder decoder = {.text = text};
    pp_next next;
    for (size_t index = 0; (next = pp_inkml_next_point(&decoder, format, error)) == PP_ITEM; index++) {
        row[PP_INK_T] = (double)index / rate;
        row[PP_INK_PEN] = 1;
        for (size_t i = 0; i < format->count; i++) {
            const pp_inkml_channel *channel = &format->channels[i];
            row[columns[i]] =
                pp_round(decoder.value[i] * (channel->reversed ? -channel->scale : channel->scale), 9);
        }
        /* Many files count each trace's time from its own start, and do not say when that was. */
        bool is_early = time < 0 ? start <= ink->clock : start + row[PP_INK_T] < ink->clock;
        if (index == 0 && ink->record.row_count && is_early)
            start = ink->clock + 2 / rate - row[PP_INK_T];
        ink->clock = row[PP_INK_T] += start;
        row[PP_INK_PEN] = row[PP_INK_PEN] != 0 && !trace->in_air;
        if (!pp_import_point(&ink->record, row, index == 0 && !trace->continues, error))
            return false;
    }
    return next == PP_END;
}
