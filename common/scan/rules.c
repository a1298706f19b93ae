#include "scan/rules.h"

#include <math.h>

#include "base/stats.h"

enum { MOST_RULES = 128, PROBES = 200, MOST_MISSES = PROBES / 4, THICKEST = 32, LEAST_WIDTH = 64 };
static const double STEEPEST = 0.25;

/* Rows `top` to `bottom` - 1 of one column. */
typedef struct {
    int top, bottom;
} run;

/* Its rows in the first and the last column. */
typedef struct {
    double left, right;
} line;

static bool is_ink(const pp_image *mask, int x, int y)
{
    return pp_image_row(mask, y)[x];
}

/* The ink that the line touches in a column, followed no further than THICKEST each way. */
static run run_at(const pp_image *mask, line rule, int x)
{
    int y = (int)lround(rule.left + (rule.right - rule.left) * (x - 1) / (mask->width - 3));
    if (!is_ink(mask, x, y))
        y += is_ink(mask, x, y - 1) ? -1 : 1;
    run found = {y, y};
    if (!is_ink(mask, x, y))
        return found;
    while (y - found.top < THICKEST && is_ink(mask, x, found.top - 1))
        found.top--;
    while (found.bottom - y < THICKEST && is_ink(mask, x, found.bottom))
        found.bottom++;
    return found;
}

static int list_crossings(const pp_image *mask, int x, double rows[MOST_RULES])
{
    int count = 0;
    for (int y = 1, top = 0; y < mask->height && count < MOST_RULES; y++) {
        if (is_ink(mask, x, y) && !is_ink(mask, x, y - 1))
            top = y;
        if (!is_ink(mask, x, y) && is_ink(mask, x, y - 1))
            rows[count++] = (top + y - 1) / 2.0;
    }
    return count;
}

/* 0 unless there is ink nearly all along the line. */
static double thickness_of(const pp_image *mask, line rule)
{
    double heights[PROBES];
    for (int probe = 0, misses = 0; probe < PROBES; probe++) {
        run ink = run_at(mask, rule, 1 + probe * (mask->width - 2) / PROBES);
        heights[probe] = ink.bottom - ink.top;
        if (ink.bottom == ink.top && ++misses > MOST_MISSES)
            return 0;
    }
    return pp_median(heights, PROBES);
}

static void erase(pp_image *mask, line rule, double thickness)
{
    for (int x = 1; x < mask->width - 1; x++) {
        run ink = run_at(mask, rule, x);
        if (ink.bottom - ink.top <= thickness + 1)
            for (int y = ink.top; y < ink.bottom; y++)
                pp_image_row(mask, y)[x] = 0;
    }
}

void pp_erase_rules(pp_image *mask)
{
    if (mask->width < LEAST_WIDTH)
        return;
    double left[MOST_RULES], right[MOST_RULES];
    int left_count = list_crossings(mask, 1, left),
        right_count = list_crossings(mask, mask->width - 2, right);
    for (int i = 0; i < left_count; i++)
        for (int j = 0; j < right_count; j++) {
            line rule = {left[i], right[j]};
            double thickness =
                fabs(rule.right - rule.left) < STEEPEST * mask->width ? thickness_of(mask, rule) : 0;
            if (thickness > 0)
                erase(mask, rule, thickness);
        }
}
