//! The two lines of text that begin an archive: its version, and the length and hash of the rest, which is its *body*.

use std::fs::File;
use std::io::{self, BufRead, Read, Seek, SeekFrom};
use std::path::Path;

use sha2::{Digest, Sha256};

use crate::error::ArchiveFault;

const MAGIC: &str = "coinperm archive ";
const VERSION: u32 = 1;
const MOST_LINE_BYTES: u64 = 100;
pub const MOST_HEADER_BYTES: u64 = 2 * MOST_LINE_BYTES;

/// Whether `path` is a file that claims to be an archive.
pub fn begins_as_archive(path: &Path) -> bool {
    let mut start = [0; MAGIC.len()];
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == MAGIC.as_bytes()
}

/// The lines to put before this body.
pub fn header_for(body: impl BufRead) -> io::Result<String> {
    let (length, hash) = measure(body)?;
    Ok(format!("{MAGIC}{VERSION}\n{length} {hash}\n"))
}

/// Checks the lines and the body against each other, and leaves `input` at the start of the body. Gives its length.
pub fn open(input: &mut (impl BufRead + Seek)) -> Result<u64, ArchiveFault> {
    check_version(&read_line(input)?)?;
    let second_line = read_line(input)?;
    let (stated_length, stated_hash) = parse_length_and_hash(&second_line)?;

    let body_start = input.stream_position()?;
    let length = input.seek(SeekFrom::End(0))?.saturating_sub(body_start);
    if length < stated_length {
        return Err(ArchiveFault::damaged(format!("it is cut short by {} bytes", stated_length - length)));
    }
    if length > stated_length {
        return Err(ArchiveFault::damaged(format!(
            "it has {length} bytes of records, but should have {stated_length}; some have been added"
        )));
    }
    input.seek(SeekFrom::Start(body_start))?;
    let (_, hash) = measure(&mut *input)?;
    if hash != stated_hash {
        return Err(ArchiveFault::damaged("it fails its SHA-256 check"));
    }
    input.seek(SeekFrom::Start(body_start))?;
    Ok(length)
}

/// A line with its line feed, or as much of one as there is room for.
fn read_line(input: &mut impl BufRead) -> io::Result<String> {
    let mut line = Vec::new();
    input.take(MOST_LINE_BYTES).read_until(b'\n', &mut line)?;
    Ok(String::from_utf8_lossy(&line).into_owned())
}

fn check_version(line: &str) -> Result<(), ArchiveFault> {
    let own_line = format!("{MAGIC}{VERSION}\n");
    if line == own_line {
        return Ok(());
    }
    if !line.is_empty() && own_line.starts_with(line) {
        return Err(ArchiveFault::damaged("it is cut short"));
    }
    let Some(version) = line.strip_prefix(MAGIC) else {
        return Err(ArchiveFault::NotAnArchive);
    };
    if version.contains('\r') {
        return Err(ArchiveFault::damaged("its line endings were changed, as if it were text"));
    }
    match version.trim_end().parse::<u32>() {
        Ok(found) if found > VERSION => Err(ArchiveFault::Newer(format!("it has version {found}, not {VERSION}"))),
        _ => Err(ArchiveFault::damaged("its first line has no known version")),
    }
}

fn parse_length_and_hash(line: &str) -> Result<(u64, &str), ArchiveFault> {
    if !line.ends_with('\n') && (line.len() as u64) < MOST_LINE_BYTES {
        return Err(ArchiveFault::damaged("it is cut short"));
    }
    if let Some((digits, hash)) = line.trim_end_matches('\n').split_once(' ')
        && let Ok(length) = digits.parse::<u64>()
        && length.to_string() == digits
    {
        return Ok((length, hash));
    }
    Err(ArchiveFault::damaged("its second line is not a length and a hash"))
}

/// The length of `body`, and its hash in hexadecimal.
fn measure(mut body: impl BufRead) -> io::Result<(u64, String)> {
    let mut hash = Sha256::new();
    let mut length = 0;
    loop {
        let bytes = body.fill_buf()?;
        if bytes.is_empty() {
            return Ok((length, hex::encode(hash.finalize())));
        }
        hash.update(bytes);
        let taken = bytes.len();
        length += taken as u64;
        body.consume(taken);
    }
}
