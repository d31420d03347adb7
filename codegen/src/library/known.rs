//! The names from `core`, glam, half and twinkernel that the kernel library stands in for.
//!
//! With no source to read, a macro cannot resolve names. It then assumes that these mean what they
//! usually do, and has rustc prove it.

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Type,
    Trait,
    /// A function or a variant.
    Value,
    /// So special that no user's item is mistaken for it.
    Unproved,
}

/// Items of one module.
struct Family {
    module: &'static str,
    kind: Kind,
    /// Whether a name is assumed without its module in front.
    bare: bool,
    /// Generic arguments that make each item concrete, for its proof.
    sample: &'static str,
    /// Each is `name`, or `name=its name in the library`.
    names: &'static str,
}

const fn family(
    module: &'static str,
    kind: Kind,
    sample: &'static str,
    names: &'static str,
) -> Family {
    Family { module, kind, bare: true, sample, names }
}

const fn qualified(
    module: &'static str,
    kind: Kind,
    sample: &'static str,
    names: &'static str,
) -> Family {
    Family { bare: false, ..family(module, kind, sample, names) }
}

const CORE: &[Family] = &[
    family("core::option", Kind::Type, "u8", "Option"),
    family("core::option::Option", Kind::Value, "u8", "Some None"),
    family("core::result", Kind::Type, "u8, u8", "Result"),
    family("core::result::Result", Kind::Value, "u8, u8", "Ok Err"),
    family("core::cmp", Kind::Type, "", "Ordering"),
    family("core::cmp", Kind::Type, "u8", "Reverse"),
    family("core::cmp::Ordering", Kind::Value, "", "Less Equal Greater"),
    family("core::cmp", Kind::Trait, "", "PartialEq Eq PartialOrd Ord"),
    family("core::cmp", Kind::Value, "u8", "min=cmp_min max=cmp_max"),
    family("core::mem", Kind::Value, "u8", "swap=mem_swap replace=mem_replace drop=mem_drop"),
    family("core::mem", Kind::Value, "u8", "size_of=mem_size_of"),
    qualified("core::mem", Kind::Value, "u8", "take=mem_take"),
    family("core::array", Kind::Value, "u8, 1, fn(usize) -> u8", "from_fn=array_from_fn"),
    family("core::clone", Kind::Trait, "", "Clone"),
    family("core::default", Kind::Trait, "", "Default"),
    family("core::marker", Kind::Trait, "", "Copy"),
    family("core::marker", Kind::Unproved, "", "Sized=Any Send=Any Sync=Any Unpin=Any"),
    family("core::marker", Kind::Type, "u8", "PhantomData"),
    family("core::fmt", Kind::Unproved, "", "Debug Display"),
    qualified("core::fmt", Kind::Unproved, "", "LowerHex UpperHex Binary Octal LowerExp UpperExp"),
    qualified("core::fmt", Kind::Unproved, "", "Formatter Result=FmtResult Error=FmtError"),
    qualified("core::hash", Kind::Trait, "", "Hash Hasher BuildHasher"),
    qualified("core::hash", Kind::Type, "u8", "BuildHasherDefault"),
    qualified("core::hash", Kind::Unproved, "", "DefaultHasher"),
    qualified("core::collections::hash_map", Kind::Unproved, "", "DefaultHasher"),
    family("core::convert", Kind::Trait, "u8", "AsRef AsMut"),
    qualified("core::convert", Kind::Type, "", "Infallible"),
    qualified("core::borrow", Kind::Trait, "u8", "Borrow BorrowMut"),
    family("core::ops", Kind::Trait, "", "Drop"),
    qualified("core::ops", Kind::Trait, "", "Deref DerefMut"),
    qualified("core::ops", Kind::Trait, "u8", "RangeBounds"),
    qualified("core::ops", Kind::Type, "u8", "Bound ControlFlow"),
    qualified("core::ops", Kind::Type, "", "RangeFull"),
    family("core::iter", Kind::Trait, "u8", "FromIterator Extend"),
    qualified("core::iter", Kind::Unproved, "", "FusedIterator=Any"),
    qualified("core::iter", Kind::Type, "u8", "Copied Cloned Cycle Enumerate Fuse Rev"),
    qualified("core::iter", Kind::Type, "u8", "Repeat Skip StepBy Take"),
    qualified("core::iter", Kind::Type, "u8, u8", "Chain Zip Filter Inspect SkipWhile TakeWhile"),
    qualified("core::iter", Kind::Unproved, "", "Map=IterMap Flatten=IterFlatten FlatMap"),
    qualified(
        "core::slice",
        Kind::Type,
        "u8",
        "Windows Chunks ChunksMut ChunksExact ChunksExactMut",
    ),
    qualified("core::array", Kind::Type, "u8, 1", "IntoIter=ArrayItems"),
    family("core::convert", Kind::Trait, "u8", "From Into TryFrom TryInto"),
    family("core::num", Kind::Type, "u8", "Wrapping"),
    family("core::num", Kind::Type, "", "FpCategory TryFromIntError"),
    family("core::char", Kind::Type, "", "TryFromCharError CharTryFromError"),
    family("core::ops", Kind::Unproved, "", "Fn FnMut=Fn FnOnce=Fn"),
    family("core::ops", Kind::Trait, "", "Neg Not Add Sub Mul Div Rem BitAnd BitOr BitXor Shl Shr"),
    family("core::ops", Kind::Trait, "", "AddAssign SubAssign MulAssign DivAssign RemAssign"),
    family(
        "core::ops",
        Kind::Trait,
        "",
        "BitAndAssign BitOrAssign BitXorAssign ShlAssign ShrAssign",
    ),
    family("core::ops", Kind::Trait, "u8", "Index IndexMut"),
    family("core::ops", Kind::Type, "u8", "Range RangeInclusive"),
    family("core::ops", Kind::Type, "u8", "RangeFrom RangeTo RangeToInclusive"),
    family("core::slice", Kind::Type, "u8", "Iter=SliceIter IterMut=SliceIterMut"),
    family("core::iter", Kind::Type, "::core::ops::Range<u8>", "Peekable"),
    family("core::convert", Kind::Value, "u8", "identity"),
    qualified("core::slice", Kind::Value, "u8", "from_ref=slice_from_ref"),
    qualified("core::array", Kind::Value, "u8, 1", "repeat=array_repeat"),
    family("core::array", Kind::Type, "", "TryFromSliceError"),
    family("core::iter", Kind::Trait, "", "Iterator IntoIterator Sum Product"),
    family("core::iter", Kind::Trait, "", "DoubleEndedIterator ExactSizeIterator"),
    qualified(
        "core::iter",
        Kind::Unproved,
        "",
        "empty=iter_empty repeat_n=iter_repeat_n repeat_with=iter_repeat_with once=iter_once repeat=iter_repeat zip=iter_zip",
    ),
    qualified("core::iter", Kind::Unproved, "", "successors=iter_successors from_fn=iter_from_fn"),
    qualified("core::any", Kind::Type, "", "TypeId"),
    qualified("core::cell", Kind::Type, "u8", "Cell"),
    qualified("core::num", Kind::Type, "u8", "Saturating"),
    qualified("core::num", Kind::Type, "", "ParseFloatError"),
    qualified("core::cmp", Kind::Unproved, "", "min_by=cmp_min_by min_by_key=cmp_min_by_key"),
    qualified("core::cmp", Kind::Unproved, "", "max_by=cmp_max_by max_by_key=cmp_max_by_key"),
    qualified("core::mem", Kind::Value, "u8", "forget=mem_drop discriminant=mem_discriminant"),
    family("core::mem", Kind::Value, "u8", "size_of_val=mem_size_of_val"),
    qualified("core::slice", Kind::Value, "u8", "from_mut=slice_from_mut"),
    qualified("core::array", Kind::Value, "u8", "from_ref=array_from_ref from_mut=array_from_mut"),
    qualified("core::iter", Kind::Unproved, "", "chain=iter_chain once_with=iter_once_with"),
    qualified("core::str", Kind::Trait, "", "FromStr"),
    qualified(
        "core::str",
        Kind::Type,
        "",
        "Bytes Chars CharIndices Lines Utf8Error ParseBoolError",
    ),
    qualified("core::str", Kind::Type, "", "SplitWhitespace=Words SplitAsciiWhitespace=Words"),
    qualified("core::str", Kind::Type, "char", "Split=TextSplit"),
    qualified(
        "core::str",
        Kind::Unproved,
        "",
        "from_utf8=str_from_utf8 from_utf8_mut=str_from_utf8_mut",
    ),
    qualified("core::str", Kind::Unproved, "", "from_utf8_unchecked=str_from_utf8_unchecked"),
    qualified("core::num", Kind::Type, "", "ParseIntError IntErrorKind"),
    qualified("core::char", Kind::Type, "", "ParseCharError"),
    qualified("arrayvec", Kind::Unproved, "", "ArrayVec ArrayString CapacityError"),
    qualified("arrayvec", Kind::Unproved, "", "IntoIter=ArrayVecItems Drain=ArrayVecItems"),
    family("core::sync::atomic", Kind::Type, "", "AtomicU32 AtomicI32 AtomicU64 AtomicI64"),
    qualified("core::sync::atomic", Kind::Type, "", "Ordering=AtomicOrdering"),
    family("core::sync::atomic::Ordering", Kind::Value, "", "Relaxed"),
    family("core::mem", Kind::Value, "u8, u8", "transmute=mem_transmute"),
    qualified("core::mem", Kind::Value, "u8", "zeroed=mem_zeroed"),
    qualified("core::ptr", Kind::Value, "u8", "read=ptr_read read_volatile=ptr_read"),
    qualified(
        "core::ptr",
        Kind::Value,
        "u8",
        "read_unaligned=ptr_read copy_nonoverlapping=ptr_copy",
    ),
    family("core::hint", Kind::Value, "", "unreachable_unchecked assert_unchecked"),
    family("core::hint", Kind::Value, "u8", "black_box"),
    family("core::hint", Kind::Value, "", "spin_loop=hint_nothing cold_path=hint_nothing"),
    qualified("core::char", Kind::Value, "", "from_u32_unchecked=char_from_u32_unchecked"),
    family("core::num", Kind::Type, "u8", "NonZero"),
    family("core::num", Kind::Type, "", "NonZeroU8 NonZeroU16 NonZeroU32 NonZeroU64 NonZeroUsize"),
    family("core::num", Kind::Type, "", "NonZeroI8 NonZeroI16 NonZeroI32 NonZeroI64 NonZeroIsize"),
    qualified("bytemuck", Kind::Value, "u8, u8", "cast=mem_transmute must_cast=mem_transmute"),
    qualified("bytemuck", Kind::Unproved, "", "Pod=Copy NoUninit=Copy AnyBitPattern=Copy"),
    qualified(
        "libm",
        Kind::Value,
        "",
        "acos=libm_acos acosf=libm_acosf acosh=libm_acosh acoshf=libm_acoshf asin=libm_asin \
         asinf=libm_asinf asinh=libm_asinh asinhf=libm_asinhf atan=libm_atan atanf=libm_atanf \
         atan2=libm_atan2 atan2f=libm_atan2f atanh=libm_atanh atanhf=libm_atanhf cbrt=libm_cbrt \
         cbrtf=libm_cbrtf ceil=libm_ceil ceilf=libm_ceilf copysign=libm_copysign \
         copysignf=libm_copysignf cos=libm_cos cosf=libm_cosf cosh=libm_cosh coshf=libm_coshf \
         exp=libm_exp expf=libm_expf exp2=libm_exp2 exp2f=libm_exp2f expm1=libm_expm1 \
         expm1f=libm_expm1f fabs=libm_fabs fabsf=libm_fabsf floor=libm_floor floorf=libm_floorf \
         fma=libm_fma fmaf=libm_fmaf fmax=libm_fmax fmaxf=libm_fmaxf fmin=libm_fmin \
         fminf=libm_fminf fmod=libm_fmod fmodf=libm_fmodf hypot=libm_hypot hypotf=libm_hypotf \
         log=libm_log logf=libm_logf log10=libm_log10 log10f=libm_log10f log1p=libm_log1p \
         log1pf=libm_log1pf log2=libm_log2 log2f=libm_log2f pow=libm_pow powf=libm_powf \
         rint=libm_rint rintf=libm_rintf round=libm_round roundf=libm_roundf \
         roundeven=libm_roundeven roundevenf=libm_roundevenf sin=libm_sin sinf=libm_sinf \
         sincos=libm_sincos sincosf=libm_sincosf sinh=libm_sinh sinhf=libm_sinhf sqrt=libm_sqrt \
         sqrtf=libm_sqrtf tan=libm_tan tanf=libm_tanf tanh=libm_tanh tanhf=libm_tanhf \
         trunc=libm_trunc truncf=libm_truncf",
    ),
    family("twinkernel", Kind::Type, "", "Thread Dim3 AtomicF32 AtomicF64"),
    qualified("twinkernel::random", Kind::Unproved, "", "Rng"),
    qualified("twinkernel", Kind::Unproved, "", "Element=Copy Plain=Copy"),
    qualified("twinkernel::prelude", Kind::Unproved, "", "Thread"),
];

