# Scores the segmented output of polygons.awk. Prints the number of corners, how many have no boundary
# within 2% of the size, how many boundaries are left over, and the largest distance of a match in percent.
$1 == "#size" { size = $2; n = cuts = last = 0 }
$1 == "#corner" { x[n] = $2; y[n++] = $3 }
!/^#/ && $NF != last { last = $NF; cut_x[cuts] = $2; cut_y[cuts++] = $3 }
$1 == "#end" {
    for (i = 0; i < n; i++) {
        nearest = 1e9
        for (j = 0; j < cuts; j++) {
            off = 100 * sqrt((x[i] - cut_x[j]) ^ 2 + (y[i] - cut_y[j]) ^ 2) / size
            if (off < nearest) nearest = off
        }
        found += nearest <= 2
        if (nearest <= 2 && nearest > worst) worst = nearest
    }
    corners += n; boundaries += cuts
}
END { printf "%d %d %d %.2f\n", corners, corners - found, boundaries - found, worst }
