use super::*;

fn parse(options: &str, function: &str) -> syn::Result<Signature> {
    Signature::parse(&syn::parse_str(function).unwrap(), syn::parse_str(options)?)
}

fn roles(function: &str) -> Vec<Role> {
    parse("", function).unwrap().parameters.iter().map(|parameter| parameter.role).collect()
}

fn errors(options: &str, function: &str) -> Vec<String> {
    let error = parse(options, function).err().expect("a refusal");
    error.into_iter().map(|error| error.to_string()).collect()
}

#[test]
fn parameters_are_classified_by_form() {
    assert_eq!(
        roles("fn f((a, b): (u8, u8), #[uniform] k: f32, table: &[u32]) -> f32 {}"),
        [Role::Item, Role::Uniform, Role::Table]
    );
    assert_eq!(
        roles(
            "fn f(t: tk::Thread, n: u32, out: &mut [u8], bins: &[AtomicU32],
                  #[shared] a: &[AtomicI32; 4], #[shared] b: &mut [f32]) {}"
        ),
        [
            Role::Thread,
            Role::Uniform,
            Role::Writable,
            Role::Atomic,
            Role::Shared { atomic: true, dynamic: false },
            Role::Shared { atomic: false, dynamic: true },
        ]
    );
}

#[test]
fn the_type_is_named_after_the_function() {
    let name = |options, function| parse(options, function).unwrap().type_name.to_string();
    assert_eq!(name("", "fn _blur_3x3_pass(x: u8) -> u8 {}"), "Blur3x3Pass");
    assert_eq!(name("", "fn r#loop(x: u8) -> u8 {}"), "Loop");
    assert_eq!(name("name = Other", "fn _1(x: u8) -> u8 {}"), "Other");
    assert!(errors("", "fn _1(x: u8) -> u8 {}")[0].contains("name = "));
}

#[test]
fn options_are_parsed() {
    let text =
        r#"workgroup_size(N, 2 * 4), math = "fast", crate = crate::tk, instances(<f32, 4>,)"#;
    let options: KernelOptions = syn::parse_str(text).unwrap();
    assert_eq!((options.workgroup_size.len(), options.math), (2, Some(Math::Fast)));
    assert_eq!((options.krate.segments.len(), options.instances[0].arguments.len()), (2, 2));
    assert!(syn::parse_str::<ItemOptions>("name = X").is_err());
}

#[test]
fn all_errors_come_at_once() {
    let found = errors("", "async fn f<T>(t: Thread, launch: u8, x: &T) -> u8 {}");
    let expected = ["other references", "`async`", "instances", "returns nothing", "`launch`"];
    assert_eq!(found.len(), expected.len());
    assert!(found.iter().zip(expected).all(|(found, expected)| found.contains(expected)));
}

#[test]
fn only_our_markers_are_stripped() {
    let tokens = |text: &str| text.parse::<proc_macro2::TokenStream>().unwrap();
    let function =
        tokens("pub(crate) fn f(#[uniform] #[a] a: u8, #[shared] b: u8) { #[shared] x }");
    let expected = tokens("pub(crate) fn f(#[a] a: u8, b: u8) { #[shared] x }");
    assert_eq!(strip_parameter_attributes(function).to_string(), expected.to_string());
}
