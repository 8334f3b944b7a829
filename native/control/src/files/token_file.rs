//! The file that holds the token, at either end of the channel.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use calltape_options::Token;

/// Far more than any token, and little enough that the wrong file does no harm.
const MAX_TOKEN_FILE_BYTES: u64 = 1 << 16;

/// The error names the file, but nothing that is in it.
pub fn read_token(path: &Path) -> Result<Token, String> {
    let mut text = String::new();
    let read = File::open(path).and_then(|file| file.take(MAX_TOKEN_FILE_BYTES).read_to_string(&mut text));
    let token = read.map_err(|error| crate::error::plain(&error)).and_then(|_| Token::parse(&text));
    token.map_err(|reason| format!("cannot take a token from {} ({reason})", path.display()))
}
