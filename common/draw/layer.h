/* What to draw of one record, as its "#plot KIND COLUMN..." field says. */
#ifndef PP_DRAW_LAYER_H
#define PP_DRAW_LAYER_H

#include "trace/record.h"

typedef enum {
    PP_PLOT_INK,
    PP_PLOT_ALIGNMENT,
    PP_PLOT_LINES,
    PP_PLOT_POINTS,
    PP_PLOT_BAND,
    PP_PLOT_CHANNELS,
    PP_PLOT_DET,
    PP_PLOT_QQ,
} pp_plot_kind;

typedef struct {
    const pp_record *record;
    pp_plot_kind kind;
    int *columns; /* as named; for ink x, y, and the one that shades it, if any */
    size_t column_count;
} pp_layer;

/* `plot`, unless NULL, stands for the field. Ink is placed on the sheet where that is known, unless
 * `in_frame`. The caller frees the layer whatever the result. */
bool pp_layer_parse(pp_layer *layer, const pp_record *record, const char *plot, bool in_frame,
                    pp_error *error);
void pp_layer_free(pp_layer *layer);

static inline double pp_layer_value(const pp_layer *layer, size_t row, size_t column)
{
    return pp_record_row(layer->record, row)[layer->columns[column]];
}

static inline const char *pp_layer_name(const pp_layer *layer, size_t column)
{
    return layer->record->header.columns[layer->columns[column]];
}

/* Widens low and high to take in the values of a column. */
void pp_layer_range(const pp_layer *layer, size_t column, double *low, double *high);

#endif
