#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif

#define SUBGROUP_SIZE get_max_sub_group_size()
#define SUBGROUP_LANE get_sub_group_local_id()

#define subgroup_sum sub_group_reduce_add
#define subgroup_min sub_group_reduce_min
#define subgroup_max sub_group_reduce_max
#define subgroup_inclusive_sum sub_group_scan_inclusive_add
#define subgroup_exclusive_sum sub_group_scan_exclusive_add
#define subgroup_any sub_group_any
#define subgroup_all sub_group_all
#ifdef cl_khr_subgroup_shuffle
#define subgroup_shuffle sub_group_shuffle
#else
#define subgroup_shuffle intel_sub_group_shuffle
#endif
