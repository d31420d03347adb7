//! What a kernel's attribute and parameter list say, from their syntax alone.

mod options;
mod parameter;
mod strip;
#[cfg(test)]
mod tests;

pub use options::{ItemOptions, KernelOptions, Math, SCOPE_OPTION};
pub use parameter::{Parameter, Role};
pub use strip::strip_parameter_attributes;

use syn::{Attribute, Error, GenericParam, Generics, Ident, ItemFn, ReturnType, Type, Visibility};
use syn::{ext::IdentExt, spanned::Spanned};

/// The most per-item parameters, which is the longest tuple that is an `Element`.
pub const MAX_ITEMS: usize = 12;

/// A kernel as its users see it.
#[derive(Clone)]
pub struct Signature {
    pub options: KernelOptions,
    /// The function's name.
    pub name: Ident,
    /// The generated type's name.
    pub type_name: Ident,
    pub visibility: Visibility,
    pub docs: Vec<Attribute>,
    pub generics: Generics,
    pub form: Form,
    /// All of the function's parameters in order, a grid kernel's `Thread` included.
    pub parameters: Vec<Parameter>,
}

#[derive(Clone)]
pub enum Form {
    Map { output: Box<Type> },
    Grid,
}

impl Signature {
    pub fn parse(function: &ItemFn, options: KernelOptions) -> syn::Result<Self> {
        let mut errors = Errors::default();
        let header = &function.sig;
        let is_grid = header.inputs.first().is_some_and(parameter::is_thread);
        let parameters = (header.inputs.iter().enumerate())
            .filter_map(|(position, input)| errors.keep(Parameter::parse(input, position, is_grid)))
            .collect();
        let parameters_parsed = errors.is_empty();
        let form = match &header.output {
            _ if is_grid => Form::Grid,
            ReturnType::Type(_, output) => Form::Map { output: output.clone() },
            ReturnType::Default => Form::Map { output: syn::parse_quote!(()) },
        };
        let signature = Self {
            name: header.ident.clone(),
            type_name: errors
                .keep(type_name(&header.ident, &options))
                .unwrap_or(header.ident.clone()),
            visibility: function.vis.clone(),
            docs: function.attrs.iter().filter(|a| a.path().is_ident("doc")).cloned().collect(),
            generics: header.generics.clone(),
            options,
            form,
            parameters,
        };
        check_qualifiers(header, &mut errors);
        signature.check_instances(&mut errors);
        if is_grid {
            signature.check_grid(header, &mut errors);
        } else if parameters_parsed {
            signature.check_map(header, &mut errors);
        }
        errors.finish(signature)
    }

    pub fn is_grid(&self) -> bool {
        matches!(self.form, Form::Grid)
    }

    /// The type and const parameters, which `instances` gives arguments for.
    pub fn generic_parameters(&self) -> impl Iterator<Item = &GenericParam> {
        self.generics.params.iter().filter(|generic| !matches!(generic, GenericParam::Lifetime(_)))
    }

    fn check_instances(&self, errors: &mut Errors) {
        let expected = self.generic_parameters().count();
        if expected > 0 && self.options.instances.is_empty() {
            let message = "a generic kernel is compiled for the arguments that you list: \
                           write `#[gpu_kernel(instances(<f32>, <u32>))]` with your own";
            errors.push(Error::new_spanned(&self.generics, message));
        }
        for instance in &self.options.instances {
            let given = instance.arguments.len();
            if expected == 0 {
                let message = format!("`{}` is not generic: remove `instances`", self.name);
                return errors.push(Error::new(instance.span, message));
            } else if given != expected {
                let message = format!(
                    "`{}` takes {expected} generic argument(s), but this instance has {given}",
                    self.name
                );
                errors.push(Error::new(instance.span, message));
            }
        }
    }

