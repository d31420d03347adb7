// c = a b, with a thread for each element of c.
__kernel void matrixMultiply(__global const float* a, __global const float* b, __global float* c, int inner) {
    int column = get_global_id(0), row = get_global_id(1), columns = get_global_size(0);
    float sum = 0.0f;
    for (int k = 0; k < inner; k++) sum += a[row * inner + k] * b[k * columns + column];
    c[row * columns + column] = sum;
}
