//! What a shard number means under each numbering. Stored runs depend on it, so no value here may ever change.

use coinperm_core::{Definition, Kernel, Mode, Numbering, Place, Space, Template};

/// Each line has a numbering, a mode, a size, the symbols, and a template or how symmetry is set. After the colon come
/// the number of shards, one board of shard 7, and for the first so many shards: that number, their hits and their
/// weight, and the first board that they keep.
const FROZEN: &str = include_str!("frozen.txt");

fn describe(case: &str, shards_searched: u64) -> String {
    let [numbering, mode, size, symbols, cells] = case.split(' ').collect::<Vec<_>>()[..] else {
        panic!("{case} should have five words");
    };
    let builder = Definition::builder(size.parse().unwrap()).symbols(symbols.parse().unwrap()).seed(3);
    let builder = builder.mode(mode.parse::<Mode>().unwrap());
    let builder = match cells {
        "reduced" => builder,
        "unreduced" => builder.symmetry(false),
        template => builder.template(template.parse::<Template>().unwrap()),
    };
    let numbering = Numbering::from_version(numbering.parse().unwrap()).unwrap();
    let space = Space::with_numbering(builder.build().unwrap(), numbering).unwrap();

    // A suffix whose digits have no pattern.
    let suffix = (space.boards_per_shard() as f64 / std::f64::consts::PI) as u32;
    let board = space.boards(space.shards().start(), [Place { offset: 7, suffix }]).next().unwrap();
    let shards = space.shards().first(shards_searched);
    let findings = space.search_shards(&shards, 1, Kernel::best()).unwrap();
    let first_kept = space.kept_boards(&findings, &shards).unwrap().next();
    let first_kept = first_kept.map_or("none".to_owned(), |board| board.to_string());
    let tally = &findings.tally;
    format!("{} {board} {shards_searched} {} {} {first_kept}", space.shard_count(), tally.hits, tally.weight())
}

#[test]
fn a_shard_number_means_what_it_did() {
    for line in FROZEN.lines() {
        let (case, expected) = line.split_once(": ").unwrap();
        let shards_searched = expected.split(' ').nth(2).unwrap().parse().unwrap();
        assert_eq!(describe(case, shards_searched), expected, "{case}");
    }
}
