//! The secret that a server demands, as every user of a machine can reach its ports.

use crate::base::error::{Error, ErrorKind, Result};

#[derive(Clone)]
pub(crate) struct Token(String);

impl Token {
    pub fn random() -> Result<Self> {
        let mut bytes = [0; size_of::<u128>()];
        getrandom::fill(&mut bytes)
            .map_err(|cause| Error::caused(ErrorKind::Io, "cannot make a token", cause))?;
        Ok(Self(format!("{:032x}", u128::from_le_bytes(bytes))))
    }

    /// `None` if it is blank.
    pub fn chosen(secret: &str) -> Option<Self> {
        Some(secret.trim()).filter(|secret| !secret.is_empty()).map(|secret| Self(secret.into()))
    }

    pub fn secret(&self) -> &str {
        &self.0
    }

    /// Hashes are compared in constant time, whatever the length of the guess.
    pub fn is(&self, shown: &str) -> bool {
        blake3::hash(shown.as_bytes()) == blake3::hash(self.0.as_bytes())
    }
}
