//! Every link in the manual leads to a file that exists, and to a heading that it has.

use std::fs;
use std::path::{Path, PathBuf};

const PAGE_FOLDERS: [&str; 3] = [".", "docs", "results"];
/// What stands before and after a link's target, in Markdown and in an `<img>`.
const LINK_MARKS: [(&str, char); 2] = [("](", ')'), ("src=\"", '"')];

fn lines_outside_examples(page: &str) -> Vec<&str> {
    let mut lines = Vec::new();
    let mut is_in_example = false;
    for line in page.lines() {
        if line.starts_with("```") {
            is_in_example = !is_in_example;
        } else if !is_in_example {
            lines.push(line);
        }
    }
    lines
}

fn local_targets(page: &str) -> Vec<&str> {
    let mut targets = Vec::new();
    for line in lines_outside_examples(page) {
        for (opening, closing) in LINK_MARKS {
            for rest in line.split(opening).skip(1) {
                targets.push(rest.split(closing).next().unwrap());
            }
        }
    }
    targets.retain(|target| !target.contains("://"));
    targets
}

/// `## Limits, and this machine` is reached by `#limits-and-this-machine`.
fn anchor(heading: &str) -> String {
    let mut words = heading.trim_start_matches('#').trim().to_lowercase();
    words.retain(|character| character.is_alphanumeric() || matches!(character, ' ' | '-' | '_'));
    words.replace(' ', "-")
}

fn has_anchor(page: &Path, wanted: &str) -> bool {
    let text = fs::read_to_string(page).unwrap();
    lines_outside_examples(&text).into_iter().any(|line| line.starts_with('#') && anchor(line) == wanted)
}

fn broken_links(page: &Path) -> Vec<String> {
    let text = fs::read_to_string(page).unwrap();
    let mut broken = Vec::new();
    for target in local_targets(&text) {
        let (file, anchor) = target.split_once('#').unwrap_or((target, ""));
        let path = if file.is_empty() { page.to_owned() } else { page.with_file_name(file) };
        let is_found = path.exists() && (anchor.is_empty() || has_anchor(&path, anchor));
        if !is_found {
            broken.push(target.to_owned());
        }
    }
    broken
}

fn pages() -> Vec<PathBuf> {
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut pages = Vec::new();
    for folder in PAGE_FOLDERS {
        for entry in fs::read_dir(workspace.join(folder)).unwrap() {
            pages.push(entry.unwrap().path());
        }
    }
    pages.retain(|path| path.extension().is_some_and(|extension| extension == "md"));
    pages
}

#[test]
fn no_page_has_a_broken_link() {
    let mut complaints = Vec::new();
    for page in pages() {
        for target in broken_links(&page) {
            complaints.push(format!("{}: {target}", page.display()));
        }
    }
    assert!(complaints.is_empty(), "these links are broken\n{}", complaints.join("\n"));
}

#[test]
fn a_missing_file_or_heading_is_noticed() {
    let folder = tempfile::tempdir().unwrap();
    let page = folder.path().join("page.md");
    let text = "## A, b\n[1](#a-b) [2](page.md#c) [3](gone.md) <img src=\"gone.svg\">\n```\n# c\n[4](code)\n```\n";
    fs::write(&page, text).unwrap();
    assert_eq!(broken_links(&page), ["page.md#c", "gone.md", "gone.svg"]);
}