    fn check_map(&self, header: &syn::Signature, errors: &mut Errors) {
        let mut items = self.parameters.iter().filter(|parameter| parameter.role == Role::Item);
        if items.next().is_none() {
            let message = "a map kernel needs a by-value parameter, which differs from item to \
                           item: add one such as `index: u32`, or take a `Thread` first to make \
                           this a grid kernel";
            errors.push(Error::new(self.name.span(), message));
        } else if let Some(extra) = items.nth(MAX_ITEMS - 1) {
            let message = format!(
                "a map kernel takes at most {MAX_ITEMS} per-item parameters: \
                 group some in a `#[gpu]` struct"
            );
            errors.push(Error::new(extra.span, message));
        }
        if let Some(size) = self.options.workgroup_size.first() {
            let message = "`workgroup_size` is for grid kernels, whose first parameter is a \
                           `Thread`: remove it";
            errors.push(Error::new_spanned(size, message));
        }
        match &header.output {
            ReturnType::Default => errors.push(Error::new(
                self.name.span(),
                "a map kernel returns each item's result: add a return type, or take a `Thread` \
                 first to make this a grid kernel",
            )),
            ReturnType::Type(_, output) => {
                errors.keep(parameter::check_element(output));
            }
        }
    }

    fn check_grid(&self, header: &syn::Signature, errors: &mut Errors) {
        if let ReturnType::Type(_, output) = &header.output
            && !matches!(parameter::bare(output), Type::Tuple(tuple) if tuple.elems.is_empty())
        {
            let message = "a grid kernel returns nothing: store results in a `&mut [T]` parameter";
            errors.push(Error::new_spanned(output, message));
        }
        let is_dynamic = |p: &&Parameter| matches!(p.role, Role::Shared { dynamic: true, .. });
        for extra in self.parameters.iter().filter(is_dynamic).skip(1) {
            let message = "only one `#[shared]` parameter can be sized by the launch: \
                           give this one a length, as in `&mut [T; 256]`";
            errors.push(Error::new(extra.span, message));
        }
        for parameter in self.parameters.iter().filter(|parameter| parameter.name == "launch") {
            let message = "a grid kernel's input struct has a field `launch` of its own: \
                           rename this parameter";
            errors.push(Error::new(parameter.name.span(), message));
        }
    }
}

fn check_qualifiers(header: &syn::Signature, errors: &mut Errors) {
    let mut refuse = |span, what: &str| {
        errors.push(Error::new(span, format!("a kernel cannot be {what}")));
    };
    if let Some(token) = &header.asyncness {
        refuse(token.span, "`async`: remove it, and await the kernel's `execute` instead");
    }
    if let syn::Safety::Unsafe(token) = &header.safety {
        refuse(token.span, "`unsafe`: remove it");
    }
    if let Some(variadic) = &header.variadic {
        refuse(variadic.span(), "variadic: take a slice");
    }
}

fn type_name(function: &Ident, options: &KernelOptions) -> syn::Result<Ident> {
    if let Some(name) = &options.name {
        return Ok(name.clone());
    }
    let mut name = String::new();
    for word in function.unraw().to_string().split('_') {
        let mut letters = word.chars();
        name.extend(letters.next().into_iter().flat_map(char::to_uppercase).chain(letters));
    }
    if name == "Self" || !name.starts_with(char::is_alphabetic) {
        let message = format!(
            "`{function}` gives no name for the kernel's type: write `#[gpu_kernel(name = MyKernel)]`"
        );
        return Err(Error::new(function.span(), message));
    }
    Ok(Ident::new(&name, function.span()))
}

/// Gathers errors, so that one build reports them all.
#[derive(Default)]
struct Errors(Option<Error>);

impl Errors {
    fn push(&mut self, error: Error) {
        match &mut self.0 {
            Some(first) => first.combine(error),
            None => self.0 = Some(error),
        }
    }

    fn keep<T>(&mut self, result: syn::Result<T>) -> Option<T> {
        result.map_err(|error| self.push(error)).ok()
    }

    fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    fn finish<T>(self, value: T) -> syn::Result<T> {
        self.0.map_or(Ok(value), Err)
    }
}
