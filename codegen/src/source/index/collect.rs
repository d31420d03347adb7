//! Finds the items of a module, a block, an impl or a trait, and expands the macros among them.

use super::{
    Crate, Declaration, Expanded, Folders, Import, Item, Macros, Scope, Site, WrittenPath,
};
use crate::hash::hash;
use crate::limits::MACRO_DEPTH;
use crate::source::leak;
use crate::source::syntax::{
    Attribute, Configuration, Group, ItemKind, Macro, Statement, Token, Written, statements,
    use_leaves,
};
use std::cell::{Cell, OnceCell, RefCell};
use std::collections::HashMap;
use std::hash::Hash;

impl Scope {
    pub(super) fn new(
        krate: &'static Crate,
        parent: Option<&'static Self>,
        is_block: bool,
        seed: impl Hash,
    ) -> &'static Self {
        leak(Self {
            krate,
            parent,
            is_block,
            key: hash(seed),
            contents: RefCell::default(),
            blocks: RefCell::default(),
            expansions: RefCell::default(),
            traits: OnceCell::new(),
        })
    }
}

impl Site {
    /// Fills this site's scope.
    pub(super) fn collect(self, tokens: &'static [Token]) {
        let (mut collector, open_work) =
            (Collector::new(self, None), &self.scope.krate.index.open_work);
        open_work.set(open_work.get() + 1);
        collector.run(statements(tokens));
        open_work.set(open_work.get() - 1);
        self.scope.contents.borrow_mut().macros = collector.site.macros;
    }

    /// The start of a block that opens here.
    pub(super) fn block(self, braces: &'static Group) -> Self {
        if let Some(scope) = self.scope.blocks.borrow().get(&braces.key()) {
            return Self { scope, ..self };
        }
        let found = statements(braces.tokens());
        let first_item = found.iter().find_map(|statement| match statement {
            Statement::Item(_, written) => Some(written.name.at.offset),
            _ => None,
        });
        let Some(offset) = first_item else { return self };
        let seed = (self.scope.key, self.owner.map(|owner| owner.key), offset);
        let scope = Scope::new(self.scope.krate, Some(self.scope), true, seed);
        self.scope.blocks.borrow_mut().insert(braces.key(), scope);
        Self { scope, ..self }.collect(braces.tokens());
        Self { scope, ..self }
    }

    /// The site after a `macro_rules!`.
    pub(crate) fn after_macro(self, name: &'static str, rules: &'static Group) -> Self {
        self.with_macro(name, leak(Macro::new(rules, false)))
    }

    fn with_macro(self, name: &'static str, defined: &'static Macro) -> Self {
        Self { macros: Macros(Some(leak((name, defined, self.macros)))), ..self }
    }
}

impl Item {
    /// Those of an impl or a trait.
    pub(crate) fn members(&'static self) -> &'static [&'static Self] {
        self.members.get_or_init(|| {
            let mut collector = Collector::new(self.inside(), Some(Vec::new()));
            let body = self.written.body().and_then(|body| body.group());
            collector.run(statements(body.map_or(&[], Group::tokens)));
            collector.members.unwrap_or_default()
        })
    }
}

/// Statements that are still to be declared: those of the scope itself, or of an expansion.
struct Frame {
    statements: std::vec::IntoIter<Statement>,
    /// Each with the tokens of its `use`.
    imports: Vec<(&'static [Token], &'static Import)>,
    folders: &'static Folders,
    is_expansion: bool,
    hidden_by: Option<Token>,
}

struct Collector {
    site: Site,
    /// Where the items go if they are members.
    members: Option<Vec<&'static Item>>,
    has_started: bool,
    frames: Vec<Frame>,
    /// Calls of macros that a later import or module may yet provide.
    waiting: Vec<(Site, Written)>,
    /// How many items had each name and offset, since a repetition makes several of one text.
    counts: HashMap<(&'static str, usize), u32>,
}

impl Collector {
    fn new(site: Site, members: Option<Vec<&'static Item>>) -> Self {
        Self {
            site,
            members,
            has_started: false,
            frames: Vec::new(),
            waiting: Vec::new(),
            counts: HashMap::new(),
        }
    }

