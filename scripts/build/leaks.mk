# Fontconfig keeps memory until the process ends, which is no leak of ours.
test: export LSAN_OPTIONS = suppressions=$(abspath scripts/build/leaks.txt):print_suppressions=0
