/* The XML of InkML: which format each trace has, and which record it belongs to. */
#include <expat.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"
#include "formats/formats.h"
#include "formats/inkml.h"

enum { MAX_DEPTH = 256, MAX_FORMATS = 4096, MAX_IDS = 4 * MAX_FORMATS, MAX_TEXT = 64 << 20 };

typedef struct {
    char *id;
    size_t format;
} named_format;

typedef struct {
    size_t format; /* for the traces inside */
    char *id;      /* of an element that defines a format */
} element;

typedef struct {
    XML_Parser xml;
    const pp_input *input;
    const pp_import *import;
    pp_error *error;
    bool failed;

    element open[MAX_DEPTH + 1];
    int depth, foreign_depth; /* the second is that of the annotationXML that is being skipped, or 0 */
    pp_inkml_format *formats;
    size_t format_count, format_capacity;
    named_format *ids;
    size_t id_count, id_capacity;
    bool intermittent;

    char *text;
    size_t text_size, text_capacity;
    enum { NO_TEXT, TRACE, ANNOTATION } collecting;
    pp_inkml_trace trace;
    const char *key; /* that the annotation sets */

    pp_inkml_ink ink;
    int record_depth; /* where the record's annotations are */
    bool is_ours, in_mm, has_rate;
} parser;

static const char *local_name(const char *name)
{
    const char *colon = strchr(name, ':');
    return colon ? colon + 1 : name;
}

static const char *attribute(const char **attributes, const char *name)
{
    for (; *attributes; attributes += 2)
        if (strcmp(local_name(attributes[0]), name) == 0)
            return attributes[1];
    return "";
}

static double number_attribute(const char **attributes, const char *name)
{
    double value;
    return pp_parse_number(attribute(attributes, name), &value) && !isnan(value) ? value : 0;
}

static pp_inkml_format *current_format(parser *p)
{
    return &p->formats[p->open[p->depth].format];
}

static bool add_format(parser *p)
{
    if (p->format_count == MAX_FORMATS)
        return pp_fail(p->error, "there are more than the limit of %d trace formats; split the file",
                       MAX_FORMATS);
    if (!pp_reserve(&p->formats, &p->format_capacity, p->format_count + 1, sizeof *p->formats, p->error))
        return false;
    p->open[p->depth].format = p->format_count++;
    *current_format(p) = (pp_inkml_format){0};
    p->intermittent = false;
    return true;
}

static void set_unit(pp_inkml_channel *channel, const char *unit, double per_unit)
{
    double mm = pp_mm_in_unit(unit);
    double size = mm > 0 ? mm : strcmp(unit, "ms") == 0 ? 1e-3 : strcmp(unit, "rad") == 0 ? 180 / PP_PI : 1;
    if (per_unit > 0 && (size != 1 || mm > 0 || strcmp(unit, "s") == 0 || strcmp(unit, "deg") == 0)) {
        channel->scale = size / per_unit;
        channel->is_length = mm > 0;
    }
}

static bool add_channel(parser *p, const char **attributes)
{
    pp_inkml_format *format = current_format(p);
    if (format->count == PP_MAX_CHANNELS)
        return pp_fail(p->error, "there are more than the limit of %d channels; remove some",
                       PP_MAX_CHANNELS);
    pp_inkml_channel *channel = &format->channels[format->count++];
    format->regular_count += !p->intermittent;
    snprintf(channel->name, sizeof channel->name, "%s", attribute(attributes, "name"));
    channel->scale = strcmp(pp_inkml_column_of(channel->name), "t") == 0 ? 1e-3 : 1;
    channel->reversed = strcmp(attribute(attributes, "orientation"), "-ve") == 0;
    channel->has_own_clock = *attribute(attributes, "respectTo");
    set_unit(channel, attribute(attributes, "units"), 1);
    return true;
}

static void set_resolution(parser *p, const char **attributes)
{
    pp_inkml_format *format = current_format(p);
    const char *units = attribute(attributes, "units");
    if (strcmp(attribute(attributes, "name"), "resolution") != 0 || strncmp(units, "1/", 2) != 0)
        return;
    for (size_t i = 0; i < format->count; i++)
        if (strcmp(format->channels[i].name, attribute(attributes, "channel")) == 0)
            set_unit(&format->channels[i], units + 2, number_attribute(attributes, "value"));
}

static bool follow_references(parser *p, const char **attributes)
{
    static const char *const names[] = {"contextRef", "inkSourceRef", "traceFormatRef"};
    for (size_t i = 0; i < PP_COUNT(names); i++) {
        const char *id = attribute(attributes, names[i]);
        id += *id == '#';
        if (!*id)
            continue;
        size_t known = p->id_count;
        while (known && strcmp(p->ids[known - 1].id, id) != 0)
            known--;
        if (!known && strncmp(id, "Default", 7) != 0)
            return pp_fail(p->error,
                           "%s names '%.60s', which is not defined above it; put its definition first",
                           names[i], id);
        p->open[p->depth].format = known ? p->ids[known - 1].format : 0;
    }
    return true;
}

