/* Ink Markup Language (W3C Recommendation, 20 September 2011): the channels, and the text of a trace. */
#ifndef PP_FORMATS_INKML_H
#define PP_FORMATS_INKML_H

#include "formats/export.h"

typedef struct {
    char name[PP_MAX_COLUMN_NAME + 1];
    double scale; /* into millimetres, seconds or degrees where the file allows */
    bool is_length, reversed, has_own_clock;
} pp_inkml_channel;

typedef struct {
    pp_inkml_channel channels[PP_MAX_CHANNELS];
    size_t count, regular_count; /* the channels after the regular ones may be left out of a point */
    double rate;
} pp_inkml_format;

/* Between InkML's reserved names, such as F, and ours, such as pressure. Other names are returned as they
 * are. */
const char *pp_inkml_column_of(const char *channel);
const char *pp_inkml_channel_of(const char *column);

/* Each channel's running state within a trace, whose values may be first or second differences. */
typedef struct {
    const char *text;
    double value[PP_MAX_CHANNELS], velocity[PP_MAX_CHANNELS], acceleration[PP_MAX_CHANNELS];
    char order[PP_MAX_CHANNELS];
} pp_inkml_decoder;

/* Start with a zeroed decoder and its text. Each call leaves a point in `value`, not yet scaled. */
pp_next pp_inkml_next_point(pp_inkml_decoder *decoder, const pp_inkml_format *format, pp_error *error);

/* A record being put together from traces. */
typedef struct {
    pp_record record;
    double clock; /* the time of the last point */
    bool untimed; /* some trace had no times */
} pp_inkml_ink;

typedef struct {
    const pp_inkml_format *format;
    double offset; /* seconds */
    bool in_air, continues;
} pp_inkml_trace;

/* `rate` is for a trace without times. */
bool pp_inkml_add_trace(pp_inkml_ink *ink, const pp_inkml_trace *trace, const char *text, double rate,
                        pp_error *error);

#endif
