#!/usr/bin/env bash
# Installs zspv from the output of `cargo package` and from a git URL, and has each compile a shader outside the
# checkout, with an empty environment. The builds are unoptimised, and reuse the dependencies of the tests.
set -euo pipefail
cd "$(dirname "$0")/.."
repository=$PWD
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$repository/target}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

cargo package --quiet --locked --no-verify --allow-dirty
tar -xzf "$CARGO_TARGET_DIR"/package/zspv-*.crate -C "$scratch"
cp examples/sunset.zig "$scratch"
cd "$scratch"
# A repository of its own has the files as they are now, and does not depend on how this one was checked out.
git init --quiet origin
git -C origin --work-tree="$repository" add --all
git -C origin -c user.name=zspv -c user.email=zspv@localhost -c commit.gpgSign=false commit --quiet --message zspv
cargo install --quiet --locked --debug --root packaged --path zspv-*/
cargo install --quiet --locked --debug --root cloned --git "file://$scratch/origin" zspv
for root in packaged cloned; do
    env -i "$root/bin/zspv" build sunset.zig -o "$root.spv"
    spirv-val --target-env vulkan1.2 "$root.spv"
done
