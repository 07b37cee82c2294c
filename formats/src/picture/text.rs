//! The room that words take, and lines of them.

/// The size of a caption or a label.
pub const FONT_SIZE: f64 = 12.0;
/// How far the baseline is below the middle of a digit, as a share of the font's size.
pub const DIGIT_HALF_HEIGHT: f64 = 0.36;

/// About how wide `words` are in [`FONT_SIZE`]. It errs on the wide side, since a viewer of SVG may use another font.
pub fn width_of(words: &str) -> f64 {
    let share_of_font_size = |letter: char| match letter {
        ' ' | '.' | ',' | ':' | '/' | 'i' | 'l' | 'j' => 0.35,
        '(' | ')' | 'f' | 'r' | 't' => 0.43,
        'm' | 'w' | '%' | '×' | '^' => 0.98,
        'a'..='z' | '0'..='9' => 0.64,
        _ => 0.75,
    };
    FONT_SIZE * words.chars().map(share_of_font_size).sum::<f64>()
}

/// Breaks `words` into lines no wider than `room`. A word is cut only if it is wider than that, as a template can be.
pub fn wrap(words: &str, room: f64) -> Vec<String> {
    let mut lines = Vec::new();
    let mut line = String::new();
    for word in words.split(' ') {
        if !line.is_empty() {
            if width_of(&format!("{line} {word}")) <= room {
                line.push(' ');
            } else {
                lines.push(std::mem::take(&mut line));
            }
        }
        for letter in word.chars() {
            if width_of(&format!("{line}{letter}")) > room {
                lines.push(std::mem::take(&mut line));
            }
            line.push(letter);
        }
    }
    lines.push(line);
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_break_between_words_unless_one_is_too_long() {
        let room = width_of("00 00");
        assert_eq!(wrap("00 11 22", room), ["00 11", "22"]);
        assert_eq!(wrap("0 123456 7", room), ["0", "1234", "56 7"]);
    }
}
