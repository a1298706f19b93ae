#include <math.h>

#include "base/number.h"
#include "formats/formats.h"

/* The format has whole numbers only. Millimetres become the usual tablet's hundredths, as do any fractions.
 */
static double choose_scale(const pp_record *ink)
{
    double mm = pp_mm_in_unit(pp_header_get(&ink->header, "unit"));
    for (size_t i = 0; i < ink->row_count && mm == 0; i++) {
        const double *row = pp_record_row(ink, i);
        if (row[PP_INK_PEN] != 0 &&
            (row[PP_INK_X] != floor(row[PP_INK_X]) || row[PP_INK_Y] != floor(row[PP_INK_Y])))
            return 100;
    }
    return mm > 0 ? 100 * mm : 1;
}

static void put_whole(FILE *stream, char before, double value, bool *rounded)
{
    double whole = isnan(value) ? 0 : nearbyint(value) + 0.0;
    *rounded |= !(fabs(whole - value) < 1e-6);
    putc_unlocked(before, stream);
    pp_put_number(stream, whole);
}

bool pp_write_svc(FILE *stream, const pp_record *ink, size_t count, pp_export *export, pp_error *error)
{
    (void)count, (void)error;
    int azimuth = pp_header_column(&ink->header, "azimuth"),
        altitude = pp_header_column(&ink->header, "altitude");
    int pressure = pp_header_column(&ink->header, "pressure");
    double scale = choose_scale(ink), lightest, heaviest;
    pp_ink_range(ink, pressure, &lightest, &heaviest);
    double pressure_scale = heaviest > 0 && heaviest <= 1 ? 1023 : 1;
    size_t points = 0;
    for (size_t i = 0; i < ink->row_count; i++)
        points += pp_record_row(ink, i)[PP_INK_PEN] != 0;
    fprintf(stream, "%zu", points);

    bool rounded = false, rounded_time = false;
    for (size_t i = 0; i < ink->row_count; i++) {
        const double *row = pp_record_row(ink, i);
        if (row[PP_INK_PEN] == 0)
            continue;
        bool continues = i > 0 && pp_record_row(ink, i - 1)[PP_INK_PEN] != 0;
        put_whole(stream, '\n', row[PP_INK_X] * scale, &rounded);
        put_whole(stream, ' ', -row[PP_INK_Y] * scale, &rounded);
        put_whole(stream, ' ', row[PP_INK_T] * 1000, &rounded_time);
        put_whole(stream, ' ', continues, &rounded);
        if (ink->header.column_count > PP_INK_FIXED) {
            put_whole(stream, ' ', azimuth < 0 ? 0 : row[azimuth], &rounded);
            put_whole(stream, ' ', altitude < 0 ? 0 : row[altitude], &rounded);
            /* A first point without pressure would be read as in the air. */
            put_whole(stream, ' ', pressure < 0 ? 1 : fmax(row[pressure] * pressure_scale, !continues),
                      &rounded);
        }
    }
    fputc('\n', stream);
    if (scale != 1)
        pp_export_lose(export, "the scale (positions are multiplied by %g)", scale);
    if (pressure_scale != 1)
        pp_export_lose(export, "the scale of pressure (multiplied by %g)", pressure_scale);
    if (rounded)
        pp_export_lose(export, "fractions of a tablet unit");
    if (rounded_time)
        pp_export_lose(export, "fractions of a millisecond");
    return true;
}
