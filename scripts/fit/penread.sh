#!/bin/bash
# Fits penread's built-in model on all the UNIPEN words in $DATA/unipen, which Schomaker and Abbink collected
# at NICI and the International Unipen Foundation published. Run it with the tools on PATH, then make again.
set -euo pipefail
root=$(dirname "$0")/../..
penconv --binary "${DATA:?}"/unipen/data/6/nic/*/*.dat | penread --train -o "$root/common/read/default.model"
