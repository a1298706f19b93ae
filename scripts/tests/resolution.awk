# The resolution experiments of Munich 2.4.1.
# awk -f resolution.awk -v make=still|ruler [-v angle=RADIANS]: a trajectory for pensynth --exact. For 3.5
#   seconds the pen follows a ruler, or draws a ring, so that it is known, and then rests.
# awk -f resolution.awk -v measure=still|ruler -v from=T -v to=T TRACK: the deviation in pixels of the rows in
#   that time, from their mean along the worse axis, or from their best line.
BEGIN {
    if (make) {
        for (t = 0; t <= 3.5; t += 0.01) {
            turn = make == "still" && t < 1.2 ? 6.2832 * t / 1.2 : 0
            along = make == "ruler" ? 45 * t : 0
            printf "%.2f %.4f %.4f 1\n", t, 260 + 40 * cos(turn) + along * cos(angle), 240 + 40 * sin(turn) + along * sin(angle)
        }
        exit
    }
}
!/^#/ && $1 >= from && $1 <= to {
    if (!n++) { x0 = $2; y0 = $3 }
    x = $2 - x0; y = $3 - y0
    sx += x; sy += y; xx += x * x; xy += x * y; yy += y * y
}
END {
    if (make) exit
    if (n < 20) { print "nan"; exit }
    xx = xx / n - (sx / n) ^ 2; yy = yy / n - (sy / n) ^ 2; xy = xy / n - sx * sy / n ^ 2
    print sqrt(measure == "still" ? (xx > yy ? xx : yy) : (xx + yy) / 2 - sqrt(((xx - yy) / 2) ^ 2 + xy ^ 2))
}
