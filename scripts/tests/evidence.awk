# Turns rows of t x y pen into what pentrack might write: the pen unknown, and noisy ink evidence.
# A share `wrong` of the rows gets evidence that is pure chance. The true state is kept as `truth`.
function random() { return (state = (state * 16807) % 2147483647) / 2147483647 }
BEGIN { state = 12345 }
$1 == "#columns" { print "#columns t x y pen ink truth"; next }
/^#/ { print; next }
{
    doubt = random() < wrong ? random() : 0.5 * random() ^ 4
    printf "%s %s %s nan %.3f %d\n", $1, $2, $3, $4 ? 1 - doubt : doubt, $4
}
