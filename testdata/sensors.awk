# What a sensor pen would have felt while it wrote a trajectory of t x y pen, in mm and at even times:
#     awk -f sensors.awk ada-1.pen
# Acceleration is in g and includes gravity; the pen leans by 0.6 radians, and pivots 60 mm above its tip.
$1 == "#columns" { print "#columns t ax ay az force gx gy gz"; rows = 0; next }
$1 == "#unit" { next }
/^#/ { print; next }
{
    rows++
    t[rows] = $1; x[rows] = $2; y[rows] = $3; pen[rows] = $4
    if (rows < 5)
        next
    at = rows - 2
    step = t[rows] - t[at]
    along = (x[rows] - 2 * x[at] + x[at - 2]) / step ^ 2 / 9810
    across = (y[rows] - 2 * y[at] + y[at - 2]) / step ^ 2 / 9810
    degrees = 57.3 / 60 / (2 * step)
    printf "%s %.4f %.4f %.4f %d %.2f %.2f %.2f\n", t[at],
        along * cos(0.6) + sin(0.6), across, cos(0.6) - along * sin(0.6), pen[at] ? 450 : 180,
        (y[rows] - y[at - 2]) * degrees + 3, (x[at - 2] - x[rows]) * degrees - 2, 0.5
}
