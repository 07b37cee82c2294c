//! The flags that say how to search on this machine.

use std::num::NonZero;
use std::time::Duration;

use anyhow::{Context, Result};
use coinperm_core::Kernel;
use coinperm_proto::check_name;
use coinperm_worker::internal::{Identity, Settings};
use rayon::{ThreadPool, ThreadPoolBuilder};

#[derive(clap::Args)]
pub struct Threads {
    /// How many threads search, 1 to 1024 [default: the CPUs allowed]
    #[arg(long, value_name = "N", value_parser = thread_count)]
    threads: Option<u16>,
}

fn thread_count(text: &str) -> Result<u16, &'static str> {
    match text.parse() {
        Ok(threads @ 1..=1024) => Ok(threads),
        _ => Err("give a number from 1 to 1024"),
    }
}

impl Threads {
    pub fn pool(&self) -> Result<ThreadPool> {
        let threads = match self.threads {
            Some(threads) => usize::from(threads),
            // This follows the CPU affinity and the cgroup quota, which is how Slurm and containers allot CPUs.
            None => std::thread::available_parallelism().map_or(1, NonZero::get),
        };
        ThreadPoolBuilder::new().num_threads(threads).build().context("cannot start the threads; give fewer --threads")
    }
}

#[derive(clap::Args)]
pub struct KernelFlag {
    /// The processor's instructions to search with: auto for the fastest, scalar for any processor, avx2 or neon
    #[arg(long, default_value = "auto")]
    kernel: Kernel,
}

impl KernelFlag {
    pub fn chosen(&self) -> Kernel {
        self.kernel
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "This machine")]
pub struct Compute {
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    kernel: KernelFlag,
    /// The name under which this machine's results are credited [default: the host's name and a number]
    #[arg(long, env = "COINPERM_ID")]
    id: Option<String>,
}

impl Compute {
    /// Settings for a worker that waits for work, and for its coordinator, for ever. Keep the identity while it runs.
    pub fn settings(&self) -> Result<(Settings, Identity)> {
        let identity = Identity::new(self.id.clone());
        check_name("--id", &identity.id)?;
        let settings = Settings {
            id: identity.id.clone(),
            pool: self.threads.pool()?,
            kernel: self.kernel.chosen(),
            exit_when_idle: false,
            first_patience: Duration::MAX,
            patience: Duration::MAX,
        };
        Ok((settings, identity))
    }
}
