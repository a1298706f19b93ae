#include "synth/truth.h"

#include "base/memory.h"
#include "base/number.h"

static bool describe_sheet(pp_header *header, const pp_synth_film *film, pp_error *error)
{
    double at[8], size[2];
    pp_synth_film_sheet(film, at, size);
    char corners[256], sides[64];
    snprintf(corners, sizeof corners, "%.2f,%.2f,%.2f,%.2f,%.2f,%.2f,%.2f,%.2f", at[0], at[1], at[2], at[3],
             at[4], at[5], at[6], at[7]);
    snprintf(sides, sizeof sides, "%.2f,%.2f", size[0], size[1]);
    return pp_header_set(header, "corners", corners, error) && pp_header_set(header, "sheet", sides, error);
}

bool pp_synth_truth_open(pp_synth_truth_log *log, FILE *stream, const pp_synth_film *film,
                         const pp_record *sources, pp_error *error)
{
    const pp_synth_scene *scene = pp_synth_film_scene(film);
    bool drifts = scene->sheet_drift > 0 || scene->camera_drift > 0;
    *log = (pp_synth_truth_log){.writer = pp_writer_open(stream, false, NULL, error), .sources = sources};
    return log->writer && pp_header_set(&log->header, "unit", "px", error) &&
           (!scene->desk || describe_sheet(&log->header, film, error)) &&
           pp_header_add_columns(&log->header, drifts ? "t x y pen page_x page_y" : "t x y pen", error);
}

static bool begin_record(pp_synth_truth_log *log, pp_error *error)
{
    if (log->begun > 0 && !pp_write_end(log->writer, &log->header, error))
        return false;
    const pp_header *source = &log->sources[log->begun++].header;
    const char *label = pp_header_get(source, "label");
    pp_header_remove(&log->header, "label");
    if (!pp_header_set(&log->header, "id", pp_header_id(source), error) ||
        (label && !pp_header_set(&log->header, "label", label, error)))
        return false;
    pp_write_header(log->writer, &log->header);
    return true;
}

bool pp_synth_truth_add(pp_synth_truth_log *log, double time, const pp_synth_truth *truth, pp_error *error)
{
    while (log->begun <= truth->record)
        if (!begin_record(log, error))
            return false;
    double row[] = {time, truth->x, truth->y, truth->down, truth->page_x, truth->page_y};
    for (size_t i = 0; i < PP_COUNT(row); i++)
        row[i] = pp_round(row[i], i == 0 ? 5 : 4);
    if (truth->visible)
        pp_write_row(log->writer, row);
    return true;
}

bool pp_synth_truth_end(pp_synth_truth_log *log, pp_error *error)
{
    return pp_write_end(log->writer, &log->header, error) && pp_writer_flush(log->writer, error);
}

void pp_synth_truth_free(pp_synth_truth_log *log)
{
    pp_writer_close(log->writer);
    pp_header_free(&log->header);
}
