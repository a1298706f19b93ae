#include "trace/record.h"

#include <math.h>
#include <string.h>

#include "base/input.h"
#include "base/memory.h"
#include "base/text.h"

void pp_header_free(pp_header *header)
{
    for (size_t i = 0; i < header->field_count; i++) {
        free(header->fields[i].key);
        free(header->fields[i].value);
    }
    for (size_t i = 0; i < header->column_count; i++)
        free(header->columns[i]);
    free(header->fields);
    free(header->columns);
    free(header->place);
    *header = (pp_header){0};
}

bool pp_header_copy_fields(pp_header *to, const pp_header *from, pp_error *error)
{
    for (size_t i = 0; i < from->field_count; i++)
        if (!pp_header_add(to, from->fields[i].key, from->fields[i].value, error))
            return false;
    if (from->place)
        to->place = pp_format(error, "%s", from->place);
    return to->place || !from->place;
}

bool pp_header_copy(pp_header *to, const pp_header *from, pp_error *error)
{
    for (size_t i = 0; i < from->column_count; i++)
        if (pp_header_ensure_column(to, from->columns[i], error) < 0)
            return false;
    return pp_header_copy_fields(to, from, error);
}

static pp_field *find_field(const pp_header *header, const char *key)
{
    for (size_t i = 0; i < header->field_count; i++)
        if (strcmp(header->fields[i].key, key) == 0)
            return &header->fields[i];
    return NULL;
}

const char *pp_header_get(const pp_header *header, const char *key)
{
    const pp_field *field = find_field(header, key);
    return field ? field->value : NULL;
}

static char *one_line_copy(const char *key, const char *value, pp_error *error)
{
    if (strlen(key) + strlen(value) + 2 > PP_MAX_LINE) {
        pp_error_set(error, "#%.40s is longer than the limit of %d bytes; shorten it", key, PP_MAX_LINE);
        return NULL;
    }
    char *copy = pp_format(error, "%s", value);
    if (copy)
        pp_blank_controls(copy);
    return copy;
}

bool pp_header_add(pp_header *header, const char *key, const char *value, pp_error *error)
{
    if (header->field_count == PP_MAX_FIELDS)
        return pp_fail(error, "a record may have at most %d '#' lines; remove some", PP_MAX_FIELDS);
    if (!pp_reserve(&header->fields, &header->field_capacity, header->field_count + 1, sizeof(pp_field),
                    error))
        return false;
    pp_field field = {one_line_copy("", key, error), one_line_copy(key, value, error)};
    if (!field.key || !field.value) {
        free(field.key);
        free(field.value);
        return false;
    }
    header->fields[header->field_count++] = field;
    return true;
}

bool pp_header_set(pp_header *header, const char *key, const char *value, pp_error *error)
{
    pp_field *field = find_field(header, key);
    if (!field)
        return pp_header_add(header, key, value, error);
    char *copy = one_line_copy(key, value, error);
    if (!copy)
        return false;
    free(field->value);
    field->value = copy;
    return true;
}

void pp_header_remove(pp_header *header, const char *key)
{
    size_t kept = 0;
    for (size_t i = 0; i < header->field_count; i++) {
        pp_field field = header->fields[i];
        if (strcmp(field.key, key) != 0) {
            header->fields[kept++] = field;
        } else {
            free(field.key);
            free(field.value);
        }
    }
    header->field_count = kept;
}

const char *pp_header_id(const pp_header *header)
{
    const char *id = pp_header_get(header, "id");
    return id && *id ? id : header->place ? header->place : "record";
}

const char *pp_header_unusable(const pp_header *header)
{
    return pp_header_get(header, "unusable");
}

int pp_header_column(const pp_header *header, const char *name)
{
    for (size_t i = 0; i < header->column_count; i++)
        if (strcmp(header->columns[i], name) == 0)
            return (int)i;
    return -1;
}

static bool is_column_name(const char *name)
{
    size_t length = 0;
    while ((unsigned char)name[length] > ' ' && name[length] != 0x7f)
        length++;
    return length > 0 && length <= PP_MAX_COLUMN_NAME && !name[length];
}

