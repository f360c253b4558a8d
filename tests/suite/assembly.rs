//! Inline assembly gives a valid module, or an error in its template.

use zspv::Options;

use crate::fuzzing::properties::with_assembly;
use crate::listing::Listing;
use crate::support::{InMemory, Scratch, build, skip, text};

#[test]
fn well_typed_instructions_are_valid() {
    for template in [
        "%r = OpIAdd %int %number %number",
        "%s = OpBitcast %int %ratio  %r = OpULessThan %bool %s %number",
        "%r = OpFConvert %double %ratio",
        "%r = OpVectorTimesScalar %vec2 %pair %ratio",
        "%r = OpDot %float %pair %pair",
        "%r = OpCompositeConstruct %vec2 %ratio %ratio",
        "%r = OpCompositeExtract %float %pair 1",
        "%r = OpLoad %uint %input  OpStore %pointer %r",
        "%r = OpExtInst %float %glsl Distance %pair %pair",
        "%r = OpExtInst %uint %glsl PackHalf2x16 %pair",
        "%r = OpExtInst %float %glsl Ldexp %ratio %number",
        "%M = OpTypeMatrix %vec2 2  %m = OpOuterProduct %M %pair %pair  %r = OpMatrixTimesVector %vec2 %m %pair",
        "%order = OpConstant %uint 0x48  OpControlBarrier %two %two %order",
    ] {
        build(&Options::new("main.zig"), &InMemory(with_assembly(template).as_bytes()));
    }
}

#[test]
fn ill_typed_instructions_are_errors_in_the_template() {
    for (template, message) in [
        ("%r = OpIAdd %uint %number %ratio", "expected 'u32' in either signedness, but '%ratio' is 'f32'"),
        ("%r = OpFAdd %uint %ratio %ratio", "expected one float or a vector of them, but '%uint' is 'u32'"),
        ("%r = OpUDiv %int %number %number", "expected an unsigned integer or a vector of them, but '%int' is 'i32'"),
        ("%r = OpFNegate %float %float", "OpFNegate needs a value here, but '%float' is a type"),
        ("%r = OpFNegate %ratio %ratio", "'%ratio' is not a type; pass one with the constraint \"t\""),
        ("%c = OpConstant %uint 1  %r = OpTypeVector %c 2", "OpTypeVector needs a type here, but '%c' is a value"),
        ("OpBranch %number", "OpBranch needs a label here, but '%number' is a value"),
        ("%r = OpNot %uint %r", "'%r' is used before it is defined"),
        ("%r = OpFConvert %float %ratio", "expected one float of other than 32 bits, but '%ratio' is 'f32'"),
        ("%r = OpIsNan %bool %pair", "expected one float, but '%pair' is '@Vector(2, f32)'"),
        ("%r = OpLoad %float %pointer", "expected 'u32', but '%float' is 'f32'"),
        ("%r = OpLoad %uint %number", "expected a pointer, but '%number' is 'u32'"),
        ("OpStore %pointer %ratio", "expected 'u32', but '%ratio' is 'f32'"),
        ("OpStore %input %number", "'%input' points into Input, which is read-only"),
        ("%r = OpAccessChain %uint %pointer", "expected a pointer, but '%uint' is 'u32'"),
        ("%r = OpBitcast %uint %pair", "expected 32 bits, but '%pair' is '@Vector(2, f32)'"),
        ("%r = OpCompositeExtract %float %pair 2", "'%pair' is '@Vector(2, f32)', which has no such part"),
        ("%r = OpCompositeConstruct %vec2 %ratio %number", "expected 'f32' or a vector of it, but '%number' is 'u32'"),
        ("%r = OpExtInst %vec2 %glsl Pow %pair %ratio", "expected '@Vector(2, f32)', but '%ratio' is 'f32'"),
        ("%r = OpExtInst %vec2 %glsl Length %pair", "expected one float, but '%vec2' is '@Vector(2, f32)'"),
        (
            "%r = OpExtInst %float %glsl Sqrt %glsl",
            "OpExtInst needs a value here, but '%glsl' is an imported instruction set",
        ),
        (
            "%r = OpMatrixTimesVector %vec2 %pair %pair",
            "the operands of OpMatrixTimesVector do not fit it, or one another",
        ),
        (
            "%s = OpConstant %uint 3  %r = OpGroupNonUniformIAdd %int %s Reduce %number",
            "expected 'i32', but '%number' is 'u32'",
        ),
        ("%r = OpOuterProduct %vec2 %pair %pair", "expected 2 rows by 2 of 'f32', but '%vec2' is '@Vector(2, f32)'"),
    ] {
        assert_refused(template, message);
    }
}

