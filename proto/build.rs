//! Compiles the `.proto` files in pure Rust, so that building needs no `protoc`.

use std::path::PathBuf;
use std::{env, fs};

use protox::prost::Message;

const CONTRACT: &str = "coinperm/v1/coinperm.proto";
const LEDGER: &str = "coinperm/ledger/v1/ledger.proto";
/// These messages are also the command line's JSON.
const JSON_MESSAGES: [&str; 7] =
    ["RunReport", "Estimate", "Histograms", "Shares", "Spectra", "Progress", "RangeReport"];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=coinperm");

    // Reflection serves the contract alone.
    let contract = protox::compile([CONTRACT], ["."])?;
    let output_folder = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(output_folder.join("descriptors.bin"), contract.encode_to_vec())?;

    let mut builder = tonic_prost_build::configure().btree_map(".");
    for message in JSON_MESSAGES {
        builder = builder.type_attribute(format!(".coinperm.v1.{message}"), "#[derive(serde::Serialize)]");
    }
    builder = builder.type_attribute(".coinperm.v1.Spectra", "#[serde(transparent)]");
    builder.compile_fds(protox::compile([CONTRACT, LEDGER], ["."])?)?;
    Ok(())
}
