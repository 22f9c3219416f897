//! A vehicle as a line of letters that survives a chat or an e-mail.
//!
//! After its prefix it is base64 of zlib of JSON: a list of `[name, text]`, with the vehicle first
//! and then any others that it needs.

use crate::language::diagnostic::{Diagnostic, error};
use crate::language::source::limits;
use base64::Engine;
use base64::alphabet::Alphabet;
use base64::engine::{GeneralPurpose, general_purpose::NO_PAD};
use flate2::Compression;
use flate2::read::{ZlibDecoder, ZlibEncoder};
use std::io::Read;

/// Its number is that of the format.
const PREFIX: &str = "wainwright1-";
/// Chat programs take `_` for underlining, and `+` and `/` don't survive in a link.
const LETTERS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-.";
const BASE64: GeneralPurpose = match Alphabet::new(LETTERS) {
    Ok(alphabet) => GeneralPurpose::new(&alphabet, NO_PAD),
    Err(_) => panic!("the letters are no alphabet"),
};

/// A file's name and its text.
pub type SentFile = (String, String);

pub fn encode(files: &[SentFile]) -> String {
    let (json, mut packed) = (serde_json::to_vec(files).unwrap_or_default(), Vec::new());
    let mut encoder = ZlibEncoder::new(&json[..], Compression::best());
    encoder.read_to_end(&mut packed).ok();
    // The zeros make whole groups of letters, and keep a full stop from being the last of them.
    packed.resize((packed.len() + 1).next_multiple_of(3), 0);
    format!("{PREFIX}{}", BASE64.encode(packed))
}

/// Finds a code in a link or a whole message, however its lines are wrapped and quoted.
/// It gives `None` if there is no code at all.
pub fn decode(message: &str) -> Option<Result<Vec<SentFile>, Diagnostic>> {
    let (_, rest) = message.split_once(PREFIX)?;
    let mut letters: String = rest.chars().filter(|&it| LETTERS.contains(it)).collect();
    // The packed bytes mark their own end, so any words after them do no harm.
    letters.truncate(letters.len() / 4 * 4);
    let (packed, mut json) = (BASE64.decode(letters).unwrap_or_default(), Vec::new());
    let mut decoder = ZlibDecoder::new(&packed[..]).take(limits::FILE_BYTES as u64);
    let files = (decoder.read_to_end(&mut json).ok())
        .and_then(|_| serde_json::from_slice::<Vec<SentFile>>(&json).ok())
        .filter(|files| (1..=limits::NESTING).contains(&files.len()));
    Some(files.ok_or_else(|| {
        error!(Unreadable, "This code has been cut short or changed.")
            .help("Copy all of it again, or ask for the vehicle's file.")
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample(size: usize) -> Vec<SentFile> {
        let lines = (0..size).map(|number| format!("größe_{number} = {}\n", number * number));
        vec![("a.toml".to_owned(), lines.collect())]
    }

    #[test]
    fn a_code_survives_being_wrapped_quoted_and_signed() {
        for files in (0..40).map(sample) {
            let code = encode(&files);
            assert!(code.ends_with(|it: char| it.is_ascii_alphabetic()));
            let (prefix, rest) = code.split_at(PREFIX.len());
            let lines = rest.as_bytes().chunks(19).map(String::from_utf8_lossy);
            let wrapped = Vec::from_iter(lines).join("\r\n> ");
            for message in [
                format!("https://example.org/sea.html#vehicle={code}"),
                format!("Here: `{code}`. See you on Friday"),
                format!("> {prefix}{wrapped}\r\n\r\nSent from my phone"),
            ] {
                assert_eq!(decode(&message).unwrap().unwrap(), files, "{message}");
            }
        }
    }

    #[test]
    fn a_damaged_code_is_refused_and_never_misread() {
        let code = encode(&sample(20));
        for at in PREFIX.len()..code.len() {
            let other = if &code[at..=at] == "x" { "y" } else { "x" };
            for damaged in [
                code[..at].to_owned(),
                format!("{}{other}{}", &code[..at], &code[at + 1..]),
            ] {
                let read = decode(&damaged).unwrap();
                assert!(read.ok().is_none_or(|files| files == sample(20)));
            }
        }
        assert!(decode(&code[..code.len() / 2]).unwrap().is_err());
        assert!(decode("ruleset = \"kage\"").is_none());
    }
}
