//! What a run records of its own making, and what `verify` says of it.

use coinperm_core::Kernel;
use coinperm_proto::internal::v1::Worker;
use serde_json::{Value, json};

use crate::support::fake_worker::{FakeWorker, honest_result, identity};
use crate::support::report::ranges;
use crate::support::sandbox::{Sandbox, TOKEN};

fn sentences(verdict: &Value, field: &str) -> String {
    let list: Vec<&str> = verdict[field].as_array().unwrap().iter().map(|line| line.as_str().unwrap()).collect();
    list.join(" ")
}

#[test]
fn each_result_records_its_release_and_the_report_lists_them() {
    let sandbox = Sandbox::new();
    let coordinator = sandbox.start_coordinator("");
    sandbox.text("submit --size 3 --name job --audit 0");
    let other_release = Worker { release: "7.0.0+abc123".to_owned(), ..identity("other") };
    for identity in [other_release, identity("first-release")] {
        let worker = FakeWorker::connect(&coordinator.address, TOKEN, identity);
        worker.hand_in(vec![honest_result(&worker.lease())]).unwrap();
    }
    sandbox.text(&format!("worker {} --exit-when-idle --kernel scalar", coordinator.flag));

    let report = sandbox.json("status job --shards");
    assert_eq!(report["numbering"], 2);
    let provenance = report["provenance"].as_array().unwrap();
    let codes: Vec<Value> = provenance.iter().map(|code| json!([code["release"], code["kernel"]])).collect();
    let best = Kernel::best().name();
    assert_eq!(codes, [json!([null, best]), json!([env!("CARGO_PKG_VERSION"), "scalar"]), json!(["7.0.0", best])]);
    assert_eq!(provenance[2]["commit"], "abc123");
    assert!(provenance[2]["first_date"].as_str().unwrap().ends_with('Z'));

    let releases: Vec<&Value> = ranges(&report).iter().map(|range| &range["release"]).take(3).collect();
    assert_eq!(releases, [&json!("7.0.0+abc123"), &Value::Null, &json!(env!("COINPERM_RELEASE"))]);
    assert!(sandbox.text("status job").contains("coinperm 7.0.0+abc123 on"));
    assert!(sandbox.text("status job --shards").contains("7.0.0+abc123"));
}

#[test]
fn where_all_kernels_run_one_code_nothing_claims_a_second() {
    let sandbox = Sandbox::new();
    let runs = [
        "--size 9 --symbols 012 --stop-after 1",
        "--size 3 --symbols 012 --mode spectrum --rule simultaneous",
        "--size 3 --symbols 012 --mode spectrum --spectra --numbering 1",
        "--size 2 --mode spectrum",
        "--template 00000000/00000000/00000000/00000000/00000000/00000000/000000../........ --symbols 01 \
         --mode spectrum --numbering 1",
    ];
    for (index, flags) in runs.into_iter().enumerate() {
        let report = sandbox.json(&format!("search {flags} --name job-{index}"));
        assert_eq!(report["provenance"][0]["kernel"], "scalar", "{flags}");
        let verdict = sandbox.json(&format!("verify job-{index} --range 0"));
        assert_eq!(verdict["recomputed"][0]["now"]["kernel"], "scalar", "{flags}");
        assert!(sentences(&verdict, "not_established").contains("the same code ran twice"), "{flags}");
    }
}

#[test]
fn verify_gives_its_cost_first_and_says_what_it_has_not_established() {
    let sandbox = Sandbox::new();
    let search = "search --size 3 --name job --threads 1";
    sandbox.text(&format!("{search} --part 0/2"));
    let exit = sandbox.run("verify job --sample 1 --json").expect(0, "about to recompute 1 range");
    assert!(exit.log.find("about to recompute") < exit.log.find("recomputing shards"), "{}", exit.log);
    let partial = sentences(&exit.json(), "not_established");
    assert!(partial.contains("A final count") && partial.contains("not recomputed"), "{partial}");

    sandbox.text(search);
    let verdict = sandbox.json("verify job --sample all");
    assert!(sentences(&verdict, "established").contains("Every range gives the same"));
    let open_points = sentences(&verdict, "not_established");
    assert!(!open_points.contains("A final count") && open_points.contains("symmetry reduction"), "{open_points}");
    let check = &verdict["recomputed"][0];
    assert_eq!(check["recorded"]["kernel"] != check["now"]["kernel"], Kernel::available().count() > 1);
}