    fn run(&mut self, all: Vec<Statement>) {
        self.open(all, self.site.folders, None);
        self.drain();
        let end = self.site;
        if end.scope.parent.is_none() {
            end.scope.krate.knows_modules.set(true);
        }
        while !self.waiting.is_empty() {
            let is_known = |(site, call): &(Site, Written)| {
                !matches!(site.expand_statement(call), Expanded::Unresolved)
            };
            let (site, call) =
                self.waiting.remove(self.waiting.iter().position(is_known).unwrap_or(0));
            self.site = site;
            self.call(call, true);
            self.drain();
        }
        self.site = end;
    }

    /// Imports come first, since a macro may be called above its `use`.
    fn open(&mut self, all: Vec<Statement>, folders: &'static Folders, hidden_by: Option<Token>) {
        let (scope, mut imports) = (self.site.scope, Vec::new());
        for statement in &all {
            match statement {
                Statement::InnerAttribute(list) => match scope.krate.configure(&[*list]) {
                    Some(kept) if self.members.is_none() => {
                        scope.contents.borrow_mut().attributes.extend(kept);
                    }
                    Some(_) => {}
                    None => return,
                },
                Statement::Item(attributes, written)
                    if written.kind == ItemKind::Use
                        && hidden_by.is_none()
                        && scope.krate.configure(attributes).is_some() =>
                {
                    imports.extend(self.import(written).into_iter().map(|it| (written.tokens, it)));
                }
                _ => {}
            }
        }
        let (statements, is_expansion) =
            (all.into_iter(), std::mem::replace(&mut self.has_started, true));
        self.frames.push(Frame { statements, imports, folders, is_expansion, hidden_by });
    }

    fn import(&self, written: &Written) -> Vec<&'static Import> {
        let tree = written.after_name();
        let mut contents = self.site.scope.contents.borrow_mut();
        let declare = |leaf| {
            let (visibility, site) = (written.visibility, Cell::new(self.site));
            let (meanings, is_open) = Default::default();
            let import = leak(Import { leaf, visibility, site, meanings, is_open });
            match import.leaf.name {
                Some(name) => {
                    contents.names.entry(name.text).or_default().push(Declaration::Import(import));
                    contents.imports.push(import);
                }
                None => contents.globs.push(import),
            }
            import
        };
        use_leaves(&tree[..tree.len().saturating_sub(1)]).into_iter().map(declare).collect()
    }

    fn drain(&mut self) {
        while let Some(frame) = self.frames.last_mut() {
            let (hidden_by, krate) = (frame.hidden_by, self.site.scope.krate);
            self.site.folders = frame.folders;
            match frame.statements.next() {
                None => drop(self.frames.pop()),
                Some(Statement::Item(_, written)) if written.kind == ItemKind::Use => {
                    // It may name a `macro_rules!` that comes before it.
                    let own =
                        frame.imports.iter().filter(|(of, _)| std::ptr::eq(*of, written.tokens));
                    own.for_each(|(_, import)| import.site.set(self.site));
                }
                Some(Statement::Item(attributes, written)) => {
                    if let Some(attributes) = krate.configure(&attributes) {
                        self.item(written, attributes, hidden_by);
                    }
                }
                Some(Statement::Other(attributes, code))
                    if hidden_by.is_none() && krate.configure(&attributes).is_some() =>
                {
                    self.site.scope.contents.borrow_mut().code.push((self.site, code));
                }
                Some(_) => {}
            }
        }
    }

