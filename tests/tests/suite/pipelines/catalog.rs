//! Kernels that are found by id.

use super::*;
use twinkernel::{GpuPipeline, KernelCatalog};

fn catalog() -> KernelCatalog {
    let (context, mut catalog) = (ComputeContext::cpu(), KernelCatalog::new());
    catalog.register(Split::new(&context).with_kernel_id("split")).unwrap();
    catalog.register(Single(|x| Ok(x + 1))).unwrap();
    catalog
}

#[test]
fn a_kernel_is_added_by_its_id() -> Result<()> {
    let pipeline = GpuPipeline::<u32>::new()
        .add_kernel_by_id::<u32>(&catalog(), &HAND_WRITTEN)?
        .add_kernel_by_id::<(u8, u32, u16)>(&catalog(), "split")?
        .build();
    assert_eq!(pipeline.process(1000).wait()?, Some(split(1001)));
    Ok(())
}

#[test]
fn a_wrong_id_or_type_lists_what_there_is() {
    let refusal = |catalog: KernelCatalog, id| {
        GpuPipeline::<u32>::new().add_kernel_by_id::<f32>(&catalog, id).unwrap_err().to_string()
    };
    let listing = "The catalog has `hand-written` (u32 -> u32), `split` (u32 -> (u8, u32, u16))";
    assert_eq!(refusal(catalog(), "spilt"), format!("there is no kernel `spilt`. {listing}"));
    assert_eq!(
        refusal(catalog(), "hand-written"),
        format!("`hand-written` is u32 -> u32, not u32 -> f32. {listing}")
    );
    assert!(refusal(KernelCatalog::new(), "any").ends_with("has no kernels"));
}

#[test]
fn a_second_kernel_does_not_replace_the_first() {
    let mut catalog = catalog();
    let error = catalog.register(Single(Ok)).unwrap_err();
    assert!(error.to_string().contains("already has a kernel `hand-written`"), "{error}");
    assert_eq!(catalog.get::<u32, u32>("hand-written").unwrap().execute(1).wait().unwrap(), 2);
    assert_eq!(Vec::from_iter(catalog.ids().map(KernelId::as_str)), ["hand-written", "split"]);
}
