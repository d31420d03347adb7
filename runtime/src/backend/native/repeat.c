// Each element of `to` becomes the `width` units of `from`. A unit is a word or a byte.
#ifdef __OPENCL_VERSION__
#define KERNEL __kernel
#define GLOBAL __global
#define PLACE(name) GLOBAL char* name, ulong name##_offset
#define START(name) (name + name##_offset)
#define THREAD get_global_id(0)
#else
#define KERNEL extern "C" __global__
#define GLOBAL
#define PLACE(name) char* name
#define START(name) name
#define THREAD (blockIdx.x * blockDim.x + threadIdx.x)
#endif

KERNEL void repeat(PLACE(to), PLACE(from), unsigned units, unsigned width, unsigned unit) {
    unsigned target = THREAD;
    if (target >= units) return;
    unsigned source = target % width;
    if (unit == 4) {
        ((GLOBAL int*)START(to))[target] = ((GLOBAL int*)START(from))[source];
    } else {
        START(to)[target] = START(from)[source];
    }
}
