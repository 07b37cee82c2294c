//! The flags that define a run, and those that limit it.

use std::time::Duration;

use anyhow::Result;
use clap::builder::ArgPredicate;
use coinperm_coordinator::internal::{Keep, LimitError, Limits, Part, Precision, Priority, Submission};
use coinperm_core::{
    Condition, Definition, MAX_ESTIMATE_SIZE, MAX_SPECTRA, Mode, Numbering, Rule, Space, Symbol, Symbols, Template,
};
use sha2::{Digest, Sha256};

use crate::flags::{boards, condition, duration, number};
use crate::output::failure::bad_input;

const DEFAULT_KEEP: Keep = Keep::new(1000);
const LIMITS_HEADING: &str = "Limits, which may change when a run resumes";
/// A run's usual name has this many bytes of the hash of its template, and of its condition.
const HASH_BYTES: usize = 4;

#[derive(clap::Args)]
#[command(next_help_heading = "What to search")]
pub struct RunFlags {
    /// The number of rows and of columns, 1 to 11, or to 15 for an estimate [default: the template's]
    #[arg(long, value_name = "N", value_parser = number::size)]
    size: Option<usize>,
    /// The arrows that a free cell may hold: any of 0 to 7, which are ↓ → ↑ ← ↘ ↗ ↖ ↙
    #[arg(long, default_value = "0123")]
    symbols: Symbols,
    /// Fixed cells, with . for a free one: 20010/33220/...../...../.....
    #[arg(long, value_parser = template)]
    template: Option<Template>,
    /// perfect counts the perfect boards; spectrum also histograms every board's cycles; estimate estimates the
    /// perfect boards from random samples, in a space that is too large to count
    #[arg(long, default_value = "perfect", value_parser = mode)]
    #[arg(default_value_if("condition", ArgPredicate::IsPresent, "spectrum"))]
    mode: ModeChoice,
    /// Count and keep the boards with a property, in spectrum mode: 'longest>=600,cycles<=3' or 'spectrum=2^2 126^2'.
    /// `longest` is the length of a board's longest cycle, and `cycles` their number; compare each by = < <= > or >=
    #[arg(long = "where", value_name = "CONDITION", value_parser = condition::parse)]
    condition: Option<Condition>,
    /// How the coins move: sequential or simultaneous
    #[arg(long, default_value_t)]
    rule: Rule,
    /// In spectrum mode, also count the boards of each spectrum, which is a list of cycle lengths
    #[arg(long)]
    spectra: bool,
    /// With more distinct spectra than this, their table is dropped; at most 400,000 up to size 4, 200,000 up to 7,
    /// and 75,000 beyond
    #[arg(long, value_name = "N", default_value_t = MAX_SPECTRA, value_parser = number::whole::<usize>)]
    max_spectra: usize,
    /// Visit every board, and not one of each class of symmetric boards; the totals are the same. An estimate ignores this
    #[arg(long)]
    no_symmetry: bool,
    /// Picks the order of the shards, which are the numbered pieces of a search, or the samples of an estimate
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = number::whole::<u64>)]
    seed: u64,
    /// How many perfect boards to store, or matches of --where. A search stores one of each class of symmetric boards
    #[arg(long, value_name = "N|all", default_value_t = DEFAULT_KEEP, value_parser = keep)]
    keep: Keep,
    /// How the search is cut into shards: 2 is faster, and 1 fits the first release's parts and workers [default: a stored run's own, or else the newest]
    #[arg(long, value_name = "N", value_parser = numbering)]
    numbering: Option<Numbering>,
    /// The run's name [default: made from the flags above, so that the same command resumes]
    #[arg(long)]
    name: Option<String>,

    /// Cut the search into N parts, and do only part I, from 0 to N−1; `merge` joins the parts
    #[arg(long, value_name = "I/N", value_parser = part, help_heading = LIMITS_HEADING)]
    part: Option<Part>,
    /// Stop after this long: 90s, 20m, 2h
    #[arg(long, value_name = "TIME", value_parser = duration::parse, help_heading = LIMITS_HEADING)]
    time_limit: Option<Duration>,
    /// Stop once at least this many boards are kept
    #[arg(long, value_name = "K", value_parser = number::whole::<u64>, help_heading = LIMITS_HEADING)]
    stop_after: Option<u64>,
    /// Stop an estimate once its 95% interval is this narrow on each side: 1%, or 0.01
    #[arg(long, value_name = "SHARE", allow_hyphen_values = true, help_heading = LIMITS_HEADING)]
    precision: Option<Precision>,
    /// The share of the work to compute twice, to catch a faulty machine: 0 to 1 [default: 0.01 where there are several machines]
    #[arg(long, value_name = "FRACTION", value_parser = number::share, help_heading = LIMITS_HEADING)]
    audit: Option<f64>,
    /// This run's share of a coordinator's workers, relative to its other runs
    #[arg(long, value_name = "N", default_value_t, help_heading = LIMITS_HEADING)]
    priority: Priority,
}

/// To the library, an estimate is a setting beside the mode.
#[derive(Clone, Copy)]
struct ModeChoice {
    mode: Mode,
    is_estimate: bool,
}

fn mode(text: &str) -> Result<ModeChoice, &'static str> {
    if text == Definition::ESTIMATE_MODE {
        return Ok(ModeChoice { mode: Mode::Perfect, is_estimate: true });
    }
    let mode = text.parse().or(Err("the mode is `perfect`, `spectrum` or `estimate`"))?;
    Ok(ModeChoice { mode, is_estimate: false })
}

