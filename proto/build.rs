//! Compiles the contract in pure Rust, so that building needs no `protoc`.

use std::path::Path;
use std::{env, fs};

use protox::prost::Message;

/// These messages are also the command line's JSON.
const VIEWS: [&str; 7] = ["RunReport", "Estimate", "Histograms", "Shares", "Spectra", "Progress", "RangeReport"];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=coinperm");
    let descriptors = protox::compile(["coinperm/v1/coinperm.proto"], ["."])?;
    fs::write(Path::new(&env::var("OUT_DIR")?).join("descriptors.bin"), descriptors.encode_to_vec())?;
    let builder = VIEWS.iter().fold(tonic_prost_build::configure(), |builder, view| {
        builder.type_attribute(format!(".coinperm.v1.{view}"), "#[derive(serde::Serialize)]")
    });
    let builder = builder.type_attribute(".coinperm.v1.Spectra", "#[serde(transparent)]");
    Ok(builder.btree_map(".").compile_fds(descriptors)?)
}
