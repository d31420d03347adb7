//! Finds a shader's parameters, and binds those that it uses in one group.

use super::{assemble::Assembled, shader::Shader};
use crate::backend::Resource;
use crate::signature::{Access, Kind, Origin, Parameter, Shape, Signature};
use crate::{Error, Result};
use naga::common::wgsl::TypeContext;
use naga::valid::GlobalUse;
use naga::{AddressSpace, ArraySize, GlobalVariable, Handle, Module, ScalarKind, StorageAccess};
use naga::{ResourceBinding, StructMember, TypeInner};
use twinkernel_ir::Scalar;

type TypeId = Handle<naga::Type>;

const READ_ONLY: AddressSpace = AddressSpace::Storage { access: StorageAccess::LOAD };

pub(super) struct Reflection {
    pub signature: Signature,
    /// By binding number.
    pub resources: Vec<Resource>,
    pub shared_bytes: usize,
    pub module: Module,
}

pub(super) fn reflect(text: &Assembled, declared: &Shader) -> Result<Reflection> {
    let kernel = text.source.name.clone();
    let mut signature = Signature { kernel, origin: Origin::Shader, ..Signature::default() };
    let Shader { mut module, info } = declared.specialised(text)?;
    let (mut resources, mut shared_bytes, mut changes) = (Vec::new(), 0, Vec::new());
    for (handle, global) in module.global_variables.iter() {
        let usage = info.get_entry_point(0)[handle];
        let size = module.types[global.ty].inner.size(module.to_ctx()) as usize;
        let (space, block) = (global.space, signature.blocks.len());
        let is_written = usage.intersects(GlobalUse::WRITE | GlobalUse::ATOMIC);
        let (space, resource) = match space {
            _ if usage.is_empty() => continue,
            AddressSpace::WorkGroup => {
                shared_bytes += size;
                continue;
            }
            AddressSpace::Uniform => (space, Resource::Block { block, size, is_uniform: true }),
            // Not every device has immediates, and their layout is a storage buffer's.
            AddressSpace::Immediate => {
                (READ_ONLY, Resource::Block { block, size, is_uniform: false })
            }
            AddressSpace::Storage { .. } if is_written || has_atomic(&module, global.ty) => {
                (space, Resource::Buffer { size, is_written: true })
            }
            AddressSpace::Storage { .. } => {
                (READ_ONLY, Resource::Buffer { size, is_written: false })
            }
            AddressSpace::Handle => {
                let (name, ty) = (&names(&module, global)[0], type_name(&module, global.ty));
                return Err(Error::Unsupported(format!(
                    "`{name}` is a {ty}, but a kernel takes only values and buffers"
                )));
            }
            _ => continue,
        };
        signature.add(&module, global, Some(resource));
        changes.push((handle, space));
        resources.push(resource);
    }
    // A file may declare more than one of its kernels uses.
    for (handle, global) in declared.module.global_variables.iter() {
        if declared.info.get_entry_point(0)[handle].is_empty() {
            signature.add(&declared.module, global, None);
        }
    }
    for (binding, (handle, space)) in (0..).zip(changes) {
        let global = &mut module.global_variables[handle];
        (global.space, global.binding) = (space, Some(ResourceBinding { group: 0, binding }));
    }
    Ok(Reflection { signature, resources, shared_bytes, module })
}

impl Signature {
    /// Adds the parameters of a global, which has a `resource` if the kernel uses it.
    fn add(&mut self, module: &Module, global: &GlobalVariable, resource: Option<Resource>) {
        let (names, ty) = (names(module, global), unwrapped(module, global.ty));
        let size = |ty: TypeId| module.types[ty].inner.size(module.to_ctx()) as usize;
        let parameter = |names, ty, kind| Parameter {
            names,
            declared: type_name(module, ty),
            shape: shape(module, ty),
            size: size(ty),
            is_used: resource.is_some(),
            kind,
        };
        match global.space {
            AddressSpace::Storage { .. } => {
                let is_written =
                    matches!(resource, Some(Resource::Buffer { is_written: true, .. }));
                let least_bytes = if resource.is_some() { size(global.ty) } else { 0 };
                let whole = parameter(
                    names,
                    ty,
                    Kind::Buffer { access: Access::of(is_written), least_bytes },
                );
                let inner = &module.types[ty].inner;
                self.parameters.push(match *inner {
                    TypeInner::Array { base, stride, .. } => {
                        Parameter { shape: shape(module, base), size: stride as usize, ..whole }
                    }
                    _ if inner.is_dynamically_sized(&module.types) => {
                        Parameter { shape: Shape::Struct(Vec::new()), size: 4, ..whole }
                    }
                    _ => whole,
                });
            }
            AddressSpace::Uniform | AddressSpace::Immediate => {
                let (block, member_of) = (self.blocks.len(), Some(self.parameters.len()));
                let prefix = names[0].clone();
                self.blocks.push(size(global.ty).next_multiple_of(16));
                let whole = Kind::Value { block, offset: 0, member_of: None };
                self.parameters.push(parameter(names, ty, whole));
                let members = members(module, ty);
                for member in members.iter().filter(|_| members.iter().all(|m| m.name.is_some())) {
                    let name = member.name.clone().unwrap_or_default();
                    let names = vec![name.clone(), format!("{prefix}.{name}")];
                    let kind = Kind::Value { block, offset: member.offset as usize, member_of };
                    self.parameters.push(parameter(names, member.ty, kind));
                }
            }
            _ => {}
        }
    }
}

