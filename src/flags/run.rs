//! The flags that define a run, and those that limit it.

use std::time::Duration;

use anyhow::Result;
use coinperm_coordinator::check_submission;
use coinperm_core::{Definition, MAX_SEARCH_SIZE, Mode, Rule, Space, Symbol, Symbols, Template};
use coinperm_proto::KEEP_ALL;
use coinperm_proto::v1::{Limits, Part, SubmitRequest};
use sha2::{Digest, Sha256};

use crate::flags::{boards, duration};
use crate::output::failure::bad_input;

const DEFAULT_KEEP: u64 = 1000;

#[derive(clap::Args)]
#[command(next_help_heading = "What to search")]
pub struct RunFlags {
    /// The number of rows, 1 to 11 [default: the template's]
    #[arg(long, value_name = "N")]
    size: Option<usize>,
    /// The arrows that a free cell may hold: any of 0 to 7, which are ↓ → ↑ ← ↘ ↗ ↖ ↙
    #[arg(long, default_value = "0123")]
    symbols: Symbols,
    /// Fixed cells, with . for a free one: 20010/33220/...../...../.....
    #[arg(long, value_parser = template)]
    template: Option<Template>,
    /// perfect counts the perfect boards; spectrum also histograms every board's cycles
    #[arg(long, default_value_t)]
    mode: Mode,
    /// How the coins move: sequential or simultaneous
    #[arg(long, default_value_t)]
    rule: Rule,
    /// In spectrum mode, also count the boards of each distinct spectrum, if there are at most 50,000
    #[arg(long)]
    spectra: bool,
    /// Visit every board, and not one of each class; the totals are the same
    #[arg(long)]
    no_symmetry: bool,
    /// Picks the order of the shards
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// How many perfect boards to store, one for each class
    #[arg(long, value_name = "N|all", default_value_t = DEFAULT_KEEP, value_parser = keep)]
    keep: u64,
    /// The run's name [default: made from the flags above, so that the same command resumes]
    #[arg(long)]
    name: Option<String>,

    /// Search only part I, from 0 to N−1, of the shards; `merge` joins the parts
    #[arg(long, value_name = "I/N", value_parser = part, help_heading = "Limits, which may change when a run resumes")]
    part: Option<Part>,
    /// Stop after this long: 90s, 20m, 2h
    #[arg(long, value_name = "TIME", value_parser = duration::parse, help_heading = "Limits, which may change when a run resumes")]
    time_limit: Option<Duration>,
    /// Stop once at least this many perfect boards are kept
    #[arg(long, value_name = "K", help_heading = "Limits, which may change when a run resumes")]
    stop_after: Option<u64>,
    /// The share of the work to compute twice, 0 to 1 [default: 0.01 where there are several workers]
    #[arg(long, value_name = "FRACTION", help_heading = "Limits, which may change when a run resumes")]
    audit: Option<f64>,
}

/// Takes rows of digits, arrows and dots, or a whole board in any of its forms.
fn template(text: &str) -> Result<Template> {
    if !text.contains('.')
        && let Ok(board) = boards::only_board(text, MAX_SEARCH_SIZE)
    {
        return Ok(board.to_string().parse()?);
    }
    let digit = |cell: char| {
        Symbol::ALL.iter().find(|symbol| symbol.arrow() == cell).map_or(cell, |symbol| (b'0' + symbol.number()).into())
    };
    let cells =
        |row: &str| row.chars().filter(|&cell| !cell.is_whitespace() && cell != ',').map(digit).collect::<String>();
    Ok(text.trim().split(['/', '\n', ';']).map(cells).collect::<Vec<_>>().join("/").parse()?)
}

fn keep(text: &str) -> Result<u64, &'static str> {
    if text.eq_ignore_ascii_case("all") {
        Ok(KEEP_ALL)
    } else {
        text.parse().or(Err("give a number of boards, or `all`"))
    }
}

fn part(text: &str) -> Result<Part, &'static str> {
    let part = text
        .split_once('/')
        .and_then(|(index, count)| Some(Part { index: index.parse().ok()?, count: count.parse().ok()? }));
    part.ok_or("write it like 0/4, which is the first of four parts")
}

impl RunFlags {
    /// The run, checked as far as it can be without a state folder.
    pub fn submission(self) -> Result<SubmitRequest> {
        let size = self.size.or(self.template.as_ref().map(Template::size));
        let mut definition = Definition::new(
            size.ok_or_else(|| bad_input("give --size, such as --size 5, or a --template"))?,
            self.symbols,
        );
        (definition.template, definition.mode, definition.rule) = (self.template, self.mode, self.rule);
        (definition.spectra, definition.symmetry, definition.seed) = (self.spectra, !self.no_symmetry, self.seed);
        let space = Space::new(definition).map_err(bad_input)?;
        let time_limit_millis = self.time_limit.map(|limit| limit.as_millis().try_into().unwrap_or(u64::MAX));
        let request = SubmitRequest {
            name: self.name.unwrap_or_else(|| usual_name(space.definition(), self.keep)),
            definition: Some(space.definition().into()),
            keep: self.keep,
            limits: Some(Limits { part: self.part, time_limit_millis, stop_after: self.stop_after, audit: self.audit }),
        };
        check_submission(&request)?;
        Ok(request)
    }
}

/// Stored runs are found by these names, so they must never change.
fn usual_name(definition: &Definition, keep: u64) -> String {
    let Definition { size, symbols, template, mode, rule, spectra, symmetry, seed, .. } = definition;
    let extras = [
        template.as_ref().map(|template| format!("t{}", hex::encode(&Sha256::digest(template.to_string())[..4]))),
        (*rule == Rule::Simultaneous).then(|| rule.to_string()),
        spectra.then(|| "spectra".to_owned()),
        (!symmetry).then(|| "nosym".to_owned()),
        (*seed != 0).then(|| format!("seed{seed}")),
        (keep != DEFAULT_KEEP).then(|| if keep == KEEP_ALL { "keepall".to_owned() } else { format!("keep{keep}") }),
    ];
    extras.into_iter().flatten().fold(format!("{size}x{size}-{symbols}-{mode}"), |name, extra| name + "-" + &extra)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn usual_names_stay_as_released() {
        let mut definition = Definition::new(3, Symbols::STRAIGHT);
        assert_eq!(usual_name(&definition, 1000), "3x3-0123-perfect");
        (definition.template, definition.mode, definition.rule) =
            ("01./.../...".parse().ok(), Mode::Spectrum, Rule::Simultaneous);
        (definition.spectra, definition.symmetry, definition.seed) = (true, false, 7);
        assert_eq!(
            usual_name(&definition, KEEP_ALL),
            "3x3-0123-spectrum-tc7462ed0-simultaneous-spectra-nosym-seed7-keepall"
        );
    }

    #[test]
    fn templates_are_read_as_people_write_them() {
        for text in ["01./.../..3", "01......3", "↓→./.../..←", "0 1 .\n. . .\n. . 3\n"] {
            assert_eq!(template(text).unwrap().to_string(), "01./.../..3");
        }
        assert_eq!(template("cycle81").unwrap().to_string(), "013/320/003");
        assert!(template("01./..../..").is_err());
    }
}
