//! Answers a stream of boards a batch at a time, on all cores, and writes the answers in order.

use std::io::{self, BufWriter, StdoutLock, Write};

use anyhow::Result;
use coinperm_core::Board;
use rayon::ThreadPool;
use rayon::prelude::*;

use crate::output::terminal::allow_closed_output;

/// A batch is full at this many boards, or at this much cost for each thread.
const BATCH_BOARDS: usize = 8192;
const BATCH_COST_PER_THREAD: u64 = 1 << 23;
/// A batch costs no more than this, so more cores need no more memory.
const MAX_BATCH_COST: u64 = 1 << 29;
const OUTPUT_BUFFER_BYTES: usize = 1 << 16;

/// What a command asks of each board.
pub trait Question: Sync {
    type Answer: Send;

    /// About how many bits of memory it takes to answer.
    fn cost(&self, board: &Board) -> u64;

    /// This is done in parallel, and writing is not.
    fn answer(&self, board: &Board) -> Self::Answer;

    fn write(&self, answer: &Self::Answer, is_first: bool, output: &mut impl Write) -> io::Result<()>;

    /// Writes what follows the last answer, such as a closing bracket.
    fn end_list(&self, _is_empty: bool, _output: &mut impl Write) -> io::Result<()> {
        Ok(())
    }
}

/// Writes to standard output.
pub struct Batches<Asked> {
    question: Asked,
    output: BufWriter<StdoutLock<'static>>,
    pool: ThreadPool,
    batch: Vec<Board>,
    batch_cost: u64,
    has_answered: bool,
}

impl<Asked: Question> Batches<Asked> {
    pub fn new(question: Asked, pool: ThreadPool) -> Self {
        let output = BufWriter::with_capacity(OUTPUT_BUFFER_BYTES, io::stdout().lock());
        Self { question, output, pool, batch: Vec::new(), batch_cost: 0, has_answered: false }
    }

    pub fn push(&mut self, board: Board) -> Result<()> {
        let cost = self.question.cost(&board);
        if self.batch_cost + cost > MAX_BATCH_COST {
            self.answer_batch()?;
        }
        self.batch.push(board);
        self.batch_cost += cost;
        if self.batch.len() == BATCH_BOARDS || self.has_work_for_all_threads() {
            self.answer_batch()?;
        }
        Ok(())
    }

    /// Takes the outcome of reading the boards, and tells whether there were any.
    pub fn finish(mut self, reading: Result<()>) -> Result<bool> {
        // The boards before a fault still get their answers.
        let answering = self.answer_batch();
        allow_closed_output(reading)?;
        // But their list is left open, so that no program takes it for the whole.
        let ending = answering.and_then(|()| self.end_list());
        allow_closed_output(ending.map_err(Into::into))?;
        Ok(self.has_answered)
    }

    fn end_list(&mut self) -> io::Result<()> {
        self.question.end_list(!self.has_answered, &mut self.output)?;
        self.output.flush()
    }

    fn has_work_for_all_threads(&self) -> bool {
        let threads = self.pool.current_num_threads();
        self.batch.len() >= threads && self.batch_cost >= BATCH_COST_PER_THREAD * threads as u64
    }

    fn answer_batch(&mut self) -> io::Result<()> {
        let question = &self.question;
        let batch = &mut self.batch;
        let answers: Vec<Asked::Answer> =
            self.pool.install(|| batch.par_drain(..).map(|board| question.answer(&board)).collect());
        self.batch_cost = 0;
        for answer in answers {
            let is_first = !self.has_answered;
            self.has_answered = true;
            question.write(&answer, is_first, &mut self.output)?;
        }
        self.output.flush()
    }
}
