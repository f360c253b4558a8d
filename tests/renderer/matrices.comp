// Squares the matrix whose items are the sums of their row and column, and keeps a diagonal of the result.
#version 460
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_shader_explicit_arithmetic_types : require

layout(local_size_x_id = 0) in;
layout(constant_id = 1) const uint SIDE = 8;
layout(binding = 0) buffer Diagonal { float diagonal[]; };
shared float16_t items[SIDE * SIDE];
shared float square[SIDE * SIDE];

void main() {
    for (uint index = gl_LocalInvocationIndex; index < SIDE * SIDE; index += gl_WorkGroupSize.x) {
        items[index] = float16_t(index / SIDE + index % SIDE);
    }
    barrier();
    coopmat<float16_t, gl_ScopeSubgroup, SIDE, SIDE, gl_MatrixUseA> left;
    coopmat<float16_t, gl_ScopeSubgroup, SIDE, SIDE, gl_MatrixUseB> right;
    coopMatLoad(left, items, 0, SIDE, gl_CooperativeMatrixLayoutRowMajor);
    coopMatLoad(right, items, 0, SIDE, gl_CooperativeMatrixLayoutRowMajor);
    coopmat<float, gl_ScopeSubgroup, SIDE, SIDE, gl_MatrixUseAccumulator> sum =
        coopmat<float, gl_ScopeSubgroup, SIDE, SIDE, gl_MatrixUseAccumulator>(0);
    coopMatStore(coopMatMulAdd(left, right, sum), square, 0, SIDE, gl_CooperativeMatrixLayoutRowMajor);
    barrier();
    if (gl_LocalInvocationIndex < 3) diagonal[gl_LocalInvocationIndex] = square[gl_LocalInvocationIndex * (SIDE + 1)];
}
