//! `reproduce`: the notebook's spectra, and its record board found again.

use std::collections::HashSet;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use coinperm_core::{Board, Definition, Kernel, Rule, ShardRange, Space, Symbols, Symmetry, naive, notebook};
use coinperm_formats::words::{counted, fields, grouped};
use coinperm_worker::search_in_parallel;
use serde_json::{Value, json};
use tracing::info;

use crate::flags::compute::Threads;
use crate::output::terminal::print_either;

/// What the notebook prints, to be compared with what we compute.
const PUBLISHED: [(&str, &str); 4] =
    [("EdsGame", "2^14 5 8^2 9^2 23 127 204^2"), ("ErrorGame", "2^14 6^2 585"), ("Cycle625", "625"), ("Cycle81", "81")];
/// The part searched is one of this many, each of which `search --part` can repeat.
const PARTS: u64 = 256;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    threads: Threads,
    /// auto, scalar, avx2 or neon
    #[arg(long, default_value = "auto")]
    kernel: Kernel,
}

fn named(name: &str) -> Board {
    notebook::board(name).expect("the notebook has this board")
}

pub fn run(args: &Args, json: bool) -> Result<()> {
    let (mut lines, mut spectra) = (Vec::new(), Vec::<Value>::new());
    for (name, published) in PUBLISHED {
        let spectrum = named(name).spectrum(Rule::Sequential);
        ensure!(
            spectrum.to_string() == published,
            "{name} has the cycles {spectrum}, but the notebook prints {published}"
        );
        lines.push((name, format!("{}  cycles {spectrum}", named(name))));
        spectra.push(
            json!({"name": name, "board": named(name).to_string(), "cycles": spectrum.lengths().collect::<Vec<_>>()}),
        );
    }

    // The record tells only where to look. The search is the ordinary one, and has to come upon it unaided.
    let (record, space) = (named("Cycle625"), Arc::new(Space::new(Definition::new(5, Symbols::STRAIGHT))?));
    let count = u64::try_from(space.shard_count())? / PARTS;
    let part = space.shard_of(&record).context("Cycle625 is not in the space")? / count;
    let (range, boards) = (ShardRange { start: &part * count, count }, count * space.boards_per_shard());
    info!("searching part {part}/{PARTS} of all 5×5 boards on 0123");
    let findings = search_in_parallel(&args.threads.pool()?, &space, &range, u64::MAX, args.kernel);

    let symmetries: Vec<_> = Symmetry::all(5, Rule::Sequential, Symbols::STRAIGHT).collect();
    let images: HashSet<_> = symmetries.iter().map(|symmetry| symmetry.apply(&record)).collect();
    let classes = findings.tally.hits;
    let find = space.boards(&range.start, findings.kept).find(|board| images.contains(board));
    let find = find
        .filter(|board| naive::is_perfect(board, Rule::Sequential))
        .context("the search did not find Cycle625's class")?;
    let symmetry =
        symmetries.iter().find(|symmetry| symmetry.apply(&find) == record).context("no symmetry maps the find back")?;

    let value = json!({
        "spectra": spectra,
        "part": format!("{part}/{PARTS}"),
        "covered": boards.to_string(),
        "perfect_classes": classes.to_string(),
        "found": find.to_string(),
        "symmetry": symmetry.to_string(),
        "record": record.to_string(),
    });
    let search = [
        ("searched", format!("part {part}/{PARTS} of the 4^25 boards: {} of them", grouped(boards))),
        ("perfect", counted(classes, "class")),
        ("among them", find.to_string()),
        ("symmetry", symmetry.to_string()),
        ("which gives", format!("{record}, the record")),
    ];
    print_either(json, &value, || {
        fields("The notebook's four spectra are confirmed", &lines) + "\n" + &fields("Cycle625 is found again", &search)
    })
}
