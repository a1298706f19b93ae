# shellcheck shell=bash
# Sets $python to one that has aeon: AEON_PYTHON, or else one that micromamba, if present, makes under build/.
python=${AEON_PYTHON:-$SETS/../aeon/bin/python}
if [[ ! -x $python && -z ${AEON_PYTHON:-} ]] && command -v micromamba >/dev/null; then
    micromamba create -q -y -p "$SETS/../aeon" -c conda-forge aeon >/dev/null
fi

has_aeon() {
    [[ -x $python ]] || ! echo "skipping aeon: set AEON_PYTHON" >&2
}
