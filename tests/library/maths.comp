layout(local_size_x = 8) in;

void main() {
    uint invocation = gl_GlobalInvocationID.x;
    float t = float(invocation) / 16.0;
    vec4 a = vec4(-0.75, 0.25, -0.125, 0.5) + vec4(1, 1, 1, -1) * t;
    vec4 b = vec4(1.5, 2.25, 1.125, 3) + vec4(4, 1, 8, -2) * t;
    vec4 c = vec4(-2.5, 3.5, 0.75, -6) + vec4(16, -8, 4, 24) * t;
    ivec4 n = ivec4(c), exponent;
    uvec4 u = uvec4(b);
    uint word = 0x3c01b9f7u + invocation * 0x01230031u;
    vec4 special = uintBitsToFloat(uvec4(0x7fc00000u, 0x7f800000u, 0x7f7ffffcu, 0xff800000u) + invocation), whole;
    vec2 a2 = a.xy;
    vec3 a3 = a.xyz, b3 = b.xyz, c3 = c.xyz;
    mat2 m2 = mat2(b.xy, a2);
    mat3 m3 = mat3(a3, b3, vec3(1, -2, 9));
    mat4 m4 = mat4(a, b, vec4(7, 1, 0, 2), vec4(0, -3, 9, 1));
    mat3x2 wide = mat3x2(a2, b.zw, c.xy);
    ivec4 bytes = ivec4(word) << ivec4(24, 16, 8, 0) >> 24;
    vec4 changed = a;
    changed.zx = changed.xz;
    changed.yw = vec2(t);
    changed[invocation / 2u] = 9.0;
    CASES
}
