//! What copies of rocks leave in a tree.

use crate::lang::vendoring::Vendoring;

pub(in crate::lang) static VENDORING: Vendoring =
    Vendoring { manifest_endings: &[".rockspec"], ..Vendoring::NONE };
