#version 460
// Four joints move each vertex.
layout(binding = 0) uniform Camera { mat4 to_clip; vec3 eye; float exposure; } camera;
layout(binding = 1) readonly buffer Joints { mat4 joints[]; };

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 tangent;
layout(location = 3) in vec2 uv;
layout(location = 4) in uvec4 bones;
layout(location = 5) in vec4 weights;

layout(location = 0) out vec3 out_place;
layout(location = 1) out vec3 out_normal;
layout(location = 2) out vec4 out_tangent;
layout(location = 3) out vec2 out_uv;

void main() {
    mat4 skin = joints[bones.x] * weights.x;
    for (int index = 1; index < 4; index++) skin += joints[bones[index]] * weights[index];
    vec4 place = skin * vec4(position, 1.0);
    mat3 turn = mat3(skin);
    gl_Position = camera.to_clip * place;
    out_place = place.xyz;
    out_normal = transpose(inverse(turn)) * normal;
    out_tangent = vec4(turn * tangent.xyz, tangent.w);
    out_uv = uv;
}
