//! `archive`, and the commands that read an archive in place of a folder.

use std::fs;

use crate::support::fixtures::{fixture, read_json};
use crate::support::report::{outcome, ranges};
use crate::support::sandbox::{Sandbox, TOKEN};

const RUN: &str = "--size 3 --mode spectrum --spectra --keep all --name job";

#[test]
fn an_archive_reads_as_its_folder_does_and_can_be_archived_again() {
    let sandbox = Sandbox::new();
    sandbox.text(&format!("search {RUN} --audit 1"));
    let written = sandbox.json("archive job --output job.coinperm");
    let archive = fs::read(sandbox.path("job.coinperm")).unwrap();
    assert_eq!((&written["bytes"], &written["complete"]), (&archive.len().into(), &true.into()));

    for command in ["status", "status job --shards --json", "export job", "export job --histograms"] {
        assert_eq!(sandbox.text(&format!("{command} --state job.coinperm")), sandbox.text(command), "{command}");
    }
    sandbox.text("verify job --sample all --state job.coinperm");

    sandbox.text("archive job --state job.coinperm --output again.coinperm");
    assert!(fs::read(sandbox.path("again.coinperm")).unwrap() == archive);
}

#[test]
fn parts_come_home_as_archives_or_folders_and_the_merge_resumes() {
    let sandbox = Sandbox::new();
    for part in 0..3 {
        sandbox.text(&format!("search {RUN} --part {part}/4 --state part{part}"));
        sandbox.text(&format!("archive job --state part{part} --output part{part}.coinperm"));
    }
    let merged = sandbox.json("merge part0.coinperm part1 part1.coinperm part2.coinperm");
    assert_eq!(merged["status"], "stopped");
    sandbox.assert_clean_outcome(&sandbox.json(&format!("search {RUN}")), RUN);
    sandbox.assert_clean_export("job", "");
}

#[test]
fn a_backup_of_a_run_in_progress_restores_its_state_and_limits_and_holds_no_credentials() {
    let sandbox = Sandbox::new();
    let coordinator = sandbox.start_coordinator("");
    let remote = &coordinator.flag;
    sandbox.text(&format!("submit --size 7 --name job --part 1/2 --priority 5 {remote}"));
    let worker = sandbox.spawn(&format!("worker {remote} --threads 1"));
    sandbox.wait_for_status("job", |report| report["covered"] != "0");
    sandbox.text("archive job --output running.coinperm");
    sandbox.text("verify job --sample 0 --state running.coinperm");

    worker.signal("TERM");
    worker.wait().expect_success();
    sandbox.text("cancel job");
    sandbox.text(&format!("archive job --output remote.coinperm {remote}"));
    sandbox.run(&format!("archive absent --output absent.coinperm {remote}")).expect(2, "no run named");
    assert!(!sandbox.path("absent.coinperm").exists());
    let report = sandbox.json("status job");
    assert_eq!(sandbox.json("status job --state remote.coinperm"), report);
    assert_eq!(sandbox.json("merge remote.coinperm --state restored"), report);

    let archive = fs::read(sandbox.path("remote.coinperm")).unwrap();
    let records = coinperm_coordinator::internal::records_of_archive(&archive).unwrap();
    let ledger = rusqlite::Connection::open(sandbox.path("coinperm-state/ledger.sqlite")).unwrap();
    let secret: Vec<u8> = ledger.query_row("SELECT secret FROM folder", [], |row| row.get(0)).unwrap();
    let holds = |bytes: &[u8]| records.windows(bytes.len()).any(|window| window == bytes);
    assert!(holds(b"job") && !holds(&secret) && !holds(TOKEN.as_bytes()));
}

#[test]
fn a_command_that_would_write_refuses_an_archive() {
    let sandbox = Sandbox::new();
    sandbox.text("search --size 3 --part 0/2 --name job");
    sandbox.text("archive job --output job.coinperm");
    let archive = fs::read(sandbox.path("job.coinperm")).unwrap();
    let commands = [
        "search --size 3 --name job",
        "coordinator --listen 127.0.0.1:0",
        "pause job",
        "delete job",
        "delete job --yes",
        "merge coinperm-state",
    ];
    for command in commands {
        sandbox.run(&format!("{command} --state job.coinperm")).expect(2, "`coinperm merge job.coinperm --state");
    }
    assert!(fs::read(sandbox.path("job.coinperm")).unwrap() == archive);
    sandbox.run("archive job --output coinperm-state/ledger.sqlite").expect(2, "another --output");
}

#[test]
fn a_damaged_archive_gives_no_count_and_merges_nothing() {
    let sandbox = Sandbox::new();
    let mut archive = fs::read(fixture("archive-version-1/part.coinperm")).unwrap();
    archive.pop();
    fs::write(sandbox.path("cut"), archive).unwrap();
    fs::write(sandbox.path("report.json"), "{}").unwrap();
    for command in ["status --state", "export job --state", "verify job --state", "merge", "merge --salvage"] {
        assert_eq!(sandbox.run(&format!("{command} cut")).expect(1, "cut short").output, "");
        sandbox.run(&format!("{command} report.json")).expect(2, "neither a state folder nor an archive");
    }
    assert!(!sandbox.path("coinperm-state").exists());
}

/// The fixture is part 0/2 of the run, with audited, joined and original ranges. It must never be written again.
#[test]
fn an_archive_of_version_1_is_read_verified_and_finished() {
    let sandbox = Sandbox::new();
    let archive = fixture("archive-version-1/part.coinperm");
    let source = format!("--state '{}'", archive.display());
    let report = sandbox.json(&format!("status job --shards {source}"));
    let report_then = read_json(&fixture("archive-version-1/part.json"));
    assert_eq!(outcome(&report), outcome(&report_then));
    for field in ["part", "audits_passed", "cpu_seconds", "provenance"] {
        assert_eq!(report[field], report_then[field], "{field}");
    }
    assert!(ranges(&report).iter().any(|range| range["worker"] == "several"));
    sandbox.text(&format!("verify job --sample all {source}"));

    sandbox.text(&format!("merge '{}'", archive.display()));
    sandbox.assert_clean_outcome(&sandbox.json(&format!("search {RUN}")), &format!("{RUN} --numbering 1"));
}

#[test]
fn no_slip_in_an_output_costs_an_archive_or_a_ledger() {
    let sandbox = Sandbox::new();
    for part in 0..2 {
        sandbox.text(&format!("search --size 3 --name job --part {part}/2 --state part-{part}"));
    }
    sandbox.text("search --size 3 --name other --state part-1");
    sandbox.text("archive job --state part-0 --output job.coinperm");
    let archive = fs::read(sandbox.path("job.coinperm")).unwrap();
    let slips = [
        ("export job --state job.coinperm --output job.coinperm", "is an archive"),
        ("export job --state part-0 --output part-0/ledger.sqlite", "state folder's own file"),
        ("archive job --state part-1 --output job.coinperm", "another run or part"),
        ("archive other --state part-1 --output job.coinperm", "another run or part"),
        ("verify job.coinperm", "give it with --state"),
    ];
    for (command, words) in slips {
        sandbox.run(command).expect(2, words);
        assert!(fs::read(sandbox.path("job.coinperm")).unwrap() == archive, "{command}");
    }

    sandbox.text("search --size 3 --name job --state part-0");
    assert_eq!(sandbox.json("archive job --state part-0 --output job.coinperm")["complete"], true);
}
