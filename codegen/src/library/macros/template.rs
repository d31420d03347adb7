//! Reads a format string.

use twinkernel_ir::format::{Align, Options, Style};

#[derive(Clone)]
pub(crate) enum Part {
    Text(String),
    Placeholder(Placeholder),
}

/// Its numbers are positions among the arguments.
#[derive(Clone, Copy)]
pub(crate) struct Placeholder {
    pub(crate) value: usize,
    pub(crate) style: Style,
    pub(crate) options: Options,
    pub(crate) width: Option<usize>,
    pub(crate) precision: Option<usize>,
}

/// `names` has an entry for each argument, and gets one for each name that the string captures.
pub(crate) fn parse(template: &str, names: &mut Vec<Option<String>>) -> Result<Vec<Part>, String> {
    let mut reader = Reader { rest: template, given: names.len(), names, next: 0 };
    let (mut parts, mut text) = (Vec::new(), String::new());
    while let Some(character) = reader.rest.chars().next() {
        reader.rest = &reader.rest[character.len_utf8()..];
        if !matches!(character, '{' | '}') || reader.eat(&character.to_string()) {
            text.push(character);
        } else if character == '{' {
            parts.extend((!text.is_empty()).then(|| Part::Text(std::mem::take(&mut text))));
            parts.push(Part::Placeholder(reader.placeholder()?));
        } else {
            return Err("this format string has a `}` that closes nothing".into());
        }
    }
    parts.extend((!text.is_empty()).then_some(Part::Text(text)));
    Ok(parts)
}

struct Reader<'a> {
    rest: &'a str,
    names: &'a mut Vec<Option<String>>,
    /// How many arguments are written out.
    given: usize,
    /// The argument of the next placeholder that names none.
    next: usize,
}

/// A width or a precision: the number itself, or the argument that has it.
type Count = (Option<u16>, Option<usize>);

impl<'a> Reader<'a> {
    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    /// The number or the name that comes next.
    fn word(&self) -> &'a str {
        let is_number = self.rest.starts_with(|it: char| it.is_ascii_digit());
        let ends =
            |it: char| !(it.is_ascii_digit() || !is_number && (it.is_alphanumeric() || it == '_'));
        &self.rest[..self.rest.find(ends).unwrap_or(self.rest.len())]
    }

    /// With no `word`, the next one.
    fn argument(&mut self, word: &str) -> Result<usize, String> {
        if word.starts_with(|first: char| !first.is_ascii_digit()) {
            let known = self.names.iter().position(|name| name.as_deref() == Some(word));
            return Ok(known.unwrap_or_else(|| {
                self.names.push(Some(word.to_owned()));
                self.names.len() - 1
            }));
        }
        let position = if word.is_empty() { self.next } else { word.parse().unwrap_or(usize::MAX) };
        self.next += usize::from(word.is_empty());
        let missing = || "this format string asks for more arguments than it is given".to_owned();
        Some(position).filter(|position| *position < self.given).ok_or_else(missing)
    }

    fn placeholder(&mut self) -> Result<Placeholder, String> {
        let name = self.word();
        self.rest = self.rest[name.len()..].trim_start();
        let mut placeholder = Placeholder {
            value: 0,
            style: Style::Display,
            options: Options::default(),
            width: None,
            precision: None,
        };
        if self.eat(":") {
            self.specification(&mut placeholder)?;
        }
        // It comes after the argument of a `.*`.
        placeholder.value = self.argument(name)?;
        self.rest = self.rest.trim_start();
        match self.eat("}") {
            true => Ok(placeholder),
            false => Err("a placeholder of this format string is not closed".into()),
        }
    }

    fn specification(&mut self, placeholder: &mut Placeholder) -> Result<(), String> {
        let options = &mut placeholder.options;
        let mut after_fill = self.rest.chars();
        if let Some(fill) =
            after_fill.next().filter(|_| after_fill.as_str().starts_with(['<', '^', '>']))
        {
            (options.fill, self.rest) = (fill, after_fill.as_str());
        }
        let aligns = [("<", Align::Left), ("^", Align::Center), (">", Align::Right)];
        options.align =
            aligns.into_iter().find_map(|(mark, align)| self.eat(mark).then_some(align));
        options.has_plus = !self.eat("-") && self.eat("+");
        options.is_alternate = self.eat("#");
        options.is_zero_padded = !self.rest.starts_with("0$") && self.eat("0");
        (options.width, placeholder.width) = self.count()?;
        if self.eat(".*") {
            placeholder.precision = Some(self.argument("")?);
        } else if self.eat(".") {
            (options.precision, placeholder.precision) = self.count()?;
        }
        let letter = self.word();
        self.rest = &self.rest[letter.len()..];
        placeholder.style = match letter {
            "" => Style::Display,
            "x" => Style::LowerHex,
            "X" => Style::UpperHex,
            "b" => Style::Binary,
            "o" => Style::Octal,
            "e" => Style::LowerExp,
            "E" => Style::UpperExp,
            "p" => return Err("a kernel has no addresses to show with `{:p}`".into()),
            _ => return Err(format!("there is no format `{letter}`")),
        };
        if matches!(letter, "" | "x" | "X") && self.eat("?") {
            options.debug_integers = std::mem::replace(&mut placeholder.style, Style::Debug);
        }
        Ok(())
    }

    fn count(&mut self) -> Result<Count, String> {
        let word = self.word();
        if let Some(rest) = self.rest[word.len()..].strip_prefix('$').filter(|_| !word.is_empty()) {
            self.rest = rest;
            return Ok((None, Some(self.argument(word)?)));
        } else if !word.starts_with(|first: char| first.is_ascii_digit()) {
            return Ok((None, None));
        }
        self.rest = &self.rest[word.len()..];
        let number =
            word.parse().map_err(|_| format!("{word} is too large for a format string"))?;
        Ok((Some(number), None))
    }
}