const GLAM: &[Family] = &[
    family("glam", Kind::Type, "", "Vec2 Vec3 Vec3A Vec4 DVec2 DVec3 DVec4 IVec2 IVec3 IVec4"),
    family(
        "glam",
        Kind::Type,
        "",
        "UVec2 UVec3 UVec4 BVec2 BVec3 BVec4 BVec3A BVec4A EulerRot Mat2 Mat3 Mat4 Quat",
    ),
    family("glam", Kind::Value, "", "vec2 vec3 vec3a vec4 dvec2 dvec3 dvec4 ivec2 ivec3 ivec4"),
    family(
        "glam",
        Kind::Value,
        "",
        "uvec2 uvec3 uvec4 bvec2 bvec3 bvec4 bvec3a bvec4a mat2 mat3 mat4 quat",
    ),
    family("glam", Kind::Type, "", "DMat2 DMat3 DMat4 DQuat Affine2 Affine3A"),
    family("glam", Kind::Value, "", "dmat2 dmat3 dmat4 dquat"),
    family("glam", Kind::Unproved, "", "Vec2Swizzles=Copy Vec3Swizzles=Copy Vec4Swizzles=Copy"),
];

const HALF: &[Family] = &[family("half", Kind::Type, "", "f16")];

pub(crate) const PRIMITIVES: &[&str] = &[
    "bool", "char", "str", "u8", "u16", "u32", "u64", "u128", "usize", "i8", "i16", "i32", "i64",
    "i128", "isize", "f32", "f64",
];

