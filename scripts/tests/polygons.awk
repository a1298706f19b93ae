# Writes `count` random polygons of any rotation and scale, with about `rows` rows and Gaussian noise of
# `noise` times their diameter. Each has 3 to 8 corners that turn by 35 to 160 degrees, convex or not, and
# starts in the middle of a side. With `eased`, the pen slows into the corners. The true corners and the
# diameter are given as #corner and #size lines.
function random() { return (state = (state * 16807) % 2147483647) / 2147483647 }
function gauss() { return sqrt(-2 * log(random())) * cos(2 * pi * random()) }
function span(i, j) { return sqrt((x[i] - x[j]) ^ 2 + (y[i] - y[j]) ^ 2) }

function turn(i,    p, q, ax, ay, bx, by, angle) {
    p = (i + n - 1) % n; q = (i + 1) % n
    ax = x[i] - x[p]; ay = y[i] - y[p]; bx = x[q] - x[i]; by = y[q] - y[i]
    angle = atan2(ax * by - ay * bx, ax * bx + ay * by) * 180 / pi
    return angle < 0 ? -angle : angle
}

function invent(    i, j, angle, radius, rotation, scale) {
    rotation = 2 * pi * random(); scale = 10 ^ (6 * random() - 3); size = perimeter = 0
    for (i = 0; i < n; i++) {
        angle = rotation + 2 * pi * (i + 0.5 * random()) / n; radius = scale * (0.3 + random())
        x[i] = radius * cos(angle); y[i] = radius * sin(angle)
        for (j = 0; j < i; j++) if (span(i, j) > size) size = span(i, j)
    }
    for (i = 0; i < n; i++) {
        if (turn(i) < 35 || turn(i) > 160 || span(i, (i + 1) % n) < size / 4) return 0
        perimeter += span(i, (i + 1) % n)
    }
    return 1
}

function draw(    side, i, j, steps, k, s, row) {
    for (side = 0; side <= n; side++) {
        i = side % n; j = (side + 1) % n; steps = int(rows * span(i, j) / perimeter + 0.5)
        for (k = side ? 0 : int(steps / 2); k < (side < n ? steps : steps / 2); k++) {
            s = eased ? (1 - cos(pi * k / steps)) / 2 : k / steps
            print row++ * 4 / rows, x[i] + s * (x[j] - x[i]) + noise * size * gauss(),
                y[i] + s * (y[j] - y[i]) + noise * size * gauss()
        }
    }
}

BEGIN {
    pi = atan2(0, -1); state = 1234567 * (seed + 1)
    for (made = 0; made < count; made++) {
        n = 3 + made % 6
        while (!invent()) continue
        print "#penpipe 1\n#size", size
        for (c = 0; c < n; c++) print "#corner", x[c], y[c]
        print "#columns t x y"
        draw()
        print "#end"
    }
}