static bool begin_record(parser *p)
{
    p->ink.untimed = p->is_ours = false;
    return pp_import_begin(&p->ink.record, p->input, 0, "t x y pen", p->error);
}

static bool deliver(parser *p)
{
    pp_record *record = &p->ink.record;
    if (p->ink.untimed && p->import->rate == 0 && !p->has_rate)
        pp_import_note_rate(p->import, p->input);
    pp_import_settle_time(record, 1, p->is_ours);
    return (!p->in_mm || pp_header_set(&record->header, "unit", "mm", p->error)) &&
           p->import->take(record, p->import->context, p->error) && begin_record(p);
}

static void begin_annotation(parser *p, const char *type)
{
    static const char *const keys[][2] = {
        {"penpipe:id", "id"}, {"penpipe:unit", "unit"}, {"truth", "label"}, {"writer", "writer"}};
    for (size_t i = 0; i < PP_COUNT(keys); i++) {
        if (strcmp(type, keys[i][0]) == 0 && (i == 0 || p->depth == p->record_depth)) {
            p->key = keys[i][1];
            p->collecting = ANNOTATION;
        }
    }
}

static bool end_annotation(parser *p)
{
    if (strcmp(p->key, "id") == 0) {
        if (p->ink.record.row_count && !deliver(p))
            return false;
        p->record_depth = p->depth;
        p->is_ours = true;
    }
    pp_blank_controls(p->text);
    return pp_header_set(&p->ink.record.header, p->key, pp_trim(p->text), p->error);
}

static void begin_trace(parser *p, const char **attributes)
{
    const char *continuation = attribute(attributes, "continuation");
    p->trace.offset = number_attribute(attributes, "timeOffset") / 1000;
    p->trace.in_air = strcmp(attribute(attributes, "type"), "penUp") == 0;
    p->trace.continues = strcmp(continuation, "middle") == 0 || strcmp(continuation, "end") == 0;
    p->collecting = TRACE;
}

static bool end_trace(parser *p)
{
    pp_inkml_trace trace = p->trace;
    trace.format = current_format(p);
    bool in_mm = false;
    for (size_t i = 0; i < trace.format->count; i++)
        in_mm |= trace.format->channels[i].is_length &&
                 strcmp(pp_inkml_column_of(trace.format->channels[i].name), "x") == 0;
    if (p->ink.record.row_count && in_mm != p->in_mm)
        return pp_fail(p->error,
                       "some traces have a unit of length and others have none; give each format its units");
    p->in_mm = in_mm;
    p->has_rate = trace.format->rate > 0;
    double rate = pp_import_rate(p->import, p->has_rate ? trace.format->rate : PP_USUAL_RATE);
    return pp_inkml_add_trace(&p->ink, &trace, p->text, rate, p->error);
}

static bool defines_format(const char *name)
{
    return strcmp(name, "context") == 0 || strcmp(name, "inkSource") == 0 || strcmp(name, "traceFormat") == 0;
}

static bool open_element(parser *p, const char *name, const char **attributes)
{
    if (p->depth == MAX_DEPTH)
        return pp_fail(p->error, "elements nest deeper than the limit of %d; check the file", MAX_DEPTH);
    p->depth++;
    p->open[p->depth] = (element){.format = p->open[p->depth - 1].format};
    if (p->foreign_depth || p->collecting != NO_TEXT || strcmp(name, "annotationXML") == 0) {
        p->foreign_depth = p->foreign_depth ? p->foreign_depth : p->depth;
        return true;
    }
    p->text_size = 0;
    if (strcmp(name, "ink") == 0)
        p->record_depth = p->depth + 1;
    if (!p->record_depth)
        return true;
    if (strcmp(name, "traceView") != 0 && !follow_references(p, attributes))
        return false;
    if (defines_format(name) && *attribute(attributes, "id")) {
        p->open[p->depth].id = pp_format(p->error, "%s", attribute(attributes, "id"));
        if (!p->open[p->depth].id)
            return false;
    }
    if (strcmp(name, "traceFormat") == 0)
        return add_format(p);
    if (strcmp(name, "channel") == 0)
        return add_channel(p, attributes);
    if (strcmp(name, "trace") == 0)
        begin_trace(p, attributes);
    else if (strcmp(name, "annotation") == 0)
        begin_annotation(p, attribute(attributes, "type"));
    else if (strcmp(name, "channelProperty") == 0)
        set_resolution(p, attributes);
    else if (strcmp(name, "sampleRate") == 0)
        current_format(p)->rate = number_attribute(attributes, "value");
    else if (strcmp(name, "intermittentChannels") == 0)
        p->intermittent = true;
    return true;
}

