//! For the tests that hold the worked examples in the comments to the numbers that the code gives.

use std::fmt::Display;

/// Asserts that a line of the comment in `text` begins with this label and these values, however they are spaced.
#[track_caller]
pub(super) fn assert_shown<Value: Display>(text: &str, label: &str, values: impl IntoIterator<Item = Value>) {
    let mut expected: Vec<String> = format!("//! {label}").split(' ').map(str::to_owned).collect();
    expected.extend(values.into_iter().map(|value| value.to_string()));
    let is_shown = text.lines().any(|line| line.split_whitespace().take(expected.len()).eq(&expected));
    assert!(is_shown, "the comment should show: {}", expected.join(" "));
}
