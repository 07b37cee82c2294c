//! The user's text, as a message shows it.

const MAX_CHARACTERS: usize = 40;

/// `text` in backquotes, cut short if it is long, and with no character that could disturb a terminal.
pub fn quote(text: &str) -> String {
    let mut quoted = String::from('`');
    let mut characters = text.chars();
    for character in characters.by_ref().take(MAX_CHARACTERS) {
        quoted.push(if character.is_control() { ' ' } else { character });
    }
    if characters.next().is_some() {
        quoted.push('…');
    }
    quoted.push('`');
    quoted
}
