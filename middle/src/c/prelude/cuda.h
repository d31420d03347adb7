// NVRTC has no headers of its own, so this needs none.
typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned int u32;
typedef unsigned long long u64;
typedef signed char i8;
typedef short i16;
typedef int i32;
typedef long long i64;
typedef float f32;
typedef double f64;

#define GLOBAL
#define SHARED
#define CONSTANT static __device__ const
#define RESTRICT __restrict__
#define ALIGNED(bytes) __align__(bytes)
#define FUNCTION static __device__
#define INLINE static __device__ __forceinline__
#define OUTLINED static __device__ __noinline__

#define BARRIER(orders_buffers) __syncthreads()
#define ATOMIC_LOAD_32(pointer) (*(volatile u32*)(pointer))
#define ATOMIC_LOAD_64(pointer) (*(volatile u64*)(pointer))
#define ATOMIC_STORE_32(pointer, value) (*(volatile u32*)(pointer) = (value))
#define ATOMIC_STORE_64(pointer, value) (*(volatile u64*)(pointer) = (value))
#define ATOMIC_ADD atomicAdd
#define ATOMIC_MAX atomicMax

// The host could change it, so no compiler knows its value.
__constant__ u32 hidden_zero;
INLINE u32 unknown_zero() { return hidden_zero; }

// These products are never fused with a sum, whatever the compiler's options.
#define f32_mul __fmul_rn
#define f64_mul __dmul_rn
#define f32_mul_add fmaf
#define f64_mul_add fma

#define f32_from_bits __uint_as_float
#define f32_to_bits __float_as_uint
INLINE f64 f64_from_bits(u64 bits) { return __longlong_as_double((i64)bits); }
INLINE u64 f64_to_bits(f64 x) { return (u64)__double_as_longlong(x); }

// All of them saturate, but only the first two give 0 for NaN.
#define f32_to_i32 __float2int_rz
#define f32_to_u32 __float2uint_rz
INLINE i64 f32_to_i64(f32 x) { return x == x ? __float2ll_rz(x) : 0; }
INLINE u64 f32_to_u64(f32 x) { return x == x ? __float2ull_rz(x) : 0; }
INLINE i32 f64_to_i32(f64 x) { return x == x ? __double2int_rz(x) : 0; }
INLINE u32 f64_to_u32(f64 x) { return x == x ? __double2uint_rz(x) : 0; }
INLINE i64 f64_to_i64(f64 x) { return x == x ? __double2ll_rz(x) : 0; }
INLINE u64 f64_to_u64(f64 x) { return x == x ? __double2ull_rz(x) : 0; }

#define u32_count_ones __popc
#define u64_count_ones __popcll
#define u32_leading_zeros __clz
#define u64_leading_zeros __clzll
#define u32_reverse_bits __brev
#define u64_reverse_bits __brevll