#[rustfmt::skip]
pub(crate) const PRELUDE: &[&str] = &[
    "AsMut", "AsRef", "AsyncFn", "AsyncFnMut", "AsyncFnOnce", "Box", "Clone", "Copy", "Default",
    "DoubleEndedIterator", "Drop", "Eq", "Err", "ExactSizeIterator", "Extend", "Fn", "FnMut",
    "FnOnce", "From", "FromIterator", "Future", "Into", "IntoFuture", "IntoIterator", "Iterator",
    "None", "Ok", "Option", "Ord", "PartialEq", "PartialOrd", "Result", "Send", "Sized", "Some",
    "String", "Sync", "ToOwned", "ToString", "TryFrom", "TryInto", "Unpin", "Vec", "align_of",
    "align_of_val", "drop", "size_of", "size_of_val",
];

pub(crate) const FLOAT_CONSTANTS: &[&str] = &[
    "PI",
    "TAU",
    "E",
    "SQRT_2",
    "LN_2",
    "LN_10",
    "LOG2_E",
    "LOG2_10",
    "LOG10_E",
    "LOG10_2",
    "FRAC_PI_2",
    "FRAC_PI_3",
    "FRAC_PI_4",
    "FRAC_PI_6",
    "FRAC_PI_8",
    "FRAC_1_PI",
    "FRAC_2_PI",
    "FRAC_2_SQRT_PI",
    "FRAC_1_SQRT_2",
    "EULER_GAMMA",
    "GOLDEN_RATIO",
];

