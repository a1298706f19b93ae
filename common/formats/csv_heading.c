#include "formats/csv_heading.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "formats/export.h"

const char *const pp_csv_text_columns[] = {"record", "id", "unit", "label", "writer"};

double pp_seconds_in_unit(const char *unit)
{
    static const struct {
        const char *name;
        double seconds;
    } units[] = {{"s", 1},
                 {"sec", 1},
                 {"secs", 1},
                 {"seconds", 1},
                 {"ms", 1e-3},
                 {"msec", 1e-3},
                 {"millis", 1e-3},
                 {"milliseconds", 1e-3},
                 {"us", 1e-6},
                 {"\xc2\xb5s", 1e-6},
                 {"microseconds", 1e-6},
                 {"ns", 1e-9}};
    for (size_t i = 0; i < PP_COUNT(units); i++)
        if (strcmp(unit, units[i].name) == 0)
            return units[i].seconds;
    return 0;
}

/* Lower case, with one underscore for each run of anything but letters and digits. */
static void simplify(const char *cell, char *name, size_t size)
{
    char *to = name;
    for (; *cell && to < name + size - 1; cell++) {
        if (isalnum((unsigned char)*cell) || (unsigned char)*cell > 0x7f)
            *to++ = (char)tolower((unsigned char)*cell);
        else if (to > name && to[-1] != '_')
            *to++ = '_';
    }
    to[to > name && to[-1] == '_' ? -1 : 0] = 0;
}

static const char *our_name(const char *name)
{
    static const char *const aliases[][2] = {
        {"t", "t"},
        {"time", "t"},
        {"timestamp", "t"},
        {"time_stamp", "t"},
        {"x", "x"},
        {"pos_x", "x"},
        {"x_pos", "x"},
        {"x_coordinate", "x"},
        {"y", "y"},
        {"pos_y", "y"},
        {"y_pos", "y"},
        {"y_coordinate", "y"},
        {"pen_down", "pen"},
        {"pendown", "pen"},
        {"down", "pen"},
        {"pen_state", "pen"},
        {"pen_status", "pen"},
        {"p", "pressure"},
        {"stroke_id", "stroke"},
        {"stroke_index", "stroke"},
    };
    for (size_t i = 0; i < PP_COUNT(aliases); i++)
        if (strcmp(name, aliases[i][0]) == 0)
            return aliases[i][1];
    return NULL;
}

static bool suits(const char *name, const char *unit)
{
    if (strcmp(name, "t") == 0)
        return pp_seconds_in_unit(unit) > 0;
    return (strcmp(name, "x") == 0 || strcmp(name, "y") == 0) &&
           (pp_mm_in_unit(unit) > 0 || strcmp(unit, "px") == 0);
}

pp_csv_heading pp_csv_read_heading(const char *cell)
{
    pp_csv_heading heading = {0};
    char word[sizeof heading.name];
    simplify(cell, word, sizeof word);
    memcpy(heading.name, word, sizeof word);
    const char *name = our_name(word);
    char *last_gap = strrchr(word, '_');
    if (!name && last_gap) {
        *last_gap = 0;
        name = our_name(word);
        name = name && suits(name, last_gap + 1) ? name : NULL;
        snprintf(heading.unit, sizeof heading.unit, "%s", name ? last_gap + 1 : "");
    } else if (!name && pp_seconds_in_unit(word) > 0 && strlen(word) > 1) {
        name = "t";
        snprintf(heading.unit, sizeof heading.unit, "%.15s", word);
    }
    if (name) {
        heading.is_alias = strcmp(name, word) != 0;
        snprintf(heading.name, sizeof heading.name, "%s", name);
    }
    return heading;
}
