//! Which files of a change a generator wrote.

use super::changes::Differences;
use crate::base::error::Result;
use crate::base::role::{Purpose, Role, is_signed_by_generator};
use crate::graph::File;

impl Differences<'_> {
    pub(super) fn is_generated(&self, file: &File) -> Result<bool> {
        Ok(Role::of(&file.path, Purpose::Review) == Role::Generated
            || is_signed_by_generator(&self.texts.of(file)?.source))
    }
}