pub(crate) struct Known {
    pub(crate) module: &'static str,
    pub(crate) name: &'static str,
    pub(crate) library_name: &'static str,
    pub(crate) kind: Kind,
    pub(crate) sample: &'static str,
}

/// Whether a path's first segment says for certain that it is in the standard library.
pub(crate) fn is_standard(root: &str) -> bool {
    matches!(root, "core" | "std" | "alloc")
}

/// The known item that `modules::name` is assumed to be.
pub(crate) fn find(modules: &[impl AsRef<str>], name: &str) -> Option<Known> {
    let glam = if cfg!(feature = "glam-034") { GLAM } else { &[] };
    let half = if cfg!(feature = "half") { HALF } else { &[] };
    CORE.iter().chain(glam).chain(half).find_map(|family| {
        if !family.names.contains(name) || (modules.is_empty() && !family.bare) {
            return None;
        }
        let mut actual = family.module.rsplit("::");
        let leads_there = modules.iter().rev().map(AsRef::as_ref).all(|written| {
            actual
                .next()
                .is_some_and(|part| part == written || (part == "core" && written == "std"))
        });
        let mut pairs =
            family.names.split(' ').map(|pair| pair.split_once('=').unwrap_or((pair, pair)));
        let (name, library_name) =
            pairs.find(|(candidate, _)| *candidate == name && leads_there)?;
        let Family { module, kind, sample, .. } = *family;
        Some(Known { module, name, library_name, kind, sample })
    })
}

/// Whether the library stands in for a whole crate. An unknown version is taken to fit.
pub(crate) fn replaces_crate(name: &str, version: Option<&str>) -> bool {
    let series = match name {
        "twinkernel" => "",
        "glam" if cfg!(feature = "glam-034") => "0.34.",
        "half" if cfg!(feature = "half") => "2.",
        "arrayvec" => "0.7.",
        _ => return version.is_none() && replaces_part_of(name),
    };
    version.is_none_or(|version| version.starts_with(series))
}

