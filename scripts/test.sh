#!/usr/bin/env bash
# Runs every test, after installing the validators, the drivers and Zig. Arguments go to `cargo test`.
# Vulkan runs under the validation layer, and the modules that the tests met then go through AMD's compiler.
set -euo pipefail
cd "$(dirname "$0")/.."
environment=$(scripts/tools.sh)
eval "$environment"
export ZSPV_VALIDATE=${ZSPV_VALIDATE-1}
# A long run of seeds would take several times as long with the second compiler.
[[ -z ${ZSPV_SEEDS-} ]] || exec cargo test --locked "$@"

target=${CARGO_TARGET_DIR:-target}
rm -rf "$target/tmp/modules"
mkdir -p "$target/tmp/modules"
modules=$(cd "$target/tmp/modules" && pwd)

ZSPV_KEEP_MODULES=$modules cargo test --locked "$@"
if compgen -G "$modules/*.spv" >/dev/null; then
    cargo test --locked --quiet --test hardware -- "$modules"
fi
