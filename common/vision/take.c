#include "vision/take.h"

#include "base/number.h"
#include "video/y4m.h"

static bool open_record(pp_take *take, bool in_millimetres, pp_error *error)
{
    char id[PP_MAX_SOURCE_NAME + 24];
    snprintf(id, sizeof id, take->records ? "%s-%ld" : "%s", take->name, take->records + 1);
    pp_header_free(&take->header);
    if ((*take->name && !pp_header_set(&take->header, "id", id, error)) ||
        !pp_header_set(&take->header, "unit", in_millimetres ? "mm" : "px", error) ||
        !pp_header_add_columns(&take->header, "t x y pen page_x page_y confidence ink", error))
        return false;
    pp_write_header(take->writer, &take->header);
    take->open = true;
    take->has_ink = false;
    take->records++;
    return true;
}

bool pp_take_row(pp_take *take, const pp_ink_row *row, const pp_sheet *sheet, pp_error *error)
{
    bool inked = row->ink > 0.5F;
    /* After the first record, a hand that passes without writing starts no other. */
    if (!take->open && take->records && !inked)
        return true;
    if (!take->open && !open_record(take, sheet, error))
        return false;
    take->has_ink |= inked;
    pp_spot on_page = sheet ? pp_sheet_locate(sheet, row->on_page) : row->on_page;
    const double values[] = {
        pp_round(row->time, 5),       pp_round(row->in_frame.x, 3), pp_round(row->in_frame.y, 3),
        row->lifted ? 0 : NAN,        pp_round(on_page.x, 3),       pp_round(on_page.y, 3),
        pp_round(row->confidence, 2), pp_round(row->ink, 2),
    };
    pp_write_row(take->writer, values);
    return true;
}

bool pp_take_close(pp_take *take, const char *unusable, pp_error *error)
{
    if (unusable && !((take->open || open_record(take, false, error)) &&
                      pp_header_add(&take->header, "unusable", unusable, error)))
        return false;
    bool was_open = take->open;
    take->open = false;
    return !was_open || pp_write_end(take->writer, &take->header, error);
}

void pp_take_free(pp_take *take)
{
    pp_header_free(&take->header);
}
