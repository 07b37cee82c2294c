//! Cuts Rust source into words, marks and bracketed groups, and drops its comments and literals.
//!
//! `syn` and `proc-macro2` would do this. But as dependencies of a test they are compiled with other settings, so every
//! macro crate, and all that uses one, would be compiled again for `cargo test`.

#[derive(PartialEq)]
pub enum Token {
    /// A name, a keyword or a number.
    Word(String),
    Mark(char),
    /// An opening bracket, and what it encloses.
    Group(char, Vec<Token>),
}

pub fn tokens_of(mut source: &str) -> Vec<Token> {
    read_group(&mut source)
}

/// Reads up to a closing bracket, or to the end.
fn read_group(rest: &mut &str) -> Vec<Token> {
    let mut tokens = Vec::new();
    while let Some(first) = rest.chars().next() {
        if let Some(after) = after_comment_or_literal(rest) {
            *rest = after;
        } else if is_in_word(first) {
            let length = rest.find(|character| !is_in_word(character)).unwrap_or(rest.len());
            tokens.push(Token::Word(rest[..length].to_owned()));
            *rest = &rest[length..];
        } else {
            *rest = &rest[first.len_utf8()..];
            match first {
                '(' | '[' | '{' => tokens.push(Token::Group(first, read_group(rest))),
                ')' | ']' | '}' => break,
                _ if first.is_whitespace() => {}
                _ => tokens.push(Token::Mark(first)),
            }
        }
    }
    tokens
}

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// If `text` begins with a comment, a string or a character, what follows that.
fn after_comment_or_literal(text: &str) -> Option<&str> {
    if text.starts_with("//") {
        return Some(after(text, "\n"));
    }
    if text.starts_with("/*") {
        return Some(after(text, "*/"));
    }
    if let Some(body) = text.strip_prefix('"') {
        return Some(after_closing_quote(body, '"'));
    }
    if let Some(body) = text.strip_prefix('\'') {
        // Otherwise it is a lifetime.
        if body.starts_with('\\') || body.chars().nth(1) == Some('\'') {
            return Some(after_closing_quote(body, '\''));
        }
    }
    // A raw string, like r#"…"#, ends with as many hashes as it begins with.
    let from_hashes = text.strip_prefix("br").or(text.strip_prefix('r'))?;
    let from_quote = from_hashes.trim_start_matches('#');
    let hashes = &from_hashes[..from_hashes.len() - from_quote.len()];
    let body = from_quote.strip_prefix('"')?;
    Some(after(body, &format!("\"{hashes}")))
}

fn after<'a>(text: &'a str, end: &str) -> &'a str {
    match text.split_once(end) {
        Some((_, rest)) => rest,
        None => "",
    }
}

fn after_closing_quote(body: &str, quote: char) -> &str {
    let mut characters = body.chars();
    while let Some(character) = characters.next() {
        if character == quote {
            break;
        }
        if character == '\\' {
            characters.next();
        }
    }
    characters.as_str()
}