/// Takes rows of digits, arrows and dots, or a whole board in any of its forms.
fn template(text: &str) -> Result<Template> {
    if !text.contains('.')
        && let Ok(board) = boards::only_board(text, MAX_ESTIMATE_SIZE)
    {
        return Ok(board.to_string().parse()?);
    }
    let mut plain = String::new();
    for character in text.trim().chars() {
        if matches!(character, '/' | '\n' | ';') {
            plain.push('/');
        } else if let Some(symbol) = Symbol::ALL.iter().find(|symbol| symbol.arrow() == character) {
            plain += &symbol.to_string();
        } else if !character.is_whitespace() && character != ',' {
            plain.push(character);
        }
    }
    Ok(plain.parse()?)
}

fn keep(text: &str) -> Result<Keep, &'static str> {
    text.parse().or(Err("give a number of boards, or `all`"))
}

fn numbering(text: &str) -> Result<Numbering, String> {
    let numbering = text.parse().ok().and_then(Numbering::from_version);
    numbering.ok_or_else(|| format!("this release has the numberings up to {}, from 1", Numbering::NEWEST))
}

fn part(text: &str) -> Result<Part, String> {
    text.parse().map_err(|cause| format!("{cause}; write it like 0/4, which is the first of four parts"))
}

impl RunFlags {
    /// The run, checked as far as it can be without a state folder.
    pub fn submission(self) -> Result<Submission> {
        let template_size = self.template.as_ref().map(Template::size);
        let Some(size) = self.size.or(template_size) else {
            return Err(bad_input("give --size, such as --size 5, or a --template"));
        };
        let definition = Definition::builder(size)
            .symbols(self.symbols)
            .template(self.template)
            .mode(self.mode.mode)
            .estimate(self.mode.is_estimate)
            .rule(self.rule)
            .spectra(self.spectra)
            .max_spectra(self.max_spectra)
            .condition(self.condition)
            .symmetry(!self.no_symmetry)
            .seed(self.seed)
            .build()?;
        let name = self.name.unwrap_or_else(|| usual_name(&definition, self.keep));
        let space = Space::with_numbering(definition, self.numbering.unwrap_or(Numbering::NEWEST))?;
        let limits = Limits {
            part: self.part,
            time_limit: self.time_limit,
            stop_after: self.stop_after,
            precision: self.precision,
            audit_share: self.audit,
            priority: self.priority,
        };
        let mut submission = Submission::new(name.parse()?, space, self.keep, limits).map_err(blame_the_flag)?;
        if self.numbering.is_some() {
            submission.insist_on_numbering();
        }
        Ok(submission)
    }
}

/// The run that `search` makes of `definition` when no other flag is given.
pub fn usual_submission(definition: Definition, limits: Limits) -> Result<Submission> {
    let name = usual_name(&definition, DEFAULT_KEEP);
    let space = Space::with_numbering(definition, Numbering::NEWEST)?;
    Ok(Submission::new(name.parse()?, space, DEFAULT_KEEP, limits)?)
}

fn blame_the_flag(error: LimitError) -> anyhow::Error {
    match error {
        LimitError::Part => bad_input(format!("bad --part: {error}")),
        LimitError::StopAfter(keep) => {
            bad_input(format!("bad --stop-after: it must be from 1 to --keep, which is {keep}"))
        }
        LimitError::AuditShare => bad_input("bad --audit: it is a share from 0 to 1"),
        LimitError::Priority => bad_input(format!("bad --priority: {error}")),
        LimitError::Precision(_) => bad_input(format!("bad --precision: {error}")),
        LimitError::PrecisionWithoutEstimate => {
            bad_input(format!("{error}; add --mode estimate, or leave out --precision"))
        }
    }
}

/// Stored runs are found by these names, so they must never change.
fn usual_name(definition: &Definition, keep: Keep) -> String {
    let mut name = format!("{0}x{0}-{1}-{2}", definition.size, definition.symbols, definition.mode_name());
    if let Some(template) = &definition.template {
        name += &format!("-t{}", short_hash(template));
    }
    if let Some(condition) = &definition.condition {
        name += &format!("-w{}", short_hash(condition));
    }
    if definition.rule == Rule::Simultaneous {
        name += "-simultaneous";
    }
    if definition.spectra {
        name += "-spectra";
    }
    if let Some(max_spectra) = definition.unusual_max_spectra() {
        name += &format!("-max{max_spectra}");
    }
    if !definition.symmetry {
        name += "-nosym";
    }
    if definition.seed != 0 {
        name += &format!("-seed{}", definition.seed);
    }
    if keep != DEFAULT_KEEP {
        name += &format!("-keep{keep}");
    }
    name
}

fn short_hash(text: &impl ToString) -> String {
    let hash = Sha256::digest(text.to_string());
    hex::encode(&hash[..HASH_BYTES])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn usual_names_stay_as_released() {
        let plain = Definition::builder(3).build().unwrap();
        assert_eq!(usual_name(&plain, Keep::new(1000)), "3x3-0123-perfect");
        assert_eq!(usual_name(&plain, Keep::new(5)), "3x3-0123-perfect-keep5");

        let unusual = Definition::builder(3)
            .template(template("01./.../...").unwrap())
            .mode(Mode::Spectrum)
            .rule(Rule::Simultaneous)
            .spectra(true)
            .symmetry(false)
            .seed(7)
            .build()
            .unwrap();
        let expected = "3x3-0123-spectrum-tc7462ed0-simultaneous-spectra-nosym-seed7-keepall";
        assert_eq!(usual_name(&unusual, Keep::ALL), expected);

        let capped = Definition::builder(3).mode(Mode::Spectrum).spectra(true).max_spectra(99).build().unwrap();
        assert_eq!(usual_name(&capped, Keep::new(1000)), "3x3-0123-spectrum-spectra-max99");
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
