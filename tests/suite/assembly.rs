//! Inline assembly gives a valid module, or an error in its template.

use zspv::Options;

use crate::fuzzing::properties::with_assembly;
use crate::support::{InMemory, build};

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
    ] {
        let compilation = zspv::compile(&Options::new("main.zig"), &InMemory(with_assembly(template).as_bytes()));
        let error = compilation.diagnostics.first().unwrap_or_else(|| panic!("'{template}' is accepted"));
        assert_eq!(error.message, message);
        assert!(error.render(false).contains("main.zig:7:"), "{}", error.render(false));
    }
}
