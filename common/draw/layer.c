#include "draw/layer.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"

static const struct {
    const char *name, *arguments;
    size_t fewest, most;
} kinds[] = {
    [PP_PLOT_INK] = {"ink", "[COLUMN]", 2, 3},
    [PP_PLOT_ALIGNMENT] = {"alignment", "XA YA XB YB", 4, 4},
    [PP_PLOT_LINES] = {"lines", "X Y...", 2, PP_MAX_COLUMNS},
    [PP_PLOT_POINTS] = {"points", "X Y...", 2, PP_MAX_COLUMNS},
    [PP_PLOT_BAND] = {"band", "X LOW HIGH", 3, 3},
    [PP_PLOT_CHANNELS] = {"channels", "X Y...", 2, PP_MAX_COLUMNS},
    [PP_PLOT_DET] = {"det", "FAR FRR", 2, 2},
    [PP_PLOT_QQ] = {"qq", "X Y", 2, 2},
};

static bool add_position(pp_layer *layer, bool in_frame, pp_error *error)
{
    const pp_header *header = &layer->record->header;
    int *columns = layer->columns;
    columns[0] = pp_header_column(header, "x");
    columns[1] = pp_header_column(header, "y");
    layer->column_count = 2;
    if (in_frame ? columns[0] >= 0 && columns[1] >= 0 : pp_header_position(header, &columns[0], &columns[1]))
        return true;
    return pp_fail(error, "there is no x and y to draw as ink; try --plot channels");
}

/* Time, or else the first column, comes first. */
static void add_all_columns(pp_layer *layer)
{
    const pp_header *header = &layer->record->header;
    int time = PP_MAX(pp_header_column(header, "t"), 0);
    layer->columns[layer->column_count++] = time;
    for (int column = 0; column < (int)header->column_count; column++)
        if (column != time)
            layer->columns[layer->column_count++] = column;
}

static bool parse_words(pp_layer *layer, char *words, bool in_frame, pp_error *error)
{
    char *rest;
    const char *word = strtok_r(words, " ,", &rest);
    size_t kind = 0;
    while (word && kind < PP_COUNT(kinds) && strcmp(word, kinds[kind].name) != 0)
        kind++;
    if (kind == PP_COUNT(kinds))
        return pp_fail(
            error, "cannot plot '%s'; give ink, alignment, lines, points, band, channels, det or qq", word);
    layer->kind = (pp_plot_kind)kind;
    if (kind == PP_PLOT_INK && !add_position(layer, in_frame, error))
        return false;
    while ((word = strtok_r(NULL, " ,", &rest)) && layer->column_count < kinds[kind].most) {
        int column = pp_header_column(&layer->record->header, word);
        if (column < 0)
            return pp_fail(error, "there is no column '%s' to plot; see the #columns line", word);
        layer->columns[layer->column_count++] = column;
    }
    if (kind == PP_PLOT_CHANNELS && layer->column_count == 0)
        add_all_columns(layer);
    if (word || layer->column_count < kinds[kind].fewest)
        return pp_fail(error, "the plot has the wrong number of columns; give '%s %s'", kinds[kind].name,
                       kinds[kind].arguments);
    return true;
}

bool pp_layer_parse(pp_layer *layer, const pp_record *record, const char *plot, bool in_frame,
                    pp_error *error)
{
    int x, y;
    if (!plot)
        plot = pp_header_get(&record->header, "plot");
    if (!plot)
        plot = pp_header_position(&record->header, &x, &y) ? "ink" : "channels";
    *layer = (pp_layer){.record = record};
    layer->columns = pp_alloc(PP_MIN(strlen(plot) + record->header.column_count, PP_MAX_COLUMNS) + 2,
                              sizeof *layer->columns, error);
    char *words = pp_format(error, "%s", plot);
    bool ok = layer->columns && words && parse_words(layer, words, in_frame, error);
    free(words);
    return ok;
}

void pp_layer_free(pp_layer *layer)
{
    free(layer->columns);
    *layer = (pp_layer){0};
}

void pp_layer_range(const pp_layer *layer, size_t column, double *low, double *high)
{
    for (size_t row = 0; row < layer->record->row_count; row++) {
        double value = pp_layer_value(layer, row, column);
        *low = fmin(*low, value);
        *high = fmax(*high, value);
    }
}
