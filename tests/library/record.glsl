// The start of every twin. See record.zig.

layout(binding = 0) buffer Results { vec4 results[]; };

vec4 flatten(uint value) { return vec4(uvec4(value, value >> 8, value >> 16, value >> 24) & 255u); }
vec4 flatten(int value) { return vec4(value, 0, 0, 0); }
vec4 flatten(bool value) { return vec4(value, 0, 0, 0); }
vec4 flatten(float value) { return vec4(value, 0, 0, 0); }
vec4 flatten(vec2 value) { return vec4(value, 0, 0); }
vec4 flatten(vec3 value) { return vec4(value, 0); }
vec4 flatten(vec4 value) { return value; }
vec4 flatten(bvec4 value) { return vec4(value); }

#define RECORD(index, value) results[invocation * 128u + index] = flatten(value);
