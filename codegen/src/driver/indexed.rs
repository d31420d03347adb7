//! What the attributes do where the crate's source can be read.

use super::Compilation;
use super::findings::{Finding, Reporter};
use super::reuse::Reuse;
use crate::expand;
use crate::lex::in_fallback_mode;
use crate::link::{self, Bundle, Export, Linker};
use crate::signature::Signature;
use crate::source::syntax::{ItemKind, Token, pair_up};
use crate::source::{Index, Item, Located};
use proc_macro2::{Ident, Span, TokenStream};
use std::rc::Rc;
use syn::ext::IdentExt;
use twinkernel_ir::Program;

/// The runtime's own kernels name its types by paths that the kernel library does not know.
fn usable_index() -> Option<&'static Index> {
    Index::current()
        .filter(|index| !index.is_incomplete() && index.own_crate().name() != "twinkernel")
}

/// The kernel's code, or its errors. `None` leaves it to the chain of macros.
pub(super) fn kernel(
    signature: &Signature,
    written_options: &TokenStream,
    function: &TokenStream,
) -> syn::Result<Option<TokenStream>> {
    let located = usable_index().and_then(|index| {
        Some((index, in_fallback_mode(|| index.locate(&signature.name, function))?))
    });
    let Some((index, Located { item, spans })) = located else { return Ok(None) };
    if item.is_member {
        let message = "a kernel cannot be inside an `impl` or a trait, since it makes a type beside \
                       itself; move it out, and let it call the method";
        return Err(syn::Error::new(signature.name.span(), message));
    }
    let Some(options) = own_options(item) else { return Ok(None) };
    // Ours come first, such as `crate` for a renamed dependency, so the user's are at the end.
    let trees: Vec<_> = written_options.clone().into_iter().collect();
    let mut ends = (0..trees.len()).map(|start| trees[start..].iter().cloned().collect());
    let spans = [spans, ends.find_map(|end| pair_up(options, end)).unwrap_or_default()].concat();
    let reuse = Reuse::new(index, item);
    let (programs, findings) = match reuse.as_ref().and_then(Reuse::programs) {
        None => in_fallback_mode(|| front_end(index, item, options, reuse)),
        programs => (programs, Vec::new()),
    };
    if index.is_incomplete() {
        return Ok(None);
    }
    let reporter = Reporter::new(index, item, spans, signature.name.span());
    let mut code = reporter.report(findings);
    if let Some(programs) = programs {
        code.extend(
            expand::kernel_code(signature, programs).unwrap_or_else(syn::Error::into_compile_error),
        );
    }
    // A kernel in a marked module has its macro from its own attribute too.
    let export = Export { visibility: signature.visibility.clone(), name: signature.name.clone() };
    code.extend(Marked::new(index, item, &reporter).define(item, &export));
    Ok(Some(code))
}

fn front_end(
    index: &'static Index,
    kernel: &'static Item,
    options: &[Token],
    reuse: Option<Reuse>,
) -> (Option<Vec<Program>>, Vec<Finding>) {
    let linker = Rc::new(Linker::new(index));
    let (programs, problems) = match linker.kernel(kernel, options) {
        Ok(signature) => {
            let compilation = Compilation::check(linker.clone(), linker.id_of(kernel));
            (compilation.lower(&signature), compilation.definitions.problems())
        }
        Err(error) => (None, vec![error.into()]),
    };
    if let (Some(reuse), Some(programs), []) = (reuse, &programs, &problems[..])
        && !index.is_incomplete()
    {
        reuse.keep(&linker, programs);
    }
    (programs, Finding::all(&linker, problems))
}