    fn item(&mut self, written: Written, attributes: Vec<Attribute>, hidden_by: Option<Token>) {
        let attribute = |name| attributes.iter().find(|attribute| attribute.name() == name);
        let inside = written.tokens.iter().rev().find_map(Token::group);
        match (written.kind, inside) {
            (ItemKind::MacroCall | ItemKind::MacroRules, _) if hidden_by.is_some() => {}
            (ItemKind::MacroCall, _) => self.call(written, false),
            (ItemKind::MacroRules, Some(rules)) => {
                let export = attribute("macro_export");
                let is_local = export.is_some_and(|export| !export.arguments().is_empty());
                let defined = leak(Macro::new(rules, is_local));
                self.site = self.site.with_macro(written.name.text, defined);
                if export.is_some() {
                    let exported = &self.site.scope.krate.exported_macros;
                    exported.borrow_mut().insert(written.name.text, defined);
                }
            }
            (ItemKind::ExternBlock, Some(list)) => {
                self.open(statements(list.tokens()), self.site.folders, hidden_by);
            }
            _ => {
                let lends_macros =
                    written.kind == ItemKind::Module && attribute("macro_use").is_some();
                let item = self.declare(written, attributes, hidden_by);
                if lends_macros && hidden_by.is_none() {
                    self.site.macros = item.module().contents.borrow().macros;
                }
            }
        }
    }

    fn call(&mut self, call: Written, is_last_chance: bool) {
        let (site, mut folders) = (self.site, self.site.folders);
        let expanded = match self.frames.len() < MACRO_DEPTH {
            true => site.expand_statement(&call),
            // rustc refuses this too, and the calls that are left would take for ever.
            false => return self.frames.truncate(1),
        };
        match expanded {
            Expanded::Tokens(tokens) => {
                if let Some(first) = tokens.first().filter(|_| call.name.is("include")) {
                    folders = Folders::beside(&first.at.file.path);
                }
                self.open(statements(tokens), folders, None);
            }
            Expanded::Builtin if !call.name.is("thread_local") => {
                site.scope.contents.borrow_mut().code.push((site, call.tokens));
            }
            Expanded::Unresolved if !is_last_chance => self.waiting.push((site, call)),
            // What looks like an item in its input may well become one, so it hides others.
            _ => {
                let input = WrittenPath::of_call(&call).and_then(|(_, input)| input.group());
                if self.members.is_none() {
                    site.scope.contents.borrow_mut().unknown_calls.push(call);
                }
                self.open(statements(input.map_or(&[], Group::tokens)), folders, Some(call.name));
            }
        }
    }

    fn declare(
        &mut self,
        written: Written,
        attributes: Vec<Attribute>,
        hidden_by: Option<Token>,
    ) -> &'static Item {
        let (site, place) = (self.site, (written.name.text, written.name.at.offset));
        let count = self.counts.entry(place).or_default();
        *count += 1;
        let owner = if self.members.is_some() { site.owner.map(|owner| owner.key) } else { None };
        let item = leak(Item {
            written,
            attributes,
            site,
            key: hash((site.scope.key, owner, place, *count)),
            is_member: self.members.is_some(),
            is_expanded: self.frames.last().is_some_and(|frame| frame.is_expansion),
            hidden_by: hidden_by.or(site.owner.and_then(|owner| owner.hidden_by)),
            module: OnceCell::new(),
            members: OnceCell::new(),
            head: OnceCell::new(),
        });
        let krate = site.scope.krate;
        if krate.is_own() && item.hidden_by.is_none() {
            krate.items_by_name.borrow_mut().entry(written.name.text).or_default().push(item);
        }
        if let Some(members) = &mut self.members {
            members.push(item);
            return item;
        }
        let mut contents = site.scope.contents.borrow_mut();
        contents.items.push(item);
        match written.kind {
            ItemKind::Impl => krate.impls.borrow_mut().push(item),
            _ => contents.names.entry(item.name()).or_default().push(Declaration::Item(item)),
        }
        item
    }
}
