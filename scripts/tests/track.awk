# awk -f track.awk TRUTH TRACK: scores a text trajectory against the truth that pensynth wrote.
# Prints: the share of pen-down frames found within 3 px; their mean error; the shares of frames away from a
# change of state that are wrongly called down, and up. With -v page=1 it compares page_x and page_y.
$1 == "#columns" { delete at; for (i = 2; i <= NF; i++) at[$i] = i - 1 }
/^#/ { next }
{ x = $at[page ? "page_x" : "x"]; y = $at[page ? "page_y" : "y"]; key = sprintf("%.3f", $1) }
NR == FNR { frame[key] = ++frames; true_x[frames] = x; true_y[frames] = y; down[frames] = $at["pen"]; next }
key in frame { n = frame[key]; miss[n] = sqrt((x - true_x[n]) ^ 2 + (y - true_y[n]) ^ 2); called[n] = $at["pen"] == 1 }
END {
    for (n = 1; n <= frames; n++) {
        if (down[n]) {
            inked++
            if (n in miss && miss[n] <= 3) { found++; error += miss[n] }
        }
        if (down[n - 1] == down[n] && down[n + 1] == down[n]) {
            steady[down[n]]++
            wrong[down[n]] += called[n] != down[n]
        }
    }
    print found / inked, found ? error / found : 99, wrong[0] / (steady[0] ? steady[0] : 1), wrong[1] / steady[1]
}
