/* Writes the pen's rows as records: one for each sheet, or for each signature of a long take. */
#ifndef PP_VISION_TAKE_H
#define PP_VISION_TAKE_H

#include "trace/writer.h"
#include "vision/route.h"
#include "vision/sheet.h"

/* Starts zeroed but for the first two members. */
typedef struct {
    pp_writer *writer;
    const char *name; /* of the source; may be empty */

    pp_header header;
    bool open, has_ink;
    long records;
} pp_take;

/* Positions are in pixels of the source's frames. `sheet`, if not NULL, turns `on_page` into millimetres. */
bool pp_take_row(pp_take *take, const pp_ink_row *row, const pp_sheet *sheet, pp_error *error);

/* Closes the record, if there is one. With a reason there always is one, marked as unusable. */
bool pp_take_close(pp_take *take, const char *unusable, pp_error *error);

void pp_take_free(pp_take *take);

#endif
