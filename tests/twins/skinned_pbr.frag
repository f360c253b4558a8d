#version 460
// Metal and roughness, with a normal map, under point lights.
struct Light { vec3 place; float radius; vec3 tint; float power; };
layout(binding = 0) uniform Camera { mat4 to_clip; vec3 eye; float exposure; } camera;
layout(binding = 2) readonly buffer Lights { Light lights[]; };
layout(binding = 3) uniform sampler2D albedo_map;
layout(binding = 4) uniform sampler2D normal_map;
layout(binding = 5) uniform sampler2D material_map;

layout(location = 0) in vec3 place;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 tangent;
layout(location = 3) in vec2 uv;
layout(location = 0) out vec4 colour;

const float PI = 3.14159265;

float distribution(float facing, float roughness) {
    float square = pow(roughness, 4.0);
    float base = facing * facing * (square - 1.0) + 1.0;
    return square / (PI * base * base);
}

float masking(float facing, float roughness) {
    float k = (roughness + 1.0) * (roughness + 1.0) / 8.0;
    return facing / mix(facing, 1.0, k);
}

vec3 fresnel(float facing, vec3 head_on) {
    return mix(head_on, vec3(1.0), pow(1.0 - facing, 5.0));
}

float cosine(vec3 a, vec3 b) {
    return clamp(dot(a, b), 0.0, 1.0);
}

void main() {
    vec3 albedo = pow(texture(albedo_map, uv).rgb, vec3(2.2));
    vec3 material = texture(material_map, uv).rgb;
    float occlusion = material.r, roughness = material.g, metal = material.b;

    vec3 up = normalize(normal);
    vec3 along = normalize(tangent.xyz);
    mat3 basis = mat3(along, cross(up, along) * tangent.w, up);
    vec3 n = normalize(basis * (texture(normal_map, uv).xyz * 2.0 - 1.0));
    vec3 v = normalize(camera.eye - place);
    vec3 head_on = mix(vec3(0.04), albedo, metal);

    vec3 sum = 0.03 * occlusion * albedo;
    for (int index = 0; index < lights.length(); index++) {
        Light light = lights[index];
        vec3 offset = light.place - place;
        vec3 l = normalize(offset);
        vec3 h = normalize(l + v);
        float nl = cosine(n, l), nv = cosine(n, v);
        float falloff = clamp(1.0 - length(offset) / light.radius, 0.0, 1.0) / dot(offset, offset);
        vec3 f = fresnel(cosine(h, v), head_on);
        float gloss = distribution(cosine(n, h), roughness) * masking(nl, roughness) * masking(nv, roughness) / (4.0 * nl * nv + 0.001);
        vec3 diffuse = (1.0 - f) * albedo * ((1.0 - metal) / PI);
        sum += (diffuse + f * gloss) * light.tint * (light.power * falloff * nl);
    }
    colour = vec4(pow(1.0 - exp(-sum * camera.exposure), vec3(1.0 / 2.2)), 1.0);
}
