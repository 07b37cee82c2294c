//! An archive's body: protobuf records, each after its length, compressed by gzip.

use std::io::{self, BufRead, BufReader, Cursor, Read, Seek, Write};

use flate2::Compression;
use flate2::bufread::GzDecoder;
use flate2::write::GzEncoder;
use prost::Message;

use super::envelope;
use crate::error::ArchiveFault;

/// A result came in a message of at most 16 MiB, and a joined one is kept smaller.
const MOST_RECORD_BYTES: u64 = 20 << 20;
/// Deflate can unpack to 1,000 times its size. These bound the memory and time that a small file can cost.
const BYTES_ALWAYS_UNPACKED: u64 = 4 << 20;
const MOST_EXPANSION: u64 = 64;

fn most_unpacked_bytes(packed_bytes: u64) -> u64 {
    packed_bytes.saturating_mul(MOST_EXPANSION).saturating_add(BYTES_ALWAYS_UNPACKED)
}

pub struct RecordWriter<Output: Write> {
    encoder: GzEncoder<Output>,
    unpacked_bytes: u64,
    has_oversized_record: bool,
}

impl<Output: Write + Seek> RecordWriter<Output> {
    pub fn new(output: Output) -> Self {
        let encoder = GzEncoder::new(output, Compression::default());
        Self { encoder, unpacked_bytes: 0, has_oversized_record: false }
    }

    pub fn write(&mut self, record: &impl Message) -> io::Result<()> {
        let bytes = record.encode_length_delimited_to_vec();
        self.unpacked_bytes += bytes.len() as u64;
        self.has_oversized_record |= bytes.len() as u64 > MOST_RECORD_BYTES;
        self.encoder.write_all(&bytes)
    }

    pub fn unpacked_bytes(&self) -> u64 {
        self.unpacked_bytes
    }

    /// Until the [`end`](Self::end), this leaves out the last few records.
    pub fn packed_bytes(&mut self) -> io::Result<u64> {
        self.encoder.get_mut().stream_position()
    }

    pub fn end(&mut self) -> io::Result<()> {
        self.encoder.try_finish()
    }

    /// After the end, whether it is within a reader's limits.
    pub fn is_readable(&mut self) -> io::Result<bool> {
        let most = most_unpacked_bytes(self.packed_bytes()?);
        Ok(!self.has_oversized_record && self.unpacked_bytes <= most)
    }

    pub fn into_output(self) -> io::Result<Output> {
        self.encoder.finish()
    }
}

pub struct RecordReader<Input> {
    unpacked: BufReader<GzDecoder<Input>>,
    bytes_left: u64,
}

impl<Input: BufRead + Seek> RecordReader<Input> {
    /// Checks the envelope of the archive in `input`.
    pub fn open(mut input: Input) -> Result<Self, ArchiveFault> {
        let packed_bytes = envelope::open(&mut input)?;
        Ok(Self { unpacked: BufReader::new(GzDecoder::new(input)), bytes_left: most_unpacked_bytes(packed_bytes) })
    }

    /// The next record, or nothing at the end.
    pub fn read<Record: Message + Default>(&mut self) -> Result<Option<Record>, ArchiveFault> {
        if self.unpacked.fill_buf().map_err(cannot_unpack)?.is_empty() {
            let after_gzip = self.unpacked.get_mut().get_mut().fill_buf()?;
            if !after_gzip.is_empty() {
                return Err(ArchiveFault::damaged("something follows its records"));
            }
            return Ok(None);
        }
        let length = leb128::read::unsigned(&mut self.unpacked).map_err(cannot_unpack)?;
        if length > MOST_RECORD_BYTES || length >= self.bytes_left {
            return Err(ArchiveFault::damaged("it unpacks to far more than an archive does"));
        }
        // The length took a byte at least.
        self.bytes_left -= length + 1;

        let mut bytes = vec![0; length as usize];
        self.unpacked.read_exact(&mut bytes).map_err(cannot_unpack)?;
        let record = Record::decode(&bytes[..]).map_err(cannot_unpack)?;
        // Decoding passes over the fields that it does not know.
        if record.encoded_len() < bytes.len() {
            return Err(ArchiveFault::Newer("it has fields that this release does not know".to_owned()));
        }
        Ok(Some(record))
    }
}

fn cannot_unpack(cause: impl std::fmt::Display) -> ArchiveFault {
    ArchiveFault::damaged(format!("a record cannot be read: {cause}"))
}

/// An archive with a sound envelope around any bytes, so that a test or a fuzzer can get past the hash.
pub fn archive_of_records(records: &[u8]) -> Vec<u8> {
    let seal = || -> io::Result<Vec<u8>> {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
        encoder.write_all(records)?;
        let body = encoder.finish()?;
        let header = envelope::header_for(&body[..])?;
        Ok([header.as_bytes(), &body].concat())
    };
    seal().expect("a vector takes any number of bytes")
}

/// The inverse of [`archive_of_records`].
pub fn records_of_archive(archive: &[u8]) -> Result<Vec<u8>, ArchiveFault> {
    let reader = RecordReader::open(Cursor::new(archive))?;
    let mut records = Vec::new();
    reader.unpacked.take(reader.bytes_left).read_to_end(&mut records).map_err(cannot_unpack)?;
    Ok(records)
}
