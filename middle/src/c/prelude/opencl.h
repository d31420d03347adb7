// Only what is written as `mul_add` is fused.
#pragma OPENCL FP_CONTRACT OFF

typedef uchar u8;
typedef ushort u16;
typedef uint u32;
typedef ulong u64;
typedef char i8;
typedef short i16;
typedef int i32;
typedef long i64;
typedef float f32;

#define GLOBAL __global
#define SHARED __local
#define CONSTANT __constant
#define RESTRICT restrict
#define ALIGNED(bytes) __attribute__((aligned(bytes)))
#define FUNCTION static
#define INLINE static inline __attribute__((always_inline))
#define OUTLINED static __attribute__((noinline))

#define BARRIER(orders_buffers) \
    barrier(orders_buffers ? CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE : CLK_LOCAL_MEM_FENCE)
// OpenCL 1.2 has no atomic load or store, and a plain one would be a race.
#define ATOMIC_LOAD_32(pointer) atomic_or(pointer, 0u)
#define ATOMIC_LOAD_64(pointer) atom_or(pointer, 0ul)
#define ATOMIC_STORE_32 atomic_xchg
#define ATOMIC_STORE_64 atom_xchg
#define ATOMIC_ADD atomic_add
#define ATOMIC_MAX atomic_max

INLINE u32 unknown_zero(void) {
    volatile u32 zero = 0;
    return zero;
}

#define f32_mul(a, b) ((a) * (b))
#ifdef FP_FAST_FMAF
#define f32_mul_add fma
#else
#define f32_mul_add(a, b, c) ((a) * (b) + (c))
#endif

// Not every driver's `convert_int_sat` gives 0 for NaN.
#define SATURATING_CAST(From, To, lowest, highest, limit) \
    INLINE To From##_to_##To(From x) { \
        return x >= limit ? highest : x >= (From)lowest ? (To)x : x < 0 ? lowest : 0; \
    }
#define SATURATING_CASTS(From) \
    SATURATING_CAST(From, i32, INT_MIN, INT_MAX, 0x1p31f) \
    SATURATING_CAST(From, u32, 0u, UINT_MAX, 0x1p32f) \
    SATURATING_CAST(From, i64, LONG_MIN, LONG_MAX, 0x1p63f) \
    SATURATING_CAST(From, u64, 0ul, ULONG_MAX, 0x1p64f)

#define f32_from_bits as_float
#define f32_to_bits as_uint
SATURATING_CASTS(f32)

#ifdef F64_IS_BITS
typedef ulong f64;
#define f64_from_bits(bits) (bits)
#define f64_to_bits(x) (x)
#else
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double f64;
#define f64_mul(a, b) ((a) * (b))
#ifdef FP_FAST_FMA
#define f64_mul_add fma
#else
#define f64_mul_add(a, b, c) ((a) * (b) + (c))
#endif
#define f64_from_bits as_double
#define f64_to_bits as_ulong
SATURATING_CASTS(f64)
#endif

#define u32_count_ones popcount
#define u64_count_ones popcount
#define u32_leading_zeros clz
#define u64_leading_zeros clz

INLINE u32 u32_reverse_bits(u32 x) {
    x = (x & 0x55555555u) << 1 | (x >> 1 & 0x55555555u);
    x = (x & 0x33333333u) << 2 | (x >> 2 & 0x33333333u);
    x = (x & 0x0f0f0f0fu) << 4 | (x >> 4 & 0x0f0f0f0fu);
    x = (x & 0x00ff00ffu) << 8 | (x >> 8 & 0x00ff00ffu);
    return x << 16 | x >> 16;
}

INLINE u64 u64_reverse_bits(u64 x) {
    return (u64)u32_reverse_bits((u32)x) << 32 | u32_reverse_bits((u32)(x >> 32));
}
