/* ISO/IEC 19794-7, full format, editions of 2007 and 2014. Its integers are big-endian. */
#ifndef PP_FORMATS_ISO_H
#define PP_FORMATS_ISO_H

#include <math.h>
#include <stdbool.h>

/* Each with its closing NUL. */
#define PP_ISO_2007_MAGIC "SDI\0 10"
#define PP_ISO_2014_MAGIC \
    "SDI\0"               \
    "020"

/* Starts extended data that holds a unit other than millimetres. */
#define PP_ISO_UNIT_MARK "penpipe unit "

enum { PP_ISO_MAGIC_SIZE = 8, PP_ISO_SIGNED_ZERO = 32768, PP_ISO_DATE_SIZE = 9, PP_ISO_DEVICE_SIZE = 5 };

/* From the top bit of the mask down. */
enum {
    PP_ISO_X,
    PP_ISO_Y,
    PP_ISO_Z,
    PP_ISO_VX,
    PP_ISO_VY,
    PP_ISO_AX,
    PP_ISO_AY,
    PP_ISO_T,
    PP_ISO_DT,
    PP_ISO_F,
    PP_ISO_S,
    PP_ISO_TX,
    PP_ISO_TY,
    PP_ISO_AZIMUTH,
    PP_ISO_ELEVATION,
    PP_ISO_ROTATION,
    PP_ISO_CHANNELS
};

/* The flags that open a channel's description. Each of the first five adds two bytes. */
enum {
    PP_ISO_SCALE = 0x80,
    PP_ISO_MINIMUM = 0x40,
    PP_ISO_MAXIMUM = 0x20,
    PP_ISO_MEAN = 0x10,
    PP_ISO_DEVIATION = 0x08,
    PP_ISO_CONSTANT = 0x04
};

typedef struct {
    const char *column;
    int zero;       /* the stored value that means 0 */
    bool is_length; /* or a speed or an acceleration: per metre in 2007, per millimetre in 2014 */
} pp_iso_channel;

static inline pp_iso_channel pp_iso_describe(int channel)
{
    static const pp_iso_channel channels[PP_ISO_CHANNELS] = {
        {"x", PP_ISO_SIGNED_ZERO, true},
        {"y", PP_ISO_SIGNED_ZERO, true},
        {"z", 0, true},
        {"vx", PP_ISO_SIGNED_ZERO, true},
        {"vy", PP_ISO_SIGNED_ZERO, true},
        {"ax", PP_ISO_SIGNED_ZERO, true},
        {"ay", PP_ISO_SIGNED_ZERO, true},
        {"t", 0, false},
        {"t", 0, false},
        {"pressure", 0, false},
        {"pen", 0, false},
        {"tilt_x", PP_ISO_SIGNED_ZERO, false},
        {"tilt_y", PP_ISO_SIGNED_ZERO, false},
        {"azimuth", 0, false},
        {"altitude", 0, false},
        {"rotation", 0, false},
    };
    return channels[channel];
}

/* A scale has five bits of exponent above eleven of fraction. Stored values are divided by it. */
static inline double pp_iso_scale(unsigned code)
{
    return ldexp(1 + (code & 2047) / 2048.0, (int)(code >> 11) - 16);
}

#endif
