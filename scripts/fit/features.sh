#!/bin/bash
# Prints common/verify/feature_weights.h: how much each global feature varies for one writer, and how well it
# tells others apart. Only every other writer is used; scripts/eval/sensor.sh reports on the rest.
set -euo pipefail
# shellcheck source=scripts/eval/sensor.bash
source "$(dirname "$0")/../eval/sensor.bash"

# table NAME: from manifest lines. The impostors are the forgers or, if there are none, the other writers.
table() {
    local lines paths
    lines=$(cat)
    mapfile -t paths < <(cut -f1 <<<"$lines")
    echo "static const pp_feature_weight $1[PP_FEATURES] = {"
    paste <(echo && cut -f2,3 <<<"$lines") <(sigparam --features "${paths[@]}") | awk -F '\t' '
        function offset(row, of, f) { d = value[row, f] - centre[of, f]; return d < 0 ? -d : d }
        NR == 1 { for (f = 1; f <= NF - 2; f++) name[f] = $(f + 2); features = NF - 2; next }
        {
            writer[NR] = $1; writers[$1]
            role[NR] = $2 == "forgery" ? "forgery" : ++seen[$1] <= 5 ? "reference" : "later"
            forged += $2 == "forgery"
            for (f = 1; f <= features; f++) {
                value[NR, f] = $(f + 3)
                if (role[NR] == "reference") centre[$1, f] += $(f + 3) / 5
            }
        }
        END {
            for (f = 1; f <= features; f++) {
                spread = later = apart = impostors = 0
                for (row = 2; row <= NR; row++)
                    if (role[row] == "later") { spread += offset(row, writer[row], f); later++ }
                spread /= later
                for (row = 2; row <= NR; row++)
                    for (of in writers)
                        if (forged ? role[row] == "forgery" && of == writer[row] : of != writer[row]) {
                            z = offset(row, of, f) / spread
                            apart += z < 6 ? z : 6; impostors++
                        }
                gain = apart / impostors - 1
                printf "    {%.4f, %.2f}, /* %s */\n", spread, sqrt(gain > 0.01 ? gain : 0.01), name[f]
            }
        }'
    echo "};"
}

svc=$(signature_set svc)
sigcomp=$(signature_set sigcomp)
sensor=$(sensor_set)
cat <<END
/* Written by scripts/fit/features.sh, from half of the writers of SVC2004 (Yeung et al.), SigComp2009 (Blankers
 * et al.) and PeterPen (Musolino et al.). */
#ifndef PP_VERIFY_FEATURE_WEIGHTS_H
#define PP_VERIFY_FEATURE_WEIGHTS_H

#include "curve/features.h"

typedef struct {
    double spread; /* how far a genuine signature lies from the mean of five references, on average */
    double weight; /* grows with how much farther an impostor's lies */
} pp_feature_weight;

$({ half fitted "$svc" && half fitted "$sigcomp"; } | table pp_trajectory_weights)

$(half fitted "$sensor" | table pp_sensor_weights)

#endif
END
