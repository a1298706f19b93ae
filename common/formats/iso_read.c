#include <string.h>

#include "base/memory.h"
#include "base/number.h"
#include "formats/formats.h"
#include "formats/iso.h"

enum { MAX_WRAPPER = 4096, QUALITY_BLOCK_SIZE = 5, MAX_UNIT = 64 };

typedef struct {
    const unsigned char *at, *end;
    bool overrun;
} cursor;

typedef struct {
    bool present, stored, scaled;
    double scale, maximum;
} description;

typedef struct {
    const pp_input *input;
    const pp_import *import;
    bool edition_2014;
    size_t records_made;
    description channels[PP_ISO_CHANNELS];
    pp_record record;
} parser;

static const unsigned char *take_bytes(cursor *c, size_t size)
{
    const unsigned char *start = c->at;
    c->overrun |= size > (size_t)(c->end - c->at);
    c->at = c->overrun ? c->end : c->at + size;
    return start;
}

static unsigned take_number(cursor *c, size_t size)
{
    const unsigned char *bytes = take_bytes(c, size);
    unsigned value = 0;
    for (size_t i = 0; i < size && !c->overrun; i++)
        value = value << 8 | bytes[i];
    return value;
}

static void read_descriptions(parser *p, cursor *c)
{
    unsigned mask = take_number(c, 2);
    for (int i = 0; i < PP_ISO_CHANNELS; i++) {
        description *channel = &p->channels[i];
        *channel = (description){.present = mask & 0x8000U >> i, .scale = 1};
        unsigned flags = channel->present ? take_number(c, 1) : PP_ISO_CONSTANT;
        channel->stored = !(flags & PP_ISO_CONSTANT);
        channel->scaled = flags & PP_ISO_SCALE;
        if (channel->scaled)
            channel->scale = pp_iso_scale(take_number(c, 2));
        take_bytes(c, flags & PP_ISO_MINIMUM ? 2 : 0);
        channel->maximum = take_number(c, flags & PP_ISO_MAXIMUM ? 2 : 0);
        take_bytes(c, (flags & PP_ISO_MEAN ? 2 : 0) + (flags & PP_ISO_DEVIATION ? 2 : 0));
        if (channel->scaled && pp_iso_describe(i).is_length && !p->edition_2014)
            channel->scale /= 1000;
        if (!channel->scaled && (i == PP_ISO_T || i == PP_ISO_DT))
            channel->scale = 1000;
    }
}

/* Some writers give the tip switch one byte and others two. With two, its high byte is always 0. */
static size_t switch_size(const parser *p, const cursor *c, size_t count)
{
    size_t before = 0, width = 0;
    for (int i = 0; i < PP_ISO_CHANNELS; i++) {
        before = i == PP_ISO_S ? width : before;
        width += p->channels[i].stored ? 2 : 0;
    }
    if (!p->channels[PP_ISO_S].stored)
        return 2;
    if (count * width > (size_t)(c->end - c->at))
        return 1;
    for (size_t i = 0; i < count; i++)
        if (c->at[i * width + before] != 0)
            return 1;
    return 2;
}

static bool add_columns(parser *p, int *columns, pp_error *error)
{
    for (int i = 0; i < PP_ISO_CHANNELS; i++) {
        const description *channel = &p->channels[i];
        bool only_contact = i == PP_ISO_F && channel->maximum == 1 && !channel->scaled;
        columns[i] = -1;
        if (channel->stored && !only_contact) {
            columns[i] = pp_header_ensure_column(&p->record.header, pp_iso_describe(i).column, error);
            if (columns[i] < 0)
                return false;
        }
    }
    return true;
}

static bool read_samples(parser *p, cursor *c, size_t count, pp_error *error)
{
    const description *channels = p->channels, *step = &channels[PP_ISO_DT];
    int columns[PP_ISO_CHANNELS];
    if (!add_columns(p, columns, error))
        return false;
    if (!channels[PP_ISO_T].stored && !step->stored && !step->scaled && p->import->rate == 0)
        pp_import_note_rate(p->import, p->input);
    double rate = pp_import_rate(p->import, step->scaled ? step->scale : PP_USUAL_RATE), ticks = 0;
    size_t tip_size = switch_size(p, c, count);
    for (size_t sample = 0; sample < count && !c->overrun; sample++) {
        double stored[PP_ISO_CHANNELS], row[PP_INK_FIXED + PP_ISO_CHANNELS];
        for (int i = 0; i < PP_ISO_CHANNELS; i++) {
            stored[i] = take_number(c, !channels[i].stored ? 0 : i == PP_ISO_S ? tip_size : 2);
            if (columns[i] >= 0)
                row[columns[i]] = pp_round((stored[i] - pp_iso_describe(i).zero) / channels[i].scale, 6);
        }
        /* The 16 bits of T wrap round in a long recording. */
        bool timed = channels[PP_ISO_T].stored;
        ticks = timed ? stored[PP_ISO_T] + 65536 * fmax(0, nearbyint((ticks - stored[PP_ISO_T]) / 65536))
                      : ticks + stored[PP_ISO_DT];
        row[PP_INK_T] = timed          ? ticks / channels[PP_ISO_T].scale
                        : step->stored ? ticks / step->scale
                                       : (double)sample / rate;
        row[PP_INK_PEN] = channels[PP_ISO_S].stored ? stored[PP_ISO_S] != 0
                                                    : !channels[PP_ISO_F].stored || stored[PP_ISO_F] != 0;
        if (!pp_record_append(&p->record, row, error))
            return false;
    }
    return true;
}

