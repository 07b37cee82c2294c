//! Changes one field of a protobuf message, at any depth, and mends the lengths around it.
//!
//! Most inputs are such messages. A blind change would nearly always be refused by prost, before our code saw it.

use fastrand::Rng;
use prost::encoding::{decode_varint, encode_varint};

// The wire types, which are the lowest three bits of a field's key.
const VARINT: u64 = 0;
const FIXED_64: u64 = 1;
const WITH_LENGTH: u64 = 2;
const FIXED_32: u64 = 5;

#[derive(Clone)]
struct Field {
    key: u64,
    /// Without its length.
    value: Vec<u8>,
}

/// `change_bytes` is for whatever is not a message.
pub fn mutate(bytes: &mut Vec<u8>, random: &mut Rng, change_bytes: &mut dyn FnMut(&mut Vec<u8>)) {
    let mut fields = read_fields(bytes).unwrap_or_default();
    if fields.is_empty() || random.u8(..32) == 0 {
        return change_text_or_bytes(bytes, random, change_bytes);
    }
    // Of two fields, the longer has more inside it to change.
    let candidates = [random.usize(..fields.len()), random.usize(..fields.len())];
    let index = candidates.into_iter().max_by_key(|&index| fields[index].value.len()).unwrap();
    match random.u8(..20) {
        0 => {
            fields.remove(index);
        }
        1 => fields.insert(random.usize(..=fields.len()), fields[index].clone()),
        2 => fields.push(new_field(random)),
        _ => change_value(&mut fields[index], random, change_bytes),
    }
    *bytes = write_fields(&fields);
}

fn change_value(field: &mut Field, random: &mut Rng, change_bytes: &mut dyn FnMut(&mut Vec<u8>)) {
    match field.key & 7 {
        VARINT => {
            let number = decode_varint(&mut &field.value[..]).unwrap();
            let nearby = number.wrapping_add_signed(random.i64(-2..=2));
            field.value = varint(if random.bool() { nearby } else { edge(random, 64) as u64 });
        }
        FIXED_64 => {
            let floats = [f64::NAN, f64::INFINITY, f64::MAX, -1.0, 0.0, random.f64()];
            field.value = random.choice(floats).unwrap().to_le_bytes().to_vec();
        }
        FIXED_32 => field.value = (edge(random, 32) as u32).to_le_bytes().to_vec(),
        _ => mutate(&mut field.value, random, change_bytes),
    }
}

/// Counts travel as decimal text, and lists of numbers as one varint after another.
fn change_text_or_bytes(bytes: &mut Vec<u8>, random: &mut Rng, change_bytes: &mut dyn FnMut(&mut Vec<u8>)) {
    match random.u8(..8) {
        0 => *bytes = edge(random, 128).to_string().into_bytes(),
        1 if !bytes.is_empty() => {
            let index = random.usize(..bytes.len());
            bytes.splice(index..=index, varint(edge(random, 64) as u64));
        }
        _ => change_bytes(bytes),
    }
}

/// A number at or just below a power of two, which is often the greatest that fits in `bits`.
fn edge(random: &mut Rng, bits: u32) -> u128 {
    let ones = if random.bool() { bits } else { random.u32(1..=bits) };
    let all_ones = u128::MAX >> (128 - ones);
    if ones < bits { all_ones + random.u128(0..2) } else { all_ones }
}

fn new_field(random: &mut Rng) -> Field {
    let number = random.u64(1..40);
    if random.bool() {
        Field { key: number << 3 | VARINT, value: varint(1) }
    } else {
        Field { key: number << 3 | WITH_LENGTH, value: Vec::new() }
    }
}

fn varint(number: u64) -> Vec<u8> {
    let mut bytes = Vec::new();
    encode_varint(number, &mut bytes);
    bytes
}

fn read_fields(mut bytes: &[u8]) -> Option<Vec<Field>> {
    let mut fields = Vec::new();
    while !bytes.is_empty() {
        let key = decode_varint(&mut bytes).ok()?;
        let value = match key & 7 {
            VARINT => varint(decode_varint(&mut bytes).ok()?),
            FIXED_64 => bytes.split_off(..8)?.to_vec(),
            FIXED_32 => bytes.split_off(..4)?.to_vec(),
            WITH_LENGTH => {
                let length = usize::try_from(decode_varint(&mut bytes).ok()?).ok()?;
                bytes.split_off(..length)?.to_vec()
            }
            _ => return None,
        };
        fields.push(Field { key, value });
    }
    Some(fields)
}

fn write_fields(fields: &[Field]) -> Vec<u8> {
    let mut bytes = Vec::new();
    for Field { key, value } in fields {
        encode_varint(*key, &mut bytes);
        if key & 7 == WITH_LENGTH {
            encode_varint(value.len() as u64, &mut bytes);
        }
        bytes.extend(value);
    }
    bytes
}
