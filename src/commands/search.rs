//! `search`: a coordinator and a worker in one process.

use std::cell::Cell;
use std::time::{Duration, Instant};

use anyhow::Result;
use coinperm_coordinator::{Activity, Audience, Desk, Ledger};
use coinperm_proto::v1::SubmitRequest;
use coinperm_worker::{Settings, work};
use tokio::time::sleep;
use tracing::warn;

use crate::cluster::listen::Ports;
use crate::cluster::signals;
use crate::dashboard;
use crate::flags::compute::Compute;
use crate::flags::listen::ListenFlags;
use crate::flags::run::RunFlags;
use crate::flags::source::StateFlag;
use crate::output::interrupted::Interrupted;
use crate::output::progress::{Progress, REFRESH};
use crate::output::report_text;

/// At the end, other machines get this long to hand in their last results and hear that there is no more work.
const TIME_FOR_GUESTS: Duration = Duration::from_millis(1200);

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
    let (request, folder, signal) = (args.run.submission()?, args.state.folder(), signals::catch()?);
    let (settings, _identity) = args.compute.settings()?;
    let ports = args.listen.bind()?;
    folder.warnings(&request).iter().for_each(|warning| warn!("{warning}"));

    let name = request.name.clone();
    let (desk, thread) =
        Desk::open(&folder, Audience { only_run: Some(name.clone()), is_private: !ports.admits_workers() })?;
    let outcome = search(&desk, request, ports, settings, signal).await;
    desk.close();
    // If the ledger failed, that is the cause of whatever else went wrong.
    thread.await??;
    let interruption = outcome?;
    report_text::print(&Ledger::open(&folder)?.view(&name)?.report(&Activity::default())?, json)?;
    interruption.map_or(Ok(()), |interrupted| Err(interrupted.into()))
}

async fn search(
    desk: &Desk,
    request: SubmitRequest,
    ports: Ports,
    settings: Settings,
    signal: impl Future<Output = Interrupted>,
) -> Result<Option<Interrupted>> {
    let (name, has_guests) = (request.name.clone(), ports.admits_workers());
    desk.submit(request).await?;
    ports.serve(desk, dashboard::serve)?;

    let interruption = Cell::new(None);
    let settings =
        Settings { exit_when_idle: true, first_patience: Duration::ZERO, patience: Duration::ZERO, ..settings };
    let exchange = async |request| Ok(desk.exchange(request).await?);
    tokio::select! {
        outcome = work(settings, exchange, async { interruption.set(Some(signal.await)) }) => outcome?,
        outcome = watch(desk, &name) => outcome?,
    }
    let ended = Instant::now();
    while has_guests && interruption.get().is_none() && ended.elapsed() < TIME_FOR_GUESTS {
        sleep(REFRESH).await;
        if desk.activity().workers.iter().all(|worker| worker.is_lost) {
            break;
        }
    }
    Ok(interruption.get())
}

async fn watch(desk: &Desk, name: &str) -> Result<()> {
    let mut progress = Progress::new();
    loop {
        sleep(REFRESH).await;
        let name = name.to_owned();
        progress.show(&desk.read(move |ledger, activity| ledger.view(&name)?.report(activity)).await?);
    }
}
