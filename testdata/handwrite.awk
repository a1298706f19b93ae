# Writes one trajectory of invented handwriting: 100 Hz, millimetres, with the moves through the air.
#
#     awk -f handwrite.awk -v id=ada-1 -v text=Ada -v writer=1 -v take=1 [-v forged=1]
#
# The pen runs along a spline through each letter's points. The writer's number fixes the slant, the habits
# of shape and the rhythm; the take varies them a little. A forger copies the shape less well, slowly, with
# a rhythm of their own and a tremor.

# Points are x,y in heights of a small letter, y up. "|" lifts the pen. The first number is the width.
function define_letters() {
    letter["a"] = "1.25 0,.15 .4,.85 .85,.95 .4,.85 .2,.3 .45,0 .85,.9 .85,.3 1.05,0"
    letter["d"] = "1.3 0,.15 .4,.85 .85,.95 .4,.85 .2,.3 .45,0 .9,1 1,2.1 .88,.5 1.08,0"
    letter["e"] = ".85 0,.15 .55,.55 .68,.95 .36,1 .2,.45 .5,0"
    letter["h"] = "1.3 0,.15 .55,1 .72,1.95 .45,2.2 .3,1.4 .25,0 .42,.7 .8,1 .9,.5 1.05,0"
    letter["l"] = ".9 0,.15 .55,1 .75,1.95 .48,2.2 .3,1.4 .35,.35 .62,0"
    letter["n"] = "1.4 0,.35 .3,1 .38,.55 .35,0 .52,.7 .88,1 .98,.5 1.15,0"
    letter["o"] = "1.25 0,.25 .35,.85 .68,1 .28,.7 .25,.15 .62,0 .92,.55 .62,1 .75,.68 1.15,.72"
    letter["p"] = "1.3 0,.2 .32,1 .28,0 .2,-1.2 .3,.2 .65,1 1,.6 .75,.05 .4,.1 1.05,.05"
    letter["y"] = "1.2 0,.4 .22,1 .2,.35 .45,.05 .85,1 .8,-.2 .55,-1.2 .25,-1 .6,-.3"
    letter["A"] = "2 0,0 .55,1.2 1.1,2.5 1.35,1.2 1.6,0 | .2,.85 1,1 1.8,1.05 |"
    letter["B"] = "1.6 .35,2.3 .25,1.1 .15,0 | 0,2 .7,2.5 1.2,2 .5,1.3 1.35,.9 1.1,.1 .35,.1 |"
    letter["C"] = "1.5 .9,1.7 1.45,2.2 1,2.55 .2,1.7 .1,.5 .65,0 1.2,.1"
    letter["L"] = "1.6 .1,1.5 .9,1.7 1.2,2.4 .8,2.3 .6,.9 .3,0 -.1,.2 .4,.3 1.1,-.1 1.5,.1 |"
    letter["_"] = "0 | .3,-.35 -2,-.55 -4.5,-.6 -2.5,-.85 .6,-.75 |"
    letter[" "] = ".8 |"
}

# Park and Miller's generator, so that every awk gives the same numbers.
function uniform(stream) {
    state[stream] = state[stream] * 16807 % 2147483647
    return state[stream] / 2147483647
}

function normal(stream) {
    return sqrt(-2 * log(uniform(stream))) * cos(6.283185307 * uniform(stream))
}

function seed(stream, number) {
    state[stream] = (number * 7919 + 104729) ^ 2 % 2147483647
}

# Adds a point and the time at which the pen gets there. `down` is the pen's state on the way.
function add_point(x, y, down,    slip, distance, pace) {
    slip = forged ? 0.075 : 0.025
    x += 0.04 * normal("habit") + slip * normal("take")
    y += 0.04 * normal("habit") + slip * normal("take")
    count++
    X[count] = height * (x + slant * y)
    Y[count] = -height * y
    Down[count] = down
    distance = sqrt((X[count] - X[count - 1]) ^ 2 + (Y[count] - Y[count - 1]) ^ 2)
    pace = forged ? exp(0.4 * normal("take")) : exp(0.22 * normal("rhythm") + 0.06 * normal("take"))
    if (count > 1)
        T[count] = T[count - 1] + tempo * pace * (0.03 * sqrt(distance) + (down ? 0 : 0.1))
}

function add_text(    i, j, parts, words, point, left, line, down) {
    for (i = 1; i <= length(text); i++) {
        if (substr(text, i, 1) == "/") {
            left = down = 0
            line += 3.8
            continue
        }
        parts = split(letter[substr(text, i, 1)], words, " ")
        for (j = 2; j <= parts; j++) {
            if (split(words[j], point, ",") == 2)
                add_point(left + point[1], point[2] - line, down)
            down = words[j] != "|"
        }
        left += words[1]
    }
}

# The pen rests for an instant where it lands or lifts.
function velocity(P, i) {
    return Down[i] && Down[i + 1] ? 1.15 * (P[i + 1] - P[i - 1]) / (T[i + 1] - T[i - 1]) : 0
}

function hermite(P, i, t,    span, u) {
    span = T[i + 1] - T[i]
    u = (t - T[i]) / span
    return P[i] + (P[i + 1] - P[i]) * u * u * (3 - 2 * u) + \
        span * u * (1 - u) * ((1 - u) * velocity(P, i) - u * velocity(P, i + 1))
}

function print_rows(    i, t, x, y, row, turn, tremor) {
    turn = 0.03 * normal("take")
    tremor = forged ? 0.04 : 0
    i = 1
    for (row = 0; (t = row / 100) <= T[count]; row++) {
        while (T[i + 1] < t)
            i++
        x = hermite(X, i, t) + tremor * sin(55 * t)
        y = hermite(Y, i, t) + tremor * cos(47 * t)
        printf "%.2f %.2f %.2f %d\n", t, 10 + x - turn * y, 20 + y + turn * x, Down[i + 1]
    }
}

BEGIN {
    define_letters()
    seed("habit", writer)
    seed("rhythm", writer + 50)
    seed("take", 1000 * writer + 100 * forged + take)
    height = 4.5 * (1 + 0.04 * normal("take"))
    slant = 0.1 + 0.3 * uniform("habit") + (forged ? 0.08 : 0.02) * normal("take")
    tempo = forged ? 1.25 + 0.5 * uniform("take") : 1 + 0.04 * normal("take")
    add_text()
    printf "#penpipe 1\n#id %s\n#unit mm\n#columns t x y pen\n", id
    print_rows()
    print "#end"
}
