//! A table as a list of Wolfram Language associations, which `Dataset` takes.

use super::digits::Digits;
use crate::table::{Cell, Count, Table};
use crate::write::punctuation::Punctuation;

pub fn write(table: &Table) -> String {
    let associations: Vec<String> = table.cells().map(association).collect();
    Punctuation::WOLFRAM.list(&associations)
}

fn association(cell: Cell) -> String {
    let perfect = cell.count.exact().map_or_else(|| r#"Missing["Unknown"]"#.to_owned(), ToString::to_string);
    let mut fields = vec![("size", cell.size.to_string()), ("symbols", string(cell.set.symbols)), ("perfect", perfect)];
    if let Count::Estimated { estimate, caveat } = cell.count {
        let Digits { perfect, low, high, exponent } = Digits::of(*estimate);
        fields.push(("estimate", real(&perfect, exponent)));
        fields.push(("interval", format!("{{{}, {}}}", real(&low, exponent), real(&high, exponent))));
        if let Some(caveat) = caveat {
            fields.push(("caveat", string(caveat)));
        }
    }
    if let Some(equivalents) = &cell.set.equivalents {
        let names: Vec<String> = equivalents.iter().map(string).collect();
        fields.push(("equivalents", format!("{{{}}}", names.join(", "))));
    }
    let rules: Vec<String> = fields.iter().map(|(key, value)| format!(r#""{key}" -> {value}"#)).collect();
    format!("<|{}|>", rules.join(", "))
}

/// It always has a decimal point, since `2*^50` would be an exact integer.
fn real(decimal: &str, exponent: i32) -> String {
    let point = if decimal.contains('.') { "" } else { "." };
    format!("{decimal}{point}*^{exponent}")
}

fn string(value: impl ToString) -> String {
    let escaped = value.to_string().replace('\\', r"\\").replace('"', r#"\""#);
    format!(r#""{escaped}""#)
}
