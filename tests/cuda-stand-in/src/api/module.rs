//! Modules, functions and launches.

use super::{Out, answer, call, write_text};
use crate::Status;
use crate::bytes::Bytes;
use crate::driver::context::{Context, Handle};
use crate::driver::module::{Function, Image, MAX_SHARED, Module, Shape, max_threads};
use crate::driver::pose::pose;
use crate::driver::stream::Stream;
use crate::execute::Launch;
use crate::ptx::Kernel;
use crate::status::{Result, refusal, require};
use std::ffi::{CStr, c_char, c_void};
use std::slice;
use std::sync::Arc;

/// The JIT options of each log's buffer and size.
const INFO_LOG: [u32; 2] = [3, 4];
const ERROR_LOG: [u32; 2] = [5, 6];

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuModuleLoadDataEx(
    module: Out<Handle>,
    image: *const c_void,
    count: u32,
    options: *const u32,
    values: *mut *mut c_void,
) -> Status {
    answer("cuModuleLoadDataEx", module, || {
        let context = Context::current()?;
        require!(!image.is_null(), InvalidValue, "the image is null");
        let has_options = !options.is_null() && !values.is_null();
        require!(count == 0 || has_options, InvalidValue, "the options are null");
        // SAFETY: PTX ends with a zero, and a cubin has one in its header.
        let text = unsafe { CStr::from_ptr(image.cast()) }.to_bytes();
        let image = if text.starts_with(b"\x7fELF") { Image::Cubin } else { Image::Ptx(text) };
        let loaded = Module::load(image, pose()?);
        let errors = loaded.as_ref().err().map_or("", |(_, log)| log);
        for (keys, log) in [(INFO_LOG, ""), (ERROR_LOG, errors)] {
            // SAFETY: Both arrays have `count` items, and a log's buffer has the size given for it.
            unsafe {
                let find = |key| (0..count as usize).find(|&index| *options.add(index) == key);
                if let [Some(buffer), Some(size)] = keys.map(|key| Some(values.add(find(key)?))) {
                    *size = write_text(log, (*buffer).cast(), *size as u32 as usize) as _;
                }
            }
        }
        Ok(context.register(Arc::new(loaded.map_err(|(status, _)| status)?)))
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuModuleGetFunction(
    function: Out<Handle>,
    module: Handle,
    name: *const c_char,
) -> Status {
    answer("cuModuleGetFunction", function, || {
        let context = Context::current()?;
        require!(!name.is_null(), InvalidValue, "the name is null");
        // SAFETY: The caller gives a C string.
        let name = unsafe { CStr::from_ptr(name) }.to_string_lossy();
        context.get::<Module>(module)?.function(&name, &context)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn cuModuleUnload(module: Handle) -> Status {
    call("cuModuleUnload", || {
        let context = Context::current()?;
        context.remove::<Module>(module)?.unload(&context)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn cuFuncGetAttribute(value: Out<i32>, attribute: u32, function: Handle) -> Status {
    answer("cuFuncGetAttribute", value, || {
        let function = Context::current()?.get::<Function>(function)?;
        let opaque = Kernel::default();
        let kernel = function.0.as_ref().map_or(&opaque, |(program, at)| &program.kernels[*at]);
        Ok(match attribute {
            0 => max_threads(kernel) as i32,
            1 => kernel.shared_size as i32,
            3 => kernel.local_size as i32,
            8 => (MAX_SHARED - kernel.shared_size) as i32,
            _ => return Err(refusal!(InvalidValue, "the stand-in has no attribute {attribute}")),
        })
    })
}

/// # Safety
/// `pointers` must be null, or point to the address of each of the kernel's parameters.
unsafe fn gather(kernel: &Kernel, pointers: *const *mut c_void) -> Result<Bytes> {
    let mut block = vec![0; kernel.parameter_size()];
    for (index, slot) in kernel.parameters.iter().enumerate() {
        require!(!pointers.is_null(), InvalidValue, "the parameters are null");
        // SAFETY: The array has an item for each parameter.
        let pointer = unsafe { *pointers.add(index) };
        require!(!pointer.is_null(), InvalidValue, "parameter {index} is null");
        // SAFETY: The item points to a value of the parameter's size.
        let value = unsafe { slice::from_raw_parts(pointer.cast(), slot.len()) };
        block[slot.clone()].copy_from_slice(value);
    }
    Ok(Bytes::holding(&block).ok_or(Status::OutOfMemory)?)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuLaunchKernel(
    function: Handle,
    grid_x: u32,
    grid_y: u32,
    grid_z: u32,
    block_x: u32,
    block_y: u32,
    block_z: u32,
    dynamic_shared: u32,
    stream: Handle,
    parameters: *mut *mut c_void,
    extra: *mut *mut c_void,
) -> Status {
    call("cuLaunchKernel", || {
        let (stream, context) = Stream::current(stream)?;
        let function = context.get::<Function>(function)?;
        require!(extra.is_null(), InvalidValue, "the stand-in does not take `extra`");
        let (grid, block) = ([grid_x, grid_y, grid_z], [block_x, block_y, block_z]);
        let shape = Shape { grid, block, dynamic_shared: dynamic_shared as usize };
        shape.check_limits()?;
        let (program, kernel) = function.0.clone().ok_or(Status::NotSupported)?;
        shape.check_kernel(&program.kernels[kernel])?;
        // SAFETY: The caller gives the kernel's parameters.
        let parameters = unsafe { gather(&program.kernels[kernel], parameters) }?;
        stream.enqueue(|stamp| {
            Ok(move |context: &Context| {
                let (program, kernel) = (&*program, &program.kernels[kernel]);
                Launch { context, program, kernel, shape, parameters }.run(&stamp)
            })
        })?;
        Ok(())
    })
}
