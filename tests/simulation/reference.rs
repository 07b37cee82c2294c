//! The runs that are simulated, and their answers by the naive reference.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use coinperm_core::{Board, Definition, Mode, Rule, naive};
use coinperm_proto::v1::Histograms;

pub struct Case {
    pub definition: Definition,
    pub perfect: String,
    pub histograms: Option<Histograms>,
}

pub static CASES: LazyLock<Vec<Case>> = LazyLock::new(|| {
    vec![
        Case::new(".........", "012", Mode::Perfect, Rule::Sequential),
        Case::new(".........", "012", Mode::Spectrum, Rule::Sequential),
        Case::new("01..2...3", "0123", Mode::Perfect, Rule::Sequential),
        Case::new("01.3....3", "0123", Mode::Spectrum, Rule::Sequential),
        Case::new("....", "0123456", Mode::Spectrum, Rule::Simultaneous),
    ]
});

impl Case {
    fn new(template: &str, symbols: &str, mode: Mode, rule: Rule) -> Self {
        let size = template.len().isqrt();
        let mut definition = Definition::new(size, symbols.parse().unwrap());
        definition.template = template.contains(|cell| cell != '.').then(|| template.parse().unwrap());
        (definition.mode, definition.rule) = (mode, rule);

        let fill = |text: &String| {
            symbols.chars().map(|symbol| text.replacen('.', &symbol.to_string(), 1)).collect::<Vec<_>>()
        };
        let boards =
            template.matches('.').fold(vec![template.to_owned()], |texts, _| texts.iter().flat_map(fill).collect());
        let (mut perfect, mut counts) = (0, <[BTreeMap<u32, u64>; 3]>::default());
        for board in boards {
            let cycles = naive::cycles(&board.parse::<Board>().unwrap(), rule);
            perfect += u32::from(cycles == [size.pow(4) as u64]);
            *counts[0].entry(cycles.len() as u32).or_default() += 1;
            *counts[1].entry(cycles[cycles.len() - 1] as u32).or_default() += 1;
            cycles.iter().for_each(|&length| *counts[2].entry(length as u32).or_default() += 1);
        }
        let [cycle_count, longest_cycle, cycle_length] =
            counts.map(|counts| counts.iter().map(|(&key, count)| (key, count.to_string())).collect());
        let histograms = (mode == Mode::Spectrum).then_some(Histograms { cycle_count, longest_cycle, cycle_length });
        Self { definition, perfect: perfect.to_string(), histograms }
    }
}
