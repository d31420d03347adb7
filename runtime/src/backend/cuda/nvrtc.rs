//! NVRTC, which compiles CUDA C++.

#![expect(unsafe_code)]

use super::api::{Handle, text};
use super::library::library;
use crate::{Error, Result};
use std::ffi::{CStr, CString, c_char, c_int};
use std::sync::LazyLock;
use std::{fmt, ptr::null};

library! {
    Nvrtc {
        nvrtcVersion(*mut c_int, *mut c_int);
        nvrtcGetNumSupportedArchs(*mut c_int);
        nvrtcGetSupportedArchs(*mut c_int);
        nvrtcCreateProgram(*mut Handle, *const c_char, *const c_char, c_int, *const *const c_char, *const *const c_char);
        nvrtcDestroyProgram(*mut Handle);
        nvrtcAddNameExpression(Handle, *const c_char);
        nvrtcCompileProgram(Handle, c_int, *const *const c_char);
        nvrtcGetLoweredName(Handle, *const c_char, *mut *const c_char);
        nvrtcGetProgramLogSize(Handle, *mut usize);
        nvrtcGetProgramLog(Handle, *mut u8);
        nvrtcGetPTXSize(Handle, *mut usize);
        nvrtcGetPTX(Handle, *mut u8);
        nvrtcGetCUBINSize(Handle, *mut usize);
        nvrtcGetCUBIN(Handle, *mut u8);
    }
}

type Loaded = LazyLock<Result<Nvrtc, String>>;

/// By major version, the newest first.
static VERSIONS: [(u32, Loaded); 2] = [
    (13, LazyLock::new(|| Nvrtc::load(&file(13)))),
    (12, LazyLock::new(|| Nvrtc::load(&file(12)))),
];

fn file(major: u32) -> String {
    if cfg!(windows) { format!("nvrtc64_{major}0_0.dll") } else { format!("libnvrtc.so.{major}") }
}

/// An NVRTC, and what it compiles for.
pub struct Compiler {
    nvrtc: &'static Nvrtc,
    architecture: u32,
    /// It knows the device, and so makes its machine code. That is preferred, since a driver
    /// refuses the PTX of a newer NVRTC. For a device that it does not know, only PTX will do.
    makes_cubins: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Input<'a> {
    pub code: &'a str,
    pub options: &'a [String],
    /// Each with its name first.
    pub headers: &'a [[&'a str; 2]],
    /// An expression that names a kernel, which is instantiated if it is a template.
    pub kernel: Option<&'a str>,
}

pub struct Output {
    /// PTX ends in a NUL.
    pub bytes: Vec<u8>,
    /// The symbol of the input's kernel.
    pub symbol: Option<String>,
}

impl Compiler {
    /// `capability` is the device's, as 86 for 8.6. A driver runs no code of a later major version.
    pub fn find(driver_major: u32, capability: u32) -> Result<Self> {
        let (mut best, mut missing) = (None::<Self>, Vec::new());
        for (major, loaded) in VERSIONS.iter().filter(|(major, _)| *major <= driver_major) {
            let known = loaded.as_ref().map(|nvrtc| (nvrtc, nvrtc.newest_architecture(capability)));
            match known {
                Ok((nvrtc, Some(architecture))) if architecture == capability => {
                    return Ok(Self { nvrtc, architecture, makes_cubins: true });
                }
                Ok((nvrtc, Some(architecture))) => {
                    best.get_or_insert(Self { nvrtc, architecture, makes_cubins: false });
                }
                Ok(_) => missing.push(format!("NVRTC {major} no longer compiles for this card")),
                Err(why) => missing.push(why.clone()),
            }
        }
        best.ok_or_else(|| {
            Error::NoDevice(match missing.is_empty() {
                true => format!("NVIDIA's driver is for CUDA {driver_major}, and 12 or later is needed"),
                false => format!(
                    "NVRTC 12 or 13 is needed, from the CUDA toolkit or PyPI's `nvidia-cuda-nvrtc`, in \
                     a folder where libraries are looked for: {}",
                    missing.join("; ")
                ),
            })
        })
    }

