#include "match/alignment.h"

#include "base/memory.h"
#include "base/number.h"

enum { DECIMALS = 6 };

bool pp_alignment_record(pp_record *record, const pp_curve *a, const pp_curve *b, const pp_path *path,
                         pp_error *error)
{
    if (!pp_header_set(&record->header, "plot", "alignment xa ya xb yb", error))
        return false;
    /* A single channel is drawn against time. */
    bool planar = a->channels > 1;
    const double *xa = planar ? a->values : a->t, *ya = pp_curve_channel(a, planar);
    const double *xb = planar ? b->values : b->t, *yb = pp_curve_channel(b, planar);
    for (size_t k = 0; k < path->count; k++) {
        double i = path->links[k].a, j = path->links[k].b;
        double row[] = {i,
                        j,
                        pp_value_at(a->t, i),
                        pp_value_at(b->t, j),
                        pp_value_at(xa, i),
                        pp_value_at(ya, i),
                        pp_value_at(xb, j),
                        pp_value_at(yb, j)};
        for (size_t column = 0; column < PP_COUNT(row); column++)
            row[column] = pp_round(row[column], DECIMALS);
        if (!pp_record_append(record, row, error))
            return false;
    }
    return true;
}
