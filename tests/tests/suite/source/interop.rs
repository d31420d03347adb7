use twinkernel::{ContextOptions, Error, wgpu_31};
use twinkernel_tests::{assert_refused, prelude::*};
use wgpu::BufferUsages;

/// What an application has before it knows of twinkernel.
struct Application {
    device: wgpu::Device,
    queue: wgpu::Queue,
}

impl Application {
    fn new() -> Self {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
        let adapter = pollster::block_on(instance.request_adapter(&Default::default())).unwrap();
        let (device, queue) =
            pollster::block_on(adapter.request_device(&Default::default())).unwrap();
        Self { device, queue }
    }

    fn context(&self) -> ComputeContext {
        wgpu_31::adopt(&self.device, &self.queue, ContextOptions::new()).unwrap()
    }

    fn buffer(&self, size: u64, usage: BufferUsages) -> wgpu::Buffer {
        let descriptor =
            wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false };
        self.device.create_buffer(&descriptor)
    }

    fn upload(&self, words: &[u32]) -> wgpu::Buffer {
        let buffer = self.buffer(words.len() as u64 * 4, wgpu_31::USAGES);
        let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
        self.queue.write_buffer(&buffer, 0, &bytes);
        buffer
    }

    fn read(&self, buffer: &wgpu::Buffer) -> Vec<u32> {
        let staging = self.buffer(buffer.size(), BufferUsages::MAP_READ | BufferUsages::COPY_DST);
        let mut encoder = self.device.create_command_encoder(&Default::default());
        encoder.copy_buffer_to_buffer(buffer, 0, &staging, 0, None);
        self.queue.submit([encoder.finish()]);
        let (sender, mapped) = std::sync::mpsc::channel();
        staging.map_async(wgpu::MapMode::Read, .., move |result| sender.send(result).unwrap());
        self.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        mapped.recv().unwrap().unwrap();
        let bytes = staging.get_mapped_range(..).unwrap();
        bytes.as_chunks().0.iter().map(|word| u32::from_le_bytes(*word)).collect()
    }
}

#[gpu_kernel]
fn share(parts: u32, #[uniform] whole: u32) -> u32 {
    whole / parts
}

#[test]
fn a_kernel_runs_on_the_applications_own_buffer() {
    needs_gpu!();
    let application = Application::new();
    let (context, raw) = (application.context(), application.upload(&[1, 2, 3, 4]));
    let mut wrapped = wgpu_31::wrap::<u32>(&context, &raw).unwrap();
    Share::new(&context, 12).map(InPlace, &mut wrapped).unwrap();
    wgpu_31::submit(&context).unwrap();
    assert_eq!(application.read(&raw), [12, 6, 4, 3]);

    let mut ours = context.zeros::<u32>(4).unwrap();
    Share::new(&context, 24).map(&wrapped, &mut ours).unwrap();
    assert_eq!(application.read(wgpu_31::borrow(&ours).unwrap()), [2, 4, 6, 8]);
    assert_eq!(wgpu_31::device(&context).unwrap().0, &application.device);

    Share::new(&context, 1).map(0..4, &mut ours).unwrap();
    fault("divide by zero", "whole / parts", 0).assert(context.synchronize().wait());
    fault("divide by zero", "whole / parts", 0).assert(wgpu_31::borrow(&ours));
    drop((wrapped, ours, context));
    assert_eq!(application.read(&raw), [12, 6, 4, 3]);
}

#[test]
fn a_buffer_that_cannot_be_wrapped_leaves_the_context_usable() {
    needs_gpu!();
    let application = Application::new();
    let (context, raw) = (application.context(), application.upload(&[1, 2]));
    let wrap = |raw: &wgpu::Buffer| wgpu_31::wrap::<u32>(&context, raw);
    assert_refused(wrap(&application.buffer(8, BufferUsages::STORAGE)), &["COPY_SRC"]);
    assert_refused(wgpu_31::wrap::<[f32; 3]>(&context, &raw), &["8 bytes", "12"]);
    assert_refused(wrap(&Application::new().upload(&[1])), &["cannot be used"]);
    assert_refused(wgpu_31::wrap::<u32>(&ComputeContext::cpu(), &raw), &["not a wgpu device"]);
    let (first, ours) = (wrap(&raw).unwrap(), context.upload(&[5u32]).unwrap());
    assert_refused(wrap(&raw), &["already"]);
    assert_refused(wrap(wgpu_31::borrow(&ours).unwrap()), &["already"]);
    drop(first);
    assert_eq!(wrap(&raw).unwrap().read().wait().unwrap(), [1, 2]);

    application.device.destroy();
    let lost = Share::new(&context, 1).execute(1).wait();
    assert!(matches!(lost, Err(Error::DeviceLost)), "{lost:?}");
}

/// It follows the layout in `docs/source-text.md`.
#[test]
fn a_generated_shader_runs_from_raw_wgpu() {
    needs_gpu!();
    let (application, source) = (Application::new(), Share::source());
    let (device, wgsl) = (&application.device, source.source_code());
    let members = wgsl.split("struct Launch {").nth(1).unwrap().split('}').next().unwrap();
    let word = |member: &str| match member.trim().trim_end_matches('_') {
        "zero" | "fault_slot" | "first_item" => 0,
        name if name.ends_with("_offset") || name.contains("_range_") => 0,
        name if name.ends_with("_len") => 3,
        "row_threads" => 256,
        "uniform_word0" => 12,
        other => panic!("`{other}` is not documented"),
    };
    let launch: Vec<u32> =
        members.split(',').filter_map(|m| m.split_once(':')).map(|m| word(m.0)).collect();
    let buffers = [(0, &launch[..]), (1, &[0; 16]), (3, &[4, 0, 6]), (4, &[0; 3])]
        .map(|(binding, words)| (binding, application.upload(words)));

    let source = wgpu::ShaderSource::Wgsl(wgsl.into());
    let module = device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: None,
        module: &module,
        entry_point: Some("main"),
        compilation_options: Default::default(),
        cache: None,
    });
    let entries = buffers.each_ref().map(|(binding, buffer)| wgpu::BindGroupEntry {
        binding: *binding,
        resource: buffer.as_entire_binding(),
    });
    let layout = &pipeline.get_bind_group_layout(0);
    let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout,
        entries: &entries,
    });
    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &group, &[]);
    pass.dispatch_workgroups(1, 1, 1);
    drop(pass);
    application.queue.submit([encoder.finish()]);

    let (faults, output) = (application.read(&buffers[1].1), application.read(&buffers[3].1));
    assert_eq!((output[0], output[2]), (3, 2));
    assert_eq!(faults.into_iter().max().map(|word| !word), Some(1));
}
