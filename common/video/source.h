/* Where pictures come from. Each kind of source gives them as they are stored, and says how they lie;
 * video/scan.h makes upright frames of them. */
#ifndef PP_VIDEO_SOURCE_H
#define PP_VIDEO_SOURCE_H

#include "video/geometry.h"
#include "video/y4m.h"

typedef struct {
    pp_frame frame;             /* its pixels are the source's; its time has any origin, or is NAN */
    pp_orientation orientation; /* what makes it upright */
    char first_field;           /* 't' or 'b' if it is interlaced */
} pp_picture;

typedef struct pp_source pp_source;

/* The first member of each kind's own struct. */
struct pp_source {
    /* The picture is zeroed before the call, and lasts until the next one. */
    pp_next (*read)(pp_source *source, pp_picture *picture, pp_error *error);
    /* Optional: a hint that pictures before this time are not wanted. */
    void (*skip_to)(pp_source *source, double time);
    void (*close)(pp_source *source);

    /* Known once a picture has been read. */
    double rate;
    bool full_range;
    const char *name; /* NULL unless the source carries one */
};

/* Y4M, or any video that FFmpeg's libraries decode. NULL or "-" is standard input. */
pp_source *pp_file_source(const char *path, pp_error *error);

/* Takes the input over. `descriptor`, if not negative, is the same bytes as a regular file, to seek in. */
pp_source *pp_movie_source(pp_input *input, int descriptor, pp_error *error);

/* The PNG files of a folder, in natural order. */
pp_source *pp_folder_source(const char *path, bool colour, pp_error *error);

#endif
