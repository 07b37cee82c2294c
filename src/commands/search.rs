//! `search`: a coordinator and a worker in one process.

use std::cell::Cell;
use std::time::{Duration, Instant};

use anyhow::Result;
use coinperm_coordinator::internal::{
    Error as StateError, Handle, Ledger, LiveState, RunReader, ServingOptions, Submission, disk_warning,
};
use coinperm_worker::internal::{Settings, work};
use tokio::time::sleep;
use tracing::warn;

use crate::cluster::listen::Ports;
use crate::cluster::signals;
use crate::dashboard;
use crate::flags::compute::Compute;
use crate::flags::listen::ListenFlags;
use crate::flags::run::RunFlags;
use crate::flags::source::StateFlag;
use crate::output::ending::check_ended_as_asked;
use crate::output::interrupted::Interrupted;
use crate::output::progress::{ProgressDisplay, REFRESH};
use crate::output::report_text;
use crate::release;

/// At the end, other machines get this long to hand in their last results and hear that there is no more work.
const TIME_FOR_OTHER_WORKERS: Duration = Duration::from_millis(1200);

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    state: StateFlag,
    #[command(flatten)]
    run: RunFlags,
    #[command(flatten)]
    compute: Compute,
    #[command(flatten)]
    listen: ListenFlags,
}

pub async fn run(args: Args, json: bool) -> Result<()> {
    let submission = args.run.submission()?;
    let name = submission.name().clone();
    let folder = args.state.folder();
    let signal = signals::catch()?;
    let (settings, _identity) = args.compute.settings()?;
    let ports = args.listen.bind()?;
    if let Some(warning) = disk_warning(&folder, &submission) {
        warn!("{warning}, with a smaller --keep");
    }

    let options = ServingOptions { only_run: Some(name.clone()), has_only_own_worker: !ports.admits_workers() };
    let (coordinator, owner_thread) = Handle::start(&folder, options)?;
    let outcome = search(&coordinator, submission, ports, settings, signal).await;
    coordinator.close();
    // If the ledger failed, that is the cause of whatever else went wrong.
    owner_thread.await??;
    let interruption = outcome?;

    let ledger = Ledger::open(&folder)?;
    let report = RunReader::open(&ledger, name.as_str())?.report(&LiveState::default())?;
    report_text::print(&report, json)?;
    match interruption {
        Some(interrupted) => Err(interrupted.into()),
        None => check_ended_as_asked(&report),
    }
}

/// Works until the run ends or `signal` comes. Gives the signal, if it came.
async fn search(
    coordinator: &Handle,
    submission: Submission,
    ports: Ports,
    mut settings: Settings,
    signal: impl Future<Output = Interrupted>,
) -> Result<Option<Interrupted>> {
    let name = submission.name().to_string();
    let admits_workers = ports.admits_workers();
    coordinator.submit(submission).await?;
    ports.serve(coordinator, dashboard::serve)?;

    // The coordinator is in this process, so a call that fails is not worth repeating.
    settings.first_patience = Duration::ZERO;
    settings.patience = Duration::ZERO;
    settings.exit_when_idle = true;
    let exchange = async |request| Ok(coordinator.exchange(request).await?);
    let interruption = Cell::new(None);
    let stop = async {
        let interrupted = signal.await;
        interruption.set(Some(interrupted));
    };
    let release = release::this_build();
    tokio::select! {
        outcome = work(settings, &release, exchange, stop) => outcome?,
        outcome = show_progress(coordinator, &name) => outcome?,
    }
    if admits_workers && interruption.get().is_none() {
        wait_for_other_workers(coordinator).await;
    }
    Ok(interruption.get())
}

/// It returns only if the report cannot be read.
async fn show_progress(coordinator: &Handle, name: &str) -> Result<()> {
    let mut display = ProgressDisplay::new();
    loop {
        sleep(REFRESH).await;
        match coordinator.report(name.to_owned()).await {
            Ok(report) => display.show(&report),
            // A lack of descriptors, say, need not stop the search. If the folder is lost, its owner says so.
            Err(StateError::Folder(_)) => {}
            Err(other) => return Err(other.into()),
        }
    }
}

async fn wait_for_other_workers(coordinator: &Handle) {
    let began = Instant::now();
    while began.elapsed() < TIME_FOR_OTHER_WORKERS {
        sleep(REFRESH).await;
        let all_have_gone = coordinator.live_state().workers.iter().all(|worker| worker.is_lost);
        if all_have_gone {
            return;
        }
    }
}