#[test]
fn declarations_that_spirv_lacks_are_errors() {
    for (template, message) in [
        ("%T = OpTypeInt 7 0", "an integer has 8, 16, 32 or 64 bits, and the sign 0 or 1"),
        ("%T = OpTypeFloat 0", "a float has 16, 32 or 64 bits"),
        ("%T = OpTypeVector %vec2 2", "a vector has 2 to 4 numbers or bools"),
        ("%T = OpTypeMatrix %vec2 7", "a matrix has 2 to 4 columns, each a vector of floats"),
        (
            "%n = OpConstant %uint 0  %T = OpTypeArray %uint %n",
            "an array has a positive, constant number of items that are not void",
        ),
        ("%set = OpExtInstImport \"OpenCL.kernel\"", "there is no instruction set 'OpenCL.kernel'"),
        ("OpExecutionMode %uint LocalSize 1 1 1", "OpExecutionMode needs an entry point here, but '%uint' is a type"),
        ("OpExecutionMode %main LocalSize 0 1 1", "each number of 'LocalSize' is at least 1"),
        ("OpExecutionMode %main DepthLess", "the execution mode 'DepthLess' is not available in a compute shader"),
        (
            "OpExecutionMode %main LocalSize 2 1 1  OpExecutionMode %main LocalSize 3 1 1",
            "this 'LocalSize' contradicts an earlier 'LocalSize' of 'main'",
        ),
        ("OpDecorate %data Location 0", "the 'storage_buffer' variable 'data' cannot have the decoration 'Location'"),
        ("OpDecorate %number Location 0", "only a global variable can have this decoration"),
    ] {
        assert_refused(template, message);
    }
}

#[test]
fn what_belongs_to_another_stage_is_an_error() {
    for (template, what) in [
        ("OpTerminateRayKHR", "'OpTerminateRayKHR'"),
        ("%r = OpReportIntersectionKHR %bool %ratio %number", "'OpReportIntersectionKHR'"),
        ("OpEndPrimitive", "'OpEndPrimitive'"),
        ("%r = OpDepthAttachmentReadEXT %float", "'OpDepthAttachmentReadEXT'"),
        ("OpBeginInvocationInterlockEXT", "'OpBeginInvocationInterlockEXT'"),
        ("%r = OpExtInst %uint %glsl InterpolateAtCentroid %input", "'InterpolateAtCentroid'"),
        (
            "%P = OpTypePointer HitAttributeKHR %uint  %v = OpVariable %P HitAttributeKHR",
            "the StorageClass 'HitAttributeKHR'",
        ),
        (
            "%P = OpTypePointer Input %bool  %v = OpVariable %P Input  OpDecorate %v BuiltIn FrontFacing",
            "the BuiltIn 'FrontFacing'",
        ),
        ("OpExecutionMode %main PixelInterlockOrderedEXT", "the execution mode 'PixelInterlockOrderedEXT'"),
        ("OpExecutionMode %main SpacingEqual", "the execution mode 'SpacingEqual'"),
    ] {
        assert_refused(template, &format!("{what} is not available in a compute shader"));
    }
}

