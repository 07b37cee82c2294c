//! Reads the paths that each module of a crate mentions, outside `#[cfg(test)]`.
//!
//! It reads tokens and not a syntax tree, so that it sees into macros too.

use std::collections::BTreeMap;
use std::fs;
use std::iter::Peekable;
use std::path::Path;
use std::vec;

use crate::tokens::{Token, tokens_of};

/// Like `["crate", "game", "Board"]`.
pub type RustPath = Vec<String>;
/// A crate's modules, by their full paths.
pub type Modules = BTreeMap<RustPath, Module>;
type Tokens = Peekable<vec::IntoIter<Token>>;

/// Each path here is as it is written, so it may begin with `super`, or be a variable's name.
#[derive(Default)]
pub struct Module {
    /// The paths in its code, and in its private `use` lines.
    pub mentions: Vec<RustPath>,
    /// The paths in its `pub use` lines.
    pub re_exports: Vec<RustPath>,
    /// What each name from a `use` line stands for.
    pub aliases: BTreeMap<String, RustPath>,
}

pub fn read_crate(root_file: &Path) -> Modules {
    let mut reader = Reader { source_folder: root_file.parent().unwrap(), modules: Modules::new() };
    reader.read_code(&["crate".to_owned()], tokens_of_file(root_file));
    reader.modules
}

fn tokens_of_file(file: &Path) -> Vec<Token> {
    let text = fs::read_to_string(file).unwrap_or_else(|cause| panic!("cannot read {}: {cause}", file.display()));
    tokens_of(&text)
}

struct Reader<'a> {
    source_folder: &'a Path,
    modules: Modules,
}

impl Reader<'_> {
    fn module(&mut self, path: &[String]) -> &mut Module {
        self.modules.entry(path.to_vec()).or_default()
    }

    fn read_code(&mut self, module: &[String], code: Vec<Token>) {
        self.module(module);
        let mut tokens = code.into_iter().peekable();
        while let Some(token) = tokens.next() {
            match token {
                Token::Group('[', attribute) if attribute == tokens_of("cfg(test)") => skip_item(&mut tokens),
                Token::Group(_, inner) => self.read_code(module, inner),
                Token::Word(word) => self.read_from_word(module, word, &mut tokens),
                Token::Mark(_) => {}
            }
        }
    }

    fn read_from_word(&mut self, module: &[String], word: String, tokens: &mut Tokens) {
        match word.as_str() {
            "mod" => self.read_child(module, tokens),
            "use" => {
                let module = self.module(module);
                let paths = read_use_tree(Vec::new(), tokens, &mut module.aliases);
                module.mentions.extend(paths);
            }
            "pub" => {
                // As in `pub(super)`.
                tokens.next_if(|token| matches!(token, Token::Group('(', _)));
                if tokens.next_if_eq(&Token::Word("use".to_owned())).is_some() {
                    let module = self.module(module);
                    let paths = read_use_tree(Vec::new(), tokens, &mut module.aliases);
                    module.re_exports.extend(paths);
                }
            }
            _ => {
                let mut path = vec![word];
                while take_mark(tokens, ':')
                    && take_mark(tokens, ':')
                    && let Some(next_word) = take_word(tokens)
                {
                    path.push(next_word);
                }
                self.module(module).mentions.push(path);
            }
        }
    }

    /// Reads `name { … }`, or the file of `name;`.
    fn read_child(&mut self, parent: &[String], tokens: &mut Tokens) {
        let mut child = parent.to_vec();
        child.push(take_word(tokens).unwrap());
        let code = if let Some(Token::Group(_, body)) = tokens.next() {
            body
        } else {
            let stem = self.source_folder.join(child[1..].join("/"));
            let own_file = stem.with_extension("rs");
            let file = if own_file.exists() { own_file } else { stem.join("mod.rs") };
            tokens_of_file(&file)
        };
        self.read_code(&child, code);
    }
}

/// Reads something like `a::{b, c::d as e}`, which gives the paths `a::b` and `a::c::d`, and the aliases `b` and `e`.
fn read_use_tree(mut path: RustPath, tokens: &mut Tokens, aliases: &mut BTreeMap<String, RustPath>) -> Vec<RustPath> {
    let mut new_name = None;
    while let Some(token) = tokens.next() {
        match token {
            Token::Group(_, branches) => {
                let mut branches = branches.into_iter().peekable();
                let mut paths = Vec::new();
                while branches.peek().is_some() {
                    paths.extend(read_use_tree(path.clone(), &mut branches, aliases));
                }
                take_mark(tokens, ',');
                return paths;
            }
            // `use<'a>` is a bound, and imports nothing.
            Token::Mark('<') => return Vec::new(),
            Token::Mark(',' | ';') => break,
            Token::Mark('*') => path.push("*".to_owned()),
            Token::Mark(_) => {}
            Token::Word(word) if word == "self" && !path.is_empty() => {}
            Token::Word(word) if word == "as" => new_name = take_word(tokens),
            Token::Word(word) => path.push(word),
        }
    }
    let name = new_name.as_ref().or(path.last()).unwrap();
    if name != "*" && name != "_" {
        aliases.insert(name.clone(), path.clone());
    }
    vec![path]
}

fn skip_item(tokens: &mut Tokens) {
    for token in tokens {
        if matches!(token, Token::Group('{', _) | Token::Mark(';')) {
            return;
        }
    }
}

/// Takes the next token if it is `mark`.
fn take_mark(tokens: &mut Tokens, mark: char) -> bool {
    tokens.next_if_eq(&Token::Mark(mark)).is_some()
}

fn take_word(tokens: &mut Tokens) -> Option<String> {
    let Some(Token::Word(word)) = tokens.peek() else { return None };
    let word = word.clone();
    tokens.next();
    Some(word)
}
