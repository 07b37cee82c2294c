//! Every claim of docs/reliability.md names the tests that hold it, in a comment that its readers do not see.

use std::fs;
use std::path::Path;

const MARK: &str = "<!-- tests:";
const SOURCE_FOLDERS: [&str; 7] = ["coordinator", "core", "formats", "proto", "src", "tests", "worker"];

/// The page's paragraphs, list items and table rows, but not its headings, its tables' heads or its examples.
fn claims(page: &str) -> Vec<String> {
    let mut claims: Vec<String> = Vec::new();
    let mut is_in_example = false;
    let mut continues = false;
    for line in page.lines() {
        let is_fence = line.starts_with("```");
        is_in_example ^= is_fence;
        if line.starts_with("| ---") {
            claims.pop();
        } else if is_in_example || is_fence || line.is_empty() || line.starts_with('#') {
            continues = false;
        } else if continues && !line.starts_with(['|', '-']) {
            claims.last_mut().unwrap().push_str(&format!(" {line}"));
        } else {
            claims.push(line.to_owned());
            continues = true;
        }
    }
    claims
}

fn add_sources(folder: &Path, sources: &mut String) {
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            add_sources(&path, sources);
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            sources.push_str(&fs::read_to_string(path).unwrap());
        }
    }
}

/// A test is named as a Rust function, or as the path of a script.
fn complaints(page: &str, sources: &str, workspace: &Path) -> Vec<String> {
    let mut complaints = Vec::new();
    for claim in claims(page) {
        let comment = claim.split_once(MARK).and_then(|(_, rest)| rest.split_once("-->"));
        let tests: Vec<&str> = comment.map_or("", |(tests, _)| tests).split_whitespace().collect();
        if tests.is_empty() {
            complaints.push(format!("no test is named for: {claim}"));
        }
        for test in tests {
            if !sources.contains(&format!("fn {test}(")) && !workspace.join(test).is_file() {
                complaints.push(format!("there is no test {test}"));
            }
        }
    }
    complaints
}

#[test]
fn every_claim_of_reliability_names_tests_that_exist() {
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut sources = String::new();
    for folder in SOURCE_FOLDERS {
        add_sources(&workspace.join(folder), &mut sources);
    }
    let page = fs::read_to_string(workspace.join("docs/reliability.md")).unwrap();
    assert_eq!(complaints(&page, &sources, workspace), [""; 0]);
}

#[test]
fn a_claim_with_no_test_or_a_test_that_is_gone_is_noticed() {
    let page = "# Title\n\nHeld,\nin two lines. <!-- tests: held -->\n\n- Bare.\n\n| a |\n| --- |\n| Row. <!-- tests: gone --> |";
    let found = complaints(page, "fn held() {}", Path::new("."));
    assert_eq!(found, ["no test is named for: - Bare.", "there is no test gone"]);
}
