// A subgroup is a warp. The last one of a workgroup may lack its highest lanes.
#define SUBGROUP_SIZE 32u
#define SUBGROUP_LANE (LOCAL_INDEX % 32u)

INLINE u32 subgroup_members() {
    u32 left = GROUP_THREADS - LOCAL_INDEX / 32u * 32u;
    return GROUP_THREADS % 32u == 0u || left >= 32u ? 0xffffffffu : (1u << left) - 1u;
}

struct Sum { template <class T> static __device__ T of(T a, T b) { return a + b; } };
struct Min { template <class T> static __device__ T of(T a, T b) { return min(a, b); } };
struct Max { template <class T> static __device__ T of(T a, T b) { return max(a, b); } };

template <class Combined, class T> INLINE T subgroup_scan(T value) {
    for (u32 reach = 1u; reach < 32u; reach *= 2u) {
        T lower = __shfl_up_sync(subgroup_members(), value, reach);
        if (SUBGROUP_LANE >= reach) value = Combined::of(lower, value);
    }
    return value;
}

template <class Combined, class T> INLINE T subgroup_reduce(T value) {
    u32 members = subgroup_members();
    if (members != 0xffffffffu) {
        return __shfl_sync(members, subgroup_scan<Combined>(value), __popc(members) - 1);
    }
    for (u32 reach = 1u; reach < 32u; reach *= 2u) {
        value = Combined::of(value, __shfl_xor_sync(members, value, reach));
    }
    return value;
}

template <class T> INLINE T subgroup_exclusive_sum(T value) {
    T lower = __shfl_up_sync(subgroup_members(), subgroup_scan<Sum>(value), 1u);
    return SUBGROUP_LANE == 0u ? (T)0 : lower;
}

#define subgroup_sum subgroup_reduce<Sum>
#define subgroup_min subgroup_reduce<Min>
#define subgroup_max subgroup_reduce<Max>
#define subgroup_inclusive_sum subgroup_scan<Sum>
#define subgroup_shuffle(value, lane) __shfl_sync(subgroup_members(), value, lane)
#define subgroup_any(value) __any_sync(subgroup_members(), value)
#define subgroup_all(value) __all_sync(subgroup_members(), value)
