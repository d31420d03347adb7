//! The functions of the crate `libm`, as calls of the float methods that mean the same.

use syn::Item;

/// Each is its name for `f64`, its parameters, and its body.
const FUNCTIONS: &[(&str, &str, &str)] = &[
    ("atan2", "x y", "x.atan2(y)"),
    ("copysign", "x y", "x.copysign(y)"),
    ("expm1", "x", "x.exp_m1()"),
    ("fabs", "x", "x.abs()"),
    ("fma", "x y z", "x.mul_add(y, z)"),
    ("fmax", "x y", "x.max(y)"),
    ("fmin", "x y", "x.min(y)"),
    ("fmod", "x y", "x % y"),
    ("hypot", "x y", "x.hypot(y)"),
    ("log", "x", "x.ln()"),
    ("log1p", "x", "x.ln_1p()"),
    ("pow", "x y", "x.powf(y)"),
    ("rint", "x", "x.round_ties_even()"),
    ("roundeven", "x", "x.round_ties_even()"),
    ("sincos", "x", "x.sin_cos()"),
];
/// These have one parameter, and the name of the method.
const NAMESAKES: &str = "acos acosh asin asinh atan atanh cbrt ceil cos cosh exp exp2 floor log10 \
                         log2 round sin sinh sqrt tan tanh trunc";

/// `libm_sin` and `libm_sinf`, and so on.
pub fn items() -> syn::Result<Vec<Item>> {
    let listed = FUNCTIONS.iter().map(|&(name, inputs, body)| (name, inputs, body.to_owned()));
    let namesakes = NAMESAKES.split(' ').map(|name| (name, "x", format!("x.{name}()")));
    let mut items = Vec::new();
    for (name, inputs, body) in listed.chain(namesakes) {
        for (suffix, ty) in [("", "f64"), ("f", "f32")] {
            let inputs: Vec<_> = inputs.split(' ').map(|input| format!("{input}: {ty}")).collect();
            let inputs = inputs.join(", ");
            let output = if name == "sincos" { format!("({ty}, {ty})") } else { ty.to_owned() };
            let text = format!("fn libm_{name}{suffix}({inputs}) -> {output} {{ {body} }}");
            items.push(syn::parse_str(&text)?);
        }
    }
    Ok(items)
}