    /// What the driver loads. If the code does not compile, the error is `Unsupported` with the log.
    pub fn image(&self, input: &Input) -> Result<Output> {
        self.compile(input, self.makes_cubins)
    }

    /// The same, but always as PTX.
    pub fn ptx(&self, input: &Input) -> Result<Output> {
        self.compile(input, false)
    }

    fn compile(&self, input: &Input, makes_cubin: bool) -> Result<Output> {
        let target = format!(
            "--gpu-architecture={}_{}",
            if makes_cubin { "sm" } else { "compute" },
            self.architecture
        );
        let options = strings(
            input.options.iter().map(String::as_str).chain([&*target, "--disable-warnings"]),
        )?;
        let [names, headers] =
            [0, 1].map(|part| strings(input.headers.iter().map(|header| header[part])));
        let (names, headers, code) = (names?, headers?, strings([input.code])?);
        let kernel = strings(input.kernel)?.pop();
        let (nvrtc, mut program) = (self.nvrtc, Handle::default());
        // SAFETY: each list has as many strings as it is said to, each buffer has the size that was
        // asked for, and the program lives until the end.
        unsafe {
            let (count, names, headers) =
                (names.len() as c_int, pointers(&names), pointers(&headers));
            if (nvrtc.nvrtcCreateProgram)(
                &mut program,
                code[0].as_ptr(),
                null(),
                count,
                headers.as_ptr(),
                names.as_ptr(),
            ) != 0
            {
                return Err(Error::OutOfMemory);
            }
            kernel
                .as_ref()
                .inspect(|kernel| _ = (nvrtc.nvrtcAddNameExpression)(program, kernel.as_ptr()));
            let status = (nvrtc.nvrtcCompileProgram)(
                program,
                options.len() as c_int,
                pointers(&options).as_ptr(),
            );
            let (measure, fetch) = match status {
                0 if makes_cubin => (nvrtc.nvrtcGetCUBINSize, nvrtc.nvrtcGetCUBIN),
                0 => (nvrtc.nvrtcGetPTXSize, nvrtc.nvrtcGetPTX),
                _ => (nvrtc.nvrtcGetProgramLogSize, nvrtc.nvrtcGetProgramLog),
            };
            let (mut size, mut symbol) = (0, null());
            measure(program, &mut size);
            let mut bytes = vec![0; size + 1];
            fetch(program, bytes.as_mut_ptr());
            kernel.inspect(|kernel| {
                _ = (nvrtc.nvrtcGetLoweredName)(program, kernel.as_ptr(), &mut symbol)
            });
            let symbol =
                (!symbol.is_null()).then(|| CStr::from_ptr(symbol).to_string_lossy().into());
            (nvrtc.nvrtcDestroyProgram)(&mut program);
            if status == 0 {
                Ok(Output { bytes, symbol })
            } else {
                Err(Error::Unsupported(text(&bytes)))
            }
        }
    }
}

impl Nvrtc {
    fn newest_architecture(&self, capability: u32) -> Option<u32> {
        let mut count = 0;
        // SAFETY: the list has room for as many as there are.
        let known = unsafe {
            (self.nvrtcGetNumSupportedArchs)(&mut count);
            let mut known = vec![0; count.max(0) as usize];
            (self.nvrtcGetSupportedArchs)(known.as_mut_ptr());
            known
        };
        known.into_iter().map(|it| it as u32).filter(|known| *known <= capability).max()
    }
}

impl fmt::Display for Compiler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mut major, mut minor) = (0, 0);
        // SAFETY: it stores the two numbers.
        unsafe { (self.nvrtc.nvrtcVersion)(&mut major, &mut minor) };
        write!(f, "NVRTC {major}.{minor}")
    }
}

fn strings<'a>(texts: impl IntoIterator<Item = &'a str>) -> Result<Vec<CString>> {
    let refusal = |text: &str| Error::InvalidArgument(format!("{text:?} has a NUL character"));
    texts.into_iter().map(|text| CString::new(text).map_err(|_| refusal(text))).collect()
}

fn pointers(strings: &[CString]) -> Vec<*const c_char> {
    strings.iter().map(|string| string.as_ptr()).collect()
}
