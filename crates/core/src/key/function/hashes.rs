//! The 32-bit hashes.

use super::entry::{X, call};
use super::*;
use crate::base::words::functions as say;
use crate::key::eval::hashes;
use crate::key::fields::Type;
use crate::key::shape::Facts;

const SPARK_SEED: i64 = 42;

const fn seed(default: i64) -> Parameter {
    Parameter::Constant { name: "seed", min: i32::MIN as i64, max: i32::MAX as i64, default: Some(default) }
}

pub(super) const ENTRIES: &[Entry] = &[
    call("hashcode", &[X], |_| Function::Hashcode, say::hashcode, r#"hashcode("abc")"#),
    call(
        "murmur3",
        &[X, seed(0)],
        |given| Function::Murmur3 { seed: given[0] as i32 },
        say::murmur3,
        r#"murmur3("abc")"#,
    ),
    call("spark_hash", &[X, Parameter::More], |_| Function::SparkHash, say::spark_hash, r#"spark_hash("abc")"#),
    call("hive_hash", &[X], |_| Function::HiveHash, say::hive_hash, r#"hive_hash("中")"#),
    call(
        "hbase_murmur",
        &[X, seed(-1)],
        |given| Function::HbaseMurmur { seed: given[0] as i32 },
        say::hbase_murmur,
        r#"hbase_murmur("abc")"#,
    ),
    call(
        "hbase_jenkins",
        &[X, seed(-1)],
        |given| Function::HbaseJenkins { seed: given[0] as i32 },
        say::hbase_jenkins,
        r#"hbase_jenkins("abc")"#,
    ),
    call("crc32", &[X], |_| Function::Crc32, say::crc32, r#"crc32("abc")"#),
];

/// `String.hashCode`, `Arrays.hashCode`, `Integer.hashCode` or `Long.hashCode`, by type.
pub(super) fn hashcode() -> Description {
    let of_bytes = |bytes: &[u8], ty: Type, _| match ty {
        Type::Text => hashes::java_string(0, bytes).into(),
        Type::Bytes | Type::Int | Type::Long | Type::Time => hashes::poly31(1, bytes).into(),
    };
    like_java(Evaluate::hash_by_type(0, of_bytes, java_number).or_by(KernelLoop::Hashcode))
}

/// As `hashcode`, but text is hashed as its UTF-8 bytes.
pub(super) fn hive_hash() -> Description {
    let of_bytes = |bytes: &[u8], ty: Type, _| hashes::poly31((ty == Type::Bytes).into(), bytes).into();
    like_java(Evaluate::hash_by_type(0, of_bytes, java_number))
}

fn java_number(number: i64, ty: Type, _seed: i64) -> i64 {
    if ty == Type::Int { number } else { number ^ number >> 32 }
}

fn like_java(evaluate: Evaluate) -> Description {
    Description {
        hashing: Hashing::SignedUnlessSmall,
        // An int hashes to itself, and so does a long whose high half is zero.
        shape: Box::new(|inputs| match inputs.first().range() {
            Some((0.., ..=0xFFFF_FFFF)) => inputs.number().cast(Type::Int).into(),
            _ => Facts::any(Type::Int),
        }),
        ..signed(evaluate)
    }
}

pub(super) fn spark_hash() -> Description {
    let of_bytes = |bytes: &[u8], _, seed: i64| hashes::spark(bytes, seed as i32).into();
    let of_number = |number: i64, ty: Type, seed: i64| {
        let width = if ty == Type::Int { 4 } else { 8 };
        hashes::spark(&number.to_le_bytes()[..width], seed as i32).into()
    };
    signed(Evaluate::hash_by_type(SPARK_SEED, of_bytes, of_number))
}

pub(super) fn murmur3(seed: i32) -> Description {
    signed(Evaluate::hash(move |bytes| hashes::murmur3(bytes, seed).into()))
}

pub(super) fn hbase_murmur(seed: i32) -> Description {
    signed(Evaluate::hash(move |bytes| hashes::hbase_murmur(bytes, seed).into()))
}

pub(super) fn hbase_jenkins(seed: i32) -> Description {
    signed(Evaluate::hash(move |bytes| hashes::hbase_jenkins(bytes, seed).into()))
}

pub(super) fn crc32() -> Description {
    Description {
        gives: Gives::Always(Type::Long),
        hashing: Hashing::Unsigned,
        shape: Box::new(|_| Facts::between(0, u32::MAX.into())),
        ..signed(Evaluate::hash(|bytes| rowkey_kernel::crc32::update(0, bytes).into()))
    }
}

fn signed(evaluate: Evaluate) -> Description {
    Description {
        takes: Takes::Anything,
        gives: Gives::Always(Type::Int),
        width: Width::Number,
        hashing: Hashing::Signed,
        layout: Layout::Other,
        sorting: Sorting::Lost,
        one_to_one: OneToOne::No,
        fails: Fails::Never,
        evaluate,
        shape: Box::new(|_| Facts::any(Type::Int)),
    }
}
