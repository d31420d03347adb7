//! Fills in the templates that most of the grammar is written in.
//!
//! | Text | Stands for |
//! |---|---|
//! | `$X` | an expression that has the type `X` by itself |
//! | `$x` | one that may need its context for that, such as `1` or `None` |
//! | `#X` | the type's name |
//! | `@X` | a closure's parameter, and the next expression is the closure's body |
//! | `@_` | nothing, and the next expression is a closure's body |
//! | `~` | nothing, and what came before is borrowed from here on |
//!
//! `T` is the template's subject. `B`, `W` and `Z` are `bool`, `u32` and `usize`, and `C` is
//! `Ordering`. `A`, `E`, `N`, `I` and `F` are one random type each: any, a scalar, a number, an
//! integer and a float. `O` and `P` are `Option<T>` and `Option<A>`, and `R` is `Result<T, E>`.

use super::Generator;
use super::scope::{Access, Kind, Mark};
use super::types::{Type, U32, USIZE};
use std::collections::BTreeMap;
use std::str::Chars;

struct Filling<'a> {
    rest: Chars<'a>,
    text: String,
    types: BTreeMap<char, Type>,
    start: Mark,
    /// The parameters of the closure whose body comes next.
    closure: Option<Vec<(String, Type)>>,
}

impl Generator {
    /// Fills in one of the templates of several lists.
    pub fn one_of(&mut self, lists: &[&[&str]], subject: &Type) -> String {
        let template = self.pick(&lists.concat());
        self.fill(template, &[('T', subject)])
    }

    pub fn fill(&mut self, template: &str, types: &[(char, &Type)]) -> String {
        let mut filling = Filling {
            rest: template.chars(),
            text: String::new(),
            types: types.iter().map(|(letter, ty)| (*letter, (*ty).clone())).collect(),
            start: self.mark(),
            closure: None,
        };
        self.fill_rest(&mut filling);
        filling.text
    }

    fn fill_rest(&mut self, filling: &mut Filling) {
        while let Some(sign) = filling.rest.next() {
            if sign == '~' {
                return self.holding(filling.start, |g| g.fill_rest(filling));
            }
            let Some(letter) = "$#@".contains(sign).then(|| filling.rest.next()).flatten() else {
                filling.text.push(sign);
                continue;
            };
            if letter == '_' {
                filling.closure = Some(Vec::new());
                continue;
            }
            let ty = self.letter_type(letter.to_ascii_uppercase(), &mut filling.types);
            match (sign, filling.closure.take()) {
                ('@', earlier) => {
                    let name = self.fresh("v");
                    filling.text += &name;
                    filling.closure =
                        Some([earlier.unwrap_or_default(), vec![(name, ty)]].concat());
                }
                ('#', closure) => {
                    filling.text += &ty.to_string();
                    filling.closure = closure;
                }
                (_, Some(parameters)) => {
                    filling.text += &self.in_closure(None, |g| {
                        for (name, ty) in parameters {
                            g.declare(&name, Kind::Value(ty), Access::Read);
                        }
                        g.expression(&ty)
                    });
                    return self.holding(filling.start, |g| g.fill_rest(filling));
                }
                _ if letter.is_lowercase() => filling.text += &self.in_context(&ty),
                _ => filling.text += &self.expression(&ty),
            }
        }
    }

    fn letter_type(&mut self, letter: char, types: &mut BTreeMap<char, Type>) -> Type {
        if let Some(ty) = types.get(&letter) {
            return ty.clone();
        }
        let ty = match letter {
            'B' => Type::Bool,
            'W' => U32,
            'Z' => USIZE,
            'C' => Type::Ordering,
            'A' => self.any_type(),
            'E' => self.scalar_type(),
            'N' => self.number_type(),
            'I' => self.integer_type(),
            'F' => self.float_type(),
            'O' => types[&'T'].optional(),
            'P' => self.letter_type('A', types).optional(),
            'R' => Type::Result(types[&'T'].clone().into(), self.letter_type('E', types).into()),
            _ => panic!("no template has a type `{letter}`"),
        };
        types.insert(letter, ty.clone());
        ty
    }
}