int pp_header_ensure_column(pp_header *header, const char *name, pp_error *error)
{
    int index = pp_header_column(header, name);
    if (index >= 0)
        return index;
    if (!is_column_name(name))
        return pp_fail_next(error, "'%.80s' cannot name a column; use one word of up to %d bytes", name,
                            PP_MAX_COLUMN_NAME);
    if (header->column_count == PP_MAX_COLUMNS)
        return pp_fail_next(error, "a record may have at most %d columns; remove some", PP_MAX_COLUMNS);
    if (!pp_reserve(&header->columns, &header->column_capacity, header->column_count + 1, sizeof(char *),
                    error))
        return -1;
    header->columns[header->column_count] = pp_format(error, "%s", name);
    return header->columns[header->column_count] ? (int)header->column_count++ : -1;
}

bool pp_header_add_columns(pp_header *header, const char *names, pp_error *error)
{
    while (*(names += strspn(names, " \t"))) {
        char name[PP_MAX_COLUMN_NAME + 2] = "";
        size_t length = strcspn(names, " \t");
        memcpy(name, names, PP_MIN(length, sizeof name - 1));
        if (pp_header_column(header, name) >= 0)
            return pp_fail(error, "the column '%s' is named twice; rename one", name);
        if (pp_header_ensure_column(header, name, error) < 0)
            return false;
        names += length;
    }
    return true;
}

bool pp_header_position(const pp_header *header, int *x, int *y)
{
    *x = pp_header_column(header, "page_x");
    *y = pp_header_column(header, "page_y");
    if (*x < 0 || *y < 0) {
        *x = pp_header_column(header, "x");
        *y = pp_header_column(header, "y");
    }
    return *x >= 0 && *y >= 0;
}

void pp_record_free(pp_record *record)
{
    pp_header_free(&record->header);
    free(record->values);
    *record = (pp_record){0};
}

static bool reserve_values(pp_record *record, size_t count, pp_error *error)
{
    if (count > PP_MAX_VALUES)
        return pp_fail(error, "%s: has more than the limit of %d values; split the record",
                       pp_header_id(&record->header), PP_MAX_VALUES);
    return pp_reserve(&record->values, &record->capacity, PP_MAX(count, (size_t)1), sizeof(double), error);
}

bool pp_record_copy(pp_record *to, const pp_record *from, pp_error *error)
{
    size_t count = from->row_count * from->header.column_count;
    if (!pp_header_copy(&to->header, &from->header, error) || !reserve_values(to, count, error))
        return false;
    if (count)
        memcpy(to->values, from->values, count * sizeof(double));
    to->row_count = from->row_count;
    return true;
}

double *pp_record_extend(pp_record *record, size_t rows, pp_error *error)
{
    size_t count =
        (record->row_count + PP_MIN(rows, (size_t)PP_MAX_VALUES + 1)) * record->header.column_count;
    if ((count >= record->capacity || count > PP_MAX_VALUES) && !reserve_values(record, count, error))
        return NULL;
    record->row_count += rows;
    return pp_record_row(record, record->row_count - rows);
}

bool pp_record_append(pp_record *record, const double *row, pp_error *error)
{
    double *values = pp_record_extend(record, 1, error);
    if (values)
        memcpy(values, row, record->header.column_count * sizeof *row);
    return values;
}

int pp_record_ensure_column(pp_record *record, const char *name, pp_error *error)
{
    int index = pp_header_column(&record->header, name);
    if (index >= 0)
        return index;
    size_t width = record->header.column_count;
    if (!reserve_values(record, record->row_count * (width + 1), error) ||
        pp_header_ensure_column(&record->header, name, error) < 0)
        return -1;
    for (size_t row = record->row_count; row-- > 0;) {
        memmove(pp_record_row(record, row), record->values + row * width, width * sizeof(double));
        pp_record_row(record, row)[width] = NAN;
    }
    return (int)width;
}