static bool read_unit(parser *p, cursor *c, bool has_extension, pp_error *error)
{
    size_t size = has_extension ? take_number(c, 2) : 0, mark = strlen(PP_ISO_UNIT_MARK);
    const char *extension = (const char *)take_bytes(c, size);
    char unit[MAX_UNIT] = "";
    if (!c->overrun && size >= mark && memcmp(extension, PP_ISO_UNIT_MARK, mark) == 0)
        memcpy(unit, extension + mark, PP_MIN(size - mark, sizeof unit - 1));
    else if (p->channels[PP_ISO_X].scaled)
        memcpy(unit, "mm", sizeof "mm");
    return !*unit || pp_header_add(&p->record.header, "unit", unit, error);
}

static bool cut_short(const parser *p, pp_error *error)
{
    return pp_fail(error, "%s: the ISO 19794-7 record was cut short; get a whole copy",
                   pp_input_name(p->input));
}

/* From the channel mask to the end of the extended data, which the editions nearly share. */
static bool read_body(parser *p, cursor *c, bool numbered, pp_error *error)
{
    read_descriptions(p, c);
    bool has_extension = p->edition_2014 || (take_number(c, 2) & 0xff) != 0;
    size_t count = take_number(c, 3);
    if (c->overrun)
        return cut_short(p, error);
    if (!p->channels[PP_ISO_X].stored || !p->channels[PP_ISO_Y].stored || !count)
        return pp_fail(error, "%s: the ISO 19794-7 record has no samples of X and Y; give one that has",
                       pp_input_name(p->input));
    p->records_made++;
    if (!pp_import_begin(&p->record, p->input, numbered || p->records_made > 1 ? p->records_made : 0,
                         "t x y pen", error) ||
        !read_samples(p, c, count, error) || !read_unit(p, c, has_extension, error))
        return false;
    if (c->overrun)
        return cut_short(p, error);
    pp_import_settle_time(&p->record, 1, false);
    return p->import->take(&p->record, p->import->context, error);
}

static bool read_representations(parser *p, cursor *c, pp_error *error)
{
    take_bytes(c, 4);
    unsigned count = take_number(c, 2);
    take_bytes(c, 1);
    if (!count)
        return cut_short(p, error);
    for (unsigned i = 0; i < count; i++) {
        cursor body = *c;
        take_bytes(c, take_number(&body, 4));
        if (body.overrun || c->overrun || c->at < body.at)
            return cut_short(p, error);
        body.end = c->at;
        take_bytes(&body, PP_ISO_DATE_SIZE + PP_ISO_DEVICE_SIZE);
        take_bytes(&body, take_number(&body, 1) * QUALITY_BLOCK_SIZE);
        if (!read_body(p, &body, count > 1, error))
            return false;
    }
    return true;
}

/* Records come behind the headers of various wrappers. */
static bool find_record(parser *p, cursor *c)
{
    for (int skipped = 0; skipped <= MAX_WRAPPER && c->end - c->at >= PP_ISO_MAGIC_SIZE; skipped++, c->at++) {
        p->edition_2014 = memcmp(c->at, PP_ISO_2014_MAGIC, PP_ISO_MAGIC_SIZE) == 0;
        if (p->edition_2014 || memcmp(c->at, PP_ISO_2007_MAGIC, PP_ISO_MAGIC_SIZE) == 0) {
            c->at += PP_ISO_MAGIC_SIZE;
            return true;
        }
    }
    return false;
}

bool pp_read_iso(pp_input *input, const pp_import *import, pp_error *error)
{
    size_t size;
    unsigned char *bytes = (unsigned char *)pp_input_read_all(input, PP_MAX_WHOLE_FILE, &size, error);
    if (!bytes)
        return false;
    parser p = {.input = input, .import = import};
    cursor c = {.at = bytes, .end = bytes + size};
    bool good = true;
    while (good && find_record(&p, &c))
        good = p.edition_2014 ? read_representations(&p, &c, error) : read_body(&p, &c, false, error);
    free(bytes);
    pp_record_free(&p.record);
    return good &&
           (p.records_made || pp_fail(error,
                                      "%s: has no ISO 19794-7 record in the full format of 2007 or 2014; "
                                      "check the file, or name its format with --from",
                                      pp_input_name(input)));
}
