//! The target, as `@import("builtin")` describes it. The enums name every platform that Zig has, so that code
//! which is shared with the host can ask which one it is on.

const Target = @This();
const std = @import("std.zig");

cpu: Cpu,
os: Os,
abi: Abi,
ofmt: ObjectFormat,

pub const spirv = @import("Target/spirv.zig");

pub fn ptrBitWidth(target: *const Target) u16 {
    return if (target.cpu.arch == .spirv64) 64 else 32;
}

// zig fmt: off
pub const Abi = enum {
    none, gnu, gnuabin32, gnuabi64, gnueabi, gnueabihf, gnuf32, gnusf, gnux32, eabi, eabihf, abin32, x32, ilp32,
    android, androideabi, musl, muslabin32, muslabi64, musleabi, musleabihf, muslf32, muslsf, muslx32, msvc,
    itanium, simulator, ohos, ohoseabi, call0,
};

pub const ObjectFormat = enum { c, coff, elf, hex, macho, plan9, raw, spirv, wasm };

pub const Os = struct {
    tag: Tag,

    pub const Tag = enum {
        freestanding, other, contiki, fuchsia, hermit, managarm, haiku, hurd, illumos, linux, plan9, rtems,
        serenity, dragonfly, freebsd, netbsd, openbsd, driverkit, ios, maccatalyst, macos, tvos, visionos, watchos,
        windows, uefi, @"3ds", wiiu, @"switch", gba, psx, ps3, ps4, ps5, psp, vita, emscripten, wasi, amdhsa,
        amdpal, cuda, mesa3d, nvcl, opencl, opengl, vulkan, tios, ashetos,

        pub inline fn isDarwin(tag: Tag) bool {
            return switch (tag) {
                .driverkit, .ios, .maccatalyst, .macos, .tvos, .visionos, .watchos => true,
                else => false,
            };
        }
    };
};

pub const Cpu = struct {
    arch: Arch,
    model: *const Model,
    features: struct { enabled: []const spirv.Feature },

    pub const Model = struct { name: []const u8 };

    /// No feature of another family is ever on.
    pub inline fn has(comptime cpu: Cpu, comptime family: Arch.Family, comptime feature: if (family == .spirv) spirv.Feature else @EnumLiteral()) bool {
        return comptime family == .spirv and spirv.featureSetHas(cpu.features, feature);
    }

    pub const Arch = enum {
        aarch64, aarch64_be, alpha, amdgcn, arc, arceb, arm, armeb, avr, bpfeb, bpfel, csky, ez80, hexagon, hppa,
        hppa64, kalimba, kvx, lanai, loongarch32, loongarch64, m68k, m88k, microblaze, microblazeel, mips, mipsel,
        mips64, mips64el, msp430, nvptx, nvptx64, or1k, powerpc, powerpcle, powerpc64, powerpc64le, propeller,
        riscv32, riscv32be, riscv64, riscv64be, s390x, sh, sheb, sparc, sparc64, spork8, spirv32, spirv64, thumb,
        thumbeb, ve, wasm32, wasm64, x86_16, x86, x86_64, xcore, xtensa, xtensaeb,

        pub const Family = enum {
            aarch64, alpha, amdgcn, arc, arm, avr, bpf, csky, hexagon, hppa, kalimba, kvx, lanai, loongarch, m68k,
            m88k, microblaze, mips, msp430, nvptx, or1k, powerpc, propeller, riscv, s390x, sh, sparc, spirv, ve,
            wasm, x86, xcore, xtensa, z80, spork8,
        };

        /// Of the architectures that this compiler targets.
        pub inline fn endian(_: Arch) std.lang.Endian {
            return .little;
        }

        inline fn isAmong(arch: Arch, comptime members: []const Arch) bool {
            inline for (members) |member| if (arch == member) return true;
            return false;
        }

        pub inline fn isX86(arch: Arch) bool {
            return arch.isAmong(&.{ .x86_16, .x86, .x86_64 });
        }

        pub inline fn isArm(arch: Arch) bool {
            return arch.isAmong(&.{ .arm, .armeb, .thumb, .thumbeb });
        }

        pub inline fn isThumb(arch: Arch) bool {
            return arch.isAmong(&.{ .thumb, .thumbeb });
        }

        pub inline fn isAARCH64(arch: Arch) bool {
            return arch.isAmong(&.{ .aarch64, .aarch64_be });
        }

        pub inline fn isWasm(arch: Arch) bool {
            return arch.isAmong(&.{ .wasm32, .wasm64 });
        }

        pub inline fn isRISCV(arch: Arch) bool {
            return arch.isAmong(&.{ .riscv32, .riscv32be, .riscv64, .riscv64be });
        }

        pub inline fn isLoongArch(arch: Arch) bool {
            return arch.isAmong(&.{ .loongarch32, .loongarch64 });
        }

        pub inline fn isMIPS(arch: Arch) bool {
            return arch.isAmong(&.{ .mips, .mipsel, .mips64, .mips64el });
        }

        pub inline fn isMIPS32(arch: Arch) bool {
            return arch.isAmong(&.{ .mips, .mipsel });
        }

        pub inline fn isMIPS64(arch: Arch) bool {
            return arch.isAmong(&.{ .mips64, .mips64el });
        }

        pub inline fn isPowerPC(arch: Arch) bool {
            return arch.isAmong(&.{ .powerpc, .powerpcle, .powerpc64, .powerpc64le });
        }

        pub inline fn isPowerPC32(arch: Arch) bool {
            return arch.isAmong(&.{ .powerpc, .powerpcle });
        }

        pub inline fn isPowerPC64(arch: Arch) bool {
            return arch.isAmong(&.{ .powerpc64, .powerpc64le });
        }

        pub inline fn isSPARC(arch: Arch) bool {
            return arch.isAmong(&.{ .sparc, .sparc64 });
        }

        pub inline fn isSpirV(arch: Arch) bool {
            return arch.isAmong(&.{ .spirv32, .spirv64 });
        }

        pub inline fn isNvptx(arch: Arch) bool {
            return arch.isAmong(&.{ .nvptx, .nvptx64 });
        }
    };
};
