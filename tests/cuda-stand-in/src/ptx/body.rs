//! Reads the statements of a function.

use super::builder::Symbol;
use super::decode::{Operand, Statement};
use super::tokens::{Tokens, is_name};
use super::{Parsed, Parser, Type};

fn operand<'a>(tokens: &mut Tokens<'a>) -> Parsed<Operand<'a>> {
    if tokens.accept("{") {
        Ok(Operand::List(tokens.list("}", scalar)?))
    } else if tokens.accept("(") {
        Ok(Operand::List(tokens.list(")", scalar)?))
    } else if tokens.accept("[") {
        let name = is_name(tokens.peek()).then(|| tokens.take());
        let offset = if name.is_some() { tokens.offset()? } else { tokens.literal()?.bits(None) };
        tokens.expect("]").map(|()| Operand::Memory(name, offset))
    } else {
        scalar(tokens)
    }
}

fn scalar<'a>(tokens: &mut Tokens<'a>) -> Parsed<Operand<'a>> {
    if tokens.accept("!") {
        return Ok(Operand::Not(tokens.name()?));
    }
    if !is_name(tokens.peek()) {
        return Ok(Operand::Literal(tokens.literal()?));
    }
    let name = tokens.take();
    Ok(match tokens.accept("|") {
        true => Operand::Pair(name, tokens.name()?),
        false => Operand::Name(name, tokens.offset()?),
    })
}

impl<'a> Parser<'a> {
    /// What follows a function's opening brace.
    pub(super) fn body(&mut self) -> Parsed {
        let depth = self.builder.scopes.len();
        loop {
            if self.tokens.accept("{") {
                self.builder.open_scope();
            } else if self.tokens.accept("}") {
                if self.builder.scopes.len() == depth {
                    return Ok(());
                }
                self.builder.close_scope()?;
            } else {
                match self.tokens.peek() {
                    ";" => _ = self.tokens.take(),
                    ".reg" => self.registers()?,
                    ".local" | ".param" | ".shared" | ".const" | ".global" => self.variable()?,
                    word if word.starts_with('.') => self.directive()?,
                    _ => self.statement()?,
                }
            }
        }
    }

    fn registers(&mut self) -> Parsed {
        self.tokens.take();
        let ty = self.tokens.peek().strip_prefix('.');
        if ty.and_then(|name| Type::named(name.trim_end_matches("x2"))).is_none() {
            return self.tokens.unexpected();
        }
        self.tokens.take();
        let builder = &mut self.builder;
        self.tokens.list(";", |tokens| {
            let name = tokens.name()?;
            if tokens.accept("<") {
                builder.scope().families.insert(name, tokens.count()?);
                return tokens.expect(">");
            }
            let row = builder.new_row();
            builder.declare(name, Symbol::Register(row));
            Ok(())
        })?;
        Ok(())
    }

    fn statement(&mut self) -> Parsed {
        let mut guard = None;
        if self.tokens.accept("@") {
            let wanted = !self.tokens.accept("!");
            guard = Some((self.tokens.name()?, wanted));
        }
        let opcode = self.tokens.name()?;
        let line = self.tokens.line();
        if guard.is_none() && self.tokens.accept(":") {
            return self.label(opcode);
        }
        let operands = self.tokens.list(";", operand)?;
        Statement { opcode, guard, operands, line }.decode(&mut self.builder)
    }

    fn label(&mut self, name: &'a str) -> Parsed {
        if self.tokens.accept(".branchtargets") {
            let labels = self.tokens.list(";", Tokens::name)?;
            self.builder.scope().label_lists.insert(name, labels);
        } else if self.tokens.accept(".callprototype") || self.tokens.accept(".calltargets") {
            self.tokens.skip_past(";")?;
        } else {
            let at = self.builder.program.code.len();
            if self.builder.scope().labels.insert(name, at).is_some() {
                return Err(format!("Duplicate definition of label '{name}'"));
            }
        }
        Ok(())
    }
}
