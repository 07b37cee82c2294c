//! The test that a kernel must pass on this machine before it is trusted with a lease.

use coinperm_core::{Definition, Kernel, Mode, ShardRange, Space, Symbols};

/// One shard that holds a perfect board, at each size for which the kernels have code of their own.
struct Question {
    template: &'static str,
    shard: u8,
    perfect: u128,
    cycles: u128,
}

const QUESTIONS: [Question; 3] = [
    Question { template: ".../.../...", shard: 247, perfect: 102, cycles: 5942 },
    Question { template: "20010/33220/30223/0..../.....", shard: 200, perfect: 13, cycles: 15008 },
    Question {
        template: "1102020/0211020/2220232/3213333/0300320/03022../.......",
        shard: 243,
        perfect: 2,
        cycles: 28110,
    },
];

/// A kernel miscounted a space whose answer is known.
#[derive(Debug, thiserror::Error)]
#[error(
    "the {kernel} kernel fails its known-answer test on {template}, so this machine or build cannot be trusted; \
     try --kernel scalar, and have the hardware checked"
)]
pub struct WrongAnswer {
    kernel: Kernel,
    template: &'static str,
}

impl Question {
    fn pose(&self, mode: Mode) -> (Space, ShardRange) {
        let mut definition = Definition::new(self.template.split('/').count(), Symbols::STRAIGHT);
        (definition.template, definition.mode) = (self.template.parse().ok(), mode);
        (Space::new(definition).expect("the questions are valid"), ShardRange { start: self.shard.into(), count: 1 })
    }

    fn ask(&self, kernel: Kernel) -> Result<(), WrongAnswer> {
        let is_right = |(mode, cycles): (Mode, u128)| {
            let (space, range) = self.pose(mode);
            let tally = space.search(&range, 0, kernel).tally;
            (tally.hits, tally.cycle_length.values().sum()) == (self.perfect, cycles) && tally.check(&space, 1).is_ok()
        };
        let passes = [(Mode::Perfect, 0), (Mode::Spectrum, self.cycles)].into_iter().all(is_right);
        passes.then_some(()).ok_or(WrongAnswer { kernel, template: self.template })
    }
}

/// Searches a few shards in both modes, in about a millisecond, and compares the totals with known ones.
pub fn check_known_answers(kernel: Kernel) -> Result<(), WrongAnswer> {
    QUESTIONS.iter().try_for_each(|question| question.ask(kernel))
}

#[cfg(test)]
mod tests {
    use coinperm_core::{Place, Rule, naive};

    use super::*;

    #[test]
    fn the_answers_are_those_of_the_naive_reference() {
        for question in &QUESTIONS {
            let (space, range) = question.pose(Mode::Spectrum);
            let places = (0..space.boards_per_shard() as u32).map(|suffix| Place { offset: 0, suffix });
            let boards = space.boards(&range.start, places);
            let counts: Vec<_> = boards.map(|board| naive::cycles(&board, Rule::Sequential).len() as u128).collect();
            let perfect = counts.iter().filter(|&&count| count == 1).count() as u128;
            assert_eq!((question.perfect, question.cycles), (perfect, counts.iter().sum()));
            assert!(perfect > 0);
        }
    }

    #[test]
    fn every_kernel_passes_and_a_wrong_answer_would_not() {
        Kernel::available().for_each(|kernel| check_known_answers(kernel).unwrap());
        assert!(Question { perfect: QUESTIONS[1].perfect + 1, ..QUESTIONS[1] }.ask(Kernel::best()).is_err());
    }
}
