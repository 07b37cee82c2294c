//! Reading the JSON of a run's report.

use coinperm_core::BigUint;
use serde_json::{Map, Value};

const OUTCOME_FIELDS: [&str; 10] = [
    "status",
    "space",
    "covered",
    "perfect",
    "symmetries",
    "perfect_classes",
    "histograms",
    "spectra",
    "kept",
    "boards",
];

/// The parts of a report that no thread, kernel, worker or interruption may change.
pub fn outcome(report: &Value) -> Value {
    let mut outcome = Map::new();
    for field in OUTCOME_FIELDS {
        outcome.insert(field.to_owned(), report[field].clone());
    }
    Value::Object(outcome)
}

/// The parts that no numbering may change either. It decides which boards are kept.
pub fn totals(report: &Value) -> Value {
    let mut totals = outcome(report);
    totals["boards"].take();
    totals
}

/// A field that holds a number as decimal text.
pub fn count(object: &Value, field: &str) -> BigUint {
    let text = object[field].as_str().unwrap();
    text.parse().unwrap()
}

/// The ranges in the report of `status --shards`.
pub fn ranges(report: &Value) -> &[Value] {
    report["ranges"].as_array().unwrap()
}

/// Whether every range is finished. A leased one has no count.
pub fn has_no_lease(report: &Value) -> bool {
    ranges(report).iter().all(|range| !range["perfect"].is_null())
}
