#include "match/collection.h"

#include "base/memory.h"
#include "base/text.h"
#include "curve/filter.h"
#include "curve/sensor.h"

static bool take_weights(pp_member *member, const pp_record *record, const char *name, pp_error *error)
{
    int column = name ? pp_header_column(&record->header, name) : -1;
    if (column >= 0 && !pp_curve_from_columns(&member->weights, record, &column, 1, error))
        return false;
    for (size_t row = 0; row < member->weights.length; row++)
        if (member->weights.values[row] < 0)
            return pp_fail(error, "%s: row %zu: %s is negative; a weight is 0 or more", member->id, row + 1,
                           name);
    return true;
}

static bool take_curves(pp_member *member, const pp_record *record, const pp_selection *selection,
                        pp_error *error)
{
    pp_curve *curve = &member->curve;
    bool ok =
        !selection->channels && pp_is_sensor(&record->header)
            ? pp_sensor_channels(curve, record, error)
            : pp_curve_from_record(curve, record, selection->channels ? selection->channels : "x,y", error);
    for (size_t channel = 0; ok && selection->standardise && channel < curve->channels; channel++)
        pp_standardise(pp_curve_channel(curve, channel), curve->length);
    return ok && take_weights(member, record, selection->weights, error);
}

static bool add_member(pp_collection *all, const pp_record *record, const pp_selection *selection,
                       pp_error *error)
{
    if (!pp_reserve(&all->members, &all->capacity, all->count + 1, sizeof *all->members, error) ||
        !pp_reserve(&all->sequences, &all->sequence_capacity, all->count + 1, sizeof *all->sequences, error))
        return false;
    pp_member *member = &all->members[all->count++];
    *member = (pp_member){.id = pp_format(error, "%s", pp_header_id(&record->header)),
                          .sequence = all->sequence_count};
    if (!member->id)
        return false;
    const char *reason = pp_header_unusable(&record->header);
    if (reason || record->row_count == 0)
        return (member->unusable = pp_format(error, "%s", reason ? reason : "it has no rows")) != NULL;
    if (!take_curves(member, record, selection, error))
        return false;
    const pp_curve *curve = &member->curve;
    all->sequences[all->sequence_count++] =
        (pp_sequence){curve->length, curve->channels, curve->values, member->weights.values};
    all->weighted |= member->weights.length > 0;
    return true;
}

bool pp_collect(pp_collection *collection, pp_reader *reader, const pp_selection *selection, pp_error *error)
{
    pp_record record = {0};
    pp_next next;
    do
        next = pp_read_record(reader, &record, error);
    while (next == PP_ITEM && add_member(collection, &record, selection, error));
    pp_record_free(&record);
    for (size_t i = 0; i < collection->count; i++)
        if (collection->members[i].curve.length >
            (collection->longest ? collection->longest->curve.length : 0))
            collection->longest = &collection->members[i];
    return next == PP_END;
}

void pp_collection_free(pp_collection *collection)
{
    for (size_t i = 0; i < collection->count; i++) {
        pp_member *member = &collection->members[i];
        free(member->id);
        free(member->unusable);
        pp_curve_free(&member->curve);
        pp_curve_free(&member->weights);
    }
    free(collection->members);
    free(collection->sequences);
    *collection = (pp_collection){0};
}
