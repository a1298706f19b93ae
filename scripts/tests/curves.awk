# Curves from McKeague's model: awk -v count=5 -v seed=1 [-v bend=1 -v noise=0.3 -v warp=0.06] -f curves.awk
# With -v truth=1, prints "arc curvature" of the model instead, at the 257 places of the posterior view.
function curvature(arc) {
    return bend * (12 * sin(4 * PI * arc) + 25 * exp(-((arc - 0.6) / 0.05) ^ 2))
}

# Park and Miller's generator, since rand() differs from awk to awk.
function uniform() {
    state = state * 16807 % 2147483647
    return state / 2147483647
}

function normal(    radius) {
    radius = sqrt(-2 * log(uniform()))
    return radius * cos(2 * PI * uniform())
}

function print_curve(id,    slopes, total, piece, step, warped, heading, x, y) {
    for (piece = 0; piece < PIECES; piece++)
        total += slopes[piece] = exp(warp * normal())
    heading = 2 * PI * uniform()
    printf "#penpipe 1\n#id %s\n#columns t x y\n", id
    for (step = 0; step < STEPS; step++) {
        printf "%.2f %.4f %.4f\n", step / 100, x, y
        heading += curvature(warped) / STEPS + noise * normal() / sqrt(STEPS)
        warped += slopes[int(step * PIECES / STEPS)] / total * PIECES / STEPS
        x += cos(heading)
        y += sin(heading)
    }
    print "#end"
}

BEGIN {
    PI = atan2(0, -1); PIECES = 8; STEPS = 400
    if (bend == "") bend = 1
    if (noise == "") noise = 0.3
    if (warp == "") warp = 0.06
    state = (seed + 1) * 1234567 % 2147483647
    for (i = 0; truth && i <= 256; i++)
        print i / 256, curvature(i / 256)
    for (i = 1; i <= count; i++)
        print_curve("curve-" seed "-" i)
}
