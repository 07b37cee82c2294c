//! `submit`: adds a run to a coordinator, and perhaps follows it.

use anyhow::{Result, ensure};
use coinperm_proto::client::{explain, is_transient};
use tokio::time::sleep;
use tracing::{info, warn};

use crate::cluster::remote::Remote;
use crate::flags::run::RunFlags;
use crate::flags::source::SourceFlags;
use crate::output::progress::{Progress, REFRESH};
use crate::output::report_text;

#[derive(clap::Args)]
pub struct Args {
    /// Follow the run to its end, through any restart of the coordinator, and print its report
    #[arg(long)]
    wait: bool,
    #[command(flatten)]
    run: RunFlags,
    #[command(flatten)]
    source: SourceFlags,
}

pub async fn run(args: Args, json: bool) -> Result<()> {
    let (request, remote) = (args.run.submission()?, args.source.connect()?);
    let name = request.name.clone();
    let reply = remote.connection().runs().submit(request).await.map_err(|status| remote.failure(&status))?;
    reply.into_inner().warnings.iter().for_each(|warning| warn!("{warning}"));
    if args.wait {
        follow(&remote, &name).await?;
    } else {
        info!("submitted; `coinperm status {name} --watch` follows it");
    }
    let report = remote.report(&name, false).await.map_err(|status| remote.failure(&status))?;
    report_text::print(&report, json)?;
    ensure!(!(args.wait && report.status == "cancelled"), "the run was cancelled before its end; its results are kept");
    Ok(())
}

async fn follow(remote: &Remote, name: &str) -> Result<()> {
    let (mut progress, mut is_lost) = (Progress::new(), false);
    loop {
        match remote.report(name, true).await {
            Ok(report) if report_text::has_ended(&report) => return Ok(()),
            Ok(report) => {
                is_lost = false;
                progress.show(&report);
            }
            Err(status) if !is_transient(&status) => return Err(remote.failure(&status)),
            Err(status) if !std::mem::replace(&mut is_lost, true) => {
                warn!("lost the coordinator ({}); waiting for it to come back", explain(&status));
            }
            Err(_) => {}
        }
        sleep(REFRESH).await;
    }
}