/// The arguments of the attribute that is being expanded, under whatever name it was imported.
fn own_options(kernel: &'static Item) -> Option<&'static [Token]> {
    let start = Span::call_site().start();
    let by_place = kernel.attributes.iter().find(|attribute| {
        attribute.0.first().is_some_and(|first| {
            (first.at.line(), first.at.column()) == (start.line, start.column + "#[".len())
        })
    });
    Some(kernel.attribute("gpu_kernel").or(by_place)?.arguments())
}

/// The errors in a marked item, and what it exports. Without the latter, the chain has to serve.
pub(super) fn mark(name: &Ident, tokens: &TokenStream) -> (TokenStream, Option<Marked>) {
    let located = usable_index()
        .and_then(|index| Some((index, in_fallback_mode(|| index.locate(name, tokens))?)));
    let Some((index, Located { item, spans })) = located else {
        return (Reporter::left_for(name), None);
    };
    // A marked module may also hold code that only the host runs, so its items are checked on use.
    let is_checked = !item.is_member && item.kind() != ItemKind::Module;
    let check = || {
        let linker = Rc::new(Linker::new(index));
        let compilation = Compilation::check(linker.clone(), linker.id_of(item));
        compilation.number();
        Finding::all(&linker, compilation.definitions.problems())
    };
    let mut findings = if is_checked { in_fallback_mode(check) } else { Vec::new() };
    let reporter = Reporter::new(index, item, spans, name.span());
    findings.retain(|finding| reporter.has_span_for(finding));
    let marked = Marked::new(index, item, &reporter);
    match index.is_incomplete() {
        true => (reporter.report(Vec::new()), None),
        false => (reporter.report(findings), Some(marked)),
    }
}

/// The bundles of a marked item, or of each item in a marked module.
pub(super) struct Marked {
    item: &'static Item,
    bundles: Vec<(&'static Item, Bundle)>,
}

impl Marked {
    fn new(index: &'static Index, item: &'static Item, reporter: &Reporter) -> Self {
        let linker = Linker::new(index);
        let (roots, bundles) = in_fallback_mode(|| {
            let (mut roots, mut pending) = (Vec::new(), vec![item]);
            while let Some(next) = pending.pop() {
                match next.kind() {
                    ItemKind::Module => pending.extend(
                        next.children()
                            .into_iter()
                            .filter(|it| it.attribute("gpu_kernel").is_none()),
                    ),
                    ItemKind::Impl | ItemKind::ExternCrate => {}
                    _ if next.is_member || next.name() == "_" => {}
                    _ => roots.push(next),
                }
            }
            let bundles = linker.bundles(&roots);
            (roots, bundles)
        });
        let bundles = linker.for_compiler(bundles, &|token| reporter.span_of(token));
        Self { item, bundles: roots.into_iter().zip(bundles).collect() }
    }

    fn define(&self, item: &Item, export: &Export) -> TokenStream {
        let bundle = self.bundles.iter().find(|(own, _)| std::ptr::eq(*own, item));
        bundle.map(|(_, bundle)| export.define(bundle)).unwrap_or_default()
    }

    /// The macros of `items`, which are those of the module at `path` if a module is marked.
    pub(super) fn exports(&self, path: &[Ident], items: &[syn::Item]) -> TokenStream {
        let is_named = |item: &Item, name: &Ident| name.unraw() == item.name();
        let is_here = |item: &'static Item| {
            let modules = item.and_owners().skip(1).take_while(|_| !path.is_empty());
            let depth = item.and_owners().position(|owner| std::ptr::eq(owner, self.item));
            depth == Some(path.len())
                && modules.zip(path.iter().rev()).all(|(module, name)| is_named(module, name))
        };
        let mut output = TokenStream::new();
        let mut done = Vec::new();
        for (item, bundle) in self.bundles.iter().filter(|(item, _)| is_here(item)) {
            // A type and a function may share a name, but their macros cannot.
            let mut declared = items.iter().filter_map(link::declared_name);
            if let Some((visibility, name)) = declared.find(|(_, name)| is_named(item, name))
                && !done.contains(&name)
            {
                output.extend(
                    Export { visibility: visibility.clone(), name: name.clone() }.define(bundle),
                );
                done.push(name);
            }
        }
        output
    }
}
