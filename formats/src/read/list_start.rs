//! Tells a list or a call from the brackets of a title, such as `My board (5×5)`.

use crate::read::error::Result;
use crate::read::lexicon::Kind;
use crate::read::token::Token;
use crate::read::tokens::Tokens;
use crate::read::wrapper::Wrapper;

/// Whether a list or a call begins at the next token, which comes after `previous`.
pub fn begins_list(previous: Option<&Token>, tokens: &mut Tokens) -> Result<bool> {
    if !matches!(tokens.peek()?.kind, Kind::Open | Kind::Word) {
        return Ok(false);
    }
    let touches_name = previous.is_some_and(|previous| previous.kind == Kind::Word) && !tokens.peek()?.is_spaced;
    if (touches_name || tokens.peek()?.kind == Kind::Word) && is_assigned_to(tokens.look_ahead()?) {
        return Ok(false);
    }
    let mut ahead = tokens.look_ahead()?.peekable();
    let name = ahead.next_if(|token| token.kind == Kind::Word);
    let Some(open) = ahead.next_if(|token| token.kind == Kind::Open) else {
        return Ok(false);
    };
    let Some(name) = name else {
        let is_text = |token: &Token| token.text.ends_with(char::is_alphanumeric) || token.is_slashed();
        let is_inside_name = previous.is_some_and(|previous| previous.kind == Kind::Open);
        let follows_text =
            is_inside_name || previous.is_some_and(|previous| is_text(previous) || previous.kind == Kind::Close);
        let is_expected = !follows_text || (open.text == "{" && open.is_spaced);
        // Titles have neither `<|` nor `\begin{matrix}`.
        return Ok(open.text.len() > 1 || holds_list(open, ahead, is_expected, false));
    };
    // Octave puts a space before the bracket, as in `flipud ([0 1; 2 3])`.
    let holds_other_bracket = ahead.peek().is_some_and(|inner| inner.kind == Kind::Open && inner.text != open.text);
    let is_applied = open.is_among(&["(", "["]) && (!open.is_spaced || holds_other_bracket);
    let is_call = name.text.ends_with(char::is_alphanumeric) && is_applied;
    Ok(is_call && holds_list(open, ahead, Wrapper::named(&name.text).is_some(), true))
}

/// Whether the brackets ahead are part of a name, as in `b[[1]] = …` or `B_{1} = …`.
fn is_assigned_to(ahead: impl Iterator<Item = Token>) -> bool {
    let mut depth = 0_usize;
    for (index, token) in ahead.enumerate() {
        match token.kind {
            Kind::Open => depth += 1,
            Kind::Newline => return false,
            _ if depth == 0 && index > 0 => return token.is_among(&["=", ":=", "<-"]),
            Kind::Close => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    false
}

/// Judges by what follows `open`. Where a list `is_expected`, as after `B =`, one cell is enough to show it.
fn holds_list(open: Token, ahead: impl Iterator<Item = Token>, is_expected: bool, is_call: bool) -> bool {
    let mut depth = 1;
    let mut last = open;
    for token in ahead {
        let is_first_member = last.kind == Kind::Open;
        let is_board = token.is_plainly_board() || token.named_board().is_some();
        match token.kind {
            // `[draft]` is a title, but `["draft"]` is a list.
            Kind::Quote if last.text == "[" && !is_call => return true,
            Kind::Quote => continue,
            Kind::Open if is_first_member => return true,
            Kind::Open => depth += 1,
            Kind::Close if depth == 1 => return is_first_member && is_expected && !is_call,
            Kind::Close => depth -= 1,
            Kind::Newline | Kind::LineComment | Kind::BlockComment => return is_first_member || is_call,
            // An object starts with a key.
            _ if last.text == "{" && is_expected && !is_call => return true,
            _ if is_first_member && token.is_cells() && (is_expected || depth > 1) => return true,
            _ if is_board && (is_call || (is_first_member && is_expected)) => return true,
            _ => {}
        }
        last = token;
    }
    is_call
}
