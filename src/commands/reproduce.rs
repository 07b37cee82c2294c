//! `reproduce`: the notebook's spectra, and its record board found again.

use std::collections::HashSet;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use coinperm_core::{
    BigUint, Board, Definition, Numbering, Rule, ShardInterval, Space, Spectrum, Symbols, Symmetry, naive, notebook,
};
use coinperm_formats::words::{counted, fields, grouped};
use coinperm_worker::internal::search_on_pool;
use serde::Serialize;
use tracing::info;

use crate::flags::compute::{KernelFlag, Threads};
use crate::output::terminal::print_either;

/// What the notebook prints, to be compared with what we compute.
const PUBLISHED_SPECTRA: [(&str, &str); 4] =
    [("EdsGame", "2^14 5 8^2 9^2 23 127 204^2"), ("ErrorGame", "2^14 6^2 585"), ("Cycle625", "625"), ("Cycle81", "81")];
const RECORD_NAME: &str = "Cycle625";
/// The part searched is one of this many, each of which `search --part` can repeat.
const PART_COUNT: u64 = 256;
const KEEP_EVERY_BOARD: u64 = u64::MAX;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    kernel: KernelFlag,
}

#[derive(Serialize)]
struct ReproductionView {
    spectra: Vec<SpectrumView>,
    #[serde(flatten)]
    search: SearchView,
}

#[derive(Serialize)]
struct SpectrumView {
    name: &'static str,
    board: String,
    cycles: Vec<u64>,
}

#[derive(Serialize)]
struct SearchView {
    part: String,
    covered: String,
    perfect_classes: String,
    /// The board that the search kept of the record's class.
    found: String,
    /// What maps that board onto the record.
    symmetry: String,
    record: String,
}

pub fn run(args: &Args, json: bool) -> Result<()> {
    let spectra = confirm_spectra()?;
    let search = find_record_again(args)?;
    let view = ReproductionView { spectra, search };
    print_either(json, &view, || spectra_text(&view.spectra) + "\n" + &search_text(&view.search))
}

fn notebook_board(name: &str) -> Board {
    notebook::board(name).expect("the notebook has this board")
}

fn confirm_spectra() -> Result<Vec<SpectrumView>> {
    let mut views = Vec::new();
    for (name, published) in PUBLISHED_SPECTRA {
        let board = notebook_board(name);
        let spectrum = board.spectrum(Rule::Sequential);
        ensure!(
            spectrum.to_string() == published,
            "{name} has the cycles {spectrum}, but the notebook prints {published}"
        );
        views.push(SpectrumView { name, board: board.to_string(), cycles: spectrum.lengths().collect() });
    }
    Ok(views)
}

/// The record tells only where to look. The search is the ordinary one, and has to come upon it unaided.
fn find_record_again(args: &Args) -> Result<SearchView> {
    let record = notebook_board(RECORD_NAME);
    let definition = Definition::builder(record.size()).symbols(Symbols::STRAIGHT).build()?;
    let space = Arc::new(Space::with_numbering(definition, Numbering::NEWEST)?);
    let shards_per_part = u64::try_from(space.shard_count())? / PART_COUNT;
    let record_shard = space.shard_of(&record).context("Cycle625 is not in the space")?;
    let part_index: BigUint = &record_shard / shards_per_part;
    let shards = ShardInterval::with_count(&part_index * shards_per_part, shards_per_part);

    let part = format!("{part_index}/{PART_COUNT}");
    info!("searching part {part} of all 5×5 boards on 0123");
    let pool = args.threads.pool()?;
    let mut findings = search_on_pool(&pool, &space, &shards, KEEP_EVERY_BOARD, args.kernel.chosen())?;

    let perfect_classes = findings.tally.hits;
    // The part has millions of perfect boards, and only one shard's can be in the record's class.
    let record_offset = u64::try_from(record_shard - shards.start())?;
    findings.kept.retain(|place| place.offset == record_offset);
    let kept_boards = space.kept_boards(&findings, &shards)?;
    let (found, symmetry) = find_image(kept_boards, &record)?;
    Ok(SearchView {
        part,
        covered: (shards_per_part * space.boards_per_shard()).to_string(),
        perfect_classes: perfect_classes.to_string(),
        found: found.to_string(),
        symmetry: symmetry.to_string(),
        record: record.to_string(),
    })
}

/// The one of `boards` that is in the class of `record`, and the symmetry that maps it onto `record`.
fn find_image(mut boards: impl Iterator<Item = Board>, record: &Board) -> Result<(Board, Symmetry)> {
    const NOT_FOUND: &str = "the search did not find Cycle625's class";
    let symmetries: Vec<Symmetry> = Symmetry::all(record.size(), Rule::Sequential, Symbols::STRAIGHT).collect();
    let images: HashSet<Board> = symmetries.iter().map(|symmetry| symmetry.apply(record)).collect();
    let found = boards.find(|board| images.contains(board)).context(NOT_FOUND)?;
    ensure!(naive::is_perfect(&found, Rule::Sequential), NOT_FOUND);
    let symmetry = symmetries.into_iter().find(|symmetry| symmetry.apply(&found) == *record);
    let symmetry = symmetry.context("no symmetry maps the find back")?;
    Ok((found, symmetry))
}

fn spectra_text(spectra: &[SpectrumView]) -> String {
    let mut lines = Vec::new();
    for view in spectra {
        let spectrum: Spectrum = view.cycles.iter().copied().collect();
        lines.push((view.name, format!("{}  cycles {spectrum}", view.board)));
    }
    fields("The notebook's four spectra are confirmed", &lines)
}

fn search_text(search: &SearchView) -> String {
    let lines = [
        ("searched", format!("part {} of the 4^25 boards: {} of them", search.part, grouped(&search.covered))),
        ("perfect", counted(&search.perfect_classes, "class")),
        ("among them", search.found.clone()),
        ("symmetry", search.symmetry.clone()),
        ("gives", format!("{}, which is Cycle625", search.record)),
    ];
    fields("Cycle625 is found again", &lines)
}
