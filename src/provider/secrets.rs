//! The attributes that are hidden for their name alone.
//!
//! This is a precaution, and no fact about a provider: a wrong guess hides a value, and cannot change a verdict.

use crate::text::fits;

const SECRET_WORDS: [&str; 11] = [
    "password",
    "secret",
    "token",
    "private_key",
    "passphrase",
    "credential",
    "access_key",
    "api_key",
    "shared_key",
    "connection_string",
    "raw_key",
];
/// Each is what lies around the stars of a pattern.
const SECRET_PATTERNS: [&[&str]; 2] = [&["", "auth", "_key", ""], &["", "header", ".value"]];

pub fn is_named_like_a_secret(path: &str) -> bool {
    // The search for a pattern's first word rules out most paths, and is quicker than the pattern.
    let fits = |pieces: &&[&str]| path.contains(pieces[1]) && fits(pieces.iter().copied(), path);
    SECRET_WORDS.iter().any(|word| path.contains(word)) || SECRET_PATTERNS.iter().any(fits)
}
