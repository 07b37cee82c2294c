//! `bench`: fixed work on each kernel and on the plain walk, on one thread, with every answer checked.

use anyhow::{Result, ensure};
use coinperm_core::{Definition, Findings, Kernel, Mode, Place, Rule, ShardRange, Space, naive};
use coinperm_formats::words::{grouped, rounded, table};
use cpu_time::ThreadTime;
use num_bigint::BigUint;
use serde::Serialize;

use crate::output::terminal::print_either;

/// The plain walk is timed on about this many states, since it could never finish the same work.
const WALKED_STATES: u64 = 50_000_000;

struct Work {
    name: &'static str,
    size: usize,
    symbols: &'static str,
    template: Option<&'static str>,
    mode: Mode,
    shards: u64,
    /// The known answer: the perfect boards visited, and all the cycles.
    answer: (u128, u128),
}

const WORKS: [Work; 5] = [
    Work {
        name: "5×5 perfect, 8 cells fixed",
        size: 5,
        symbols: "0123",
        template: Some("20010/332../...../...../....."),
        mode: Mode::Perfect,
        shards: 256,
        answer: (1_204_852, 0),
    },
    Work {
        name: "5×5 perfect on 012, reduced",
        size: 5,
        symbols: "012",
        template: None,
        mode: Mode::Perfect,
        shards: 30_000,
        answer: (806_253, 0),
    },
    Work {
        name: "7×7 perfect, sampled",
        size: 7,
        symbols: "0123",
        template: None,
        mode: Mode::Perfect,
        shards: 4_000_000,
        answer: (544, 0),
    },
    Work {
        name: "5×5 spectrum",
        size: 5,
        symbols: "0123",
        template: Some("20010/33220/3..../...../....."),
        mode: Mode::Spectrum,
        shards: 16,
        answer: (1_553, 455_145_148),
    },
    Work {
        name: "7×7 spectrum",
        size: 7,
        symbols: "0123",
        template: Some("1102020/0211020/2220232/3213333/0300320/0....../......."),
        mode: Mode::Spectrum,
        shards: 16,
        answer: (132, 193_719_032),
    },
];

#[derive(Serialize)]
struct Measure {
    work: &'static str,
    kernel: &'static str,
    boards: String,
    cpu_seconds: f64,
    boards_per_second: f64,
    /// The rate, as a multiple of the plain walk's.
    ratio: f64,
}

fn timed<Output>(work: impl FnOnce() -> Output) -> (Output, f64) {
    let clock = ThreadTime::now();
    (work(), clock.elapsed().as_secs_f64())
}

impl Work {
    fn measure(&self) -> Result<Vec<Measure>> {
        let mut definition = Definition::new(self.size, self.symbols.parse()?);
        (definition.template, definition.mode) = (self.template.map(str::parse).transpose()?, self.mode);
        let (space, range) = (Space::new(definition)?, ShardRange { start: BigUint::ZERO, count: self.shards });

        let (states, per_shard) = ((self.size as u64).pow(4), space.boards_per_shard());
        let place = |index: u64| Place { offset: index / per_shard, suffix: (index % per_shard) as u32 };
        let boards: Vec<_> = space.boards(&range.start, (0..WALKED_STATES / states).map(place)).collect();
        let (walked, seconds) =
            timed(|| boards.iter().flat_map(|board| naive::cycles(board, Rule::Sequential)).sum::<u64>());
        ensure!(walked == boards.len() as u64 * states, "the plain walk missed some states of {}", self.name);
        let walk_rate = boards.len() as f64 / seconds;
        let measure = |kernel, boards: u64, cpu_seconds: f64| {
            let boards_per_second = boards as f64 / cpu_seconds;
            let (boards, ratio) = (boards.to_string(), boards_per_second / walk_rate);
            Measure { work: self.name, kernel, boards, cpu_seconds, boards_per_second, ratio }
        };

        let (mut measures, mut earlier) = (vec![measure("walk", boards.len() as u64, seconds)], None::<Findings>);
        for kernel in Kernel::available().collect::<Vec<_>>().into_iter().rev() {
            let (findings, seconds) = timed(|| space.search(&range, 100, kernel));
            let answer = (findings.tally.hits, findings.tally.cycle_length.values().sum());
            ensure!(
                answer == self.answer,
                "the {kernel} kernel gives {answer:?} for {}, and not {:?}",
                self.name,
                self.answer
            );
            findings.check(&space, &range, 100, usize::MAX)?;
            ensure!(earlier.is_none_or(|earlier| earlier == findings), "the kernels disagree on {}", self.name);
            earlier = Some(findings);
            measures.push(measure(kernel.name(), self.shards * per_shard, seconds));
        }
        Ok(measures)
    }
}

pub fn run(json: bool) -> Result<()> {
    let measures: Vec<_> = WORKS.iter().map(Work::measure).collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
    let row = |measure: &Measure| {
        let Measure { work, kernel, boards, cpu_seconds, boards_per_second, ratio } = measure;
        let work = if *kernel == "walk" { work } else { "" };
        [
            work.to_owned(),
            kernel.to_string(),
            grouped(boards),
            format!("{cpu_seconds:.3}"),
            rounded(*boards_per_second),
            rounded(*ratio),
        ]
    };
    let headings = ["work", "kernel", "boards", "CPU seconds", "boards/s", "× walk"].map(str::to_owned);
    let rows: Vec<_> = [headings].into_iter().chain(measures.iter().map(row)).collect();
    print_either(json, &measures, || table(&rows) + "Every answer is right.\n")
}