/// Whether the library stands in for some items of a crate, whose others are read from its source.
pub(crate) fn replaces_part_of(name: &str) -> bool {
    matches!(name, "libm" | "bytemuck")
}

/// A path into the library's crates, without the modules that only pass its item on.
pub(crate) fn shortest<'a>(path: &[&'a str]) -> Vec<&'a str> {
    match path {
        ["std", "prelude", _, rest @ ..] if !rest.is_empty() => rest.to_vec(),
        [root, rest @ ..] if replaces_crate(root, None) => {
            let item = rest.iter().position(|name| find(&[root], name).is_some());
            [&[*root], &rest[item.unwrap_or(0)..]].concat()
        }
        _ => path.to_vec(),
    }
}

/// What the library calls the item at this path.
pub(crate) fn library_name(path: &[&str]) -> Option<&'static str> {
    let path = shortest(path);
    let (name, modules) = path.split_last()?;
    Some(find(modules, name)?.library_name)
}

/// Whether `use module::*` brings a name that the library knows.
pub(crate) fn is_in_module(module: &[&str], name: &str) -> bool {
    match module {
        ["std", "f32" | "f64", "consts"] => FLOAT_CONSTANTS.contains(&name),
        ["std", "f32" | "f64"] if name == "consts" => true,
        ["std", number] if PRIMITIVES.contains(number) && matches!(name, "MIN" | "MAX") => true,
        ["std", "ops", "Bound"] => matches!(name, "Included" | "Excluded" | "Unbounded"),
        ["std", "ops", "ControlFlow"] => matches!(name, "Continue" | "Break"),
        ["std", "num", "FpCategory"] => {
            matches!(name, "Nan" | "Infinite" | "Zero" | "Subnormal" | "Normal")
        }
        ["std"] => CORE.iter().any(|family| family.module.strip_prefix("core::") == Some(name)),
        ["twinkernel", ..] if matches!(name, "gpu" | "gpu_kernel") => true,
        ["twinkernel", "prelude"] => find(module, name).is_some(),
        ["glam", ..] => find(&["glam"], name).is_some(),
        _ => find(module, name).is_some(),
    }
}

/// Whether a path into the library may name a value, or else a type or a module.
pub(crate) fn is_in_namespace(path: &[&str], is_value: bool) -> bool {
    let Some((name, modules)) = path.split_last() else { return false };
    match find(modules, name).map(|known| known.kind) {
        _ if name.starts_with(char::is_uppercase) => true,
        Some(Kind::Type) => !is_value,
        Some(_) => is_value,
        // All of `std`'s functions are in modules.
        None => !is_value || !matches!(modules, [] | ["std"]),
    }
}

/// Whether a user's path can lead to the library's item of this name.
pub(crate) fn is_public_in_library(name: &str) -> bool {
    let families = CORE.iter().chain(GLAM).chain(HALF).filter(|family| family.names.contains(name));
    let mut pairs = families.flat_map(|family| family.names.split(' '));
    // The linker also writes calls of the further functions for pointers, which check all.
    name.starts_with("ptr_") || pairs.any(|pair| pair.rsplit('=').next() == Some(name))
}

/// Why a name of the standard library cannot be in a kernel, for those that have their own reason.
pub(crate) fn reason_to_refuse(name: &str) -> Option<String> {
    let instead = match name {
        "Vec" | "VecDeque" | "BinaryHeap" | "LinkedList" => {
            "use an array or an `arrayvec::ArrayVec`, or take a slice `&[T]` as a parameter"
        }
        "HashMap" | "HashSet" | "BTreeMap" | "BTreeSet" => {
            "use an array, or take a sorted slice as a parameter and search it"
        }
        "Box" | "Rc" | "Arc" => "hold the value itself, or a reference to it",
        "String" => "use `&str`, or an `arrayvec::ArrayString`",
        "Mutex" | "RwLock" | "RefCell" => {
            return Some(format!("kernels have no `{name}`; use a `let mut` variable, or atomics"));
        }
        "SeqCst" | "Acquire" | "Release" | "AcqRel" => {
            return Some(format!(
                "GPUs have no `{name}` ordering; use `Relaxed`, and `Thread::barrier` to order a workgroup"
            ));
        }
        _ => return None,
    };
    Some(format!("a kernel has no heap, so `{name}` is not available; {instead}"))
}
