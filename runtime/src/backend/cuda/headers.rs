//! The headers that most CUDA files include, which NVRTC lacks.

use std::path::PathBuf;

const INTEGERS: &str = "#pragma once
typedef signed char int8_t;
typedef short int16_t;
typedef int int32_t;
typedef long long int64_t;
typedef unsigned char uint8_t;
typedef unsigned short uint16_t;
typedef unsigned int uint32_t;
typedef unsigned long long uint64_t;
typedef long long intptr_t;
typedef unsigned long long uintptr_t;
";

const STD_INTEGERS: &str = "#pragma once
#include <stdint.h>
namespace std {
using ::int8_t; using ::int16_t; using ::int32_t; using ::int64_t; using ::intptr_t; using ::size_t;
using ::uint8_t; using ::uint16_t; using ::uint32_t; using ::uint64_t; using ::uintptr_t;
}
";

/// What a kernel uses of these is built into NVRTC.
const BUILT_IN: [&str; 6] =
    ["cuda.h", "cuda_runtime.h", "device_launch_parameters.h", "math.h", "stddef.h", "stdio.h"];

/// Each with its name first. One in an include path takes its place.
pub fn missing_from(include_paths: &[PathBuf]) -> Vec<[&'static str; 2]> {
    let own = [["stdint.h", INTEGERS], ["cstdint", STD_INTEGERS]];
    let all = own.into_iter().chain(BUILT_IN.map(|name| [name, ""]));
    all.filter(|[name, _]| !include_paths.iter().any(|folder| folder.join(name).is_file()))
        .collect()
}
