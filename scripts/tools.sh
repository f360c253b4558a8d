#!/usr/bin/env bash
# Installs what the tests need, once, and prints the environment that finds it:
#     eval "$(scripts/tools.sh)"
# With --optimised it adds what the benchmark races: an optimised naga, and Slang.
# With micromamba the drivers go under the user's cache. Otherwise they come from Debian's packages, whose PoCL
# cannot load SPIR-V and whose lavapipe may lack mesh shaders, so those tests are then skipped.
set -euo pipefail
tools=${XDG_CACHE_HOME:-$HOME/.cache}/zspv-tools
mkdir -p "$tools"

apt_install() {
    dpkg -s "$@" >/dev/null 2>&1 && return
    local privileged=()
    [[ $EUID == 0 ]] || privileged=(sudo)
    "${privileged[@]}" apt-get update -q && "${privileged[@]}" apt-get install -qy "$@"
}

# conda_install ENVIRONMENT FILE PACKAGE...: creates the environment unless it already has the file.
conda_install() {
    [[ -e $tools/$1/$2 ]] || micromamba create -qy -p "$tools/$1" -c conda-forge "${@:3}" ||
        { echo "micromamba cannot install ${*:3}"; return 1; }
}

if command -v micromamba >/dev/null; then
    # Separate environments, because Mesa and PoCL need different versions of LLVM.
    conda_install vulkan bin/spirv-val spirv-tools glslang mesalib >&2
    conda_install opencl lib/libOpenCL.so 'pocl-cpu>=7' ocl-icd >&2
    conda_install loader lib/libvulkan.so.1 libvulkan-loader >&2
    conda_install validation lib/libVkLayer_khronos_validation.so vulkan-validation-layers >&2
    # The package's manifest leaves its library to the system's search path.
    mkdir -p "$tools/layers"
    sed "s|\"libVkLayer|\"$tools/validation/lib/libVkLayer|" \
        "$tools/validation/share/vulkan/explicit_layer.d/VkLayer_khronos_validation.json" >"$tools/layers/new.$$"
    mv "$tools/layers/new.$$" "$tools/layers/validation.json"
    conda_install editor bin/nvim nvim >&2
    if command -v apt-get >/dev/null; then apt_install spirv-cross make ninja-build mesa-vulkan-drivers >&2; fi
    printf 'export %s=%q\n' \
        VK_DRIVER_FILES "$tools/vulkan/share/vulkan/icd.d/lvp_icd.$(uname -m).json" \
        ZSPV_VULKAN_LIBRARY "$tools/loader/lib/libvulkan.so.1" \
        VK_LAYER_PATH "$tools/layers" \
        OCL_ICD_VENDORS "$tools/opencl/etc/OpenCL/vendors" \
        OPENCL_LIBRARY "$tools/opencl/lib/libOpenCL.so"
else
    apt_install make ninja-build spirv-tools spirv-cross glslang-tools libvulkan1 mesa-vulkan-drivers \
        vulkan-validationlayers python3-pip >&2
fi
[[ -x $tools/ziglang/zig ]] || python3 -m pip install -q --target "$tools" ziglang==0.17.1 >&2
[[ -d $tools/python/wgpu ]] || python3 -m pip install -q --target "$tools/python" wgpu==0.33.0 ruff==0.17.8 >&2
printf 'export PYTHONPATH=%q PATH="$PATH":%q\n' "$tools/python" "$tools/python/bin"
# The tests make do with a naga that is quick to build. A benchmark must race the optimised one.
naga=$tools/naga
profile=release
[[ -x $naga/bin/naga || ${1-} == --optimised ]] || { naga=$tools/naga-debug; profile=dev; }
[[ -x $naga/bin/naga ]] || cargo install -q --profile "$profile" --locked naga-cli@30.0.1 --root "$naga" >&2
# Only the benchmark uses Slang. The package's dependencies, such as PyTorch, are not slangc's.
if [[ ${1-} == --optimised ]]; then
    [[ -x $tools/slangtorch/bin/slangc ]] ||
        python3 -m pip install -q --no-deps --target "$tools" slangtorch==1.3.22 >&2 ||
        echo "pip cannot install slangtorch, so the benchmark will leave Slang out" >&2
    printf 'export PATH="$PATH":%q\n' "$tools/slangtorch/bin"
fi
printf 'export PATH=%q:"$PATH"\n' "$tools/ziglang:$naga/bin:$tools/vulkan/bin"
printf 'export PATH="$PATH":%q\n' "$tools/editor/bin"
