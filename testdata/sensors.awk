# What a sensor pen would have felt while it wrote a trajectory of t x y pen, in mm and at even times:
#     awk -f sensors.awk ada-1.pen
# Acceleration is in g and includes gravity; the pen pivots above its tip. Like people, ada, ben and cleo
# differ in how they lean it, roll it and press, which goes by the first letter of the #id.
function grip(habit) {
    lean = 0.3 + 0.25 * habit; roll = 0.5 * habit; pivot = 90 - 20 * habit; press = 300 + 100 * habit
}
BEGIN { grip(1) }
$1 == "#id" { grip(index("abc", substr($2, 1, 1))) }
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
    degrees = 57.3 / pivot / (2 * step)
    axial = cos(lean) - along * sin(lean)
    along = along * cos(lean) + sin(lean)
    down = (x[at - 2] - x[rows]) * degrees
    right = (y[rows] - y[at - 2]) * degrees
    printf "%s %.4f %.4f %.4f %d %.2f %.2f %.2f\n", t[at],
        along * cos(roll) + across * sin(roll), across * cos(roll) - along * sin(roll), axial,
        pen[at] ? press : 180,
        right * cos(roll) + down * sin(roll) + 3, down * cos(roll) - right * sin(roll) - 2,
        0.2 * down * sin(lean)
}
