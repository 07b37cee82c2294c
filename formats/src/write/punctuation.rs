//! What opens, separates and closes a list that has an item on each line.

pub struct Punctuation {
    opening: &'static str,
    separator: &'static str,
    closing: &'static str,
    empty_list: &'static str,
}

impl Punctuation {
    pub const JSON: Self = Self { opening: "[\n", separator: ",\n", closing: "\n]\n", empty_list: "[]\n" };
    pub const WOLFRAM: Self = Self { opening: "{\n  ", separator: ",\n  ", closing: "\n}\n", empty_list: "{}\n" };

    pub fn before_item(&self, is_first: bool) -> &'static str {
        if is_first { self.opening } else { self.separator }
    }

    /// Closes a list, or is the whole of an empty one.
    pub fn end(&self, is_empty: bool) -> &'static str {
        if is_empty { self.empty_list } else { self.closing }
    }

    /// A whole list.
    pub fn list(&self, items: &[String]) -> String {
        let mut text = String::new();
        for (index, item) in items.iter().enumerate() {
            text += self.before_item(index == 0);
            text += item;
        }
        text + self.end(items.is_empty())
    }
}