#[test]
fn scopes_and_semantics_follow_vulkans_rules() {
    for (scope, semantics, message) in [
        (0, 0x48, "on Vulkan, the widest scope is the device"),
        (5, 0x48, "this scope needs '+vulkan_memory_model'"),
        (6, 0x48, "the target has no such scope"),
        (4, 0x48, "on Vulkan, an order needs a scope of more than one invocation"),
        (1, 0x46, "memory semantics have at most one order; use 'acquire_release' for both"),
        (1, 0x50, "Vulkan's strongest order is 'acquire_release'"),
        (1, 0x40, "on Vulkan, this needs an order, such as 'acquire_release'"),
        (1, 0x08, "on Vulkan, an order needs 'uniform_memory', 'workgroup_memory' or 'image_memory' to apply to"),
        (1, 0x2048, "these memory semantics need Vulkan's own memory model; add '+vulkan_memory_model' to '-mcpu'"),
    ] {
        let constants = format!("%scope = OpConstant %uint {scope}  %order = OpConstant %uint {semantics}");
        assert_refused(&format!("{constants}  OpMemoryBarrier %scope %order"), message);
    }
    assert_refused("OpMemoryBarrier %number %two", "'%number' must be known at comptime");
    assert_refused("%r = OpGroupNonUniformElect %bool %two", "a subgroup operation needs the scope of a subgroup");
}

#[test]
fn an_access_must_suit_its_image() {
    for (options, access, message) in [
        (
            "3D 0 0 0 2",
            "OpImageWrite %image %at %ratio",
            "expected a vector of 3 integers of 32 bits, but '%at' is '@Vector(2, u32)'",
        ),
        ("2D 0 0 0 2", "OpImageWrite %image %at %number", "expected up to 4 lanes of 'f32', but '%number' is 'u32'"),
        ("2D 0 0 0 2", "%r = OpImageRead %float %image %at", "expected 4 lanes of 'f32', but '%float' is 'f32'"),
        ("2D 0 0 0 2", "OpImageWrite %at %at %ratio", "expected an image, but '%at' is '@Vector(2, u32)'"),
        (
            "2D 0 0 1 2",
            "OpImageWrite %image %at %ratio",
            "an access to a multisampled image needs the operand 'Sample'",
        ),
        ("2D 0 0 0 1", "OpImageWrite %image %at %ratio", "a sampled image cannot be read or written as storage"),
        (
            "2D 0 1 0 2",
            "%r = OpImageQuerySize %At %image",
            "expected a vector of 3 integers, but '%At' is '@Vector(2, u32)'",
        ),
    ] {
        let image = format!("%Image = OpTypeImage %float {options} R32f  %image = OpUndef %Image");
        assert_refused(&format!("{image}  %At = OpTypeVector %uint 2  %at = OpUndef %At  {access}"), message);
    }
}

#[track_caller]
fn assert_refused(template: &str, message: &str) {
    let compilation = zspv::compile(&Options::new("main.zig"), &InMemory(with_assembly(template).as_bytes()));
    let error = compilation.diagnostics.first().unwrap_or_else(|| panic!("'{template}' is accepted"));
    assert_eq!(error.message, message);
    assert!(error.render(false).contains("main.zig:7:"), "{}", error.render(false));
}

#[test]
fn a_test_may_hold_assembly() {
    let source = r#"test {
        var x: u32 = 20;
        const sum = asm ("%sum = OpIAdd %Word %x %x" : [sum] "" (-> u32) : [Word] "t" (u32), [x] "" ((&x).*));
        if (sum != 40) return error.Wrong;
    }"#;
    let scratch = Scratch::new();
    scratch.write("t.zig", source);
    let printed = text(&scratch.zspv(&["test", "t.zig"]).stderr);
    if printed.contains("; install") {
        return skip(&printed);
    }
    assert!(printed.starts_with("All 1 test"), "{printed}");
}

#[test]
fn an_empty_template_holds_the_optimiser_back() {
    let listing = |body: &str| {
        let source = format!(
            r#"const data = @import("shader").buffer(u32, "data", .{{ .binding = 0 }});
            export fn main() callconv(.kernel) void {{ {body} }}"#
        );
        Listing::of(&source, &Options::new("main.zig"))
    };
    listing(r#"asm volatile ("" : : [x] "r" (data[0] * data[1]));"#).assert_counts(&[("OpIMul", 1)]);
    let around = |barrier| listing(&format!("const first = data[0]; {barrier} data[1] = first * data[0];"));
    around("").assert_counts(&[("OpLoad", 1)]);
    around(r#"asm volatile ("" : : [x] "m" (&data[0]) : .{ .memory = true });"#).assert_counts(&[("OpLoad", 2)]);
    listing(r#"var x: u32 = 7; asm volatile ("" : [x] "+r" (x)); data[0] = x * x;"#).assert_counts(&[("OpIMul", 1)]);
}