/// The variable's name, those of any lone members, its block's name, and last `group.binding`.
fn names(module: &Module, global: &GlobalVariable) -> Vec<String> {
    let (mut names, mut ty) = (vec![global.name.clone()], global.ty);
    while let [lone @ StructMember { offset: 0, .. }] = members(module, ty) {
        names.push(lone.name.clone());
        ty = lone.ty;
    }
    if global.name.as_deref().is_none_or(str::is_empty) {
        names.push(module.types[global.ty].name.clone());
    }
    let place = |ResourceBinding { group, binding }| format!("{group}.{binding}");
    names.push(Some(global.binding.map_or("immediates".into(), place)));
    names.into_iter().flatten().filter(|name| !name.is_empty()).collect()
}

fn members(module: &Module, ty: TypeId) -> &[StructMember] {
    match &module.types[ty].inner {
        TypeInner::Struct { members, .. } => members,
        _ => &[],
    }
}

/// GLSL and SPIR-V put everything in a struct.
fn unwrapped(module: &Module, ty: TypeId) -> TypeId {
    match members(module, ty) {
        [lone @ StructMember { offset: 0, .. }] => unwrapped(module, lone.ty),
        _ => ty,
    }
}

fn has_atomic(module: &Module, ty: TypeId) -> bool {
    match module.types[ty].inner {
        TypeInner::Atomic(_) => true,
        TypeInner::Array { base, .. } => has_atomic(module, base),
        _ => members(module, ty).iter().any(|member| has_atomic(module, member.ty)),
    }
}

fn type_name(module: &Module, ty: TypeId) -> String {
    let field = |member: &StructMember| type_name(module, member.ty);
    match members(module, ty) {
        [] => module.to_ctx().type_to_string(ty),
        all => format!("{{ {} }}", all.iter().map(field).collect::<Vec<_>>().join(", ")),
    }
}

fn shape(module: &Module, ty: TypeId) -> Shape {
    let number = |scalar: naga::Scalar| {
        Shape::Number(match (scalar.kind, scalar.width) {
            (ScalarKind::Float, 4) => Scalar::F32,
            (ScalarKind::Float, 8) => Scalar::F64,
            (ScalarKind::Sint, 2) => Scalar::I16,
            (ScalarKind::Sint, 4) => Scalar::I32,
            (ScalarKind::Sint, 8) => Scalar::I64,
            // An `f16` is its bits.
            (_, 2) => Scalar::U16,
            (_, 8) => Scalar::U64,
            _ => Scalar::U32,
        })
    };
    let vector = |scalar: naga::Scalar, len| number(scalar).times(scalar.width.into(), len);
    match module.types[ty].inner {
        TypeInner::Scalar(scalar) | TypeInner::Atomic(scalar) => number(scalar),
        TypeInner::Vector { size, scalar } => vector(scalar, size as u32),
        TypeInner::Matrix { columns, rows, scalar } => {
            let stride = (rows as u32).next_power_of_two() * u32::from(scalar.width);
            vector(scalar, rows as u32).times(stride, columns as u32)
        }
        TypeInner::Array { base, size, stride } => {
            let len = if let ArraySize::Constant(len) = size { len.get() } else { 1 };
            shape(module, base).times(stride, len)
        }
        _ => {
            let field = |member: &StructMember| (member.offset as usize, shape(module, member.ty));
            Shape::Struct(members(module, ty).iter().map(field).collect())
        }
    }
}
