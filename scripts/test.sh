#!/usr/bin/env bash
# Runs every test, after installing the validator, the software drivers and Zig. Arguments go to `cargo test`.
set -euo pipefail
cd "$(dirname "$0")/.."
environment=$(scripts/tools.sh)
eval "$environment"
exec cargo test --locked "$@"