static bool remember_id(parser *p, element *definition)
{
    if (p->id_count == MAX_IDS)
        return pp_fail(p->error, "there are more than the limit of %d contexts; split the file", MAX_IDS);
    if (!pp_reserve(&p->ids, &p->id_capacity, p->id_count + 1, sizeof *p->ids, p->error))
        return false;
    p->ids[p->id_count++] = (named_format){definition->id, definition->format};
    definition->id = NULL;
    return true;
}

static bool close_element(parser *p, const char *name)
{
    element *closing = &p->open[p->depth];
    bool good = true;
    if (p->foreign_depth) {
        p->foreign_depth = p->foreign_depth == p->depth ? 0 : p->foreign_depth;
    } else if (p->collecting != NO_TEXT) {
        p->text[p->text_size] = 0;
        good = p->collecting == TRACE ? end_trace(p) : end_annotation(p);
        p->collecting = NO_TEXT;
    } else if (defines_format(name)) {
        /* A format holds for the rest of its parent: a context, the definitions or the ink itself. */
        closing[-1].format = closing->format;
        good = !closing->id || remember_id(p, closing);
    }
    p->depth -= good;
    return good;
}

static void stop_unless(parser *p, bool good)
{
    if (good)
        return;
    pp_error_set(p->error, "%s:%lu: %s", pp_input_name(p->input), XML_GetCurrentLineNumber(p->xml),
                 p->error->message);
    p->failed = true;
    XML_StopParser(p->xml, XML_FALSE);
}

static void on_start(void *context, const char *name, const char **attributes)
{
    parser *p = context;
    stop_unless(p, p->failed || open_element(p, local_name(name), attributes));
}

static void on_end(void *context, const char *name)
{
    parser *p = context;
    stop_unless(p, p->failed || close_element(p, local_name(name)));
}

static bool add_text(parser *p, const char *text, size_t size)
{
    if (p->text_size + size > MAX_TEXT)
        return pp_fail(p->error, "a trace is longer than the limit of %d bytes; split it", MAX_TEXT);
    if (!pp_reserve(&p->text, &p->text_capacity, p->text_size + size + 1, 1, p->error))
        return false;
    memcpy(p->text + p->text_size, text, size);
    p->text_size += size;
    return true;
}

static void on_text(void *context, const char *text, int size)
{
    parser *p = context;
    stop_unless(p,
                p->failed || p->collecting == NO_TEXT || p->foreign_depth || add_text(p, text, (size_t)size));
}

/* InkML has no use for a DTD, whose entities could name other files or unfold without end. */
static void on_doctype(void *context, const char *name, const char *system, const char *public,
                       int has_subset)
{
    (void)name, (void)system, (void)public;
    parser *p = context;
    stop_unless(p, !has_subset ||
                       pp_fail(p->error, "the DOCTYPE has declarations, which are not read; remove it"));
}

static bool parse(parser *p, pp_input *input)
{
    XML_SetUserData(p->xml, p);
    XML_SetElementHandler(p->xml, on_start, on_end);
    XML_SetCharacterDataHandler(p->xml, on_text);
    XML_SetStartDoctypeDeclHandler(p->xml, on_doctype);
    size_t size;
    char *bytes = pp_input_read_all(input, PP_MAX_WHOLE_FILE, &size, p->error);
    if (!bytes)
        return false;
    bool parsed = XML_Parse(p->xml, bytes, (int)size, XML_TRUE) == XML_STATUS_OK;
    free(bytes);
    if (!parsed && !p->failed)
        return pp_fail(p->error, "%s:%lu: this is not well-formed XML (%s); give a whole InkML file",
                       pp_input_name(input), XML_GetCurrentLineNumber(p->xml),
                       size ? XML_ErrorString(XML_GetErrorCode(p->xml)) : "it is empty");
    if (parsed && !p->ink.record.row_count)
        return pp_fail(p->error, "%s: has no InkML traces; check the file, or name its format with --from",
                       pp_input_name(input));
    return parsed && deliver(p);
}

bool pp_read_inkml(pp_input *input, const pp_import *import, pp_error *error)
{
    parser p = {XML_ParserCreate(NULL), input, import, .error = error};
    bool good = (p.xml || pp_fail(error, "out of memory")) && add_format(&p) &&
                add_channel(&p, (const char *[]){"name", "X", NULL}) &&
                add_channel(&p, (const char *[]){"name", "Y", NULL}) && add_text(&p, "", 0) &&
                begin_record(&p) && parse(&p, input);
    for (int i = 0; i <= p.depth; i++)
        free(p.open[i].id);
    for (size_t i = 0; i < p.id_count; i++)
        free(p.ids[i].id);
    free(p.ids);
    free(p.formats);
    free(p.text);
    pp_record_free(&p.ink.record);
    XML_ParserFree(p.xml);
    return good;
}
